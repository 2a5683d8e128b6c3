//! A model's config. It is part of a run's key, so a new field is left out of its serialised form
//! while it has its default.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};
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
        // The full text ends with the key at fault, by which a variant's line is found.
        parsed.map_err(|error| error.to_string())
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
        self.given_mentions().is_some()
            && !without.is_some_and(|parts| parts.contains(&"tags".into()))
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
