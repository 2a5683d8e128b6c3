//! The ways in which a network's scores become groups of mentions.

use std::fmt;

use serde::{Deserialize, Serialize};
use triad_clustering::{
    Affinities, Dendrogram, Error, Linkage, best_antecedents, likeliest_entities,
};

pub(crate) const PAPER_CUT: f64 = 1.7;

/// The decodings among which a system chooses on dev.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Search {
    /// No choice: single linkage, cut at 1.7.
    Paper,
    TunedLinkage,
    TunedRanking,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub(crate) enum Decoding {
    Linkage { linkage: Linkage, cut: f64 },
    BestAntecedent { threshold: f32 },
    Entities { threshold: f32, singleton_cost: f32 },
}

impl Search {
    pub(crate) fn candidates(self) -> Vec<Decoding> {
        let paper = Decoding::Linkage {
            linkage: Linkage::Single,
            cut: PAPER_CUT,
        };
        match self {
            Self::Paper => vec![paper],
            Self::TunedLinkage => {
                // Single linkage turns on tenths near 1, and the others on coarser steps. At 10
                // everything is joined.
                let tenths = || (11..30).chain((30..100).step_by(5));
                let cuts = |&linkage| {
                    tenths().map(move |t| Decoding::Linkage {
                        linkage,
                        cut: f64::from(t) / 10.0,
                    })
                };
                Linkage::ALL.iter().flat_map(cuts).collect()
            }
            Self::TunedRanking => (-2..=5_i8)
                .map(|halves| f32::from(halves) / 2.0)
                .flat_map(|threshold| {
                    let entities = [0.0, 1.5, 3.0, 6.0].map(|singleton_cost| Decoding::Entities {
                        threshold,
                        singleton_cost,
                    });
                    [Decoding::BestAntecedent { threshold }]
                        .into_iter()
                        .chain(entities)
                })
                .collect(),
        }
    }
}

/// Decodes one document's scores in any number of ways, and builds each tree only once in a row.
pub(crate) struct Decoder<'a> {
    affinities: &'a Affinities,
    tree: Option<(Linkage, Dendrogram)>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(affinities: &'a Affinities) -> Self {
        Self {
            affinities,
            tree: None,
        }
    }

    pub(crate) fn groups(&mut self, decoding: Decoding) -> Result<Vec<Vec<usize>>, Error> {
        Ok(match decoding {
            Decoding::Linkage { linkage, cut } => {
                let tree = match self.tree.take() {
                    Some((built, tree)) if built == linkage => tree,
                    _ => Dendrogram::new(self.affinities, linkage)?,
                };
                self.tree.insert((linkage, tree)).1.cut(cut)
            }
            Decoding::BestAntecedent { threshold } => best_antecedents(self.affinities, threshold),
            Decoding::Entities {
                threshold,
                singleton_cost,
            } => likeliest_entities(self.affinities, threshold, singleton_cost),
        })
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
