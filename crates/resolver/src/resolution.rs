//! A text and its entities.

use std::ops::Range;

use serde::Serialize;
use triad_data::{
    Annotation, CodePoint, Document, EntityType, Layout, MentionKind, Offsets, ScoredEntity, Span,
};

/// A text and its entities.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution {
    pub(crate) document: Document,
    pub(crate) layout: Layout,
    pub(crate) entities: Vec<Entity>,
    quotations: Option<Vec<Quotation>>,
    /// Those that `entities` leaves out. The cast lists the ones that are names.
    pub(crate) singletons: Vec<ScoredEntity>,
}

/// The mentions of one person or thing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entity {
    /// Its place among the entities, counted from 1.
    pub id: usize,
    /// Its best proper name, or else its first description, or else its first pronoun.
    pub name: String,
    /// Its type, unless the model has no type head.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub entity_type: Option<EntityType>,
    /// The proper names that the text uses for it, the most frequent first.
    pub aliases: Vec<String>,
    /// Which of `he`, `she`, `it` and `they` the text uses most for it, in any form.
    pub pronouns: Option<&'static str>,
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
    /// Whether it is a name, a pronoun, or else a nominal.
    pub kind: MentionKind,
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

/// Quoted speech, with its marks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Quotation {
    /// Where it starts, as Python and the JSON output count.
    pub start: CodePoint,
    /// The place after its last code point.
    pub end: CodePoint,
    /// The [`id`](Entity::id) of the entity that says it, if that is known.
    pub speaker: Option<usize>,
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
        mut annotation: Annotation,
        keeps_singletons: bool,
    ) -> Self {
        let singletons = match keeps_singletons {
            true => Vec::new(),
            false => annotation.remove_singletons(),
        };
        let layout = document.layout().into_owned();
        let offsets = Offsets::new(layout.text());
        let mention = |&(words, score): &(Span, f32)| {
            let bytes = layout.bytes(words);
            let [start, end] = offsets.code_points(&bytes);
            Mention {
                start,
                end,
                text: layout.text()[bytes.clone()].to_owned(),
                kind: document.kind(&words.into()),
                score,
                bytes,
                words,
            }
        };
        let entity = |(id, scored): (usize, &ScoredEntity)| {
            let entity = unscored(scored);
            Entity {
                id,
                has_given_name: false,
                name: document.name_of(&entity),
                entity_type: scored.entity_type,
                aliases: document.aliases(&entity),
                pronouns: document.pronouns(&entity),
                mentions: scored.mentions.iter().map(mention).collect(),
            }
        };
        let quotation = |quotation: &triad_data::Quotation| {
            let bytes = layout.bytes(quotation.span);
            let [start, end] = offsets.code_points(&bytes);
            Quotation {
                start,
                end,
                speaker: quotation.speaker.map(|index| index + 1),
                bytes,
                words: quotation.span,
            }
        };
        Self {
            entities: (1..).zip(&annotation.entities).map(entity).collect(),
            quotations: (annotation.quotations).map(|all| all.iter().map(quotation).collect()),
            singletons,
            document,
            layout,
        }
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

    /// The quotations, each before those inside it. It is `None` if they were not looked for, as
    /// without the English [rules](crate::Options::rules).
    pub fn quotations(&self) -> Option<&[Quotation]> {
        self.quotations.as_deref()
    }

    /// The words and sentences that the model read.
    pub fn document(&self) -> &Document {
        &self.document
    }
}

pub(crate) fn unscored(entity: &ScoredEntity) -> triad_data::Entity {
    let mentions = entity.mentions.iter().map(|&(span, _)| span.into());
    triad_data::Entity::new(mentions.collect())
}
