//! An entity's type, from those of its mentions.

use triad_data::EntityType;

/// The probability of each of [`EntityType::ALL`].
pub(crate) type TypeProbabilities = [f32; EntityType::ALL.len()];

/// Bounds what one mention can say against a type.
const SMOOTHING: f32 = 0.01;

pub(super) fn probability(probabilities: &TypeProbabilities, of: EntityType) -> f32 {
    probabilities[of as usize]
}

/// The type with the highest product of probabilities. So a sure "he" or "it" outweighs a doubtful
/// noun.
pub(crate) fn vote<'a>(mentions: impl Iterator<Item = &'a TypeProbabilities>) -> EntityType {
    let mut totals = TypeProbabilities::default();
    for probabilities in mentions {
        (totals.iter_mut().zip(probabilities))
            .for_each(|(total, one)| *total += (one + SMOOTHING).ln());
    }
    let best = (0..totals.len()).max_by(|&one, &other| totals[one].total_cmp(&totals[other]));
    EntityType::ALL[best.unwrap_or_default()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_sure_mention_outweighs_two_doubtful_ones() {
        let [doubtful, he] =
            [0.2, 1.0].map(|person| [person, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0 - person]);
        assert_eq!(vote([doubtful].iter()), EntityType::Other);
        assert_eq!(vote([doubtful, doubtful, he].iter()), EntityType::Person);
        assert!((EntityType::ALL.iter().enumerate()).all(|(at, &one)| one as usize == at));
    }
}
