//! Words in, an encoder's word pieces out.

use std::fmt;
use std::path::Path;

use tokenizers::Tokenizer;

use crate::Error;

/// What is read of a longer word, such as a URL. No word is left out.
const MAX_PIECES: usize = 12;
const MAX_CHARACTERS: usize = 100;

pub(crate) struct SubwordTokenizer {
    tokenizer: Tokenizer,
    /// What opens a segment and what closes it.
    pub(crate) markers: [u32; 2],
    unknown: u32,
    /// What stood for a hidden piece when the encoder was pretrained.
    pub(crate) mask: u32,
}

impl SubwordTokenizer {
    pub(super) fn read(path: &Path, known: usize) -> Result<Self, Error> {
        let read = || -> tokenizers::Result<Self> {
            let mut tokenizer = Tokenizer::from_file(path)?;
            tokenizer.with_padding(None).with_truncation(None)?;
            // `[SEP]` in a user's text is text like any other.
            tokenizer.set_encode_special_tokens(true);
            let markers = <[u32; 2]>::try_from(tokenizer.encode_fast("", true)?.get_ids())
                .map_err(|_| "it does not put a text between two markers, as BERT's does")?;
            let highest = tokenizer.get_vocab(true).into_values().chain(markers).max();
            if highest.is_some_and(|id| id as usize >= known) {
                return Err(format!("it has more pieces than the encoder's {known}").into());
            }
            let find = |names: [&str; 2]| names.iter().find_map(|name| tokenizer.token_to_id(name));
            let unknown = find(["[UNK]", "<unk>"]).unwrap_or(markers[1]);
            Ok(Self {
                mask: find(["[MASK]", "<mask>"]).unwrap_or(unknown),
                unknown,
                markers,
                tokenizer,
            })
        };
        read().map_err(|cause| Error::file(path, cause))
    }

    /// One piece or more. Every word is read as if after a space, since corpora do not say which
    /// are, and with straight quotes.
    pub(crate) fn of(&self, word: &str) -> Vec<u32> {
        let straight = word.chars().take(MAX_CHARACTERS).map(|sign| match sign {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            _ => sign,
        });
        let word: String = [' '].into_iter().chain(straight).collect();
        let encoding = self.tokenizer.encode_fast(word, false).unwrap_or_default();
        match encoding.get_ids() {
            [] => vec![self.unknown],
            pieces => pieces[..pieces.len().min(MAX_PIECES)].to_vec(),
        }
    }
}

impl fmt::Debug for SubwordTokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pieces")
    }
}
