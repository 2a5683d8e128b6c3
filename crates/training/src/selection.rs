//! Choosing a decoding on dev.

use triad_clustering::{Decoding, Search};
use triad_data::Document;
use triad_models::{Error, Scores};
use triad_scoring::{Counts, score};

const MIN_DEV_MENTIONS: usize = 500;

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
    select_among(search.candidates(), dev, scores, keep_singletons)
}

/// Whether `dev` has too few mentions to choose by: a single link would move its score more than
/// a better threshold does.
pub(crate) fn is_small(dev: &[Document]) -> bool {
    let entities = dev.iter().flat_map(Document::entities);
    entities
        .map(|entity| entity.mentions().len())
        .sum::<usize>()
        < MIN_DEV_MENTIONS
}

/// The decodings to try when a model is fine-tuned. Its `own` comes first, and so wins a tie.
pub(crate) fn fine_tuning_candidates(
    own: Decoding,
    search: Search,
    dev: &[Document],
) -> Vec<Decoding> {
    let mut candidates = vec![own];
    if !is_small(dev) {
        candidates.extend(search.candidates());
    }
    candidates
}

pub(crate) fn select_among(
    candidates: Vec<Decoding>,
    dev: &[Document],
    scores: &[Scores],
    keep_singletons: bool,
) -> Result<DecodingChoice, Error> {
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

#[cfg(test)]
mod tests {
    use triad_data::Span;

    use super::*;

    #[test]
    fn a_tuned_models_decoding_comes_first_and_stands_alone_on_a_small_dev_split() {
        let pair = [Span::new(0, 1), Span::new(1, 2)];
        let builder = Document::builder("").sentence(["she", "her"]).entity(pair);
        let dev = vec![builder.build().unwrap(); MIN_DEV_MENTIONS / 2];
        let (own, search) = (
            Decoding::BestAntecedent { threshold: -0.7 },
            Search::BestAntecedent,
        );
        assert_eq!(fine_tuning_candidates(own, search, &dev[1..]), [own]);
        let all = fine_tuning_candidates(own, search, &dev);
        assert_eq!((all[0], &all[1..]), (own, &search.candidates()[..]));
    }
}
