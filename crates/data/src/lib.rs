//! Documents, file formats, corpora and word vectors.
//!
//! Every reader yields the same [`Document`]. [`read_file`] reads one file in any format, and
//! [`Corpus::load`] reads a whole corpus with its splits. A [`Reader`] keeps the file's lines too,
//! and a [`Writer`] converts what it read. An [`InputReader`] takes raw text as well, which
//! [`Document::from_text`] splits into words and sentences.
//!
//! ```
//! use triad_data::{Corpus, Locations, Split};
//!
//! let corpus = Corpus::load(&"sample".into(), &Locations::from_env())?;
//! let document = &corpus.split(Split::Dev)[0];
//! for cluster in document.clusters() {
//!     let mentions = cluster.iter().map(|span| document.words()[span.range()].join(" "));
//!     println!("{:?}", mentions.collect::<Vec<_>>());
//! }
//! # Ok::<(), triad_data::Error>(())
//! ```
//!
//! With the feature `fetch`, named corpora and word vectors can be downloaded.

mod corpus;
mod document;
#[doc(hidden)]
pub mod english;
mod entity;
mod error;
mod folders;
mod formats;
mod inputs;
mod limits;
mod segment;
mod source;
mod span;
#[doc(hidden)]
pub mod speakers;
mod syntax;
mod text;
pub mod vectors;

pub use corpus::{Corpus, CorpusSource, Gap, Locations, Snippet, Split};
pub use document::{Document, DocumentBuilder, Layout, MentionKind};
pub use entity::{Entity, Mention};
pub use error::{Cause, Error, LayoutCause};
pub use folders::list_files;
pub use formats::{
    ClusterField, CodePoint, Format, Losses, Offsets, Report, ReportSide, Writer, read_conll,
    read_conllu, read_e2e, read_file,
};
pub use inputs::{Input, InputFile, InputReader, Inputs};
pub use source::{Aligned, Disagreement, Reader, SourceDocument, SourceFile};
pub use span::Span;
pub use syntax::{Constituent, Dependency, EmptyNode};
pub use text::{read_text, read_text_with_limit};
