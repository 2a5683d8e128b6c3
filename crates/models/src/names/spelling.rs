//! The proper names in a document's mentions, told by their capitals.

use std::collections::HashMap;

use triad_data::{Document, Span};

use crate::features::{Pronoun, follows_nouns, is_determiner, is_one_of};

/// People who share a surname and differ in one of these are two people.
const TITLES: &str = "mr mrs ms miss sir lady lord";
const RANKS: &str = "dr doctor prof captain colonel general major sergeant king queen prince \
    princess duke duchess aunt uncle";
/// Ranks that may follow the name of a body or a place, which is then no part of the person's.
const OFFICES: &str = "president governor mayor senator minister secretary chancellor premier ceo \
    executive officer chairman chairwoman director founder spokesman spokeswoman professor judge";
/// A name of one word after these is that of one thing among several, as in "last Christmas".
const CHOOSERS: &str = "my our your his her its their 's ’s ' ’ last next other new";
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
            let mut own = one.without_rank().iter();
            own.all(|word| other.words.contains(word))
        };
        let is_list = |name: &Self| name.words.iter().any(|word| word == "and");
        is_list(self) == is_list(other)
            && (self.words == other.words || within(self, other) || within(other, self))
    }

    /// "General Motors" and "Major League" show why two ranks prove nothing.
    pub(super) fn is_personal(&self) -> bool {
        let has_rank = self.without_rank().len() < self.words.len();
        self.title.is_some() || has_rank && !is_one_of(&self.words[0], "general major")
    }

    /// Only a first word is a rank, since "King" is a surname too.
    pub(super) fn without_rank(&self) -> &[String] {
        match &self.words[..] {
            [first, rest @ ..]
                if !rest.is_empty() && (is_one_of(first, RANKS) || is_one_of(first, OFFICES)) =>
            {
                rest
            }
            all => all,
        }
    }
}

/// Whether one person can have both.
pub(super) fn titles_agree(one: &str, other: &str) -> bool {
    one == other
        || matches!(
            (one, other),
            ("ms", "mrs" | "miss") | ("mrs" | "miss", "ms")
        )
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
        if let Some(office) = words.iter().rposition(|word| is_one_of(word, OFFICES))
            && words
                .get(office + 1)
                .is_some_and(|next| !is_one_of(next, JOINERS))
        {
            words.drain(..office);
        }
        let is_chosen = words.len() == 1
            && prefix
                .last()
                .is_some_and(|word| is_one_of(&word.to_lowercase(), CHOOSERS));
        let title = (words.len() > 1 && is_one_of(&words[0], TITLES)).then(|| words.remove(0));
        let is_no_name = is_chosen
            || matches!(&words[..], [only] if is_one_of(only, DATES) || is_one_of(only, TITLES));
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
