//! A key and a response reduced to numbers: all that the metrics read.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

/// The entities of the key or of the response.
#[derive(Default)]
pub(crate) struct Side {
    /// The mentions written in each entity, repeats included. None is 0.
    pub sizes: Vec<u64>,
    /// For each distinct mention, the entities it is written in, ascending: one, unless repeated.
    pub memberships: Vec<Vec<usize>>,
}

impl Side {
    pub fn entities(&self) -> u64 {
        self.sizes.len() as u64
    }

    pub fn written_mentions(&self) -> u64 {
        self.sizes.iter().sum()
    }

    pub fn distinct_mentions(&self) -> u64 {
        self.memberships.len() as u64
    }

    /// Numbers the mentions in order of appearance, keeping only the first appearance of those for
    /// which `counts_once` holds. Returns each mention's number too.
    fn number<M: Eq + Hash>(
        entities: &[Vec<M>],
        counts_once: impl Fn(&M) -> bool,
    ) -> (Self, HashMap<&M, usize>) {
        let mut side = Self::default();
        let mut numbers = HashMap::new();
        for entity in entities {
            let mut size = 0;
            for mention in entity {
                let number = *numbers.entry(mention).or_insert(side.memberships.len());
                if number == side.memberships.len() {
                    side.memberships.push(Vec::new());
                } else if counts_once(mention) {
                    continue;
                }
                side.memberships[number].push(side.sizes.len());
                size += 1;
            }
            if size > 0 {
                side.sizes.push(size);
            }
        }
        (side, numbers)
    }
}

/// The mentions that a key entity and a response entity have in common.
///
/// The three counts are equal unless the key repeats a mention. The reference scorer then counts
/// differently in each metric, and real keys do have repeats.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overlap {
    pub key: usize,
    pub response: usize,
    /// Each mention once.
    pub distinct: u64,
    /// Each mention as often as the key entity writes it.
    pub written: u64,
    /// The mentions that no later key entity also holds.
    pub owned: u64,
}

pub(crate) struct Comparison {
    pub key: Side,
    pub response: Side,
    /// For each response entity, the key's numbers of the mentions that both sides have, in the
    /// response's order.
    pub matched: Vec<Vec<usize>>,
    pub shared_mentions: usize,
    /// The overlaps that are not empty, by key entity and then response entity, so that sums over
    /// them do not depend on a hash order.
    pub overlaps: Vec<Overlap>,
}

impl Comparison {
    /// A response mention that is in the key counts only where it first appears.
    pub fn new<M: Eq + Hash>(key: &[Vec<M>], response: &[Vec<M>]) -> Self {
        let key = Side::number(key, |_| false);
        let response = Side::number(response, |mention| key.1.contains_key(mention));
        Self::of_sides(key, response)
    }

    /// Every mention counts wherever it appears.
    pub fn with_repeats<M: Eq + Hash>(key: &[Vec<M>], response: &[Vec<M>]) -> Self {
        Self::of_sides(
            Side::number(key, |_| false),
            Side::number(response, |_| false),
        )
    }

    fn of_sides<M: Eq + Hash>(
        (key, in_key): (Side, HashMap<&M, usize>),
        (response, in_response): (Side, HashMap<&M, usize>),
    ) -> Self {
        let mut partners = vec![None; response.memberships.len()];
        for (mention, number) in in_response {
            partners[number] = in_key.get(mention).copied();
        }
        let mut matched = vec![Vec::new(); response.sizes.len()];
        for (&partner, entities) in partners.iter().zip(&response.memberships) {
            (entities.iter()).for_each(|&entity| matched[entity].extend(partner));
        }
        let overlaps = overlaps(&key, &matched);
        Self {
            key,
            response,
            matched,
            shared_mentions: partners.iter().flatten().count(),
            overlaps,
        }
    }

    /// The sizes of an overlap's key entity and response entity.
    pub fn sizes(&self, overlap: &Overlap) -> (u64, u64) {
        (
            self.key.sizes[overlap.key],
            self.response.sizes[overlap.response],
        )
    }
}

fn overlaps(key_side: &Side, matched: &[Vec<usize>]) -> Vec<Overlap> {
    let mut overlaps = BTreeMap::new();
    for (response, mentions) in matched.iter().enumerate() {
        for &mention in mentions {
            let entities = &key_side.memberships[mention];
            for repeats in entities.chunk_by(|a, b| a == b) {
                let key = repeats[0];
                let overlap = overlaps.entry((key, response)).or_insert(Overlap {
                    key,
                    response,
                    ..Overlap::default()
                });
                overlap.distinct += 1;
                overlap.written += repeats.len() as u64;
                overlap.owned += u64::from(entities.last() == Some(&key));
            }
        }
    }
    overlaps.into_values().collect()
}

/// The number of unordered pairs among `n` things.
pub(crate) fn pairs(n: u64) -> u64 {
    n * n.saturating_sub(1) / 2
}
