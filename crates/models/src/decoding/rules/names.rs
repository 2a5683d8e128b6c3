//! Finds the proper names in a document's mentions by their capitalisation.

use std::collections::HashMap;

use triad_data::english::{
    AMBIGUOUS_RANKS, HONORIFICS, INDEFINITE_DETERMINERS, JOB_TITLES, NAME_PARTICLES,
    POSTMODIFIER_OPENERS, Pronoun, RANKS, RESTRICTIVE_MODIFIERS, WEEKDAYS_AND_MONTHS,
    is_determiner,
};
use triad_data::{Document, Span};

/// The most words before a name, as in "her dear old friend Ilse", and the most in it.
const LONGEST_PREFIX: usize = 4;
const LONGEST_NAME: usize = 12;

/// A name in lower case, without full stops.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub(super) title: Option<String>,
    pub(super) words: Vec<String>,
}

impl Name {
    /// Whether one could be short for the other, titles aside. "Ilse and Bram" is not "Ilse".
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let within = |one: &Self, other: &Self| {
            let mut words = one.without_rank().iter();
            words.all(|word| other.words.contains(word))
        };
        let is_list = |name: &Self| name.words.iter().any(|word| word == "and");
        is_list(self) == is_list(other)
            && (self.words == other.words || within(self, other) || within(other, self))
    }

    /// "General Motors" and "Major League" show why two ranks prove nothing.
    pub(super) fn is_personal(&self) -> bool {
        let has_rank = self.without_rank().len() < self.words.len();
        self.title.is_some() || has_rank && !AMBIGUOUS_RANKS.contains(&self.words[0])
    }

    /// Only a first word is a rank, since "King" is a surname too.
    pub(super) fn without_rank(&self) -> &[String] {
        match &self.words[..] {
            [first, rest @ ..]
                if !rest.is_empty() && (RANKS.contains(first) || JOB_TITLES.contains(first)) =>
            {
                rest
            }
            all => all,
        }
    }
}

pub(super) struct NameFinder<'a> {
    document: &'a Document,
    /// Whether each position, such as a sentence's start, is capitalised regardless of its word.
    forces_capital: Vec<bool>,
    /// How often each word occurs at the other positions.
    counts: HashMap<&'a str, usize>,
}

impl<'a> NameFinder<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let words = document.words();
        let opens_next = |word: &String| {
            matches!(
                word.as_str(),
                "\"" | "“" | "‘" | "'" | "(" | ":" | "!" | "?"
            )
        };
        let mut forces_capital =
            Vec::from_iter([true].into_iter().chain(words.iter().map(opens_next)));
        (document.sentences().iter()).for_each(|sentence| forces_capital[sentence.start()] = true);
        let mut counts = HashMap::new();
        for (word, _) in words
            .iter()
            .zip(&forces_capital)
            .filter(|(_, forces_capital)| !**forces_capital)
        {
            *counts.entry(word.as_str()).or_default() += 1;
        }
        Self {
            document,
            forces_capital,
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
            .take_while(|&at| self.is_name_word(at) || NAME_PARTICLES.contains(&words[at]));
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
            !POSTMODIFIER_OPENERS.contains(&word) && !INDEFINITE_DETERMINERS.contains(&word)
        };
        let mut words = Vec::from_iter(
            words[start..end]
                .iter()
                .map(|word| word.trim_end_matches('.').to_lowercase()),
        );
        if let Some(office) = words.iter().rposition(|word| JOB_TITLES.contains(word))
            && words
                .get(office + 1)
                .is_some_and(|next| !NAME_PARTICLES.contains(next))
        {
            words.drain(..office);
        }
        let is_restricted = words.len() == 1
            && prefix
                .last()
                .is_some_and(|word| RESTRICTIVE_MODIFIERS.contains(&word.to_lowercase()));
        let title = (words.len() > 1 && HONORIFICS.contains(&words[0])).then(|| words.remove(0));
        let is_no_name = is_restricted
            || matches!(&words[..], [only] if WEEKDAYS_AND_MONTHS.contains(only) || HONORIFICS.contains(only));
        (prefix.len() <= LONGEST_PREFIX && prefix.iter().all(describes) && !is_no_name)
            .then_some((Name { title, words }, end))
    }

    fn is_name_word(&self, at: usize) -> bool {
        let word = &self.document.words()[at];
        let count = |word: &str| self.counts.get(word).copied().unwrap_or(0);
        word.starts_with(char::is_uppercase) && {
            let lower = word.to_lowercase();
            let is_function_word = is_determiner(&lower) || Pronoun::of(&lower).is_some();
            !self.forces_capital[at] && word != "I" && lower != "the"
                || !is_function_word && count(word) >= count(&lower)
        }
    }
}
