//! One document's scored links, and the entities that they give.

use triad_clustering::{Affinities, Decoder, Decoding, Scale};
use triad_data::{Document, Span};

use crate::names::{self, Choice};
use crate::span_ranking::{Linked, Plan};
use crate::{Candidates, Error, Ranking};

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
            let groups = decoder.groups(decoding)?;
            let support = support(
                &groups,
                self.affinities.pairs(),
                self.scale,
                decoding.threshold(),
            );
            Ok(scored(groups, &self.spans, &self.presence, &support))
        })
    }
}

/// The entities that each span's best link and the document's names give.
pub(super) fn entities_of_links(
    (document, speakers): (&Document, &[usize]),
    linked: Linked,
    plan: Plan,
) -> Vec<Vec<ScoredSpan>> {
    let Linked {
        spans,
        mention_scores,
        mut links,
    } = linked;
    let presence = match plan.candidates {
        Candidates::Gold => vec![1.0; spans.len()],
        _ => mention_scores.iter().map(probability).collect(),
    };
    let voices = names::Voices::new(document, &spans, speakers);
    links.retain(|link| !voices.clash(link.earlier, link.later));
    // Of equal scores the nearer wins.
    links.sort_by(|a, b| {
        (a.later.cmp(&b.later))
            .then(b.margin.total_cmp(&a.margin))
            .then(b.earlier.cmp(&a.earlier))
    });
    let antecedents = Vec::from_iter(links.iter().map(|link| link.earlier));
    let selves = voices.selves(&spans);
    let choice = |(at, (&span, &presence))| {
        let start = links.partition_point(|link| link.later < at);
        let count =
            links[start..].partition_point(|link| link.later == at && link.margin > plan.threshold);
        Choice {
            span,
            antecedents: match count {
                0 => Option::as_slice(&selves[at]),
                _ => &antecedents[start..][..count],
            },
            presence,
        }
    };
    let choices = Vec::from_iter(spans.iter().zip(&presence).enumerate().map(choice));
    let names::Grouping { groups, repeats } = names::group(document, &choices);
    let pairs = links
        .iter()
        .map(|link| (link.earlier, link.later, link.margin));
    let mut support = support(&groups, pairs, Scale::LogOdds, plan.threshold);
    for at in repeats {
        support[at] = support[at].max(presence[at]);
    }
    scored(groups, &spans, &presence, &support)
}

fn probability(log_odds: &f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn scored(
    mut groups: Vec<Vec<usize>>,
    spans: &[Span],
    presence: &[f32],
    support: &[f32],
) -> Vec<Vec<ScoredSpan>> {
    groups.retain(|group| group.len() > 1 || presence[group[0]] > 0.5);
    let entity = |group: &Vec<usize>| {
        let mention = |(place, &at): (usize, &usize)| ScoredSpan {
            span: spans[at],
            score: (group.get(place.max(1))).map_or(presence[at], |&by| support[by]),
        };
        group.iter().enumerate().map(mention).collect()
    };
    groups.iter().map(entity).collect()
}

/// For each span, the probability that its antecedent is in its group. A pair is the earlier span,
/// the later, and their score.
fn support(
    groups: &[Vec<usize>],
    pairs: impl Iterator<Item = (usize, usize, f32)>,
    scale: Scale,
    threshold: f32,
) -> Vec<f32> {
    let mut group_of = vec![0; groups.iter().map(Vec::len).sum()];
    for (number, group) in groups.iter().enumerate() {
        group.iter().for_each(|&at| group_of[at] = number);
    }
    // The odds of no antecedent are 1.
    let (mut own, mut all) = (vec![0.0; group_of.len()], vec![1.0; group_of.len()]);
    for (earlier, later, score) in pairs {
        let inside = f64::from(group_of[earlier] == group_of[later]);
        if scale == Scale::Probability {
            own[later] = f64::max(own[later], inside * f64::from(score));
        } else {
            let odds = f64::from(score - threshold).min(MAX_LOG_ODDS).exp();
            own[later] += inside * odds;
            all[later] += odds;
        }
    }
    (own.iter().zip(all).map(|(own, all)| (own / all) as f32)).collect()
}
