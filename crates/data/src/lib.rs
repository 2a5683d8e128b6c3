//! Documents, file formats, corpora and word vectors.
//!
//! Every reader yields the same [`Document`]: words, sentences, entities, and whatever other
//! annotation its source has. Data passes through these stages:
//!
//! 1. **Decoding.** [`read_text`] turns bytes in any [`Encoding`], gzipped or not, into text.
//! 2. **Parsing.** [`read_file`] reads an annotated file in any [`Format`]. A [`Reader`] keeps the
//!    file's lines too, and an [`InputReader`] also takes raw text, documents and streams.
//! 3. **Tokenisation.** [`Document::from_text`] splits raw text into words and sentences.
//! 4. **Loading.** [`Corpus::load`] reads a whole corpus with its splits, and [`vectors`] loads
//!    word embeddings.
//! 5. **Writing.** A [`Writer`] converts or annotates what was read, and a [`Report`] compares two
//!    annotations in an HTML page.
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

mod annotation;
mod corpus;
mod document;
#[doc(hidden)]
pub mod english;
mod entity;
mod entity_type;
mod error;
mod formats;
mod io;
mod limits;
mod quotation;
mod segment;
mod span;
#[doc(hidden)]
pub mod speakers;
mod split;
mod syntax;
pub mod vectors;

pub use annotation::{Annotation, ScoredEntity};
#[doc(hidden)]
pub use corpus::labels;
pub use corpus::{Corpus, CorpusSource, CorpusSplit, Gap, Locations, Snippet};
pub use document::{Document, DocumentBuilder, Layout, MentionKind};
pub use entity::{Entity, Mention};
pub use entity_type::EntityType;
pub use error::{Cause, Error, LayoutCause};
pub use formats::{ClusterField, CodePoint, Format, Losses, Offsets, Report, ReportSide};
pub use io::{
    Aligned, Disagreement, Encoding, Input, InputFile, InputReader, Inputs, Reader, SourceDocument,
    SourceFile, Writer, list_files, read_conll, read_conllu, read_e2e, read_file, read_text,
    read_text_with_limit,
};
pub use quotation::Quotation;
pub use span::Span;
pub use split::Split;
pub use syntax::{Constituent, Dependency, EmptyNode};
