//! What can go wrong, and where.

use std::io;
use std::path::{Path, PathBuf};

/// A failure to read a file, build a document or load a corpus.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file's content is wrong.
    #[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    Content {
        /// The file's path, or the name given to the reader.
        file: String,
        /// The line, counted from 1, unless the error concerns the whole file.
        line: Option<usize>,
        /// What is wrong.
        cause: Cause,
    },
    /// The layers given to a [`DocumentBuilder`](crate::DocumentBuilder) do not fit together.
    #[error("document {id}: {cause}")]
    #[non_exhaustive]
    InvalidDocument {
        /// The document's id.
        id: String,
        /// What is wrong.
        cause: Cause,
    },
    /// A path does not hold a corpus with three splits.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Layout {
        /// The path.
        path: PathBuf,
        /// What is wrong.
        cause: LayoutCause,
    },
    /// A name is neither a known corpus nor an existing path.
    #[error(
        "`{name}` is neither a folder nor a known corpus: use ontogum, gum, litbank, sample, \
         or a path (OntoNotes is licensed, so it is always a path)"
    )]
    #[non_exhaustive]
    UnknownCorpus {
        /// The name.
        name: String,
    },
    /// A named corpus is not on this machine and cannot be downloaded.
    #[error("the corpus `{name}` is not available: {reason}. To supply it, {remedy}")]
    #[non_exhaustive]
    Unavailable {
        /// The corpus.
        name: String,
        /// Where it was looked for.
        reason: String,
        /// How to supply it.
        remedy: String,
    },
    /// A download arrived damaged, or the cache cannot be used.
    #[cfg(feature = "fetch")]
    #[error(transparent)]
    Fetch(triad_fetch::Error),
}

impl Error {
    /// Whether the corpus cannot be had, as opposed to being damaged or misnamed.
    ///
    /// Only then is it right to fall back to another corpus.
    pub fn is_unavailable(&self) -> bool {
        matches!(self, Self::Unavailable { .. })
    }

    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        Self::Io { path, cause }
    }

    pub(crate) fn layout(path: &Path, cause: LayoutCause) -> Self {
        let path = path.to_owned();
        Self::Layout { path, cause }
    }
}

/// What is wrong with a file's content or a document.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A bracket opens, and nothing closes it.
    #[error("unbalanced bracket: `({0}` is never closed")]
    UnclosedBracket(String),
    /// A bracket closes, and nothing opened it.
    #[error("unbalanced bracket: `{0})` was never opened")]
    UnopenedBracket(String),
    /// A row has more or fewer columns than it should.
    #[error("ragged row: it has {found} columns where {expected} are expected")]
    RaggedRow {
        /// The columns in the row.
        found: usize,
        /// The columns in its neighbours, or in the format.
        expected: usize,
    },
    /// An OntoNotes file has placeholders for its words.
    #[error(
        "this is a skeleton file, with [WORD] in place of the text: run the CoNLL-2012 script \
         skeleton2conll.sh with OntoNotes 5.0 to make the *_conll files"
    )]
    Skeleton,
    /// The file stops early.
    #[error("the file looks truncated: {0}")]
    Truncated(String),
    /// Two documents have one id.
    #[error("duplicate document id `{id}`, first used at {first}")]
    DuplicateId {
        /// The id.
        id: String,
        /// The file and line of the first document.
        first: String,
    },
    /// A span ends before it starts, or after the document.
    #[error(
        "the span [{first}, {last}] is out of range for {words} words \
         (positions start at 0 and both ends are included)"
    )]
    SpanOutOfRange {
        /// The position of its first word.
        first: usize,
        /// The position of its last word.
        last: usize,
        /// The length of the document.
        words: usize,
    },
    /// A layer does not have one entry for each thing that it describes.
    #[error("`{layer}` has {found} entries where {expected} are expected")]
    LayerLength {
        /// The layer.
        layer: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        expected: usize,
    },
    /// A JSON line may hold both a key and a response.
    #[error("this line has `predicted_clusters`: say whether to read those or `clusters`")]
    AmbiguousClusters,
    /// The file has no documents.
    #[error("the file holds no documents")]
    NoDocuments,
    /// The file is in none of the formats.
    #[error(
        "not a known format: expected `#begin document` (CoNLL-2012), rows of ten columns \
         (CoNLL-U) or one JSON object a line"
    )]
    UnknownFormat,
    /// The bytes are not text in one known encoding.
    #[error("cannot decode the text: {0}")]
    Encoding(String),
    /// The input is far larger than any real corpus needs.
    #[error("over the limit of {limit} {unit}")]
    OverLimit {
        /// The most that is accepted.
        limit: usize,
        /// What is counted.
        unit: &'static str,
    },
    /// Any other breach of the format.
    #[error("{0}")]
    Malformed(String),
}

/// Why a path does not hold a corpus.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutCause {
    /// The folder has no file that could hold documents.
    #[error("empty folder: it holds no *conll, *.conllu, *.jsonl or *.jsonlines files")]
    EmptyFolder,
    /// Nothing says which documents belong to which split.
    #[error(
        "cannot tell the splits: a corpus is a folder with train, dev and test in the names of \
         its folders or files, or a checkout of GUM or LitBank"
    )]
    NoSplits,
    /// One of the three splits has no documents.
    #[error("the {0} split has no documents")]
    EmptySplit(crate::Split),
    /// A list of splits names a document that is not there.
    #[error("the file is missing, though {} lists it", .0.display())]
    MissingDocument(PathBuf),
    /// A corpus to train on has one document, and no dev split.
    #[error("training needs two documents or more, since one is held out to choose the epoch by")]
    OneDocument,
    /// The folder holds nothing at all.
    #[error("the folder holds no files")]
    NoFiles,
}

/// A cause and its line, before the file's name is known.
#[derive(Debug)]
pub(crate) struct ContentError {
    pub line: Option<usize>,
    pub cause: Cause,
}

impl ContentError {
    pub fn malformed(line: usize, message: impl Into<String>) -> Self {
        Cause::Malformed(message.into()).at(line)
    }

    pub fn in_file(self, file: impl ToString) -> Error {
        let Self { line, cause } = self;
        let file = file.to_string();
        Error::Content { file, line, cause }
    }
}

impl From<Cause> for ContentError {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

impl Cause {
    pub(crate) fn at(self, line: usize) -> ContentError {
        let line = Some(line);
        ContentError { line, cause: self }
    }
}

/// The start of some input, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
