//! Tokenisation and sentence splitting of raw English text, by GUM's conventions.
//!
//! A word is a range of the text's own bytes, and only one that is split over two lines is
//! spelled otherwise. Time is linear in the text.

mod hyphenation;
mod lines;
mod sentences;
mod words;

use std::ops::Range;

pub(crate) use self::hyphenation::join_hyphenated;
use crate::document::{Layout, known, layer, unhyphenated};
use crate::{Cause, Document, Error};

/// Each sentence, as the bytes of its words.
pub(crate) type Sentences = Vec<Vec<Range<usize>>>;

/// What lies between words: white space and invisible characters.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{feff}' | '\u{200b}')
}

/// Segments each of the `passages` of a text by itself.
pub(crate) fn segment(text: &str, passages: impl IntoIterator<Item = Range<usize>>) -> Sentences {
    let mut sentences = split(text, passages);
    join_hyphenated(text, &mut sentences);
    sentences
}

/// [`segment`], with each part of a split word by itself.
pub(crate) fn split(text: &str, passages: impl IntoIterator<Item = Range<usize>>) -> Sentences {
    let mut all = Vec::new();
    for passage in passages {
        let passage_text = &text[passage.clone()];
        let moved = |word: &Range<usize>| word.start + passage.start..word.end + passage.start;
        let words = words::split(passage_text);
        let found = sentences::split(passage_text, &words).into_iter();
        all.extend(found.map(|sentence| words[sentence].iter().map(moved).collect()));
    }
    all
}

/// The byte range of each text, once they are joined by newlines.
pub(crate) fn joined<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Range<usize>> {
    let place = |start: &mut usize, text: &str| {
        let bytes = *start..*start + text.len();
        *start = bytes.end + 1;
        Some(bytes)
    };
    texts.into_iter().scan(0, place).collect()
}

impl Document {
    /// Splits a text into words and sentences. Its [`layout`](Self::layout) keeps every byte.
    ///
    /// ```
    /// use triad_data::Document;
    ///
    /// let document = Document::from_text("note", "Dr. Marr isn’t in.\nShe left at\n5 p.m.");
    /// let words = ["Dr.", "Marr", "is", "n’t", "in", ".", "She", "left", "at", "5", "p.m."];
    /// assert_eq!(document.words(), words);
    /// assert_eq!(document.sentences().len(), 2);
    /// ```
    pub fn from_text(id: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        let sentences = segment(&text, std::iter::once(0..text.len()));
        Self::from_sentences(id.into(), text, &sentences)
    }

    /// Splits a dialogue as [`from_text`](Self::from_text) splits a text. Each utterance is its
    /// speaker, if known, and what they say. The document's text is the utterances joined by
    /// newlines.
    pub fn from_utterances<'a>(
        id: impl Into<String>,
        utterances: impl IntoIterator<Item = (Option<&'a str>, &'a str)>,
    ) -> Self {
        let (names, texts): (Vec<_>, Vec<_>) = utterances.into_iter().unzip();
        let (text, passages) = (texts.join("\n"), joined(texts));
        let sentences = segment(&text, passages.clone());
        let mut document = Self::from_sentences(id.into(), text, &sentences);
        document.speakers = speakers(&sentences.concat(), passages.into_iter().zip(names));
        document
    }

    /// A document from pre-tokenised text: the byte range of each word, in order, and the indices
    /// of the words that start sentences. Without those, sentences are split by rule.
    ///
    /// ```
    /// use triad_data::Document;
    ///
    /// let words = [0..8, 9..14, 15..17, 18..25];
    /// let document = Document::from_words("", "New York woke. It yawned.", &words, None)?;
    /// assert_eq!(document.words(), ["New York", "woke.", "It", "yawned."]);
    /// assert_eq!(document.sentences().len(), 2);
    /// assert!(Document::from_words("", "café", &[0..4], None).is_err());
    /// # Ok::<(), triad_data::Error>(())
    /// ```
    pub fn from_words(
        id: impl Into<String>,
        text: impl Into<String>,
        words: &[Range<usize>],
        sentence_starts: Option<&[usize]>,
    ) -> Result<Self, Error> {
        let (id, text, mut end) = (id.into(), text.into(), 0);
        for word in words {
            let gap = text
                .get(end..word.start)
                .filter(|_| text.get(word.clone()).is_some());
            if !gap.is_some_and(|gap| gap.chars().all(is_blank)) {
                let cause = format!("the bytes {word:?} are not the next word of the text");
                let cause = Cause::Malformed(cause);
                return Err(Error::InvalidDocument { id, cause });
            }
            end = word.end;
        }
        let mut sentence_starts = sentence_starts.map(<[_]>::to_vec).unwrap_or_else(|| {
            let found = segment(&text, std::iter::once(0..text.len()));
            let first_word =
                |first: &Range<usize>| words.partition_point(|word| word.start < first.start);
            found
                .iter()
                .filter_map(|sentence| sentence.first().map(first_word))
                .collect()
        });
        sentence_starts.retain(|&at| at < words.len());
        sentence_starts.extend([0, words.len()]);
        sentence_starts.sort_unstable();
        sentence_starts.dedup();
        let sentences = sentence_starts
            .windows(2)
            .map(|ends| words[ends[0]..ends[1]].to_vec());
        Ok(Self::from_sentences(id, text, &sentences.collect()))
    }

    pub(crate) fn from_sentences(id: String, text: String, sentences: &Sentences) -> Self {
        let mut document = Self::empty(id);
        for sentence in sentences {
            document.push_sentence(
                sentence
                    .iter()
                    .map(|bytes| unhyphenated(&text[bytes.clone()])),
            );
        }
        let words = sentences.concat();
        document.set_layout(Layout {
            text,
            words,
            source: None,
        });
        document
    }
}

/// The layer of speakers, from the bytes and the speaker of each utterance.
pub(crate) fn speakers<'a>(
    words: &[Range<usize>],
    utterances: impl Iterator<Item = (Range<usize>, Option<&'a str>)>,
) -> Option<Vec<Option<String>>> {
    let mut names = Vec::new();
    for (bytes, name) in utterances {
        let spoken = words.partition_point(|word| word.start <= bytes.end);
        names.resize(spoken, name.and_then(known));
    }
    layer(names)
}
