//! What a network sees of a document.

mod directions;
mod input;
mod place;
mod profile;
pub(crate) mod values;
mod vocabulary;
mod wording;

pub(crate) use directions::Directions;
pub use input::PolyadInput;
pub(crate) use vocabulary::StoredVocabulary;
pub use vocabulary::Vocabulary;
