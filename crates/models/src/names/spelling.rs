//! The proper names in a document's mentions, told by their capitals.

use std::collections::HashMap;

use triad_data::{Document, Span};

use crate::features::{Pronoun, follows_nouns, is_determiner, is_one_of};

/// People who share a surname and differ in one of these are two people.
const TITLES: &str = "mr mrs ms miss sir lady lord";
const RANKS: &str = "dr doctor prof professor captain colonel general major sergeant president \
    senator judge king queen prince princess duke duchess aunt uncle";
/// They come round again, and are then other days.
const DATES: &str = "monday tuesday wednesday thursday friday saturday sunday january february \
    march july september october november december";
const INDEFINITE: &str = "a an another any some no each every";
const JOINERS: &str = "of de da du van von der and & -";
/// The most words before a name, as in "her dear old friend Ilse", and the most in it.
const LONGEST_PREFIX: usize = 4;
const LONGEST_NAME: usize = 12;

/// In lower case, without stops.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub(super) title: Option<String>,
    pub(super) words: Vec<String>,
}

impl Name {
    /// Whether one could be short for the other, titles aside. "Ilse and Bram" is not "Ilse".
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let within = |one: &Self, other: &Self| {
            let mut own = one.words.iter().filter(|word| !is_one_of(word, RANKS));
            own.clone().next().is_some() && own.all(|word| other.words.contains(word))
        };
        let is_list = |name: &Self| name.words.iter().any(|word| word == "and");
        is_list(self) == is_list(other)
            && (self.words == other.words || within(self, other) || within(other, self))
    }

    pub(super) fn is_personal(&self) -> bool {
        self.title.is_some() || self.words.len() > 1 && is_one_of(&self.words[0], RANKS)
    }
}

pub(super) struct Spelling<'a> {
    document: &'a Document,
    /// Whether any word would have a capital there.
    opens: Vec<bool>,
    /// How often each word stands where it need not have one.
    counts: HashMap<&'a str, usize>,
}

impl<'a> Spelling<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let words = document.words();
        let opens_next = |word: &String| {
            matches!(
                word.as_str(),
                "\"" | "“" | "‘" | "'" | "(" | ":" | "!" | "?"
            )
        };
        let mut opens = Vec::from_iter([true].into_iter().chain(words.iter().map(opens_next)));
        (document.sentences().iter()).for_each(|own| opens[own.start()] = true);
        let mut counts = HashMap::new();
        for (word, _) in words.iter().zip(&opens).filter(|(_, opens)| !**opens) {
            *counts.entry(word.as_str()).or_default() += 1;
        }
        Self {
            document,
            opens,
            counts,
        }
    }

    /// The name of what a mention refers to, and the position after it. "A letter from Ilse" and
    /// "Ilse's boat" have none.
    pub(super) fn name(&self, mention: Span) -> Option<(Name, usize)> {
        let (words, core) = (self.document.words(), self.document.name([mention])?);
        let end = Some(core.end()).filter(|end| self.is_name_word(end - 1))?;
        let nearest = core.start().max(end.saturating_sub(LONGEST_NAME));
        let run = (nearest..end)
            .rev()
            .take_while(|&at| self.is_name_word(at) || is_one_of(&words[at], JOINERS));
        let start = run.filter(|&at| self.is_name_word(at)).last()?;
        let prefix = &words[core.start()..start];
        // As in "his aunt, Lady Marr", but not in "Paris, Texas".
        let prefix = match prefix {
            [first, .., comma] if comma == "," && is_determiner(&first.to_lowercase()) => {
                &prefix[..prefix.len() - 1]
            }
            _ => prefix,
        };
        let describes = |word: &String| {
            let word = word.to_lowercase();
            !follows_nouns(&word) && !is_one_of(&word, INDEFINITE)
        };
        let mut words = Vec::from_iter(
            words[start..end]
                .iter()
                .map(|word| word.trim_end_matches('.').to_lowercase()),
        );
        let title = (words.len() > 1 && is_one_of(&words[0], TITLES)).then(|| words.remove(0));
        let is_no_name =
            matches!(&words[..], [only] if is_one_of(only, DATES) || is_one_of(only, TITLES));
        (prefix.len() <= LONGEST_PREFIX && prefix.iter().all(describes) && !is_no_name)
            .then_some((Name { title, words }, end))
    }

    fn is_name_word(&self, at: usize) -> bool {
        let word = &self.document.words()[at];
        let count = |word: &str| self.counts.get(word).copied().unwrap_or(0);
        word.starts_with(char::is_uppercase) && {
            let lower = word.to_lowercase();
            let is_grammar = is_determiner(&lower) || Pronoun::of(&lower).is_some();
            !self.opens[at] && word != "I" && lower != "the"
                || !is_grammar && count(word) >= count(&lower)
        }
    }
}
