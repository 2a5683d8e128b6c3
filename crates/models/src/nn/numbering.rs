//! Integer ids in place of strings, so that comparing them is cheap.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use serde::{Deserialize, Serialize};

/// Numbers things in the order in which they are first seen.
pub(crate) struct Numbering<K>(HashMap<K, usize>);

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash> Numbering<K> {
    pub(crate) fn number(&mut self, key: K) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }
}

/// A sorted set of labels, such as words or genres, numbered from 1. Number 0 is any other label.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct LabelSet(Vec<String>);

impl LabelSet {
    pub(crate) fn new<'a, T: AsRef<str> + ?Sized + 'a>(names: impl Iterator<Item = &'a T>) -> Self {
        let distinct: BTreeSet<&str> = names.map(AsRef::as_ref).collect();
        Self(distinct.into_iter().map(String::from).collect())
    }

    pub(crate) fn number(&self, name: &str) -> usize {
        let found = self.0.binary_search_by(|known| known.as_str().cmp(name));
        found.map_or(0, |index| index + 1)
    }

    /// How many numbers there are, 0 included.
    pub(crate) fn numbers(&self) -> usize {
        self.0.len() + 1
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
