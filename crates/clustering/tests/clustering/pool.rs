use std::num::NonZeroUsize;

use proptest::collection::vec;
use proptest::prelude::*;
use triad_clustering::{Affinities, Error, Pool, Pooling};

use crate::generate::seeded;

fn poolings() -> [(Pooling, usize); 5] {
    let top = |k| (Pooling::TopK(NonZeroUsize::new(k).unwrap()), k);
    [
        (Pooling::Mean, usize::MAX),
        (Pooling::Max, 1),
        top(1),
        top(3),
        top(usize::MAX),
    ]
}

fn mean_of_highest(mut scores: Vec<f32>, k: usize) -> Option<f32> {
    scores.sort_by(|a, b| b.total_cmp(a));
    scores.truncate(k);
    (!scores.is_empty()).then(|| scores.iter().sum::<f32>() / scores.len() as f32)
}

#[test]
fn a_refused_score_leaves_no_trace() {
    for (pooling, _) in poolings() {
        let mut pool = Pool::new(3, 1, pooling);
        assert!(matches!(
            pool.add(0, 1, f32::NAN),
            Err(Error::NotFinite { .. })
        ));
        assert!(matches!(pool.add(0, 2, 0.5), Err(Error::OutOfBand { .. })));
        assert_eq!(pool.finish(), Affinities::new(3, 1));
    }
}

#[test]
fn poolings_have_plain_names_in_configs() {
    let stored = r#"["mean","max",{"top-k":3}]"#;
    let [mean, max, _, top, _] = poolings().map(|(pooling, _)| pooling);
    assert_eq!(
        serde_json::from_str::<[Pooling; 3]>(stored).unwrap(),
        [mean, max, top]
    );
    assert!(serde_json::from_str::<Pooling>(r#"{"top-k":0}"#).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn streaming_equals_pooling_all_scores(
        added in vec((0..5_usize, 0..5_usize, (-4..=4_i8).prop_map(f32::from)), 0..80),
        window in 0..6_usize,
    ) {
        let in_band = |i: usize, j| (1..=window).contains(&i.abs_diff(j));
        for (pooling, k) in poolings() {
            let mut pool = Pool::new(5, window, pooling);
            for &(i, j, score) in &added {
                prop_assert_eq!(pool.add(i, j, score).is_ok(), in_band(i, j));
            }
            let pooled = pool.finish();
            for (i, j) in (0..5).flat_map(|j| (0..j).map(move |i| (i, j))) {
                let scores = added
                    .iter()
                    .filter(|&&(a, b, _)| (a.min(b), a.max(b)) == (i, j) && in_band(i, j))
                    .map(|&(_, _, score)| score);
                prop_assert_eq!(pooled.get(i, j), mean_of_highest(scores.collect(), k));
            }
        }
    }
}
