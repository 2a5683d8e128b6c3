//! The input features of a dyad or triad.

mod attributes;
mod discourse;
mod input;
mod lexical;
pub(crate) mod values;
mod vectors;
mod vocabulary;

pub use input::PolyadInput;
pub(crate) use vectors::MentionVectors;
pub(crate) use vocabulary::StoredVocabulary;
pub use vocabulary::Vocabulary;
