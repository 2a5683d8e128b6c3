//! One document's scored links, and the entities that they give.

use triad_clustering::{Affinities, Decoder, Decoding, Scale};
use triad_data::Span;

use crate::{Error, Ranking};

/// Keeps the odds of a link, and their sums, finite.
const MAX_LOG_ODDS: f64 = 200.0;

/// A document's possible mentions, and the scores of their pairs.
#[derive(Clone, Debug)]
pub struct Scores {
    spans: Vec<Span>,
    affinities: Affinities,
    scale: Scale,
    /// Each span's probability of being a mention at all.
    presence: Vec<f32>,
}

/// A mention that a model has placed in an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredSpan {
    /// Its words.
    pub span: Span,
    /// From 0 to 1: how sure the model is that it belongs with the entity's earlier mentions. An
    /// entity's first mention has the score of its second, and one that stands alone has its
    /// probability of being a mention.
    pub score: f32,
}

impl Scores {
    pub(super) fn of_found(ranking: Ranking) -> Self {
        let probability = |log_odds: &f32| 1.0 / (1.0 + (-log_odds).exp());
        Self {
            presence: ranking.mention_scores.iter().map(probability).collect(),
            spans: ranking.spans,
            affinities: ranking.affinities,
            scale: Scale::LogOdds,
        }
    }

    pub(super) fn of_given(spans: Vec<Span>, affinities: Affinities, are_ranked: bool) -> Self {
        Self {
            presence: vec![1.0; spans.len()],
            spans,
            affinities,
            scale: if are_ranked {
                Scale::LogOdds
            } else {
                Scale::Probability
            },
        }
    }

    /// The entities with each of the `decodings` in turn, in the order of their first mentions. A
    /// span that is linked to nothing is an entity if it is more likely a mention than not.
    pub fn entities(
        &self,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Vec<Vec<ScoredSpan>>, Error>> {
        let mut decoder = Decoder::new(&self.affinities, self.scale);
        decodings.iter().map(move |&decoding| {
            let mut groups = decoder.groups(decoding)?;
            let support = self.support(&groups, decoding);
            groups.retain(|group| group.len() > 1 || self.presence[group[0]] > 0.5);
            let entity = |group: &Vec<usize>| {
                let mention = |(place, &at): (usize, &usize)| ScoredSpan {
                    span: self.spans[at],
                    score: (group.get(place.max(1))).map_or(self.presence[at], |&by| support[by]),
                };
                group.iter().enumerate().map(mention).collect()
            };
            Ok(groups.iter().map(entity).collect())
        })
    }

    /// For each span, the probability that its antecedent is in its group.
    fn support(&self, groups: &[Vec<usize>], decoding: Decoding) -> Vec<f32> {
        let mut group_of = vec![0; self.spans.len()];
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|&at| group_of[at] = number);
        }
        // The odds of no antecedent are 1.
        let (mut own, mut all) = (vec![0.0; group_of.len()], vec![1.0; group_of.len()]);
        for (earlier, later, score) in self.affinities.pairs() {
            let inside = f64::from(group_of[earlier] == group_of[later]);
            if self.scale == Scale::Probability {
                own[later] = f64::max(own[later], inside * f64::from(score));
            } else {
                let odds = f64::from(score - decoding.threshold())
                    .min(MAX_LOG_ODDS)
                    .exp();
                own[later] += inside * odds;
                all[later] += odds;
            }
        }
        (own.iter().zip(all).map(|(own, all)| (own / all) as f32)).collect()
    }
}
