//! The word vectors by which two mentions are compared.

use std::ops::Range;

use super::PolyadInput;

/// Two vectors for each of some mentions. Kept for a whole corpus they would outweigh everything
/// else about it, so they are worked out for one pass.
pub(crate) struct Directions {
    first: usize,
    mentions: Vec<Direction>,
}

/// Both are of length 1, or zero. A pronoun's are never compared, and are empty.
#[derive(Default)]
pub(super) struct Direction {
    pub(super) head: Vec<f32>,
    pub(super) mean: Vec<f32>,
}

impl Directions {
    pub(crate) fn new(example: &PolyadInput<'_>, mentions: Range<usize>) -> Self {
        let profiles = example.profiles[mentions.clone()].iter();
        let directions = profiles.map(|profile| match profile.pronoun {
            Some(_) => Direction::default(),
            None => Direction {
                head: example.direction(&[profile.head]),
                mean: example.direction(&profile.wording.content_positions),
            },
        });
        Self {
            first: mentions.start,
            mentions: directions.collect(),
        }
    }

    pub(super) fn of(&self, mention: usize) -> &Direction {
        &self.mentions[mention - self.first]
    }
}
