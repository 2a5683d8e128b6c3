//! What a network sees of a document.

pub(crate) mod cues;
mod english;
mod example;
mod profile;
mod vocabulary;

pub use example::Example;
pub use vocabulary::Vocabulary;
