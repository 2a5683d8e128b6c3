//! Small numbers in place of strings, so that comparing them is cheap.

use std::collections::HashMap;
use std::hash::Hash;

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
