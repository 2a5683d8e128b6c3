//! What a network sees of a document.

pub(crate) mod cues;
mod english;
mod example;
mod numbering;
mod place;
mod profile;
mod vocabulary;
mod wording;

pub use example::Example;
pub use vocabulary::Vocabulary;
