//! An entity's type, from those of its mentions.

use triad_data::EntityType;

/// The probability of each of [`EntityType::ALL`].
pub(crate) type TypeProbabilities = [f32; EntityType::ALL.len()];

pub(super) fn of_person(probabilities: &TypeProbabilities) -> f32 {
    probabilities[EntityType::Person as usize]
}

/// The type with the highest total probability.
pub(crate) fn vote<'a>(mentions: impl Iterator<Item = &'a TypeProbabilities>) -> EntityType {
    let mut totals = TypeProbabilities::default();
    for probabilities in mentions {
        (totals.iter_mut().zip(probabilities)).for_each(|(total, one)| *total += one);
    }
    let best = (0..totals.len()).max_by(|&one, &other| totals[one].total_cmp(&totals[other]));
    EntityType::ALL[best.unwrap_or_default()]
}
