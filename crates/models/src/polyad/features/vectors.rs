//! The word vectors by which two mentions are compared.

use std::ops::Range;

use super::PolyadInput;

/// The head vector and the mean vector of each of some mentions. For a whole corpus they would take
/// more memory than all else, so they are computed for one pass.
pub(crate) struct MentionVectors {
    first: usize,
    mentions: Vec<UnitVectors>,
}

/// Both have unit length, or are zero. A pronoun's are never compared, and are empty.
#[derive(Default)]
pub(super) struct UnitVectors {
    pub(super) head: Vec<f32>,
    pub(super) mean: Vec<f32>,
}

impl MentionVectors {
    pub(crate) fn new(input: &PolyadInput<'_>, mentions: Range<usize>) -> Self {
        let attributes = input.attributes[mentions.clone()].iter();
        let unit_vectors = attributes.map(|mention| match mention.pronoun {
            Some(_) => UnitVectors::default(),
            None => UnitVectors {
                head: input.unit_vector(&[mention.head]),
                mean: input.unit_vector(&mention.lexical.content_positions),
            },
        });
        Self {
            first: mentions.start,
            mentions: unit_vectors.collect(),
        }
    }

    pub(super) fn of(&self, mention: usize) -> &UnitVectors {
        &self.mentions[mention - self.first]
    }
}
