//! A model, and a system that is made from one. Both are part of a run's key, so a new field is
//! left out of their serialised form while it has its default.

use std::fmt;
use std::num::NonZeroUsize;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};
use triad_clustering::{Pooling, Search};
use triad_models::{Network, NetworkConfig, SpanRanker, SpanRankerConfig};
use triad_training::Schedule;

/// Everything that decides what a run's weights will be, but for its inputs and its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Model {
    pub(crate) network: Architecture,
    pub(crate) schedule: Schedule,
    /// The system whose dev score chooses the epoch.
    pub(crate) choose_epoch_by: String,
}

/// The list of model families.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "Table")]
pub(crate) enum Architecture {
    GivenMentions(NetworkConfig),
    SpanRanking(SpanRankerConfig),
}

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) dev_only: bool,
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

impl Model {
    /// The model that `settings` describe, if every value is in range.
    pub(super) fn new(settings: Table) -> Result<Self> {
        let model: Self = settings.try_into()?;
        match &model.network {
            Architecture::GivenMentions(config) => config.validate()?,
            Architecture::SpanRanking(config) => config.validate()?,
        }
        model.schedule.validate()?;
        Ok(model)
    }
}

/// Chosen by a key, because serde's own choice would not say what is wrong with either.
impl TryFrom<Table> for Architecture {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        let parsed = if table.contains_key("encoder") {
            table.try_into().map(Self::SpanRanking)
        } else {
            table.try_into().map(Self::GivenMentions)
        };
        parsed.map_err(|error| error.message().to_owned())
    }
}

impl Architecture {
    pub(crate) fn version(&self) -> u32 {
        match self {
            Self::GivenMentions(_) => Network::VERSION,
            Self::SpanRanking(_) => SpanRanker::VERSION,
        }
    }

    /// The value at a path of keys, as `runs.toml` would have it.
    pub(crate) fn setting(&self, path: &[&str]) -> Option<Value> {
        let all = Value::try_from(self).ok()?;
        path.iter()
            .try_fold(&all, |value, key| value.get(key))
            .cloned()
    }

    pub(crate) fn reads_tags(&self) -> bool {
        let without = self.setting(&["without"]);
        let without = without.as_ref().and_then(Value::as_array);
        self.given_mentions().is_some() && !without.is_some_and(|own| own.contains(&"tags".into()))
    }

    /// The least window at which anything is scored.
    pub(super) fn least_window(&self) -> usize {
        match ["triad", "ranking"].map(|part| self.setting(&[part])) {
            [Some(triad), None] if triad.get("size") == Some(&4.into()) => 3,
            [Some(_), None] => 2,
            _ => 1,
        }
    }

    pub(crate) fn given_mentions(&self) -> Option<&NetworkConfig> {
        match self {
            Self::GivenMentions(config) => Some(config),
            Self::SpanRanking(_) => None,
        }
    }

    pub(crate) fn span_ranker(&self) -> Option<&SpanRankerConfig> {
        match self {
            Self::SpanRanking(config) => Some(config),
            Self::GivenMentions(_) => None,
        }
    }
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

/// The settings that a model can do without.
const OPTIONAL: [&str; 10] = [
    "decay_per_hundred_steps",
    "documents_per_step",
    "max_gradient_norm",
    "projection",
    "ranking",
    "shortlist",
    "triad",
    "warmup_steps",
    "weight_averaging",
    "without",
];

/// Tables merge key by key, and any other value replaces the old. `false` removes an optional one.
pub(crate) fn merge(settings: &mut Table, differences: &Table) {
    for (key, value) in differences {
        match (settings.get_mut(key), value) {
            (Some(Value::Table(inner)), Value::Table(differences)) => merge(inner, differences),
            (_, Value::Boolean(false)) if OPTIONAL.contains(&&**key) => drop(settings.remove(key)),
            _ => drop(settings.insert(key.clone(), value.clone())),
        }
    }
}
