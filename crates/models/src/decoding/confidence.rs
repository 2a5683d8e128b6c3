//! The model's confidence that each mention belongs to its entity.

use triad_clustering::{Decoding, Scale};
use triad_data::Document;

use super::{Grouping, Links, ScoredSpan, Scores};

/// Keeps the odds of a link, and their sums, finite.
const MAX_LOG_ODDS: f64 = 200.0;

impl Scores {
    pub(super) fn with_confidence(
        &self,
        document: Option<&Document>,
        grouping: &Grouping,
        decoding: Decoding,
    ) -> Vec<Vec<ScoredSpan>> {
        let linked = &grouping.without_moves();
        let mut confidence = match self.calibration.as_ref().zip(document) {
            Some((calibration, document)) => {
                calibration.probabilities(self, document, linked, decoding)
            }
            None => self.link_probabilities(linked, decoding.threshold()),
        };
        score_placed(grouping, linked, &mut confidence);
        let entity = |group: &Vec<usize>| {
            let mention = |&at: &usize| ScoredSpan {
                span: self.spans[at],
                score: match group.len() {
                    1 => self.mention_probabilities[at],
                    _ => confidence[at],
                },
            };
            group.iter().map(mention).collect()
        };
        let entities = self.kept_groups(grouping, true);
        entities.into_iter().map(entity).collect()
    }

    /// The confidence of a model without a calibration.
    fn link_probabilities(&self, grouping: &Grouping, threshold: f32) -> Vec<f32> {
        let groups = &grouping.groups;
        let mut support = match &self.links {
            Links::Dense(links, scale) => support(groups, links.pairs(), *scale, threshold),
            Links::Sparse(links) => support(groups, links.pairs(), Scale::LogOdds, threshold),
        };
        for &at in &grouping.repeats {
            support[at] = support[at].max(self.mention_probabilities[at]);
        }
        for group in groups {
            if let [first, second, ..] = group[..] {
                support[first] = support[second];
            }
        }
        support
    }
}

/// A quoted "I" or "you" is right if the speaker ranker is, and the mention that it chose is.
fn score_placed(grouping: &Grouping, linked: &Grouping, confidence: &mut [f32]) {
    // One that was alone is its entity's name.
    for group in linked.groups.iter().filter(|group| group.len() == 1) {
        confidence[group[0]] = 1.0;
    }
    for one in &grouping.placed {
        let score = one.probability * confidence[one.anchor];
        confidence[one.at] = match one.has_moved {
            true => score,
            false => score.max(confidence[one.at]),
        };
    }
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
    let (mut in_group, mut total) = (vec![0.0; group_of.len()], vec![1.0; group_of.len()]);
    for (earlier, later, score) in pairs {
        let inside = f64::from(group_of[earlier] == group_of[later]);
        if scale == Scale::Probability {
            in_group[later] = f64::max(in_group[later], inside * f64::from(score));
        } else {
            let odds = f64::from(score - threshold).min(MAX_LOG_ODDS).exp();
            in_group[later] += inside * odds;
            total[later] += odds;
        }
    }
    let share = |(part, total): (&f64, f64)| (part / total) as f32;
    in_group.iter().zip(total).map(share).collect()
}
