//! What can go wrong, and what to do about it.

use std::path::PathBuf;

use triad_data::vectors;

/// An error from opening or running a [`Resolver`](crate::Resolver), or from its settings.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is neither a shipped model's nor a folder's.
    #[error("there is no model `{}`: give `fast`, `accurate`, `large`, or a folder that `triad train` wrote", .0.display())]
    UnknownModel(PathBuf),
    /// The model's encoder or word vectors are not in the cache, and could not be downloaded.
    #[error(
        "{cause}. A model downloads its encoder once. {}For a machine that cannot download, run \
         `triad fetch` with this model and `--export DIR` on another, and copy that folder",
        retry_advice(.cause)
    )]
    #[non_exhaustive]
    Unavailable {
        /// What happened to the download.
        cause: triad_fetch::Error,
    },
    /// A download or a file in the cache is not the one that the model was trained on.
    #[error(
        "{cause}. If that is a file, delete it. If it is an address, see that no proxy or login page \
         answers in its place. Then try again"
    )]
    #[non_exhaustive]
    Damaged {
        /// The file and its checksums.
        cause: triad_fetch::Error,
    },
    /// The model cannot be read or run.
    #[error(transparent)]
    Model(triad_models::Error),
    /// The model is a dyad or a triad, and raw text needs one that detects mentions.
    #[error(
        "this model finds no mentions, and only links those that the input marks: \
         use `triad resolve --given-mentions`"
    )]
    NoMentionDetection,
    /// The minimum score for rewriting is no probability.
    #[error("the minimum score is a probability from 0 to 1, such as 0.9, and {0} is not")]
    InvalidMinScore(f64),
    /// The name is not that of a [`Style`](crate::Style).
    #[error("there is no style `{0}`: give `replace` or `annotate`")]
    UnknownStyle(String),
}

/// A refusal shows that the network works, and has advice of its own.
fn retry_advice(cause: &triad_fetch::Error) -> &'static str {
    match cause {
        triad_fetch::Error::Refused { .. } => "",
        _ => "Try again with a network, and an interrupted download goes on where it stopped. ",
    }
}

impl From<triad_fetch::Error> for Error {
    fn from(cause: triad_fetch::Error) -> Self {
        match cause {
            _ if cause.is_unavailable() => Self::Unavailable { cause },
            triad_fetch::Error::Checksum { .. } => Self::Damaged { cause },
            _ => Self::Model(cause.into()),
        }
    }
}

impl From<triad_models::Error> for Error {
    fn from(error: triad_models::Error) -> Self {
        match error {
            triad_models::Error::Fetch(cause)
            | triad_models::Error::Vectors(vectors::Error::Fetch(cause)) => cause.into(),
            _ => Self::Model(error),
        }
    }
}
