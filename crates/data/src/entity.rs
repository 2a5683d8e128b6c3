//! Mentions, and the entities that they refer to.

use std::ops::Range;

use crate::{EntityType, Span};

/// An expression that refers to an entity.
///
/// Most mentions are one [`Span`]. CoNLL-U also has discontinuous mentions, and mentions that
/// hold or consist of empty nodes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mention {
    parts: Vec<Span>,
    /// Runs of indices into the document's empty nodes, each as its start and end.
    empty_nodes: Vec<(usize, usize)>,
    head: Option<usize>,
    empty_head: Option<usize>,
}

impl Mention {
    /// Joins runs of words that touch, so that equal sets of words give equal mentions.
    pub(crate) fn from_parts(
        mut words: Vec<Span>,
        empty_nodes: Vec<Range<usize>>,
        head: Option<usize>,
    ) -> Self {
        words.sort_unstable();
        words.dedup_by(|next, kept| {
            let touches = next.start() <= kept.end();
            if touches {
                *kept = Span::new(kept.start(), kept.end().max(next.end()));
            }
            touches
        });
        let empty_nodes = empty_nodes.into_iter().filter(|run| !run.is_empty());
        Self {
            parts: words,
            empty_nodes: empty_nodes.map(|run| (run.start, run.end)).collect(),
            head,
            empty_head: None,
        }
    }

    pub(crate) fn with_empty_head(self, empty_head: Option<usize>) -> Self {
        Self { empty_head, ..self }
    }

    /// This mention in another tokenisation. A head that is split maps to its first part.
    pub(crate) fn remapped(&self, place: impl Fn(Span) -> Option<Span>) -> Self {
        let words = self.parts.iter().filter_map(|&part| place(part)).collect();
        let empty_nodes = self.empty_nodes.iter().map(|&(start, end)| start..end);
        let head = self
            .head
            .and_then(|head| place(Span::inclusive(head, head)));
        Self::from_parts(words, empty_nodes.collect(), head.map(Span::start))
            .with_empty_head(self.empty_head)
    }

    /// Its runs of words, in order. There is none if it consists of empty nodes.
    pub fn parts(&self) -> &[Span] {
        &self.parts
    }

    /// Its empty nodes, as indices into [`Document::empty_nodes`](crate::Document::empty_nodes).
    pub fn empty_nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.empty_nodes.iter().flat_map(|&(start, end)| start..end)
    }

    /// The position in the document of its head word, if the file names one or has a dependency
    /// tree that gives one.
    pub fn head(&self) -> Option<usize> {
        self.head
    }

    /// The empty node that the file names as its head, counted as in
    /// [`empty_nodes`](Self::empty_nodes).
    pub fn empty_head(&self) -> Option<usize> {
        self.empty_head
    }

    /// The shortest span that covers all its words, or `None` if it consists of empty nodes.
    pub fn span(&self) -> Option<Span> {
        let (first, last) = (self.parts.first()?, self.parts.last()?);
        Some(Span::new(first.start(), last.end()))
    }
}

impl From<Span> for Mention {
    fn from(span: Span) -> Self {
        Self {
            parts: vec![span],
            empty_nodes: Vec::new(),
            head: None,
            empty_head: None,
        }
    }
}

/// The mentions of one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    mentions: Vec<Mention>,
    pub(crate) given_name: Option<String>,
    pub(crate) entity_type: Option<EntityType>,
}

impl Entity {
    /// An entity with these mentions.
    pub fn new(mentions: Vec<Mention>) -> Self {
        Self {
            mentions,
            given_name: None,
            entity_type: None,
        }
    }

    /// The same entity with this type.
    #[must_use]
    pub fn with_type(self, entity_type: Option<EntityType>) -> Self {
        Self {
            entity_type,
            ..self
        }
    }

    /// Its type, if a model or its file gives one.
    pub fn entity_type(&self) -> Option<EntityType> {
        self.entity_type
    }

    /// The name that its file gives it, unless its mentions leave no doubt of that name.
    pub fn given_name(&self) -> Option<&str> {
        self.given_name.as_deref()
    }

    /// Its mentions. One that the file writes twice is here twice.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }
}
