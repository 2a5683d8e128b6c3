//! Coreference resolution for English: raw text in, entities out.
//!
//! ```no_run
//! let resolver = triad_resolver::Resolver::new()?;
//! for entity in resolver.resolve("Ilse sold her kayak. Bram thanked her.")?.entities() {
//!     let mentions: Vec<_> = entity.mentions.iter().map(|mention| &mention.text).collect();
//!     println!("{}: {mentions:?}", entity.name);
//! }
//! # Ok::<(), triad_resolver::Error>(())
//! ```
//!
//! A text goes through these stages:
//!
//! 1. [`Options`] opens a [`Resolver`] on the model that a [`ModelSource`] names.
//! 2. The text is split into sentences and words, as a [`Document`].
//! 3. The model detects mentions and ranks their antecedents, window by window.
//! 4. The links are decoded into entities, which the English [rules](Options::rules) correct.
//! 5. A [`Resolution`] holds the entities and quotations, with offsets into the untouched text.
//! 6. [`Resolution::rewrite`] replaces pronouns with the names of their entities, where the model
//!    is sure enough. [`RewriteOptions`] says how sure.
//! 7. [`Resolution::chunks`] cuts the text for retrieval, and names the entities in each [`Chunk`].
//! 8. [`Resolution::cast`] lists the people and organisations, and a [`Cast`] joins those of
//!    several documents.
//!
//! The first call downloads the model's encoder, 133 MB, to the Hugging Face cache. Nothing is ever
//! printed: [`Options::fetcher`] takes a callback for the download's progress.
//!
//! That model is `fast`. [`ModelSource::Accurate`] makes fewer mistakes in several times the time,
//! and its encoder is 499 MB. [`ModelSource::Large`] is best on GAP, with an encoder of 1.4 GB.
//!
//! A [`Resolver`] can be shared between threads. A text gives the same entities alone or in a
//! batch, on any number of threads. Work runs on the caller's rayon pool, or on the global one.

mod annotation;
mod cast;
mod chunk;
mod compat;
mod error;
mod options;
mod pool;
#[doc(hidden)]
pub mod records;
mod resolution;
mod resolver;
mod rewrite;
mod source;

pub use cast::{Cast, CastMember};
pub use chunk::{Chunk, ChunkEntity, ChunkOptions, ChunkSizeError, DEFAULT_CHUNK_WORDS};
pub use error::Error;
pub use options::Options;
#[doc(hidden)]
pub use pool::Pool;
pub use resolution::{Entity, Mention, Quotation, Resolution};
pub use resolver::Resolver;
pub use rewrite::{DEFAULT_MIN_SCORE, Edit, RewriteOptions, Rewritten, Style};
pub use source::ModelSource;
pub use triad_data::{CodePoint, Document, EntityType, MentionKind, Span};
pub use triad_fetch::Fetcher;
pub use triad_models::{Backend, Scheme};
