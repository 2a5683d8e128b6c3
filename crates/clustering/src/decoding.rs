//! The ways in which a network's scores become groups of mentions.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Affinities, Dendrogram, Error, Linkage, best_antecedents, likeliest_entities};

/// The distance at which the triad paper cuts its dendrogram.
pub const PAPER_CUT: f64 = 1.7;

/// The grid of decodings that is searched on the dev set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Search {
    /// No choice: single linkage, cut at 1.7.
    Paper,
    /// Every linkage, at every cut.
    TunedLinkage,
    /// Both ways of ranking, at several thresholds.
    TunedRanking,
    /// Single linkage, at every cut.
    SingleLinkage,
    /// Average linkage, at every cut.
    AverageLinkage,
    /// Complete linkage, at every cut.
    CompleteLinkage,
    /// The best antecedent, at several thresholds.
    BestAntecedent,
    /// The likeliest entity, at several thresholds and costs.
    LikeliestEntity,
}

/// One way to group mentions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Decoding {
    /// A cut through a [`Dendrogram`].
    Linkage {
        /// How the tree is built.
        linkage: Linkage,
        /// The distance at which it is cut.
        cut: f64,
    },
    /// See [`best_antecedents`].
    BestAntecedent {
        /// The log odds that a link must beat.
        threshold: f32,
    },
    /// See [`likeliest_entities`].
    Entities {
        /// The log odds of a new entity.
        threshold: f32,
        /// The penalty for a singleton, in log likelihood.
        singleton_cost: f32,
    },
}

impl Decoding {
    /// The log odds that stand for no link. Linkage has none, and gives 0.
    pub fn threshold(self) -> f32 {
        match self {
            Self::Linkage { .. } => 0.0,
            Self::BestAntecedent { threshold } | Self::Entities { threshold, .. } => threshold,
        }
    }

    /// Whether all its numbers are finite. JSON's `1e39` is read as an infinite `f32`.
    pub fn is_finite(self) -> bool {
        match self {
            Self::Linkage { cut, .. } => cut.is_finite(),
            Self::BestAntecedent { threshold } => threshold.is_finite(),
            Self::Entities {
                threshold,
                singleton_cost,
            } => threshold.is_finite() && singleton_cost.is_finite(),
        }
    }
}

impl Search {
    /// Its decodings, of which there is at least one.
    pub fn candidates(self) -> Vec<Decoding> {
        let halves = |range: RangeInclusive<i8>| range.map(|halves| f32::from(halves) / 2.0);
        let best = |threshold| Decoding::BestAntecedent { threshold };
        let entities = |threshold| {
            [0.0, 1.5, 3.0, 6.0].map(|singleton_cost| Decoding::Entities {
                threshold,
                singleton_cost,
            })
        };
        match self {
            Self::Paper => vec![Decoding::Linkage {
                linkage: Linkage::Single,
                cut: PAPER_CUT,
            }],
            Self::TunedLinkage => Linkage::ALL.iter().copied().flat_map(cuts).collect(),
            Self::SingleLinkage => cuts(Linkage::Single).collect(),
            Self::AverageLinkage => cuts(Linkage::Average).collect(),
            Self::CompleteLinkage => cuts(Linkage::Complete).collect(),
            Self::TunedRanking => halves(-2..=5)
                .flat_map(|threshold| [best(threshold)].into_iter().chain(entities(threshold)))
                .collect(),
            Self::BestAntecedent => halves(-5..=4).map(best).collect(),
            Self::LikeliestEntity => halves(-5..=5).flat_map(entities).collect(),
        }
    }
}

/// Single linkage is sensitive to steps of 0.1 near 1, while the others need only coarser steps. At
/// 10 everything is joined.
fn cuts(linkage: Linkage) -> impl Iterator<Item = Decoding> {
    let tenths = (11..30).chain((30..100).step_by(5));
    tenths.map(move |tenths| Decoding::Linkage {
        linkage,
        cut: f64::from(tenths) / 10.0,
    })
}

/// What a network's scores are. Linkage takes the first kind, and the other decodings the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// The probability of a link.
    Probability,
    /// The log odds of a link against no antecedent.
    LogOdds,
}

/// Decodes one document's scores in any number of ways. Consecutive cuts share one dendrogram.
#[derive(Debug)]
pub struct Decoder<'a> {
    affinities: &'a Affinities,
    scale: Scale,
    on_other_scale: Option<Affinities>,
    tree: Option<(Linkage, Dendrogram)>,
}

impl<'a> Decoder<'a> {
    /// A decoder of these scores.
    pub fn new(affinities: &'a Affinities, scale: Scale) -> Self {
        Self {
            affinities,
            scale,
            on_other_scale: None,
            tree: None,
        }
    }

    /// The groups that a decoding gives.
    pub fn groups(&mut self, decoding: Decoding) -> Result<Vec<Vec<usize>>, Error> {
        Ok(match decoding {
            Decoding::Linkage { linkage, cut } => {
                let tree = match self.tree.take() {
                    Some((built, tree)) if built == linkage => tree,
                    _ => Dendrogram::new(self.on(Scale::Probability)?, linkage)?,
                };
                self.tree.insert((linkage, tree)).1.cut(cut)
            }
            Decoding::BestAntecedent { threshold } => {
                best_antecedents(self.on(Scale::LogOdds)?, threshold)
            }
            Decoding::Entities {
                threshold,
                singleton_cost,
            } => likeliest_entities(self.on(Scale::LogOdds)?, threshold, singleton_cost),
        })
    }

    fn on(&mut self, scale: Scale) -> Result<&Affinities, Error> {
        if scale != self.scale && self.on_other_scale.is_none() {
            let mut converted = self.affinities.clone();
            for (earlier, later, score) in self.affinities.pairs() {
                let score = match scale {
                    Scale::Probability => 1.0 / (1.0 + (-score).exp()),
                    Scale::LogOdds => ((score + f32::EPSILON) / (1.0 - score + f32::EPSILON)).ln(),
                };
                converted.set(earlier, later, score)?;
            }
            self.on_other_scale = Some(converted);
        }
        let converted = self.on_other_scale.as_ref().filter(|_| scale != self.scale);
        Ok(converted.unwrap_or(self.affinities))
    }
}

impl fmt::Display for Decoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linkage { linkage, cut } => write!(f, "{linkage} linkage, cut {cut}"),
            Self::BestAntecedent { threshold } => {
                write!(f, "best antecedent, threshold {threshold}")
            }
            Self::Entities {
                threshold,
                singleton_cost,
            } => write!(
                f,
                "likeliest entity, threshold {threshold}, singleton cost {singleton_cost}"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_and_their_log_odds_decode_alike() {
        let (mut probabilities, mut log_odds) = (Affinities::new(4, 3), Affinities::new(4, 3));
        for (earlier, later, odds) in [(0, 1, 9.0_f32), (1, 2, 0.25), (2, 3, 1.2)] {
            (probabilities.set(earlier, later, odds / (1.0 + odds))).unwrap();
            log_odds.set(earlier, later, odds.ln()).unwrap();
        }
        for (scores, scale) in [
            (probabilities, Scale::Probability),
            (log_odds, Scale::LogOdds),
        ] {
            let mut decoder = Decoder::new(&scores, scale);
            let by_paper = decoder.groups(Search::Paper.candidates()[0]).unwrap();
            assert_eq!(by_paper, [vec![0, 1], vec![2], vec![3]]);
            let ranked = decoder.groups(Decoding::BestAntecedent { threshold: 0.0 });
            assert_eq!(ranked.unwrap(), [[0, 1], [2, 3]]);
        }
    }
}
