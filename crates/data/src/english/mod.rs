//! Every English word list of the project, and the rules over them that need no parser.
//!
//! This module is public only so that Triad's other crates can use it. It is no part of the stable
//! API.
//!
//! The lists are model inputs: they decide tokenisation, features and decoding. Editing one, or
//! merging two that nearly agree, changes what trained models answer.

mod complements;
mod contrasts;
mod cues;
mod function_words;
mod gender;
mod given_names;
mod inflection;
mod modifiers;
mod names;
mod nicknames;
mod noun_classes;
mod noun_phrases;
mod occupations;
mod phrase;
mod pronouns;
mod tokens;
mod verbs;
mod vocabulary;

pub use complements::*;
pub use contrasts::*;
pub use cues::*;
pub use function_words::*;
pub use gender::*;
pub use given_names::*;
pub use inflection::*;
pub use modifiers::*;
pub use names::*;
pub use nicknames::*;
pub use noun_classes::*;
pub use noun_phrases::*;
pub use occupations::*;
pub use phrase::*;
pub use pronouns::*;
pub use tokens::*;
pub use verbs::*;
pub use vocabulary::*;

/// A short list of words, written with one space between them, in lower case unless case matters.
#[derive(Clone, Copy, Debug)]
pub struct WordList(&'static str);

impl WordList {
    /// The words, in order.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        self.0.split(' ')
    }

    /// Whether `word` is listed, in exactly this case.
    pub fn contains(self, word: &str) -> bool {
        // Most words are not listed, and a search for a substring shows that sooner.
        self.0.contains(word) && self.bytes().any(|listed| listed == word.as_bytes())
    }

    /// Whether `word` is listed, ignoring ASCII case.
    pub fn contains_ignore_case(self, word: &str) -> bool {
        self.bytes()
            .any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
    }

    fn bytes(self) -> impl Iterator<Item = &'static [u8]> {
        self.0.as_bytes().split(|&byte| byte == b' ')
    }
}
