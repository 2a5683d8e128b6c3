//! A model, or an ensemble, over a whole document at once and in full precision.

use std::num::NonZeroUsize;

use triad_clustering::{Pooling, Scale};

use super::{EncodedDocument, Family, Model};
use crate::span_ranking::MIN_SPANS;
use crate::{Error, Scores, SpanRanker};

/// The triad paper trains on a narrower window than this, at which it scores.
const PAPER_WINDOW: usize = 40;

/// How a [`Model`] scores a document.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoringOptions {
    /// For a dyad or a triad: the greatest distance, in mentions, within a scored pair. By default
    /// it is the training window, or 40 if that is more.
    pub window: Option<NonZeroUsize>,
    /// For a dyad or a triad: how the several scores of one pair are combined.
    pub pooling: Pooling,
    /// For a span ranker: the fewest spans that pruning keeps, however short the document.
    pub min_spans: usize,
}

impl Default for ScoringOptions {
    fn default() -> Self {
        Self {
            window: None,
            pooling: Pooling::Mean,
            min_spans: MIN_SPANS,
        }
    }
}

impl Model {
    /// Scores the links among the mentions that it finds, or among the annotated ones if it cannot
    /// find any.
    pub fn score(&self, document: &EncodedDocument<'_>) -> Result<Scores, Error> {
        let options = ScoringOptions::default();
        Self::score_ensemble(std::slice::from_ref(self), document, options)
    }

    /// [Scores](Self::score) with one model, or with the mean of several span rankers that differ
    /// only in their weights.
    pub fn score_ensemble(
        members: &[Self],
        document: &EncodedDocument<'_>,
        options: ScoringOptions,
    ) -> Result<Scores, Error> {
        if let [model] = members
            && let Family::GivenMentions(network) = &model.network
        {
            let (input, config) = (document.polyad_input()?, network.config());
            let default_window = config.window.get().max(PAPER_WINDOW);
            let window = options.window.map_or(default_window, NonZeroUsize::get);
            let affinities = network.affinities(input, window, options.pooling)?;
            let scale = match config.ranks() {
                true => Scale::LogOdds,
                false => Scale::Probability,
            };
            let mentions = input.mentions().to_vec();
            return Ok(Scores::dense(mentions, None, affinities, scale));
        }
        let rankers = members.iter().map(|member| member.span_ranker().cloned());
        let rankers = rankers.collect::<Option<Vec<_>>>().ok_or(Error::Ensemble)?;
        let input = document.span_ranker_input()?;
        let ranking = SpanRanker::rank_keeping(&rankers, input, options.min_spans)?;
        let mention_scores = (members[0].finds_mentions()).then_some(&ranking.mention_scores[..]);
        let (spans, affinities) = (ranking.spans, ranking.affinities);
        Ok(Scores::dense(
            spans,
            mention_scores,
            affinities,
            Scale::LogOdds,
        ))
    }
}
