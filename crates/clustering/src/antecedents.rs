//! Mention ranking: the alternative to linkage.

use crate::{Affinities, components};

/// Joins each mention to its highest-scoring earlier mention, if that score is above `threshold`.
///
/// Of equal scores the nearest mention wins. Scores need not be probabilities: a ranking model
/// passes each logit minus the mention's "new entity" logit, and a threshold of 0.
///
/// ```
/// use triad_clustering::{Affinities, best_antecedents};
///
/// let mut scores = Affinities::new(3, 2);
/// scores.set(0, 1, -4.0)?;
/// scores.set(0, 2, 2.5)?;
/// scores.set(1, 2, 1.0)?;
/// assert_eq!(best_antecedents(&scores, 0.0), [vec![0, 2], vec![1]]);
/// # Ok::<(), triad_clustering::Error>(())
/// ```
pub fn best_antecedents(affinities: &Affinities, threshold: f32) -> Vec<Vec<usize>> {
    let links = (0..affinities.mentions()).filter_map(|later| {
        let (earlier, score) = affinities
            .antecedents(later)
            .reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        (score > threshold).then_some((earlier, later))
    });
    components(affinities.mentions(), links)
}
