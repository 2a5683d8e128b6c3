//! The names that `--vectors` takes.

use std::fmt;
use std::path::PathBuf;

/// Where word vectors come from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorSource {
    /// `minilm`: the embedding table of `sentence-transformers/all-MiniLM-L6-v2`.
    #[default]
    MiniLm,
    /// `glove`: `glove.840B.300d`, a download of 2 GB.
    Glove,
    /// `learned`: made from the training text by [`learn`](super::learn), not loaded.
    Learned,
    /// A file, as [`read_file`](super::read_file) takes it.
    File(PathBuf),
    /// `t5`: the embedding table of `google-t5/t5-small`, which is cased, reduced to 50 principal
    /// components.
    T5,
}

impl From<&str> for VectorSource {
    /// A name, in any case, or else a path. A file called `glove` is `./glove`.
    fn from(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "minilm" => Self::MiniLm,
            "glove" => Self::Glove,
            "t5" => Self::T5,
            "learned" => Self::Learned,
            _ => Self::File(name.into()),
        }
    }
}

impl fmt::Display for VectorSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MiniLm => f.write_str("minilm"),
            Self::Glove => f.write_str("glove"),
            Self::T5 => f.write_str("t5"),
            Self::Learned => f.write_str("learned"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
