//! All that the ranker needs of a document's words. None of it depends on the entities.

use std::ops::Range;

use triad_data::Span;
use triad_data::english::{Gender, Pronoun};

/// A document's quotations, and the mentions in and around them.
#[derive(Clone, Debug)]
pub(crate) struct Dialogue {
    /// Each before those inside it.
    pub(crate) turns: Vec<Turn>,
    /// The likely mentions, in text order.
    pub(crate) references: Vec<Reference>,
}

/// A quotation. Its ranges are of words.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(crate) span: Span,
    /// The innermost speech around it.
    pub(crate) parent: Option<usize>,
    /// A title, a term or a scare quote is not, and has no part in the conversation.
    pub(crate) is_speech: bool,
    pub(crate) tag: Option<Tag>,
    pub(crate) gap: Gap,
    pub(crate) is_question: bool,
    /// With the rest of its first sentence and its last.
    pub(crate) sentence: Range<usize>,
    /// With the rest of its first paragraph and its last, if those are known.
    pub(crate) paragraph: Option<Range<usize>>,
    /// From the end of the speech before it to the start of the next quotation.
    pub(crate) room: Range<usize>,
}

/// The clause that attributes a quotation. Mentions are given by the indices of their spans.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag {
    pub(crate) subject: usize,
    pub(crate) addressee: Option<usize>,
    pub(crate) is_after: bool,
    /// Whether the subject stands at a known speech verb or signs, unlike in `"No," she smiled`.
    pub(crate) is_explicit: bool,
}

/// What lies between a quotation and the speech before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    /// Nothing, or the end of a paragraph.
    None,
    /// A tag in the same sentence, or any words in the same paragraph.
    Resumption,
    /// Other words in the same sentence.
    Interruption,
    /// A sentence that ends with a tag, where it is not known whether its paragraph does.
    Tag,
    /// Few words, and each of the two has a tag.
    BetweenTags,
    ShortNarration,
    LongNarration,
}

/// A mention.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    /// The index of its span.
    pub(crate) at: usize,
    pub(crate) span: Span,
    /// The number of its sentence.
    pub(crate) sentence: usize,
    /// The innermost speech around it.
    pub(crate) turn: Option<usize>,
    pub(crate) pronoun: Option<Pronoun>,
    pub(crate) gender: Option<Gender>,
    pub(crate) is_person: bool,
    pub(crate) is_thing: bool,
    pub(crate) is_name: bool,
    pub(crate) is_plural: bool,
    /// Whether it may be one: it is no possessor, and follows no preposition.
    pub(crate) is_subject: bool,
    /// As in "Ilse made no answer".
    pub(crate) is_silent: bool,
    pub(crate) is_vocative: bool,
}

impl Dialogue {
    /// The mentions in a quotation, without those in the speech inside it.
    pub(crate) fn quoted(&self, turn: usize) -> impl Iterator<Item = &Reference> {
        let span = self.turns[turn].span;
        let first_from = |at| (self.references).partition_point(|one| one.span.start() < at);
        let inside = &self.references[first_from(span.start())..first_from(span.end())];
        inside.iter().filter(move |one| one.turn == Some(turn))
    }

    /// The speech outside all other speech, and then that inside each quotation.
    pub(super) fn conversations(&self) -> Vec<Vec<usize>> {
        let mut speech =
            Vec::from_iter((0..self.turns.len()).filter(|&at| self.turns[at].is_speech));
        speech.sort_by_key(|&at| self.turns[at].parent);
        let siblings =
            speech.chunk_by(|&one, &other| self.turns[one].parent == self.turns[other].parent);
        siblings.map(<[_]>::to_vec).collect()
    }
}

impl Reference {
    /// Whether it is a quoted "I" or "you", which means whoever speaks or listens.
    pub(super) fn is_deictic(&self) -> bool {
        self.turn.is_some() && matches!(self.pronoun, Some(Pronoun::I | Pronoun::You))
    }
}
