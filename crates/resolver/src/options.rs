//! Which model to open, and how.

use std::num::NonZeroUsize;

use triad_fetch::Fetcher;
use triad_models::{Backend, InferenceOptions, Scheme};

use crate::ModelSource;

/// The settings of a [`Resolver`](crate::Resolver), which [`open`](Self::open) loads.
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
    pub(crate) model: ModelSource,
    pub(crate) fetcher: Option<Fetcher>,
    pub(crate) backend: Backend,
    pub(crate) device: usize,
    pub(crate) keeps_singletons: bool,
    pub(crate) inference: InferenceOptions,
    pub(crate) scheme: Option<Scheme>,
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

    /// Whether to keep singletons, the entities of one mention. By default they are dropped,
    /// except for those that say a quotation.
    pub fn keep_singletons(self, keeps_singletons: bool) -> Self {
        Self {
            keeps_singletons,
            ..self
        }
    }

    /// Whether to turn off int8 quantisation, a GPU's half precision and antecedent pruning, and so
    /// run the whole model in 32-bit floats. That is several times slower, and about as accurate.
    pub fn exact(mut self, is_exact: bool) -> Self {
        self.inference.is_plain = is_exact;
        self
    }

    /// Whether the English rules correct the model's links, as they do by default. They cover
    /// names, agreement, contrasting modifiers, defined terms, quotations, and the speakers of a
    /// chat. Turn them off to measure the model alone, or for one of another language.
    pub fn rules(mut self, uses_rules: bool) -> Self {
        self.inference.rules = uses_rules;
        self
    }

    /// Processes a long document in windows of at most so many words, in place of 2,048. Entities
    /// are linked across windows.
    pub fn window(mut self, words: NonZeroUsize) -> Self {
        self.inference.window = words;
        self
    }
}
