//! Chooses a cut by the number of entities that it gives, and not by its score.

use anyhow::Result;
use triad_clustering::{Decoding, Linkage};
use triad_data::Document;
use triad_models::Scores;

/// The single-linkage cut at which `dev` gets closest to `ratio` entities for each of the key's.
/// Singletons count, as they do in the paper.
pub(super) fn cut_for(ratio: f64, dev: &[Document], scores: &[Scores]) -> Result<Decoding> {
    // A distance is one over a probability, and at 10 everything is joined.
    let cuts = Vec::from_iter((11..100).map(|percent| Decoding::Linkage {
        linkage: Linkage::Single,
        cut: 100.0 / f64::from(percent),
    }));
    let (mut found, mut in_key) = (vec![0; cuts.len()], 0);
    for (document, scores) in dev.iter().zip(scores) {
        in_key += document.entities().len();
        for (found, response) in found.iter_mut().zip(scores.clusters(document, &cuts, true)) {
            *found += response?.len();
        }
    }
    let wanted = (ratio * in_key as f64).round() as usize;
    let nearest = (0..cuts.len()).min_by_key(|&at| found[at].abs_diff(wanted));
    Ok(cuts[nearest.expect("there are cuts")])
}
