//! Scoring in the CoNLL reference scorer's order, which decides the last digits of its sums.

use std::cmp::Reverse;

use triad_data::{Entity, Mention, SourceDocument};
use triad_scoring::{Counts, Scorer};

use crate::extents::Positions;
use crate::warnings::Warnings;
use crate::{Diagnostics, Error};

/// One document as the reference scorer lists and scores it.
#[derive(Debug)]
#[non_exhaustive]
pub struct AsReference {
    /// The key's entities.
    pub key: Vec<Entity>,
    /// The response's, over the same words.
    pub response: Vec<Entity>,
    /// The counts of every metric.
    pub counts: Counts,
}

impl AsReference {
    /// Scores each pair of a key's document and a response's.
    pub fn all(
        pairs: &[(&SourceDocument, &SourceDocument)],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Self>, Error> {
        let mut warnings = Warnings::default();
        let score = |&(key, response): &_| Self::new(key, response, &mut warnings);
        let documents = pairs.iter().filter_map(score).collect();
        warnings.report(diagnostics)?;
        Ok(documents)
    }

    fn new(
        key: &SourceDocument,
        response: &SourceDocument,
        warnings: &mut Warnings,
    ) -> Option<Self> {
        let aligned = warnings.align(key, response)?;
        let positions = Positions::new(&aligned.key, response.document(), None);
        let [in_key, in_response] = [aligned.key.entities(), &aligned.response].map(by_closing);
        let key_extents = positions.extents(&in_key, key.document());
        let response_extents = positions.extents(&in_response, response.document());
        Some(Self {
            counts: (Scorer::default().compare(&key_extents, &response_extents)).counts(),
            key: in_key,
            response: in_response,
        })
    }
}

/// The reference scorer lists and adds up mentions in the order in which their brackets close.
fn by_closing(entities: &[Entity]) -> Vec<Entity> {
    let sorted = |entity: &Entity| {
        let mut mentions = entity.mentions().to_vec();
        mentions.sort_by_key(|mention: &Mention| {
            mention
                .span()
                .map(|span| (span.end(), Reverse(span.start())))
        });
        Entity::new(mentions)
    };
    entities.iter().map(sorted).collect()
}
