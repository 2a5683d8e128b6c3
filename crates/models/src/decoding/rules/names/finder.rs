//! Finds the proper names in a document's mentions by their capitalisation.

use std::collections::HashMap;

use triad_data::english::{
    ENDEARMENTS, HONORIFICS, INDEFINITE_DETERMINERS, JOB_TITLES, NAME_PARTICLES, NounClass,
    POSTMODIFIER_OPENERS, Pronoun, RESTRICTIVE_MODIFIERS, WEEKDAYS_AND_MONTHS, is_determiner,
};
use triad_data::{Document, Span};

use super::{Generation, Name};

/// The most words before a name, as in "her dear old friend Ilse", and the most in it.
const LONGEST_PREFIX: usize = 4;
const LONGEST_NAME: usize = 12;

pub(in super::super) struct NameFinder<'a> {
    document: &'a Document,
    /// Whether each position, such as a sentence's start, is capitalised regardless of its word.
    forces_capital: Vec<bool>,
    /// How often each word occurs at the other positions.
    counts: HashMap<&'a str, usize>,
}

impl<'a> NameFinder<'a> {
    pub(in super::super) fn new(document: &'a Document) -> Self {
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
    pub(in super::super) fn name(&self, mention: Span) -> Option<(Name, usize)> {
        let (words, core) = (self.document.words(), self.document.name([mention])?);
        // As in "Bram Marr Jr." and "Bram Marr, Jr."
        let generation = Generation::of(&words[core.end() - 1]).filter(|_| core.len() > 1);
        let suffix = generation.map_or(0, |_| 1 + usize::from(words[core.end() - 2] == ","));
        let end = Some(core.end() - suffix)
            .filter(|&end| end > core.start() && self.is_name_word(end - 1))?;
        let nearest = core.start().max(end.saturating_sub(LONGEST_NAME));
        let run = (nearest..end)
            .rev()
            .take_while(|&at| self.is_name_word(at) || NAME_PARTICLES.contains(&words[at]));
        let start = run.filter(|&at| self.is_name_word(at)).last()?;
        let prefix = &words[core.start()..start];
        let name = Name {
            generation,
            ..parse(&words[start..end])
        };
        let is_restricted = name.words.len() == 1
            && name.title.is_none()
            && (prefix.last())
                .is_some_and(|word| RESTRICTIVE_MODIFIERS.contains(&word.to_lowercase()));
        let is_no_name = is_restricted
            || matches!(&name.words[..], [only] if WEEKDAYS_AND_MONTHS.contains(only) && name.title.is_none() || HONORIFICS.contains(only));
        (!is_no_name && only_describes(prefix)).then_some((name, end))
    }

    /// Whether a word is part of a name. "Invoices" is none where only its place gives it a capital.
    pub(in super::super) fn is_proper(&self, at: usize) -> bool {
        let word = &self.document.words()[at];
        let is_known_plural = || {
            let stem = word.strip_suffix('s').map(str::to_lowercase);
            stem.is_some_and(|stem| NounClass::of(&stem).is_some())
        };
        self.is_name_word(at) && (self.counts.contains_key(word.as_str()) || !is_known_plural())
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

/// Underscores part words, as in "Ilse_Marr". What stands before an office is no part of the name.
fn parse(written: &[String]) -> Name {
    let parts = written.iter().flat_map(|word| word.split('_'));
    let parts = parts.filter(|part| !part.is_empty());
    let mut words = Vec::from_iter(parts.map(|word| word.trim_end_matches('.').to_lowercase()));
    let endearments = words.iter().take_while(|word| ENDEARMENTS.contains(word));
    words.drain(..endearments.count().min(words.len().saturating_sub(1)));
    if let Some(office) = words.iter().rposition(|word| JOB_TITLES.contains(word))
        && (words.get(office + 1)).is_some_and(|next| !NAME_PARTICLES.contains(next))
    {
        words.drain(..office);
    }
    // "Mr. and Mrs. Marr" has no one title.
    let is_one = !words.iter().any(|word| word == "and" || word == "&");
    let has_title = is_one && words.len() > 1 && HONORIFICS.contains(&words[0]);
    Name {
        title: has_title.then(|| words.remove(0)),
        words,
        generation: None,
    }
}

/// Whether the words before a name describe its bearer, as in "his aunt, Lady Marr", but not in
/// "a letter from Ilse" or "Paris, Texas".
fn only_describes(prefix: &[String]) -> bool {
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
    prefix.len() <= LONGEST_PREFIX && prefix.iter().all(describes)
}
