//! Which capitals belong to a name, and which only to the place where it stood.

use std::collections::HashSet;

use triad_data::Span;
use triad_data::english::{
    DETERMINERS_AND_NUMERALS, NAME_PARTICLES, NUMBER_WORDS, ROLE_NOUNS, has_plural_form,
    is_common_word, is_content_word, is_proper_plural,
};

use super::Referent;
use crate::rewrite::words::{Words, capitalised};

pub(in crate::rewrite) struct Capitals<'a> {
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
        if !words.is_capitalised(at) {
            return true;
        }
        let (written, lower) = (words.written(at), words.lower[at].as_str());
        let is_forced = is_opening(words, at) || words.document.is_title(at);
        if name.len() > 1
            && DETERMINERS_AND_NUMERALS.contains(lower)
            && !NUMBER_WORDS.contains(lower)
        {
            // "The Hague" keeps the capital that it has in the middle of a sentence.
            return is_forced || !words.is_capitalised(at + 1);
        }
        let is_acronym = written.len() == 1 || written.chars().skip(1).any(char::is_uppercase);
        if !is_forced || is_acronym || self.spellings.contains(written) {
            return false;
        }
        match words.tag(at) {
            "" => !self.opens_proper_name(name) && self.seems_common(name, referent),
            tag => !tag.starts_with("NNP") && tag != "PROPN",
        }
    }

    /// As in "Bill Marr" and "Bank of Oslo".
    fn opens_proper_name(&self, name: Span) -> bool {
        let words = self.words;
        let second =
            (name.start() + 1..name.end()).find(|&at| !NAME_PARTICLES.contains(words.written(at)));
        second.is_some_and(|at| words.is_capitalised(at) && is_content_word(&words.lower[at]))
    }

    /// A word that nothing shows to be common keeps its capital, which is the lesser mistake.
    fn seems_common(&self, name: Span, referent: Referent) -> bool {
        let (words, at) = (self.words, name.start());
        let word = words.lower[at].as_str();
        let is_conjunct_or_owner =
            name.len() > 1 && matches!(words.beside(at, 1), "'s" | "and" | ",");
        let may_be_person = match referent {
            Referent::Person => name.len() == 1 || is_conjunct_or_owner,
            _ => is_conjunct_or_owner && !has_plural_form(word),
        };
        if may_be_person {
            // "Bill" is a name though the text has a bill, and so is "Mum".
            return ROLE_NOUNS.contains(word);
        }
        if self.spellings.contains(word) || is_common_word(word) || NUMBER_WORDS.contains(word) {
            return true;
        }
        let has_singular_verb = matches!(
            words.beside(name.last(), 1),
            "is" | "was" | "has" | "does" | "says" | "'s"
        );
        match referent {
            // As in "Triage nurse", in notes that leave out articles.
            Referent::Person => name.len() == 2 && ROLE_NOUNS.contains(words.written(name.last())),
            Referent::Plural => {
                has_plural_form(word) && !is_proper_plural(word) && !has_singular_verb
            }
            Referent::Thing => false,
        }
    }

    /// A name from a sentence in capitals, as the rest of the text would spell it.
    pub(in crate::rewrite) fn respelled(&self, name: &str) -> String {
        let respell = |word: &str| {
            let lower = word.to_lowercase();
            let mut spellings = [word.to_owned(), capitalised(&lower), lower.clone()].into_iter();
            let known = spellings.find(|spelling| self.spellings.contains(spelling.as_str()));
            let is_common = !is_content_word(&lower) || is_common_word(&lower);
            known.unwrap_or(if is_common { lower } else { word.to_owned() })
        };
        Vec::from_iter(name.split(' ').map(respell)).join(" ")
    }
}

/// Whether any word would have a capital here: at the start of a sentence or a line, and after a
/// list's marker, a time, a label or an opening quotation mark.
fn is_opening(words: &Words, at: usize) -> bool {
    match words.beside(at, -1) {
        _ if words.starts_line(at) => true,
        "," => false,
        "" | "am" | "pm" | "o" => true,
        before if words.is_capitalised(at - 1) => {
            !words.written(at - 1).contains(char::is_lowercase) || before.ends_with(':')
        }
        before => !before.chars().all(char::is_alphabetic),
    }
}
