//! What a network sees of a document.

pub(crate) mod cues;
mod directions;
mod english;
mod example;
mod numbering;
mod place;
mod profile;
mod turns;
mod vocabulary;
mod wording;

pub(crate) use directions::Directions;
pub(crate) use english::{Pronoun, follows_nouns, is_determiner, is_one_of};
pub use example::Example;
pub(crate) use numbering::Numbering;
pub(crate) use turns::speakers_by_layout;
pub(crate) use vocabulary::StoredVocabulary;
pub use vocabulary::Vocabulary;
pub(crate) use vocabulary::{Names, TARGET_SCALE};
