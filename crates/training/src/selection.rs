//! Choosing a decoding on dev.

use triad_clustering::{Decoding, Search};
use triad_data::Document;
use triad_models::{Error, Scores};
use triad_scoring::{Counts, score};

/// The outcome of [`select_decoding`]. Scores are CoNLL F1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DecodingChoice {
    /// The first of the best candidates.
    pub decoding: Decoding,
    /// Its score.
    pub score: f64,
    /// The score of every candidate of the search, in order.
    pub scores: Vec<f64>,
}

/// Tries every decoding of a `search` on the `scores` of the `dev` documents. A response holds
/// the mentions that are linked to nothing only if `keep_singletons` is set.
pub fn select_decoding(
    dev: &[Document],
    scores: &[Scores],
    search: Search,
    keep_singletons: bool,
) -> Result<DecodingChoice, Error> {
    let candidates = search.candidates();
    let mut totals = vec![Counts::default(); candidates.len()];
    for (document, scores) in dev.iter().zip(scores) {
        let key = document.clusters();
        let responses = scores.clusters(document, &candidates, keep_singletons);
        for (total, response) in totals.iter_mut().zip(responses) {
            *total += score(&key, &response?);
        }
    }
    let scores = Vec::from_iter(totals.iter().map(Counts::conll));
    let scored = candidates.into_iter().zip(scores.iter().copied());
    let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
    let (decoding, score) = best.expect("every search has a candidate");
    Ok(DecodingChoice {
        decoding,
        score,
        scores,
    })
}
