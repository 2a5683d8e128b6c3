use proptest::prelude::*;
use triad_clustering::{Affinities, Error};

use crate::generate::{affinities, seeded, tied_affinities};

#[test]
fn a_pair_has_one_score_in_either_order() {
    let band = affinities(4, 2, &[(0, 2, 0.1), (2, 0, 0.7), (3, 2, -4.0), (1, 2, 0.0)]);
    assert_eq!((band.get(0, 2), band.get(2, 0)), (Some(0.7), Some(0.7)));
    assert_eq!(band.get(0, 1), None);
    assert_eq!(
        Vec::from_iter(band.pairs()),
        [(1, 2, 0.0), (0, 2, 0.7), (2, 3, -4.0)]
    );
}

#[test]
fn the_window_is_clamped() {
    let window = |mentions| Affinities::new(mentions, usize::MAX).window();
    assert_eq!([0, 1, 2, 9].map(window), [0, 0, 1, 8]);
}

#[test]
fn bad_pairs_and_scores_are_refused() {
    let mut band = Affinities::new(4, 2);
    for (i, j) in [(1, 1), (0, 3), (3, 4), (usize::MAX, usize::MAX - 1)] {
        assert!(matches!(band.set(i, j, 0.5), Err(Error::OutOfBand { .. })));
        assert_eq!(band.get(i, j), None);
    }
    for score in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(matches!(
            band.set(0, 1, score),
            Err(Error::NotFinite { i: 0, j: 1, .. })
        ));
    }
    assert_eq!(band, Affinities::new(4, 2));
}

#[test]
fn the_stored_form_is_a_row_for_each_mention() {
    let band = affinities(3, 2, &[(0, 1, 0.5), (0, 2, 0.25)]);
    let stored = r#"{"window":2,"rows":[[],[0.5],[null,0.25]]}"#;
    assert_eq!(serde_json::to_string(&band).unwrap(), stored);
}

#[test]
fn a_damaged_stored_form_is_refused() {
    for (stored, cause) in [
        (r#"{"window":1,"rows":[[0.5]]}"#, "mention 0 has 1 scores"),
        (
            r#"{"window":9,"rows":[[],[0.5],[0.5]]}"#,
            "mention 2 has 1 scores",
        ),
        (r#"{"window":1,"rows":[[],[1e39]]}"#, "out of range"),
    ] {
        let error = serde_json::from_str::<Affinities>(stored)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn storing_loses_nothing(band in tied_affinities()) {
        let stored = serde_json::to_string(&band).unwrap();
        prop_assert_eq!(serde_json::from_str::<Affinities>(&stored).unwrap(), band);
    }
}
