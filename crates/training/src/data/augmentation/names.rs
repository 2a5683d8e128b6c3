//! Given names, and the gender that the training documents' pronouns give each.

use std::collections::{BTreeMap, HashMap};

use triad_data::{Document, Span};
use triad_models::SeededRng;

use super::gender;

/// One use of a word decides what it is if it is more than this many times as common as the other.
const MAJORITY: usize = 5;

/// Sorted: the masculine, and the feminine.
#[derive(Debug)]
pub(super) struct GivenNames([Vec<String>; 2]);

impl GivenNames {
    pub(super) fn collect<'a>(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        let mut genders: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for document in documents {
            let words = document.words();
            (words.iter()).for_each(|word| *uses.entry(word).or_default() += 1);
            for entity in document.clusters() {
                let Some(is_feminine) = gender_of(words, &entity) else {
                    continue;
                };
                for name in entity
                    .iter()
                    .filter_map(|span| given_name(&words[span.range()]))
                {
                    genders.entry(name).or_default()[usize::from(is_feminine)] += 1;
                }
            }
        }
        // `President` and `Young` are in lower case too often.
        let uses = |word: &str| uses.get(word).copied().unwrap_or(0);
        genders.retain(|name, _| uses(name) > MAJORITY * uses(&name.to_lowercase()));
        Self([0, 1].map(|gender| {
            let names = genders.iter();
            let names = names.filter(|(_, counts)| counts[gender] > MAJORITY * counts[1 - gender]);
            names.map(|(&name, _)| name.into()).collect()
        }))
    }

    /// Replaces each name throughout, with one of its own gender or of the `other`. Two names
    /// never become one.
    pub(super) fn replace(&self, words: &mut [String], other: bool, rng: &mut SeededRng) {
        let mut unused = self.0.each_ref().map(|names| rng.permutation(names.len()));
        let mut chosen: HashMap<String, Option<&String>> = HashMap::new();
        for word in words {
            let Some(gender) = (self.0.iter()).position(|names| names.binary_search(word).is_ok())
            else {
                continue;
            };
            let pool = gender ^ usize::from(other);
            let draw = || Some(&self.0[pool][unused[pool].pop()?]);
            if let Some(name) = chosen.entry(word.clone()).or_insert_with(draw) {
                word.clone_from(name);
            }
        }
    }
}

/// `Some(true)` if it has pronouns, and all are feminine.
fn gender_of(words: &[String], entity: &[Span]) -> Option<bool> {
    let single = entity.iter().filter(|span| span.len() == 1);
    let mut genders = single.filter_map(|span| gender::of_pronoun(&words[span.start()]));
    let first = genders.next()?;
    genders.all(|other| other == first).then_some(first)
}

/// The first word of a mention such as `Ilse Marr`. One word alone may be a surname.
fn given_name(mention: &[String]) -> Option<&str> {
    let is_name = |word: &str| {
        let mut letters = word.chars();
        word.len() > 2
            && letters.next().is_some_and(char::is_uppercase)
            && letters.all(char::is_lowercase)
    };
    match mention {
        [first, last] if is_name(first) && is_name(last) && !gender::is_gendered(first) => {
            Some(first)
        }
        _ => None,
    }
}
