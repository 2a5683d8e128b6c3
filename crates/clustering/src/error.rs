//! Why a score was refused.

/// A score that cannot be stored or clustered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The indices are equal, past the last mention, or further apart than the window.
    #[error("({i}, {j}) is not a pair of {mentions} mentions within a window of {window}")]
    OutOfBand {
        /// One mention.
        i: usize,
        /// The other mention.
        j: usize,
        /// The number of mentions in the document.
        mentions: usize,
        /// The greatest distance between the mentions of a pair.
        window: usize,
    },
    /// The score is NaN or infinite.
    #[error("the score of mentions {i} and {j} is {score}, not a finite number")]
    NotFinite {
        /// One mention.
        i: usize,
        /// The other mention.
        j: usize,
        /// The refused score.
        score: f32,
    },
    /// A dendrogram was asked of a score outside `0..=1`, such as a logit.
    #[error("the affinity of mentions {i} and {j} is {score}, but linkage needs one from 0 to 1")]
    NotAProbability {
        /// The earlier mention.
        i: usize,
        /// The later mention.
        j: usize,
        /// The refused score.
        score: f32,
    },
}
