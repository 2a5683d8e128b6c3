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
    /// The model could not be run.
    #[error(transparent)]
    Model(#[from] triad_models::Error),
}
