//! Why there is no score.

/// A reason to give no score. [`Diagnostics`](crate::Diagnostics) may list several causes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A folder cannot be listed, or a corpus cannot be read.
    #[error(transparent)]
    Listing(#[from] triad_data::Error),
    /// Files are broken, or their words do not line up.
    #[error("nothing was scored")]
    Faults,
    /// Documents are on one side only.
    #[error("nothing was scored")]
    Unpaired,
    /// The folder with this path has only other files.
    #[error("{0}: the folder holds no documents")]
    NoDocuments(String),
    /// No document is on both sides.
    #[error("the key and the response have no document in common")]
    NothingInCommon,
    /// For a key that the CorefUD scorer cannot read, guessing a head would give a score that looks
    /// like its own and is not.
    #[error(
        "{place}: this kind of matching needs the head of `{mention}`, and there is neither a \
         `head` field nor a dependency tree in the key"
    )]
    #[non_exhaustive]
    NoHead {
        /// The file and the line.
        place: String,
        /// Its words.
        mention: String,
    },
}
