//! Seeded inputs that are full of ties.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use proptest::{collection, option, sample};
use triad_clustering::Affinities;

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(2018),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn affinities(mentions: usize, window: usize, scores: &[(usize, usize, f32)]) -> Affinities {
    let mut affinities = Affinities::new(mentions, window);
    for &(i, j, score) in scores {
        affinities.set(i, j, score).unwrap();
    }
    affinities
}

/// Bands of every shape with some pairs unscored, and scores drawn from a few values.
pub fn tied_affinities() -> impl Strategy<Value = Affinities> {
    let value = prop_oneof![
        sample::select(&[0.0, 0.05, 0.125, 0.25, 0.5, 1.0][..]),
        0.0..1.0_f32
    ];
    let scores = collection::vec(value, 1..12)
        .prop_flat_map(|few| collection::vec(option::weighted(0.85, sample::select(few)), 120));
    (0..=16_usize, 0..=16_usize, scores).prop_map(|(mentions, window, scores)| {
        let scored: Vec<_> = (0..mentions)
            .flat_map(|j| (j.saturating_sub(window)..j).map(move |i| (i, j)))
            .zip(scores)
            .filter_map(|((i, j), score)| Some((i, j, score?)))
            .collect();
        affinities(mentions, window, &scored)
    })
}

/// Connected components, by relabelling every member at every link.
pub fn naive_groups(mentions: usize, links: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut labels: Vec<usize> = (0..mentions).collect();
    for &(i, j) in links {
        let (kept, dropped) = (labels[i].min(labels[j]), labels[i].max(labels[j]));
        for label in labels.iter_mut().filter(|label| **label == dropped) {
            *label = kept;
        }
    }
    (0..mentions)
        .map(|label| Vec::from_iter((0..mentions).filter(|&m| labels[m] == label)))
        .filter(|group| !group.is_empty())
        .collect()
}
