//! Collecting the prose that a reader finds, with its places in the file.

use std::ops::Range;
use std::sync::Arc;

use crate::Document;
use crate::document::{Piece, SourceMap, Syntax};
use crate::segment::{self, is_blank};

/// What separates two pieces of prose. Of several in a row, the last in this list counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Break {
    #[default]
    None,
    Space,
    /// A line break that says nothing about sentences.
    Soft,
    Line,
    /// It ends a sentence.
    Block,
}

#[derive(Default)]
pub(super) struct Prose {
    /// Whether what comes next is a heading.
    pub is_heading: bool,
    /// Who says what comes next.
    pub speaker: Option<String>,
    /// Whether a hyphen at a line's end breaks off speech, and never splits a word.
    is_speech: bool,
    text: String,
    /// What the tokeniser sees. It is as long as `text`, with spaces for soft breaks, and letters
    /// for what must be one word.
    masked: String,
    pieces: Vec<Piece>,
    utterances: Vec<(Range<usize>, Option<String>)>,
    pending: Break,
}

impl Prose {
    pub fn of_speech() -> Self {
        Self {
            is_speech: true,
            ..Self::default()
        }
    }

    pub fn separate(&mut self, by: Break) {
        self.pending = self.pending.max(by);
    }

    /// A line break, or the end of a block if it is the second in a row.
    pub fn next_line_break(&self) -> Break {
        match self.pending {
            Break::Line => Break::Block,
            _ => Break::Line,
        }
    }

    /// Adds text that stands in the file as it is, from the byte `start`. Without a syntax it is
    /// never edited. Returns its place in the prose.
    pub fn verbatim(&mut self, text: &str, start: usize, syntax: Option<Syntax>) -> Range<usize> {
        self.push([text, text], start..start + text.len(), true, syntax)
    }

    /// Adds what some bytes stand for, such as a character reference.
    pub fn decoded(&mut self, text: &str, source: Range<usize>, syntax: Option<Syntax>) {
        self.push([text, text], source, false, syntax);
    }

    /// Adds code or a formula as one word, so that its sentence still reads. It is never edited.
    pub fn code(&mut self, code: &str, source: Range<usize>) {
        let words = code.split(is_blank).filter(|word| !word.is_empty());
        let code = Vec::from_iter(words).join(" ");
        // The one capital that is no initial before a full stop.
        self.push([&code, &"I".repeat(code.len())], source, false, None);
    }

    fn push(
        &mut self,
        [text, masked]: [&str; 2],
        source: Range<usize>,
        is_verbatim: bool,
        syntax: Option<Syntax>,
    ) -> Range<usize> {
        let is_indent = self.pending != Break::None || self.text.is_empty();
        if text.is_empty() || is_indent && text.bytes().all(|byte| byte == b' ') {
            return self.text.len()..self.text.len();
        }
        let is_new_turn = (self.utterances.last()).is_none_or(|(_, last)| *last != self.speaker);
        if is_new_turn {
            self.separate(Break::Block);
            self.utterances.push((0..0, self.speaker.clone()));
        }
        self.write_break();
        let prose = self.text.len()..self.text.len() + text.len();
        self.text += text;
        self.masked += masked;
        if let Some((utterance, _)) = self.utterances.last_mut() {
            utterance.end = prose.end;
        }
        self.pieces.push(Piece {
            prose: prose.clone(),
            source,
            is_verbatim,
            is_heading: self.is_heading,
            syntax,
        });
        prose
    }

    fn write_break(&mut self) {
        let [text, masked] = match std::mem::take(&mut self.pending) {
            _ if self.text.is_empty() => return,
            Break::None => return,
            Break::Space if self.text.ends_with(' ') => return,
            Break::Space => [" ", " "],
            Break::Soft => ["\n", " "],
            Break::Line => ["\n", "\n"],
            Break::Block => ["\n\n", "\n\n"],
        };
        self.text += text;
        self.masked += masked;
    }

    /// Without a `source`, as for a zipped file, the document's text is the prose itself.
    pub fn into_document(mut self, id: String, source: Option<String>) -> Document {
        let mut sentences = segment::split(&self.masked, std::iter::once(0..self.text.len()));
        for sentence in &mut sentences {
            // A mask has more character boundaries than the code under it.
            let whole = |at: usize| self.text.floor_char_boundary(at);
            (sentence.iter_mut()).for_each(|word| *word = whole(word.start)..whole(word.end));
            sentence.retain(|word| !word.is_empty());
        }
        if !self.is_speech {
            segment::join_hyphenated(&self.text, &mut sentences);
        }
        let text = source.unwrap_or_else(|| {
            for piece in &mut self.pieces {
                (piece.source, piece.is_verbatim) = (piece.prose.clone(), true);
            }
            self.text.clone()
        });
        let mut document = Document::from_sentences(id, self.text, &sentences);
        let utterances =
            (self.utterances.iter()).map(|(bytes, name)| (bytes.clone(), name.as_deref()));
        document.speakers = segment::speakers(&sentences.concat(), utterances);
        let pieces = self.pieces;
        let mut layout = (document.layout.take()).unwrap_or_else(|| document.layout().into_owned());
        layout.source = Some(Arc::new(SourceMap { text, pieces }));
        document.layout = Some(layout);
        document
    }
}
