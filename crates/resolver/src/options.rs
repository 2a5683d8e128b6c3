//! Which model to open, and how.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use triad_fetch::Fetcher;
use triad_models::{Backend, Inference, ModelFiles, Predictor, Scheme};

use crate::{Error, Resolver};

/// A shipped model, or one in a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelSource {
    /// `fast`, the default.
    #[default]
    Fast,
    /// What `triad train` wrote.
    Folder(PathBuf),
    /// `accurate`, which is slower and has a larger encoder.
    Accurate,
}

impl ModelSource {
    /// A shipped model's name, or else a folder. A folder that is called like one is `./fast`.
    pub fn named(name: impl AsRef<Path>) -> Self {
        match name.as_ref() {
            name if name.as_os_str() == "fast" => Self::Fast,
            name if name.as_os_str() == "accurate" => Self::Accurate,
            folder => Self::Folder(folder.to_owned()),
        }
    }

    /// Reads and checks its files, without its encoder.
    pub fn files(&self) -> Result<ModelFiles, Error> {
        use {triad_model_accurate as accurate, triad_model_fast as fast};
        Ok(match self {
            Self::Fast => ModelFiles::embedded("fast", fast::MANIFEST, fast::WEIGHTS)?,
            Self::Accurate => {
                ModelFiles::embedded("accurate", accurate::MANIFEST, accurate::WEIGHTS)?
            }
            Self::Folder(path) if !path.exists() => return Err(Error::UnknownModel(path.clone())),
            Self::Folder(path) => ModelFiles::read(path)?,
        })
    }
}

/// The settings of a [`Resolver`].
///
/// ```no_run
/// use triad_resolver::{Fetcher, ModelSource, Options};
///
/// let resolver = Options::default()
///     .model(ModelSource::named("models/contracts"))
///     .fetcher(Fetcher::from_env()?.offline(true))
///     .keep_singletons(true)
///     .open()?;
/// # Ok::<(), triad_resolver::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    model: ModelSource,
    fetcher: Option<Fetcher>,
    backend: Backend,
    device: usize,
    keeps_singletons: bool,
    inference: Inference,
    scheme: Option<Scheme>,
}

impl Options {
    /// Opens this model in place of `fast`.
    pub fn model(self, model: ModelSource) -> Self {
        Self { model, ..self }
    }

    /// Downloads through this fetcher, in place of [`Fetcher::from_env`].
    pub fn fetcher(self, fetcher: Fetcher) -> Self {
        let fetcher = Some(fetcher);
        Self { fetcher, ..self }
    }

    /// Runs on a back end's device, counted from 0, in place of the CPU.
    pub fn device(self, backend: Backend, device: usize) -> Self {
        Self {
            backend,
            device,
            ..self
        }
    }

    /// Follows this annotation scheme. The shipped models have learned each, and follow OntoNotes's
    /// by default. Opening a model that has not learned it is an error.
    pub fn scheme(self, scheme: Scheme) -> Self {
        let scheme = Some(scheme);
        Self { scheme, ..self }
    }

    /// Whether a mention that corefers with no other is an entity. By default it is not.
    pub fn keep_singletons(self, keeps_singletons: bool) -> Self {
        Self {
            keeps_singletons,
            ..self
        }
    }

    /// Whether to take no short cut, and run the encoder in 32 bits. That is several times slower,
    /// and about as accurate.
    pub fn plain(mut self, is_plain: bool) -> Self {
        self.inference.is_plain = is_plain;
        self
    }

    /// Reads at most so many words at once, in place of 2,048. Links cross from one window to the
    /// next.
    pub fn window(mut self, words: NonZeroUsize) -> Self {
        self.inference.window = words;
        self
    }

    /// Loads the model, and downloads its encoder if the cache lacks it.
    pub fn open(self) -> Result<Resolver, Error> {
        let files = self.model.files()?;
        let device = self.backend.processor(self.device)?.device;
        let fetcher = self.fetcher.map_or_else(Fetcher::from_env, Ok)?;
        let mut predictor = Predictor::open_with(&files, &fetcher, &device, self.inference)?;
        if let Some(scheme) = self.scheme {
            predictor = predictor.with_scheme(scheme)?;
        }
        Ok(Resolver {
            predictor,
            keeps_singletons: self.keeps_singletons,
            is_parallel: self.backend == Backend::Cpu,
        })
    }
}
