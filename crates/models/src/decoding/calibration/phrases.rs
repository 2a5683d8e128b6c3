//! What the words of a mention say about it.

use triad_data::english::{Phrase, PhraseKind, Pronoun};
use triad_data::{Document, Span};

/// A document's words, for the analysis of its phrases.
pub(super) struct Words<'a> {
    written: &'a [String],
    lower: Vec<String>,
}

/// One analysed mention.
pub(super) struct Analysis<'a> {
    pub(super) span: Span,
    pub(super) pronoun: Option<Pronoun>,
    pub(super) is_proper_name: bool,
    pub(super) is_plural: Option<bool>,
    /// In lower case.
    words: &'a [String],
    head: &'a str,
}

impl<'a> Words<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let written = document.words();
        let lower = written.iter().map(|word| word.to_lowercase()).collect();
        Self { written, lower }
    }

    /// Tags are left out, since users' text has none.
    fn phrase(&self, span: Span) -> Phrase<'_> {
        Phrase {
            written: &self.written[span.range()],
            lower: &self.lower[span.range()],
            tags: None,
        }
    }

    /// The position of a mention's head word.
    pub(super) fn head(&self, span: Span) -> usize {
        span.start() + self.phrase(span).head()
    }

    pub(super) fn analyse(&self, span: Span) -> Analysis<'_> {
        let phrase = self.phrase(span);
        let head = phrase.head();
        Analysis {
            span,
            pronoun: phrase.pronoun(),
            is_proper_name: phrase.kind(head) == PhraseKind::Name,
            is_plural: phrase.is_plural(head),
            words: phrase.lower,
            head: &phrase.lower[head],
        }
    }
}

impl Analysis<'_> {
    /// Whether it has the head of `name`, or is a part of that proper name.
    pub(super) fn repeats(&self, name: &Self) -> bool {
        match name.is_proper_name {
            true => self.is_proper_name && name.words.iter().any(|word| word == self.head),
            false => self.head == name.head,
        }
    }
}

/// The index of the mention that holds its entity's name, and that name. An entity of pronouns
/// alone is known by its first.
pub(super) fn name_among(document: &Document, mentions: &[Span]) -> (usize, Span) {
    let name = (document.name(mentions.iter().copied())).unwrap_or(mentions[0]);
    let holders = (0..mentions.len()).filter(|&at| mentions[at].contains(name));
    let narrowest = holders.min_by_key(|&at| mentions[at].len());
    (narrowest.unwrap_or(0), name)
}
