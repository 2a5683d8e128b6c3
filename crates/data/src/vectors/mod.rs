//! Fixed word vectors: from a small encoder's embedding table, a GloVe or word2vec file, or the
//! training text itself.
//!
//! ```
//! use triad_data::vectors;
//!
//! let sentence = ["Ilse", "sold", "her", "kayak"].map(String::from);
//! let vectors = vectors::learn([sentence.as_slice()]);
//! assert_eq!(vectors.get("Kayak").map(<[f32]>::len), Some(vectors.width()));
//! assert_eq!(vectors.get("canoe"), None);
//! ```

#[cfg(feature = "fetch")]
mod embedding;
mod error;
mod file;
#[cfg(feature = "fetch")]
mod hub;
mod learned;
mod lines;
#[cfg(feature = "fetch")]
mod pca;
mod row;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod text;

#[cfg(feature = "fetch")]
pub use embedding::EmbeddingTable;
pub use error::{Error, Problem};
pub use file::read_file;
#[cfg(feature = "fetch")]
pub use hub::load;
pub use learned::learn;
pub use source::VectorSource;
pub use table::WordVectors;

/// The most numbers in one vector of a file.
const MAX_WIDTH: usize = 16_384;
/// The longest line of a file, in bytes.
const MAX_LINE_BYTES: usize = 1 << 20;
