//! What a network sees of a document.

pub(crate) mod cues;
mod directions;
mod example;
mod numbering;
mod place;
mod profile;
mod vocabulary;
mod wording;

pub(crate) use directions::Directions;
pub use example::Example;
pub(crate) use numbering::Numbering;
pub(crate) use vocabulary::StoredVocabulary;
pub use vocabulary::Vocabulary;
pub(crate) use vocabulary::{Names, TARGET_SCALE};
