//! Why vectors could not be loaded.

use std::io;
use std::path::{Path, PathBuf};

use super::{MAX_LINE_BYTES, MAX_WIDTH};

/// A failure to load word vectors. Each message includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A download failed, or its content is not the pinned content.
    #[cfg(feature = "fetch")]
    #[error(transparent)]
    Fetch(#[from] triad_fetch::Error),
    /// A file is wrong, or cannot be read.
    #[error("{path}{}: {problem}", .line.map(|line| format!(":{line}")).unwrap_or_default())]
    File {
        /// The file.
        path: PathBuf,
        /// The line, from 1, unless the error concerns the whole file.
        line: Option<u64>,
        /// What is wrong there.
        problem: Problem,
    },
    /// [`VectorSource::Learned`](super::VectorSource::Learned) was to be loaded.
    #[error("learned vectors cannot be loaded: they are made from the training text")]
    NeedsText,
    /// [`WordVectors::from_rows`](super::WordVectors::from_rows) was given nothing.
    #[error("no word vectors were given")]
    NoRows,
    /// [`WordVectors::from_rows`](super::WordVectors::from_rows) was given a row that it refuses.
    #[error("the vector of {word:?} {cause}")]
    BadRow {
        /// The row's word.
        word: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    /// Whether a download cannot be had from here, so that other vectors may stand in.
    ///
    /// False for bad data, and for a local file that is missing.
    pub fn is_unavailable(&self) -> bool {
        #[cfg(feature = "fetch")]
        if let Self::Fetch(error) = self {
            return error.is_unavailable();
        }
        false
    }
}

/// What is wrong with a file of vectors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It cannot be opened, read or decompressed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Nothing has this name.
    #[error("no such file; vectors are `minilm`, `glove`, `learned` or the path of a file")]
    NotFound,
    /// It is not text.
    #[error(
        "this is a binary file, such as word2vec's or fastText's .bin; save the vectors as text \
         (in gensim, `save_word2vec_format(path, binary=False)`), plain or in a .gz or .zip"
    )]
    Binary,
    /// A zip archive or a model is not as expected.
    #[error("{0}")]
    Container(String),
    /// It has no rows.
    #[error("the file holds no vectors")]
    Empty,
    /// A line exceeds the limit.
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    LineTooLong,
    /// The width is zero or exceeds the limit.
    #[error("vectors must be 1 to {MAX_WIDTH} wide, not {0}")]
    WidthOutOfRange(usize),
    /// A line does not end in numbers.
    #[error("expected a word and then numbers, separated by spaces or tabs, but found {0:?}")]
    NoNumbers(String),
    /// A field is not a number.
    #[error("{0:?} is not a number{hint}", hint = comma_hint(.0))]
    NotANumber(String),
    /// A field is NaN, infinite or too large for 32 bits.
    #[error("{0:?} is not a finite 32-bit number")]
    NotFinite(String),
    /// A row is wider or narrower than the header or the first row.
    #[error(
        "mixed widths: the vector of {word:?} is {found} wide, but line {set_on_line} set the \
         width to {expected}{}", spaced_word_hint(*.found, *.expected)
    )]
    MixedWidths {
        /// The row's word.
        word: String,
        /// The row's width.
        found: usize,
        /// The file's width.
        expected: usize,
        /// The line of the header or the first row.
        set_on_line: u64,
    },
    /// The header's count is not the number of rows.
    #[error("the header announces {announced} vectors, but the file holds {found}")]
    CountMismatch {
        /// The header's count.
        announced: usize,
        /// The number of rows.
        found: usize,
    },
    /// It has none of the wanted words.
    #[error("none of the {wanted} wanted words has a vector; the file's first word is {first:?}")]
    NothingCovered {
        /// How many words were wanted.
        wanted: usize,
        /// The first row's word, which shows stray quotes or prefixes.
        first: String,
    },
}

impl Problem {
    pub(super) fn in_file(self, path: &Path) -> Error {
        Error::File {
            path: path.to_owned(),
            line: None,
            problem: self,
        }
    }

    pub(super) fn at_line(self, path: &Path, line: u64) -> Error {
        Error::File {
            path: path.to_owned(),
            line: Some(line),
            problem: self,
        }
    }
}

fn comma_hint(field: &str) -> &'static str {
    if field.contains(',') {
        "; write decimals with a point, and only spaces or tabs between numbers"
    } else {
        ""
    }
}

fn spaced_word_hint(found: usize, expected: usize) -> &'static str {
    if found == expected + 1 {
        " (if the first number is part of the word, put a tab after it)"
    } else {
        ""
    }
}
