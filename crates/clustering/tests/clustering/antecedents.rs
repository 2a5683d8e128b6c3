use proptest::collection::vec;
use proptest::prelude::*;
use triad_clustering::{best_antecedents, components};

use crate::generate::{affinities, naive_groups, seeded, tied_affinities};

#[test]
fn a_tie_goes_to_the_nearest_and_the_threshold_is_exclusive() {
    let band = affinities(3, 2, &[(0, 2, -3.0), (1, 2, -3.0)]);
    assert_eq!(best_antecedents(&band, -4.0), [vec![0], vec![1, 2]]);
    assert_eq!(best_antecedents(&band, -3.0), [[0], [1], [2]]);
}

#[test]
fn a_link_to_no_mention_connects_nothing() {
    assert_eq!(components(2, [(0, 2), (2, 1)]), [[0], [1]]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn components_equal_the_naive_ones(links in vec((0..12_usize, 0..12_usize), 0..14)) {
        prop_assert_eq!(components(12, links.clone()), naive_groups(12, &links));
    }

    #[test]
    fn each_mention_takes_its_best_antecedent(band in tied_affinities(), quarters in -1..=4_i8) {
        let threshold = f32::from(quarters) / 4.0;
        // `max_by` keeps the last of equals, which is the nearest.
        let best = |j| {
            (0..j)
                .filter_map(|i| Some((i, band.get(i, j).filter(|&score| score > threshold)?)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(i, _)| (i, j))
        };
        let links = Vec::from_iter((0..band.mentions()).filter_map(best));
        prop_assert_eq!(best_antecedents(&band, threshold), naive_groups(band.mentions(), &links));
    }
}
