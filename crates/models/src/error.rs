//! What can go wrong in a model.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::{Backend, Scheme};

/// An error from building or running a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("`{key}` must be {rule}")]
    #[non_exhaustive]
    Config {
        /// The setting's path in the config.
        key: &'static str,
        /// The values that it may take.
        rule: String,
    },
    /// The word vectors are not those that the network was built for.
    #[error("the word vectors are {found} wide, but the network was built for {expected}")]
    #[non_exhaustive]
    VectorWidth {
        /// The width that the network takes.
        expected: usize,
        /// The width that it was given.
        found: usize,
    },
    /// The document and the network were made with different vocabularies.
    #[error("the document was not encoded with this network's vocabulary")]
    OtherVocabulary,
    /// The name is not that of a back end.
    #[error("there is no back end `{0}`: choose `cpu`, `wgpu`, `cuda`, `torch` or `torch-cuda`")]
    UnknownBackend(String),
    /// The back end's Cargo feature was off in this build.
    #[error("the back end `{0}` is not compiled in: {advice}", advice = .0.how_to_build())]
    NotCompiled(Backend),
    /// The back end finds no device at all.
    #[error("the back end `{0}` finds no device: {advice}", advice = .0.how_to_find_a_device())]
    NoDevice(Backend),
    /// The device is not there, or its driver refuses it.
    #[error("cannot open device {index} of the back end `{backend}`: {cause}")]
    #[non_exhaustive]
    Device {
        /// The back end that was asked.
        backend: Backend,
        /// The device's number, from 0.
        index: usize,
        /// Why not.
        cause: String,
    },
    /// The device failed, or ran out of memory, while it worked.
    #[error("the back end `{backend}` failed: {cause}")]
    #[non_exhaustive]
    Failed {
        /// The back end.
        backend: Backend,
        /// What it said.
        cause: String,
    },
    /// The network gave a score that is not a number.
    #[error("the network's scores cannot be used: {0}")]
    Scores(#[from] triad_clustering::Error),
    /// The model takes its mentions from trees, and a document has none.
    #[error("`{0}` has no trees, from which rules could take mentions")]
    NoTrees(String),
    /// An ensemble has no members, or they differ in more than their weights.
    #[error("an ensemble needs one or more networks of the same config, and no `pairs.shortlist`")]
    Ensemble,
    /// A span lies outside its document.
    #[error("the span {0:?} lies outside the document")]
    Outside(triad_data::Span),
    /// A span ranker's config names a transformer, and its vocabulary has none.
    #[error("`encoder.transformer` needs a pretrained encoder: build the network as a `Model`")]
    NoEncoder,
    /// A file of a model or of its encoder cannot be used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// An encoder's folder or hub repository lacks one of its files.
    #[error("the encoder `{encoder}` has no {file}, and {advice}")]
    #[non_exhaustive]
    MissingEncoderFile {
        /// The folder, or the name on the hub.
        encoder: String,
        /// The file's name.
        file: String,
        /// How to get it.
        advice: String,
    },
    /// An encoder could not be had.
    #[error(transparent)]
    Fetch(#[from] triad_fetch::Error),
    /// Word vectors could not be had.
    #[error(transparent)]
    Vectors(#[from] triad_data::vectors::Error),
    /// The model was asked for mentions, and can only link them.
    #[error("this model finds no mentions, and only links given ones")]
    NeedsMentions,
    /// A link's score is not finite.
    #[error("the network gave a score that is not a number")]
    NotANumber,
    /// `TRIAD_INSTRUCTIONS` names none that this processor has.
    #[error("{0}")]
    Instructions(String),
    /// The name is not that of an annotation scheme.
    #[error("there is no scheme `{0}`: choose `ontonotes` or `litbank`")]
    UnknownScheme(String),
    /// The model's config does not list this annotation scheme.
    #[error("this model has not learned the scheme `{0}`: its config's `schemes` does not list it")]
    UnlearnedScheme(Scheme),
    /// The caller set the flag that ends the work.
    #[error("the work was stopped")]
    Stopped,
}

impl Error {
    pub(crate) fn failed(backend: Backend, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self::Failed { backend, cause }
    }

    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

impl From<triad_int8::UnknownInstructions> for Error {
    fn from(cause: triad_int8::UnknownInstructions) -> Self {
        Self::Instructions(cause.to_string())
    }
}

// Parsing is here so that `backend` and `scheme`, which an error names, need not import `Error`.

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|backend| backend.name() == name);
        (found.copied()).ok_or_else(|| Error::UnknownBackend(name.into()))
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|scheme| scheme.name() == name);
        (found.copied()).ok_or_else(|| Error::UnknownScheme(name.into()))
    }
}
