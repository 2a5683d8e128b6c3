use std::fmt::Debug;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use burn::tensor::Device;
use serde::Serialize;
use serde::de::DeserializeOwned;
use triad_data::Corpus;
use triad_fetch::Fetcher;
use triad_models::{Example, ModelFiles, Network, SpanRanker, Text};
use triad_training::*;

type DevScore<M> = fn(&M) -> Result<f64, triad_models::Error>;

calls! {
    GivenMentions::new['a, F: Fn(&Network) -> Result<f64, triad_models::Error>](
        examples: &'a [Example<'a>], dev_score: F
    ) -> GivenMentions<'a, F>;
    OwnMentions::new['a, F: Fn(&SpanRanker) -> Result<f64, triad_models::Error>](
        texts: &'a [Text<'a>], dev_score: F
    ) -> OwnMentions<'a, F>;
    Recipe::read(path: impl AsRef<Path>) -> Result<Recipe, Error>;
    Recipe::from_toml(text: &str, path: impl AsRef<Path>) -> Result<Recipe, Error>;
    Recipe::fine_tuning(model: ModelFiles) -> Recipe;
    Recipe::starting_from(this: Recipe, model: ModelFiles) -> Recipe;
    Recipe::epochs(this: &Recipe) -> NonZeroUsize;
    Recipe::with_epochs(this: Recipe, epochs: NonZeroUsize) -> Recipe;
    Recipe::with_seed(this: Recipe, seed: u64) -> Recipe;
    Schedule::validate(this: &Schedule) -> Result<(), Error>;
    Trainer::new['a, T: Task](
        task: &'a T, model: T::Model, schedule: &'a Schedule, seed: u64, checkpoint: &'a Path
    ) -> Result<Trainer<'a, T>, Error>;
    Trainer::epochs_done['a, T: Task](this: &Trainer<'a, T>) -> usize;
    Trainer::time_an_epoch['a, T: Task](this: Trainer<'a, T>) -> Result<Duration, T::Error>;
    Trainer::train['a, T: Task](
        this: Trainer<'a, T>, report: impl FnMut(Progress) -> ControlFlow<()>
    ) -> Result<Trained<T::Model>, T::Error>;
    Workshop::new(fetcher: Fetcher, device: Device) -> Workshop;
    Workshop::train(
        this: &Workshop, recipe: &Recipe, corpus: &Corpus, folder: &Path,
        report: impl FnMut(Progress) -> ControlFlow<()>
    ) -> Result<Summary, Error>;
}

fields! {
    Curve { epochs: Vec<Epoch>, chosen: usize }
    Epoch { loss: f64, dev: f64 }
    Progress { epoch: usize, done: f64, remaining: Duration, result: Option<Epoch> }
    Schedule {
        epochs: NonZeroUsize, documents_per_epoch: NonZeroUsize,
        documents_per_step: Option<NonZeroUsize>, learning_rates: Vec<f64>,
        warmup_steps: Option<NonZeroUsize>, decay_per_hundred_steps: Option<f64>,
        keep_last_epoch: bool, max_gradient_norm: Option<f32>, weight_averaging: Option<f32>
    }
    Summary { dev: f64, before: Option<f64>, curve: Curve, documents: [usize; 2] }
    Trained<Network> { model: Network, curve: Curve }
}

variants! {
    Error {
        Schedule(&'static str), NothingToLearn, Diverged(usize),
        Checkpoint { path: PathBuf, cause: String, .. }, Stopped,
        Recipe { place: String, cause: String, .. }, Selection(String), Occupied(PathBuf),
        Data(triad_data::Error), Model(triad_models::Error)
    }
}

traits! {
    Curve { Clone + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Epoch { Copy + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Error { From<triad_data::Error> + From<triad_models::Error> + Send + Sync + std::error::Error }
    GivenMentions<'static, DevScore<Network>> {
        Send + Sync + Task<Model = Network, Error = Error>
    }
    OwnMentions<'static, DevScore<SpanRanker>> {
        Send + Sync + Task<Model = SpanRanker, Error = Error>
    }
    Progress { Copy + Debug + Send + Sync }
    Recipe { Clone + Debug + Send + Sync }
    Schedule { Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Summary { Clone + Debug + Send + Sync }
    Trained<Network> { Debug + Send + Sync }
    Trainer<'static, GivenMentions<'static, DevScore<Network>>> { Send + Sync }
    Workshop { Clone + Debug + Send + Sync }
}
