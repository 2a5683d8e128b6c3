//! A system: one row of a table. It is part of a run's key, so a new field is left out of its
//! serialised form while it has its default.

use std::fmt;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use triad_clustering::{Pooling, Search};

/// The system, and the model, that needs no training.
pub(crate) const STRING_MATCH: &str = "string-match";

/// One row of a table: a model, and how its scores become entities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct System {
    pub(crate) model: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) window: Option<NonZeroUsize>,
    pub(crate) decoding: Search,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) pooling: Pooling,
    /// The system whose mentions it links, if not the annotated ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mentions: Option<String>,
    /// Whether the networks of all seeds decide together.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) ensemble: bool,
    /// Whether a mention that is linked to nothing is always left out of the response.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) drop_singletons: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) dev_only: bool,
    /// If set, the cut is the one that gives this many entities for each of the key's on dev.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) entity_ratio: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mentions {
    Gold,
    Predicted,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl System {
    /// Whether it takes more than one run.
    pub(crate) fn is_joint(&self) -> bool {
        self.ensemble || self.mentions.is_some()
    }

    pub(super) fn pools_by_mean(&self) -> bool {
        self.pooling == Pooling::Mean
    }
}

impl fmt::Display for Mentions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gold => "gold",
            Self::Predicted => "predicted",
        })
    }
}
