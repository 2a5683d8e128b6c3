//! What a resolver says about a document, in the positions of its words.

use crate::{EntityType, Quotation, Span};

/// Entities with scored mentions, and the quotations that they say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Annotation {
    /// The entities, whose ids count from 1 in this order.
    pub entities: Vec<ScoredEntity>,
    /// Each before those inside it, if they were looked for. A speaker is an index into `entities`.
    pub quotations: Option<Vec<Quotation>>,
}

/// An entity of an [`Annotation`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScoredEntity {
    /// Each mention's words and score.
    pub mentions: Vec<(Span, f32)>,
    /// Its type, if that is known.
    pub entity_type: Option<EntityType>,
}

impl ScoredEntity {
    /// An entity with these mentions.
    pub fn new(mentions: Vec<(Span, f32)>, entity_type: Option<EntityType>) -> Self {
        Self {
            mentions,
            entity_type,
        }
    }
}

impl Annotation {
    /// An annotation with these entities and quotations.
    pub fn new(entities: Vec<ScoredEntity>, quotations: Option<Vec<Quotation>>) -> Self {
        Self {
            entities,
            quotations,
        }
    }

    /// Takes out the entities of one mention that say no quotation, and returns them.
    pub fn remove_singletons(&mut self) -> Vec<ScoredEntity> {
        let mut is_kept = Vec::from_iter(self.entities.iter().map(|one| one.mentions.len() > 1));
        for quotation in self.quotations.iter().flatten() {
            if let Some(is_kept) = quotation.speaker.and_then(|at| is_kept.get_mut(at)) {
                *is_kept = true;
            }
        }
        let kept = Vec::from_iter((0..is_kept.len()).filter(|&at| is_kept[at]));
        for quotation in self.quotations.iter_mut().flatten() {
            quotation.speaker = quotation
                .speaker
                .and_then(|at| kept.binary_search(&at).ok());
        }
        let mut is_kept = is_kept.into_iter();
        let removed = (self.entities).extract_if(.., |_| is_kept.next() == Some(false));
        removed.collect()
    }
}
