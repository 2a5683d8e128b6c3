//! What can go wrong in training.

use std::path::PathBuf;

/// An error from a [`Trainer`](crate::Trainer).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting of the schedule is out of range.
    #[error("in the schedule, {0}")]
    Schedule(&'static str),
    /// No training document gave a loss.
    #[error("there is nothing to learn from: no training document has two mentions")]
    NothingToLearn,
    /// The loss or its gradient stopped being a number.
    #[error("training diverged in epoch {0}: the loss is no longer a number")]
    Diverged(usize),
    /// A checkpoint could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The checkpoint's file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The caller asked to stop. The checkpoint holds the last whole epoch.
    #[error("training was stopped")]
    Stopped,
    /// A training config cannot be used.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Recipe {
        /// The file, and the line if that is known.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The corpus does not have what the config needs.
    #[error("{0}")]
    Selection(String),
    /// The folder for the new model holds one.
    #[error("{} already holds a model: remove it, or write somewhere else", .0.display())]
    Occupied(PathBuf),
    /// A file or a corpus could not be read.
    #[error(transparent)]
    Data(#[from] triad_data::Error),
    /// The model could not be run.
    #[error(transparent)]
    Model(#[from] triad_models::Error),
}
