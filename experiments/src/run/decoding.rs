//! From pair scores to entities, and the choice of a decoding on dev.

use triad_clustering::{Affinities, Decoder, Decoding, Scale, Search};
use triad_data::{Document, Span};
use triad_models::Error;
use triad_scoring::Counts;

use crate::store::predictions::{self, Prediction};

/// One document's mentions and the scores of their pairs.
pub(crate) struct Scored {
    pub(crate) mentions: Vec<Span>,
    pub(crate) affinities: Affinities,
    pub(crate) scale: Scale,
    /// Whether each mention is in the response even if it is linked to nothing.
    pub(crate) stands_alone: Vec<bool>,
}

/// The first of the best candidates of a search.
pub(crate) struct Choice {
    pub(crate) decoding: Decoding,
    pub(crate) score: f64,
    /// The score of every candidate in turn.
    pub(crate) scores: Vec<f64>,
}

impl Scored {
    /// The response with each of the `decodings` in turn.
    pub(super) fn predictions(
        &self,
        document: &Document,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Prediction, Error>> {
        let mut decoder = Decoder::new(&self.affinities, self.scale);
        decodings.iter().map(move |&decoding| {
            let mut groups = decoder.groups(decoding)?;
            groups.retain(|group| group.len() > 1 || self.stands_alone[group[0]]);
            Ok(Prediction::new(document, &self.mentions, &groups))
        })
    }
}

pub(crate) fn choose(dev: &[Document], scores: &[Scored], search: Search) -> Result<Choice, Error> {
    let candidates = search.candidates();
    let mut totals = vec![Counts::default(); candidates.len()];
    for (document, scored) in dev.iter().zip(scores) {
        let key = predictions::key(document);
        for (total, response) in totals
            .iter_mut()
            .zip(scored.predictions(document, &candidates))
        {
            *total += response?.score(&key);
        }
    }
    let scores: Vec<f64> = totals.iter().map(Counts::conll).collect();
    let scored = candidates.into_iter().zip(scores.iter().copied());
    let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
    let (decoding, score) = best.expect("every search has a candidate");
    Ok(Choice {
        decoding,
        score,
        scores,
    })
}
