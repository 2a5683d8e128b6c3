//! A config file for training a model.

use std::num::NonZeroUsize;
use std::path::Path;

use serde::Deserialize;
use triad_models::{ModelConfig, ModelFiles};

use crate::selection::Selection;
use crate::{Error, Schedule};

const FORMAT: u32 = 1;

/// Gentle enough that a few documents do not make a model forget what it knew.
const FINE_TUNING: &str = "
    epochs = 8
    documents_per_epoch = 1000
    learning_rates = [5e-4, 3e-4, 1e-4]
    warmup_steps = 10
    max_gradient_norm = 1.0
    weight_averaging = 0.99";

/// All that decides what a training run gives, but for its corpus.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) start: Start,
    pub(crate) schedule: Schedule,
    pub(crate) data: Selection,
    pub(crate) seed: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Afresh(Box<ModelConfig>),
    /// A saved model's weights, under its own config or another.
    From(Box<ModelConfig>, Box<ModelFiles>),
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
    data: Selection,
    model: ModelConfig,
    schedule: Schedule,
}

impl Recipe {
    /// Reads a TOML file. Its relative paths lie in its own folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_toml(&triad_data::read_text(&path)?, path)
    }

    /// The same, as if the file at `path` held this text.
    pub fn from_toml(text: &str, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(path);
        Self::parse(text, folder).map_err(|(offset, cause)| {
            let line = offset.map(|at| format!(":{}", text[..at].matches('\n').count() + 1));
            let place = format!("{}{}", path.display(), line.unwrap_or_default());
            Error::Recipe { place, cause }
        })
    }

    /// An error has its byte, if that is known.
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
            start: Start::Afresh(file.model.into()),
            schedule: file.schedule,
            data: file.data,
            seed: file.seed.unwrap_or(1),
        })
    }

    /// Trains a saved model further, in the parts that were trained before.
    pub fn fine_tuning(model: ModelFiles) -> Self {
        Self {
            start: Start::From(model.config().clone().into(), model.into()),
            schedule: toml::from_str(FINE_TUNING).expect("the built-in schedule is valid"),
            data: Selection::default(),
            seed: 1,
        }
    }

    /// The same, from the weights of a saved model that has the same parts and sizes.
    #[must_use]
    pub fn starting_from(self, model: ModelFiles) -> Self {
        let (Start::Afresh(config) | Start::From(config, _)) = self.start;
        let start = Start::From(config, model.into());
        Self { start, ..self }
    }

    /// The number of epochs.
    pub fn epochs(&self) -> NonZeroUsize {
        self.schedule.epochs
    }

    /// The same learning rates, over so many epochs.
    #[must_use]
    pub fn with_epochs(mut self, epochs: NonZeroUsize) -> Self {
        self.schedule.epochs = epochs;
        self
    }

    /// The same with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}
