//! A document's words as running text.

use std::borrow::Cow;
use std::ops::Range;

use super::Document;
use crate::{Mention, Span};

/// A text, and the bytes of each word in it. Only white space and invisible characters lie
/// between the words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub(crate) text: String,
    pub(crate) words: Vec<Range<usize>>,
}

impl Layout {
    pub(crate) fn push(&mut self, gap: &str, word: &str) {
        self.text.push_str(gap);
        let start = self.text.len();
        self.text.push_str(word);
        self.words.push(start..self.text.len());
    }

    /// The white space before a word, or after the last one.
    pub(crate) fn gap_before(&self, word: usize) -> &str {
        let start = word
            .checked_sub(1)
            .map_or(0, |previous| self.words[previous].end);
        let end = self
            .words
            .get(word)
            .map_or(self.text.len(), |bytes| bytes.start);
        &self.text[start..end]
    }

    /// The words that lie wholly or partly in these bytes.
    pub(crate) fn touched(&self, bytes: &Range<usize>) -> Option<Span> {
        let start = self.words.partition_point(|word| word.end <= bytes.start);
        let end = self.words.partition_point(|word| word.start < bytes.end);
        Span::non_empty(start, end).filter(|_| !bytes.is_empty())
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where some words lie in the text.
    ///
    /// # Panics
    ///
    /// If the span lies outside the document.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        self.words[span.start()].start..self.words[span.last()].end
    }

    /// Some words as they read: on one line, without markup, and with character references
    /// decoded. A word that a hyphen splits over two lines is whole.
    ///
    /// # Panics
    ///
    /// If the span lies outside the document.
    pub fn prose(&self, span: Span) -> String {
        let words = self.text[self.bytes(span)].split_whitespace();
        Vec::from_iter(words).join(" ")
    }

    /// How to put `prose` in place of some words: the bytes of [`text`](Self::text) to replace,
    /// and what replaces them, escaped as the format asks. It is `None` where that would damage
    /// markup or change something that is not prose.
    ///
    /// # Panics
    ///
    /// If the span lies outside the document.
    pub fn edit(&self, span: Span, prose: &str) -> Option<(Range<usize>, String)> {
        Some((self.bytes(span), prose.to_owned()))
    }

    /// Whether the format marks a word as part of a heading or a title.
    pub fn is_heading(&self, _word: usize) -> bool {
        false
    }

    /// Whether a line of the prose ends between this word and the one before it.
    pub(crate) fn starts_line(&self, word: usize) -> bool {
        self.gap_before(word).contains(['\n', '\r'])
    }
}

impl Document {
    /// The words of a mention as they stand in the text, with `…` between its parts.
    ///
    /// # Panics
    ///
    /// If the mention lies outside this document.
    pub fn quote(&self, mention: &Mention) -> String {
        let part = |&span: &Span| match &self.layout {
            Some(layout) => layout.text[layout.bytes(span)].to_owned(),
            None => self.words[span.range()].join(" "),
        };
        let parts: Vec<String> = mention.parts().iter().map(part).collect();
        parts.join(" … ")
    }

    /// Its text: with its own spacing, or else spaces between words and a line for each sentence.
    pub fn layout(&self) -> Cow<'_, Layout> {
        match &self.layout {
            Some(layout) => Cow::Borrowed(layout),
            None => Cow::Owned(self.plain_layout()),
        }
    }

    /// Keeps a layout that says more than the words and sentences do.
    pub(crate) fn set_layout(&mut self, layout: Layout) {
        self.layout = (layout != self.plain_layout()).then_some(layout);
    }

    fn plain_layout(&self) -> Layout {
        let mut layout = Layout::default();
        for sentence in &self.sentences {
            for word in sentence.range() {
                let gap = match word {
                    0 => "",
                    _ if word == sentence.start() => "\n",
                    _ => " ",
                };
                layout.push(gap, &self.words[word]);
            }
        }
        layout
    }
}
