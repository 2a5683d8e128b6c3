//! Word pieces back into words, for the files of e2e-coref's BERT fork and its descendants.
//!
//! There `sentences` holds the encoder's segments, and spans count pieces. `subtoken_map` gives
//! each piece's word, and `sentence_map` its sentence.

use serde::Deserialize;

use super::{Record, check_length};
use crate::{Cause, Span};

/// A document in words.
#[derive(Default)]
pub(super) struct Joined {
    pub sentences: Vec<Vec<String>>,
    pub speakers: Vec<Option<String>>,
    word_of_piece: Vec<usize>,
    word_count: usize,
}

impl Joined {
    /// The words that a span of pieces touches.
    pub fn words_of(&self, pieces: Span) -> Result<Span, Cause> {
        let ends = [pieces.start(), pieces.last()].map(|piece| self.word_of_piece[piece]);
        super::span(ends, self.word_count)
    }
}

struct Piece<'a> {
    index: usize,
    text: &'a str,
    word: usize,
    sentence: usize,
}

/// `speakers` has an entry for each piece, or none.
pub(super) fn join(
    record: &Record,
    segments: &[Vec<String>],
    word_of_piece: &[usize],
    mut speakers: Vec<Option<String>>,
) -> Result<Joined, Cause> {
    let pieces = pieces(record, segments, word_of_piece)?;
    let words: Vec<&[Piece]> = pieces.chunk_by(|a, b| a.word == b.word).collect();
    let originals = record
        .tokens
        .as_ref()
        .and_then(|tokens| Vec::<&str>::deserialize(tokens).ok());
    let originals = originals.filter(|originals| originals.len() == words.len());
    let mut joined = Joined {
        word_of_piece: word_of_piece.to_vec(),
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
                None => word.iter().map(|piece| unmarked(piece.text)).collect(),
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

/// The pieces of words, without the encoder's markers at the ends of each segment.
fn pieces<'a>(
    record: &Record,
    segments: &'a [Vec<String>],
    word_of_piece: &[usize],
) -> Result<Vec<Piece<'a>>, Cause> {
    let count = segments.iter().map(Vec::len).sum();
    check_length("subtoken_map", word_of_piece.len(), count)?;
    if let Some(map) = &record.sentence_map {
        check_length("sentence_map", map.len(), count)?;
    }
    let segments = segments.iter().enumerate();
    let texts = segments.flat_map(|(segment, texts)| texts.iter().map(move |text| (segment, text)));
    let pieces = texts.enumerate().map(|(index, (segment, text))| Piece {
        index,
        text,
        word: word_of_piece[index],
        sentence: record
            .sentence_map
            .as_ref()
            .map_or(segment, |map| map[index]),
    });
    Ok(pieces
        .filter(|piece| !matches!(piece.text, "[CLS]" | "[SEP]" | "<s>" | "</s>"))
        .collect())
}

/// A piece without the mark by which WordPiece, SentencePiece or byte-level BPE shows its place.
fn unmarked(piece: &str) -> &str {
    let marks = ["##", "\u{2581}", "\u{120}"];
    marks
        .iter()
        .find_map(|mark| piece.strip_prefix(mark))
        .unwrap_or(piece)
}
