//! A config file for training a model.

mod data;
mod keys;
mod schedule;

use std::num::NonZeroUsize;
use std::path::Path;

use serde::Deserialize;
use triad_models::{ModelConfig, ModelFiles};

pub(crate) use self::data::{AugmentationConfig, AuxiliaryCorpus, DataConfig, GAP};
pub use self::schedule::Schedule;
use crate::Error;

const FORMAT: u32 = 1;

/// Gentle enough that a few documents do not make a model forget what it knew.
const FINE_TUNING: &str = "
    epochs = 8
    documents_per_epoch = 1000
    learning_rates = [5e-4, 3e-4, 1e-4]
    warmup_steps = 10
    max_gradient_norm = 1.0
    weight_averaging = 0.99";

/// The model, data, schedule and seed of a training run: all but its corpus.
#[derive(Clone, Debug)]
pub struct TrainingConfig {
    pub(crate) model: ModelConfig,
    /// A saved model whose weights it starts from.
    pub(crate) init: Option<ModelFiles>,
    pub(crate) schedule: Schedule,
    pub(crate) data: DataConfig,
    pub(crate) seed: u64,
}

#[derive(Deserialize)]
struct Versioned {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    seed: Option<u64>,
    #[serde(default)]
    data: DataConfig,
    model: ModelConfig,
    schedule: Schedule,
}

impl TrainingConfig {
    /// Reads a TOML file. Relative paths in it start from its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_toml(&triad_data::read_text(&path)?, path)
    }

    /// Parses `text` as if it were the file at `path`.
    pub fn from_toml(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(path);
        Self::parse(text, folder).map_err(|(offset, cause)| {
            let line = offset.map(|at| format!(":{}", text[..at].matches('\n').count() + 1));
            let place = format!("{}{}", path.display(), line.unwrap_or_default());
            Error::Recipe { place, cause }
        })
    }

    /// An error has its byte offset, if that is known.
    fn parse(text: &str, folder: &Path) -> Result<Self, (Option<usize>, String)> {
        let placed = |error: toml::de::Error| {
            let start = error.span().map(|at| at.start);
            (start, error.message().trim().replace('\n', ": "))
        };
        let Versioned { format } = toml::from_str(text).map_err(placed)?;
        if let Some(format) = format.filter(|&format| format != FORMAT) {
            let cause = format!("it has format {format}, and this release reads format {FORMAT}");
            return Err((None, cause));
        }
        let mut file: File = toml::from_str(text).map_err(placed)?;
        (file.model.validate()).map_err(|cause| (None, format!("in the model, {cause}")))?;
        (file.schedule.validate()).map_err(|cause| (None, cause.to_string()))?;
        (file.data.validate(&file.model))
            .map_err(|cause| (None, format!("in the data, {cause}")))?;
        file.model.anchor(folder);
        file.data.anchor(folder);
        Ok(Self {
            model: file.model,
            init: None,
            schedule: file.schedule,
            data: file.data,
            seed: file.seed.unwrap_or(1),
        })
    }

    /// Trains a saved model further, in the parts that were trained before.
    pub fn fine_tuning(model: ModelFiles) -> Self {
        Self {
            model: model.config().clone(),
            init: Some(model),
            schedule: toml::from_str(FINE_TUNING).expect("the built-in schedule is valid"),
            data: DataConfig::default(),
            seed: 1,
        }
    }

    /// Starts from the weights of a saved model that has the same parts and sizes.
    #[must_use]
    pub fn starting_from(self, model: ModelFiles) -> Self {
        let init = Some(model);
        Self { init, ..self }
    }

    /// The number of epochs.
    pub fn epochs(&self) -> NonZeroUsize {
        self.schedule.epochs
    }

    /// Sets the number of epochs, over which the learning rates are spread.
    #[must_use]
    pub fn with_epochs(mut self, epochs: NonZeroUsize) -> Self {
        self.schedule.epochs = epochs;
        self
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}
