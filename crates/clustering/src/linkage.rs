//! Distances between mentions and between clusters.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The distance of an unscored pair, and of any pair whose affinity is below 0.1.
pub const MAX_DISTANCE: f64 = 10.0;

/// The distance between two clusters, from those between their mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Linkage {
    /// The distance of the closest pair, which is the paper's choice.
    Single,
    /// The mean distance of all pairs (UPGMA).
    Average,
    /// The distance of the furthest pair.
    Complete,
}

impl Linkage {
    /// Every linkage.
    pub const ALL: &[Self] = &[Self::Single, Self::Average, Self::Complete];
}

impl fmt::Display for Linkage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Single => "single",
            Self::Average => "average",
            Self::Complete => "complete",
        })
    }
}

/// The paper's equation 9, for an affinity from 0 to 1.
pub(crate) fn distance(affinity: f32) -> f64 {
    // `abs` keeps an affinity of -0.0 from becoming a distance of minus infinity.
    f64::from(affinity.abs()).recip().min(MAX_DISTANCE)
}

/// The clusters that hold two mentions become one at this distance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Join {
    pub earlier: usize,
    pub later: usize,
    pub distance: f64,
}
