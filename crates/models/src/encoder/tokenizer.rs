//! Splits words into an encoder's subwords.

use std::fmt;
use std::path::Path;

use tokenizers::Tokenizer;

use crate::Error;

/// A longer word, such as a URL, is truncated. No word is left out.
const MAX_SUBWORDS: usize = 12;
const MAX_CHARACTERS: usize = 100;

pub(crate) struct SubwordTokenizer {
    tokenizer: Tokenizer,
    /// The tokens that open and close a segment, such as `[CLS]` and `[SEP]`.
    pub(crate) special_tokens: [u32; 2],
    unknown: u32,
    /// The mask token of the encoder's pretraining.
    pub(crate) mask: u32,
}

impl SubwordTokenizer {
    pub(super) fn read(path: &Path, vocabulary_size: usize) -> Result<Self, Error> {
        let read = || -> tokenizers::Result<Self> {
            let mut tokenizer = Tokenizer::from_file(path)?;
            tokenizer.with_padding(None).with_truncation(None)?;
            // `[SEP]` in a user's text is text like any other, unless a Unigram model matches it.
            tokenizer.set_encode_special_tokens(true);
            let special_tokens = <[u32; 2]>::try_from(tokenizer.encode_fast("", true)?.get_ids())
                .map_err(
                |_| "it does not put a text between two special tokens, as BERT's does",
            )?;
            let highest = tokenizer
                .get_vocab(true)
                .into_values()
                .chain(special_tokens)
                .max();
            if highest.is_some_and(|id| id as usize >= vocabulary_size) {
                return Err(
                    format!("it has more subwords than the encoder's {vocabulary_size}").into(),
                );
            }
            let find = |names: [&str; 2]| names.iter().find_map(|name| tokenizer.token_to_id(name));
            let unknown = find(["[UNK]", "<unk>"]).unwrap_or(special_tokens[1]);
            Ok(Self {
                mask: find(["[MASK]", "<mask>"]).unwrap_or(unknown),
                unknown,
                special_tokens,
                tokenizer,
            })
        };
        read().map_err(|cause| Error::file(path, cause))
    }

    /// The ids of one or more subwords. Every word is tokenised with straight quotes, and as if
    /// after a space, since corpora do not say which words are.
    pub(crate) fn encode(&self, word: &str) -> Vec<u32> {
        let straight = word.chars().take(MAX_CHARACTERS).map(|sign| match sign {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            _ => sign,
        });
        let word: String = [' '].into_iter().chain(straight).collect();
        let encoding = self.tokenizer.encode_fast(word, false).unwrap_or_default();
        match encoding.get_ids() {
            [] => vec![self.unknown],
            subwords => subwords[..subwords.len().min(MAX_SUBWORDS)].to_vec(),
        }
    }
}

impl fmt::Debug for SubwordTokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SubwordTokenizer")
    }
}
