//! What a run trains, and how. It is part of a run's key, so a new field is left out of its
//! serialised form while it has its default.

use anyhow::{Result, ensure};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use toml::{Table, Value};
use triad_models::{Architecture, EncoderSource, Error, ModelConfig};
use triad_training::Schedule;

/// Everything that decides what a run's weights will be, but for its inputs and its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunConfig {
    #[serde(deserialize_with = "network")]
    pub(crate) network: Architecture,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) encoder: Option<EncoderSource>,
    pub(crate) schedule: Schedule,
    /// Without it the run trains on the corpus's training split.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) data: Option<TrainingData>,
    /// The system whose dev score chooses the epoch.
    pub(crate) choose_epoch_by: String,
}

/// Fewer or more documents than the corpus's training split.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TrainingData {
    /// This share of the training documents.
    Fraction(f64),
    /// All of them, and documents of `--silver` up to this many words.
    SilverWords(usize),
}

/// Through TOML, whose errors end with the key at fault, by which a variant's line is found.
fn network<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Architecture, D::Error> {
    let table = Table::deserialize(deserializer)?;
    let parsed = match table.contains_key("encoder") {
        true => table.try_into().map(Architecture::SpanRanking),
        false => table.try_into().map(Architecture::Polyad),
    };
    parsed.map_err(D::Error::custom)
}

impl RunConfig {
    /// The config that `settings` describe, if every value is in range.
    pub(super) fn new(settings: Table) -> Result<Self> {
        let config: Self = settings.try_into()?;
        config.model()?;
        config.schedule.validate()?;
        if let Some(TrainingData::Fraction(share)) = config.data {
            ensure!(
                share > 0.0 && share <= 1.0,
                "`fraction` must be above 0 and at most 1"
            );
        }
        Ok(config)
    }

    /// The model, but for its word vectors, which are among the inputs.
    pub(crate) fn model(&self) -> Result<ModelConfig, Error> {
        ModelConfig::new(self.network.clone(), self.encoder.clone())
    }

    /// The network's value at a path of keys, as `runs.toml` would have it.
    pub(crate) fn setting(&self, path: &[&str]) -> Option<Value> {
        let all = Value::try_from(&self.network).ok()?;
        path.iter()
            .try_fold(&all, |value, key| value.get(key))
            .cloned()
    }

    pub(crate) fn reads_silver(&self) -> bool {
        matches!(self.data, Some(TrainingData::SilverWords(_)))
    }

    pub(crate) fn reads_tags(&self) -> bool {
        let without = self.setting(&["without"]);
        let without = without.as_ref().and_then(Value::as_array);
        self.network.polyad().is_some()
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
}
