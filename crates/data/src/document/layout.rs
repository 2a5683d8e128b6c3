//! A document's words as running text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Document, SourceMap};
use crate::{Mention, Span};

/// What splits a word at the end of a line.
pub(crate) const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];

/// A text, and the bytes of each word in it. Between the words lie only white space, invisible
/// characters, and the markup of a format such as HTML.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The prose, and the bytes of each word in it.
    pub(crate) text: String,
    pub(crate) words: Vec<Range<usize>>,
    /// The file that the prose came from, unless that is plain text.
    pub(crate) source: Option<Arc<SourceMap>>,
}

/// A word without the hyphen and the line break that split it, if they do.
pub(crate) fn unhyphenated(word: &str) -> String {
    let parts = word.split_once(['\n', '\r']).and_then(|(head, tail)| {
        let head = head.trim_end().strip_suffix(HYPHENS)?;
        Some([head, tail.trim_start()].concat())
    });
    parts.unwrap_or_else(|| word.to_owned())
}

impl Layout {
    pub(crate) fn push(&mut self, gap: &str, word: &str) {
        self.text.push_str(gap);
        let start = self.text.len();
        self.text.push_str(word);
        self.words.push(start..self.text.len());
    }

    /// The white space before a word, or after the last one.
    #[doc(hidden)]
    pub fn gap_before(&self, word: usize) -> &str {
        let start = word
            .checked_sub(1)
            .map_or(0, |previous| self.words[previous].end);
        let end = self
            .words
            .get(word)
            .map_or(self.text.len(), |bytes| bytes.start);
        &self.text[start..end]
    }

    /// The words that lie wholly or partly in these bytes of the prose.
    pub(crate) fn touched(&self, bytes: &Range<usize>) -> Option<Span> {
        let start = self.words.partition_point(|word| word.end <= bytes.start);
        let end = self.words.partition_point(|word| word.start < bytes.end);
        Span::non_empty(start, end).filter(|_| !bytes.is_empty())
    }

    /// The whole text. For Markdown, HTML and subtitles it is the untouched file.
    pub fn text(&self) -> &str {
        self.source
            .as_ref()
            .map_or(&self.text, |source| &source.text)
    }

    /// Where some words lie in the text.
    ///
    /// # Panics
    ///
    /// If the span lies outside the document.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        let prose = self.prose_bytes(span);
        match &self.source {
            Some(source) => source.bytes(&prose),
            None => prose,
        }
    }

    /// Where some words lie in the prose.
    pub(crate) fn prose_bytes(&self, span: Span) -> Range<usize> {
        self.words[span.start()].start..self.words[span.last()].end
    }

    /// Some words as they read: on one line, without markup, and with character references
    /// decoded. A word that a hyphen splits over two lines is whole.
    ///
    /// # Panics
    ///
    /// If the span lies outside the document.
    pub fn prose(&self, span: Span) -> String {
        let mut prose = String::new();
        for word in span.range() {
            if self.gap_before(word).contains(char::is_whitespace) && !self.continues_compound(word)
            {
                prose.push(' ');
            }
            prose += &unhyphenated(&self.text[self.words[word].clone()]).replace('\u{ad}', "");
        }
        Vec::from_iter(prose.split_whitespace()).join(" ")
    }

    /// As `known` does after `well-` at a line's end, and as `and` does not after `first-`.
    fn continues_compound(&self, word: usize) -> bool {
        let Some(previous) = word.checked_sub(1).filter(|_| self.starts_line(word)) else {
            return false;
        };
        let head = self.text[..self.words[previous].end].strip_suffix(HYPHENS);
        head.is_some_and(|head| head.ends_with(char::is_alphanumeric))
            && !matches!(&self.text[self.words[word].clone()], "and" | "or")
    }

    /// How to put `prose` in place of some words: the bytes of [`text`](Self::text) to replace,
    /// and what replaces them, escaped as the format asks. It is `None` where that would damage
    /// markup or change something that is not prose.
    ///
    /// # Panics
    ///
    /// If the span lies outside the document.
    pub fn edit(&self, span: Span, prose: &str) -> Option<(Range<usize>, String)> {
        let old = self.prose_bytes(span);
        match &self.source {
            Some(source) => source.edit(&self.text, old, prose),
            None => Some((old, prose.to_owned())),
        }
    }

    /// Whether the format marks a word as part of a heading or a title.
    pub fn is_heading(&self, word: usize) -> bool {
        let place = self.source.as_ref().zip(self.words.get(word));
        place.is_some_and(|(source, bytes)| {
            source.pieces(bytes).iter().any(|piece| piece.is_heading)
        })
    }

    /// Whether a line of the prose ends between this word and the one before it.
    pub(crate) fn starts_line(&self, word: usize) -> bool {
        self.gap_before(word).contains(['\n', '\r'])
    }
}

impl Document {
    /// The words of a mention as they stand in the prose, with `…` between its parts.
    ///
    /// # Panics
    ///
    /// If the mention lies outside this document.
    pub fn quote(&self, mention: &Mention) -> String {
        let part = |&span: &Span| match &self.layout {
            Some(layout) => layout.text[layout.prose_bytes(span)].to_owned(),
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
