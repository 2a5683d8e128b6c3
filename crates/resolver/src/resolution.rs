//! A text and its entities.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;
use triad_data::{CodePoint, Document, Layout, Offsets, Span};

/// A text and its entities.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution {
    pub(crate) document: Document,
    pub(crate) layout: Layout,
    entities: Vec<Entity>,
}

/// The mentions of one person or thing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entity {
    /// Its place among the entities, counted from 1.
    pub id: usize,
    /// Its first proper name, or else its first description, or else its first pronoun.
    pub name: String,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// Whether the annotation gave it its name, which then need not be in the text.
    #[serde(skip)]
    pub(crate) has_given_name: bool,
}

/// A place where the text refers to an entity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mention {
    /// Where it starts, as Python and the JSON output count.
    pub start: CodePoint,
    /// The place after its last code point.
    pub end: CodePoint,
    /// What the text has there.
    pub text: String,
    /// The probability that it corefers with its entity's name, which itself has 1. A singleton has
    /// its probability of being a mention. A model without a calibration scores only the last link.
    pub score: f32,
    /// Where it is, for slicing the text in Rust.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// Where it is among the document's words.
    #[serde(skip)]
    pub words: Span,
}

impl Resolution {
    pub(crate) fn new(
        document: Document,
        mut groups: Vec<Vec<(Span, f32)>>,
        keeps_singletons: bool,
    ) -> Self {
        groups.retain(|group| keeps_singletons || group.len() > 1);
        let layout = document.layout().into_owned();
        let offsets = Offsets::new(layout.text());
        let mention = |&(words, score): &(Span, f32)| {
            let bytes = layout.bytes(words);
            let [start, end] = offsets.code_points(&bytes);
            Mention {
                start,
                end,
                text: layout.text()[bytes.clone()].to_owned(),
                score,
                bytes,
                words,
            }
        };
        let entity = |(id, group): (usize, &Vec<(Span, f32)>)| {
            let spans = group.iter().map(|&(span, _)| span.into());
            Entity {
                id,
                has_given_name: false,
                name: document.name_of(&triad_data::Entity::new(spans.collect())),
                mentions: group.iter().map(mention).collect(),
            }
        };
        Self {
            entities: (1..).zip(&groups).map(entity).collect(),
            document,
            layout,
        }
    }

    /// A document's gold annotation, with every score 1. With it a text can be
    /// [rewritten](Self::rewrite) without a model. A name that the annotation gives an entity is
    /// kept.
    pub fn of_annotation(document: Document) -> Self {
        let sure = |spans: Vec<Span>| spans.into_iter().map(|span| (span, 1.0)).collect();
        let groups = document.clusters().into_iter().map(sure).collect();
        let mut resolution = Self::new(document, groups, true);
        let mut given = HashMap::new();
        for entity in resolution.document.entities() {
            let spans = entity
                .mentions()
                .iter()
                .filter_map(|mention| mention.span());
            let is_chosen = |name: &str| name != resolution.document.first_name_of(entity);
            let name = entity.given_name().map(|name| (name, is_chosen(name)));
            for span in spans {
                given.entry(span).or_insert(name);
            }
        }
        for entity in &mut resolution.entities {
            if let Some((name, is_chosen)) = given[&entity.mentions[0].words] {
                (entity.name, entity.has_given_name) = (name.to_owned(), is_chosen);
            }
        }
        resolution
    }

    /// An earlier resolution of `document`, from the offsets and scores of its mentions. Python
    /// keeps only those, so that a resolution can be pickled.
    #[doc(hidden)]
    pub fn restored(document: Document, entities: &[Vec<(usize, usize, f32)>]) -> Self {
        let layout = document.layout();
        let offsets = Offsets::new(layout.text());
        let (mut firsts, mut lasts) = (HashMap::new(), HashMap::new());
        for word in 0..document.words().len() {
            let [start, end] = offsets.code_points(&layout.bytes(Span::new(word, word + 1)));
            firsts.insert(start.0, word);
            lasts.insert(end.0, word);
        }
        let mention = |&(start, end, score): &(usize, usize, f32)| {
            Some((
                Span::non_empty(*firsts.get(&start)?, lasts.get(&end)? + 1)?,
                score,
            ))
        };
        let group = |mentions: &Vec<_>| {
            let mut group = Vec::from_iter(mentions.iter().filter_map(mention));
            group.sort_by_key(|&(span, _)| span);
            group
        };
        let groups = entities.iter().map(group).collect();
        Self::new(document, groups, true)
    }

    /// The text, untouched. A document that came as words has spaces between them, and a line for
    /// each sentence.
    pub fn text(&self) -> &str {
        self.layout.text()
    }

    /// The entities, in the order of their first mentions.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// The words and sentences that the model read.
    pub fn document(&self) -> &Document {
        &self.document
    }
}
