//! Proper names, and which of them one entity can have.

pub(super) mod cooccurrence;
mod finder;
mod holders;
mod identity;
mod spelling;
mod usage;
pub(super) mod variants;

use std::collections::{HashMap, HashSet};

use triad_data::english::{
    AMBIGUOUS_RANKS, EXCLAMATIONS, Gender, JOB_TITLES, JUNIOR_SUFFIXES, RANKS, SENIOR_SUFFIXES,
    is_nickname, usual_gender,
};

pub(super) use self::finder::NameFinder;
pub(super) use self::identity::Identity;
pub(super) use self::usage::{Usage, Use, Uses};
use super::constraints::{Constraints, Feature};
use super::mentions::Mentions;

/// The most names of one entity that are compared with each other.
const MOST_VARIANTS: usize = 32;

/// A name in lower case, without full stops.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub(super) title: Option<String>,
    pub(super) words: Vec<String>,
    generation: Option<Generation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Generation {
    Senior,
    Junior,
}

impl Generation {
    fn of(word: &str) -> Option<Self> {
        let word = word.trim_end_matches('.');
        match JUNIOR_SUFFIXES.contains_ignore_case(word) {
            true => Some(Self::Junior),
            false => SENIOR_SUFFIXES
                .contains_ignore_case(word)
                .then_some(Self::Senior),
        }
    }
}

impl Name {
    /// Whether one could be short for the other, titles aside. "Ilse and Bram" is not "Ilse".
    fn resembles(&self, other: &Self) -> bool {
        let within = |one: &Self, other: &Self| {
            let abbreviates = |initial: &String| {
                let given = &other.without_rank()[..other.without_rank().len() - 1];
                initial.len() == 1 && given.iter().any(|word| word.starts_with(initial))
            };
            // With its surname, a nickname leaves little doubt.
            let words = match (one.without_rank(), other.without_rank()) {
                ([short, rest @ ..], [given, _, ..])
                    if !rest.is_empty() && is_nickname(short, given) =>
                {
                    rest
                }
                (words, _) => words,
            };
            (words.iter()).all(|word| other.words.contains(word) || abbreviates(word))
        };
        self.is_list() == other.is_list()
            && (self.words == other.words || within(self, other) || within(other, self))
    }

    /// "General Motors" and "Major League" show why two ranks prove nothing.
    fn is_personal(&self) -> bool {
        let has_rank = self.without_rank().len() < self.words.len();
        self.title.is_some() || has_rank && !AMBIGUOUS_RANKS.contains(&self.words[0])
    }

    /// The gender that its title shows.
    pub(super) fn gender(&self) -> Option<Gender> {
        let is_relative = self.words.len() > 1 && matches!(&*self.words[0], "aunt" | "uncle");
        let title = (self.title.as_ref()).or(self.words.first().filter(|_| is_relative))?;
        Gender::of_noun(title)
    }

    /// The gender that its given name suggests.
    pub(super) fn usual_gender(&self) -> Option<Gender> {
        let given = self.without_rank().first()?;
        // In "Mr. James" and "Dr. James" it is a surname.
        usual_gender(given)
            .filter(|_| self.title.is_none() && self.surname() != Some(given) && !self.is_list())
    }

    /// Its last word, if anything stands before that.
    pub(super) fn surname(&self) -> Option<&String> {
        (self.words.last()).filter(|_| self.title.is_some() || self.words.len() > 1)
    }

    pub(super) fn is_exclamation(&self) -> bool {
        (self.words.last()).is_some_and(|word| EXCLAMATIONS.contains(word))
    }

    fn is_list(&self) -> bool {
        self.words.iter().any(|word| word == "and")
    }

    /// Whether it has an initial or the like, as "U.S. Congress" has.
    fn is_abbreviated(&self) -> bool {
        (self.words.iter()).any(|word| word.len() <= 2 || word.contains('.'))
    }

    /// Only a first word is a rank, since "King" is a surname too.
    fn without_rank(&self) -> &[String] {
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

/// Keeps a father and a son of one name apart. A full name that was in use before the first "Jr."
/// is the father's. One that comes after may be either's.
pub(super) fn constrain(mentions: &Mentions<'_>, constraints: &mut Constraints) {
    let mut earlier = HashMap::new();
    let mut juniors = HashSet::new();
    for (at, name) in first_uses(mentions) {
        let ends = (name.without_rank().first(), name.words.last());
        match name.generation {
            Some(generation) => constraints.set(at, Feature::Generation, generation as usize),
            None if name.without_rank().len() > 1 && !juniors.contains(&ends) => {
                earlier.entry(ends).or_insert(at);
            }
            None => {}
        }
        if name.generation == Some(Generation::Junior)
            && juniors.insert(ends)
            && let Some(&father) = earlier.get(&ends)
        {
            constraints.set(father, Feature::Generation, Generation::Senior as usize);
        }
    }
}

/// Each later mention of a name, with its first.
pub(super) fn repetitions(mentions: &Mentions<'_>) -> impl Iterator<Item = (usize, usize)> {
    let mut firsts = HashMap::new();
    mentions
        .iter()
        .enumerate()
        .filter_map(move |(at, mention)| {
            let first = *firsts.entry(mention.name.as_ref()?).or_insert(at);
            (first != at).then_some((at, first))
        })
}

/// Joins each name to the first of its group that it resembles, as "Dr. Marr" does "Ilse Marr".
/// Otherwise one wrong pronoun with either could keep them apart for a whole book.
pub(super) fn link_variants(
    mentions: &Mentions<'_>,
    groups: &[Vec<usize>],
    constraints: &mut Constraints,
) {
    for group in groups {
        let mut variants = Vec::<(usize, &Name)>::new();
        for &at in group {
            let is_new = |name: &&Name| variants.iter().all(|(_, known)| known != name);
            if let Some(name) = mentions[at].name.as_ref().filter(is_new)
                && variants.len() < MOST_VARIANTS
            {
                if let Some(&(first, _)) = variants.iter().find(|(_, known)| known.resembles(name))
                {
                    constraints.must_link(at, first);
                }
                variants.push((at, name));
            }
        }
    }
}

/// The first mention of each name that may be short for earlier ones, with the first mentions of
/// those. It is one of their words, or their first and last without a middle name.
pub(super) fn short_forms(mentions: &Mentions<'_>) -> Vec<(usize, Vec<usize>)> {
    let (mut holders, mut found) = (HashMap::<[&str; 2], Vec<usize>>::new(), Vec::new());
    for (at, name) in first_uses(mentions) {
        let short = match (&name.title, &name.words[..]) {
            (None, [word]) => Some([word.as_str(); 2]),
            (None, [first, last]) => Some([first.as_str(), last]),
            _ => None,
        };
        found.extend(short.and_then(|short| Some((at, holders.remove(&short)?))));
        if name.title.is_some() || name.words.len() > 1 {
            let words = name.words.iter().map(|word| [word.as_str(); 2]);
            let ends = match name.without_rank() {
                [first, _, .., last] => Some([first.as_str(), last]),
                _ => None,
            };
            (words.chain(ends)).for_each(|key| holders.entry(key).or_default().push(at));
        }
    }
    found
}

fn first_uses<'a>(mentions: &'a Mentions<'_>) -> impl Iterator<Item = (usize, &'a Name)> {
    let mut seen = HashSet::new();
    let names = mentions.iter().map(|mention| mention.name.as_ref());
    (names.enumerate())
        .filter_map(move |(at, name)| Some((at, name.filter(|&name| seen.insert(name))?)))
}
