//! Joining subwords into words, for the files of e2e-coref's BERT fork and its descendants.
//!
//! There `sentences` holds the encoder's segments, and spans count subwords. `subtoken_map` gives
//! each subword's word, and `sentence_map` its sentence.

use serde::Deserialize;

use super::{Record, check_length};
use crate::{Cause, Span};

/// A document in words.
#[derive(Default)]
pub(super) struct Joined {
    pub sentences: Vec<Vec<String>>,
    pub speakers: Vec<Option<String>>,
    word_of_subword: Vec<usize>,
    word_count: usize,
}

impl Joined {
    /// The words that a span of subwords touches.
    pub fn words_of(&self, subwords: Span) -> Result<Span, Cause> {
        let ends = [subwords.start(), subwords.last()].map(|subword| self.word_of_subword[subword]);
        super::span(ends, self.word_count)
    }
}

struct Subword<'a> {
    index: usize,
    text: &'a str,
    word: usize,
    sentence: usize,
}

/// `speakers` has an entry for each subword, or none.
pub(super) fn join(
    record: &Record,
    segments: &[Vec<String>],
    word_of_subword: &[usize],
    mut speakers: Vec<Option<String>>,
) -> Result<Joined, Cause> {
    let subwords = subwords(record, segments, word_of_subword)?;
    let words: Vec<&[Subword]> = subwords.chunk_by(|a, b| a.word == b.word).collect();
    let originals = record
        .tokens
        .as_ref()
        .and_then(|tokens| Vec::<&str>::deserialize(tokens).ok());
    let originals = originals.filter(|originals| originals.len() == words.len());
    let mut joined = Joined {
        word_of_subword: word_of_subword.to_vec(),
        ..Joined::default()
    };
    for sentence in words.chunk_by(|a, b| a[0].sentence == b[0].sentence) {
        let mut texts = Vec::with_capacity(sentence.len());
        for word in sentence {
            let (found, expected) = (word[0].word, joined.word_count);
            if found != expected {
                return Err(Cause::Malformed(format!(
                    "`subtoken_map` has word {found} where word {expected} is expected: \
                     segments must not overlap or skip words"
                )));
            }
            texts.push(match &originals {
                Some(originals) => originals[found].to_owned(),
                None => word
                    .iter()
                    .map(|subword| strip_marker(subword.text))
                    .collect(),
            });
            joined
                .speakers
                .push(speakers.get_mut(word[0].index).and_then(Option::take));
            joined.word_count += 1;
        }
        joined.sentences.push(texts);
    }
    Ok(joined)
}

/// The subwords, without the special tokens at the ends of each segment.
fn subwords<'a>(
    record: &Record,
    segments: &'a [Vec<String>],
    word_of_subword: &[usize],
) -> Result<Vec<Subword<'a>>, Cause> {
    let count = segments.iter().map(Vec::len).sum();
    check_length("subtoken_map", word_of_subword.len(), count)?;
    if let Some(map) = &record.sentence_map {
        check_length("sentence_map", map.len(), count)?;
    }
    let segments = segments.iter().enumerate();
    let texts = segments.flat_map(|(segment, texts)| texts.iter().map(move |text| (segment, text)));
    let subwords = texts.enumerate().map(|(index, (segment, text))| Subword {
        index,
        text,
        word: word_of_subword[index],
        sentence: record
            .sentence_map
            .as_ref()
            .map_or(segment, |map| map[index]),
    });
    Ok(subwords
        .filter(|subword| !matches!(subword.text, "[CLS]" | "[SEP]" | "<s>" | "</s>"))
        .collect())
}

/// A subword without the word-boundary marker of WordPiece, SentencePiece or byte-level BPE.
fn strip_marker(subword: &str) -> &str {
    let marks = ["##", "\u{2581}", "\u{120}"];
    marks
        .iter()
        .find_map(|mark| subword.strip_prefix(mark))
        .unwrap_or(subword)
}
