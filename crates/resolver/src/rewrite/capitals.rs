//! Which capitals belong to a name, and which only to the place where it stood.

use std::collections::HashSet;

use triad_data::Span;
use triad_data::english::{
    DETERMINERS_AND_NUMERALS, NAME_PARTICLES, NUMBER_WORDS, RELATIVES, ROLE_NOUNS, has_plural_form,
    is_common_word, is_content_word, is_proper_plural,
};

use super::name::Referent;
use super::words::{Words, is_word};

pub(super) struct Capitals<'a> {
    words: &'a Words<'a>,
    /// The words as they are written where nothing forces a capital.
    spellings: HashSet<&'a str>,
}

impl<'a> Capitals<'a> {
    pub(super) fn new(words: &'a Words<'a>) -> Self {
        let mut spellings = HashSet::new();
        for sentence in words.document.sentences() {
            let is_title = words.document.is_title(sentence.start());
            let is_free = |&at: &usize| match words.is_capitalised(at) {
                true => !is_title && !is_opening(words, at),
                // "An apple" does not make "Apple" a common noun, which would need an article too.
                false => !matches!(words.beside(at, -1), "a" | "an"),
            };
            spellings.extend(sentence.range().filter(is_free).map(|at| words.written(at)));
        }
        Self { words, spellings }
    }

    /// Whether a name's first word is in lower case in the middle of a sentence.
    pub(super) fn is_common(&self, name: Span, referent: Referent) -> bool {
        let (words, at) = (self.words, name.start());
        let (written, lower) = (words.written(at), words.lower[at].as_str());
        if !words.is_capitalised(at) {
            return true;
        }
        let is_forced = is_opening(words, at) || words.document.is_title(at);
        if name.len() > 1
            && DETERMINERS_AND_NUMERALS.contains(lower)
            && !NUMBER_WORDS.contains(lower)
        {
            // "The Hague" keeps the capital that it has in the middle of a sentence.
            return is_forced || !words.is_capitalised(at + 1);
        }
        if !is_forced || written.chars().skip(1).any(char::is_uppercase) || written.len() == 1 {
            return false;
        }
        if !words.tag(at).is_empty() {
            return !words.tag(at).starts_with("NNP")
                && words.tag(at) != "PROPN"
                && !self.spellings.contains(written);
        }
        if self.spellings.contains(written) || self.opens_proper_name(name) {
            return false;
        }
        let is_alone = name.len() == 1 || matches!(words.beside(at, 1), "'s" | "and" | ",");
        let is_plural = has_plural_form(lower);
        match referent {
            // "Bill" is a name though the text has a bill, and so is "Mum".
            _ if is_alone && !is_plural && (referent == Referent::Person || name.len() > 1) => {
                ROLE_NOUNS.contains(lower) && !RELATIVES.contains(lower)
            }
            Referent::Person if is_alone => false,
            _ if self.spellings.contains(lower)
                || is_common_word(lower)
                || NUMBER_WORDS.contains(lower) =>
            {
                true
            }
            Referent::Plural => {
                let has_singular_verb = matches!(
                    words.beside(name.last(), 1),
                    "is" | "was" | "has" | "does" | "says" | "'s"
                );
                is_plural && !is_proper_plural(lower) && !has_singular_verb
            }
            _ => false,
        }
    }

    /// As in "Bill Marr" and "Bank of Oslo".
    fn opens_proper_name(&self, name: Span) -> bool {
        let is_particle = |&at: &usize| NAME_PARTICLES.contains(self.words.written(at));
        let second = name.range().skip(1).find(|at| !is_particle(at));
        second.is_some_and(|at| {
            self.words.is_capitalised(at) && is_content_word(&self.words.lower[at])
        })
    }

    /// A name from a sentence in capitals, as the rest of the text would spell it.
    pub(super) fn respelled(&self, name: &str) -> String {
        let respell = |word: &str| {
            let lower = word.to_lowercase();
            let is_known = |spelling: &String| self.spellings.contains(spelling.as_str());
            let known = [word.to_owned(), capitalised(&lower), lower.clone()]
                .into_iter()
                .find(is_known);
            let is_common = !is_content_word(&lower) || is_common_word(&lower);
            known.unwrap_or(if is_common { lower } else { word.to_owned() })
        };
        Vec::from_iter(name.split(' ').map(respell)).join(" ")
    }
}

/// Whether any word would have a capital here: at the start of a sentence or a line, and after a
/// list's marker, a time, a label or an opening quotation mark.
fn is_opening(words: &Words, at: usize) -> bool {
    let before = words.beside(at, -1);
    if before.is_empty() || words.starts_line(at) {
        return true;
    }
    let is_prose = is_word(before)
        && words.written(at - 1).contains(char::is_lowercase)
        && !before.starts_with(char::is_numeric);
    let is_marker = matches!(before, "am" | "pm" | "a.m." | "p.m." | "o")
        || before.ends_with(['.', ')', ':']) && !words.is_capitalised(at - 1);
    before != "," && (!is_prose || is_marker)
}

/// Whether a text has capitals and no lower case.
pub(super) fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// A name such as "iPhone" keeps its spelling.
pub(super) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    let first_word = name.split(' ').next().unwrap_or_default();
    match letters.next() {
        Some(first) if !first_word.contains(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => name.to_owned(),
    }
}

pub(super) fn uncapitalised(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(letters).collect()
}
