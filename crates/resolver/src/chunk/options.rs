//! How long chunks are, and how they are rewritten.

use crate::RewriteOptions;

/// A chunk has at most this many words, unless it is given another [size](ChunkOptions::new).
pub const DEFAULT_CHUNK_WORDS: usize = 200;

/// The settings of [`Resolution::chunks_with`](crate::Resolution::chunks_with).
///
/// ```
/// use triad_resolver::{ChunkOptions, RewriteOptions};
///
/// let careful = ChunkOptions::new(100, 20)?.rewriting(RewriteOptions::default().min_score(0.9)?);
/// assert!(ChunkOptions::new(100, 100).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ChunkOptions {
    pub(super) words: usize,
    pub(super) overlap: usize,
    pub(super) rewriting: RewriteOptions,
}

/// No chunk can have this size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChunkSizeError {
    /// The size is 0.
    #[error("a chunk needs at least 1 word")]
    NoWords,
    /// A chunk would only repeat the one before it.
    #[error("the overlap must be smaller than a chunk's {words} words, and {overlap} is not")]
    #[non_exhaustive]
    Overlap {
        /// The size of a chunk.
        words: usize,
        /// The overlap that was asked for.
        overlap: usize,
    },
}

impl Default for ChunkOptions {
    fn default() -> Self {
        Self {
            words: DEFAULT_CHUNK_WORDS,
            overlap: 0,
            rewriting: RewriteOptions::default(),
        }
    }
}

impl ChunkOptions {
    /// Chunks of at most so many `words`, each of which repeats whole sentences of up to `overlap`
    /// words from the one before it. Words are counted between white space.
    pub fn new(words: usize, overlap: usize) -> Result<Self, ChunkSizeError> {
        match words {
            0 => Err(ChunkSizeError::NoWords),
            _ if overlap >= words => Err(ChunkSizeError::Overlap { words, overlap }),
            _ => Ok(Self {
                words,
                overlap,
                ..Self::default()
            }),
        }
    }

    /// Puts names into the chunks with this minimum score and in this style.
    pub fn rewriting(self, rewriting: RewriteOptions) -> Self {
        Self { rewriting, ..self }
    }
}
