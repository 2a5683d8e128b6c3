//! What can go wrong in a model.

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
    /// The example and the network were made with different vocabularies.
    #[error("the example was not prepared with this network's vocabulary")]
    OtherVocabulary,
    /// The name is not that of a back end in this build.
    #[error("there is no back end `{0}` in this build, which has only `cpu`")]
    UnknownBackend(String),
    /// The network gave a score that is not a number.
    #[error("the network's scores cannot be used: {0}")]
    Scores(#[from] triad_clustering::Error),
}
