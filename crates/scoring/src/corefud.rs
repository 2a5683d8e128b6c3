//! The CorefUD scorer's counts.
//!
//! It lets several entities hold one mention. Each of them is judged by the last entity on the
//! other side that holds it too.

use std::collections::{BTreeMap, HashMap};

use crate::comparison::{Comparison, pairs};
use crate::tally::total;
use crate::{Counts, Score, Tally, ceaf, metrics};

/// No entity holds a mention twice.
pub(crate) fn counts(key: &[Vec<usize>], response: &[Vec<usize>]) -> Counts {
    let comparison = Comparison::with_repeats(key, response);
    let (recall, precision) = (Partition::new(key, response), Partition::new(response, key));
    let both =
        |metric: fn(&Partition) -> (f64, u64)| Tally::new(metric(&recall), metric(&precision));
    let (links, non_links) = recall.found_pairs();
    Counts {
        mentions: metrics::mentions(&comparison),
        muc: both(Partition::muc),
        bcub: both(Partition::bcub),
        ceafm: ceaf::by_mentions(&comparison),
        ceafe: ceaf::by_entities(&comparison),
        blanc_coref: Tally::symmetric(links as f64, recall.links(), precision.links()),
        blanc_noncoref: Tally::symmetric(
            non_links as f64,
            recall.non_links(),
            precision.non_links(),
        ),
        lea: both(Partition::lea),
    }
}

/// A kind of pair is left out of the mean only if neither side has it.
pub(crate) fn blanc(counts: &Counts) -> Score {
    counts.blanc_over(|tally| tally.recall.denominator + tally.precision.denominator > 0.0)
}

/// How the entities of one side are partitioned by those of the other.
struct Partition {
    sizes: Vec<u64>,
    other_sizes: Vec<u64>,
    /// The number of mentions that an entity shares with an entity of the other side.
    overlaps: BTreeMap<(usize, usize), u64>,
}

impl Partition {
    fn new(entities: &[Vec<usize>], others: &[Vec<usize>]) -> Self {
        let owners: HashMap<usize, usize> = written(others).collect();
        let mut overlaps = BTreeMap::new();
        for (mention, entity) in written(entities) {
            if let Some(&other) = owners.get(&mention) {
                *overlaps.entry((entity, other)).or_default() += 1;
            }
        }
        let sizes = |side: &[Vec<usize>]| side.iter().map(|entity| entity.len() as u64).collect();
        Self {
            sizes: sizes(entities),
            other_sizes: sizes(others),
            overlaps,
        }
    }

    fn mentions(&self) -> u64 {
        self.sizes.iter().sum()
    }

    fn links(&self) -> u64 {
        self.sizes.iter().copied().map(pairs).sum()
    }

    fn non_links(&self) -> u64 {
        pairs(self.mentions()) - self.links()
    }

    fn muc(&self) -> (f64, u64) {
        let found: u64 = self.overlaps.values().map(|shared| shared - 1).sum();
        let needed = self.sizes.iter().map(|size| size.saturating_sub(1));
        (found as f64, needed.sum())
    }

    fn bcub(&self) -> (f64, u64) {
        self.per_mention(|shared, size, _| (shared * shared) as f64 / size as f64)
    }

    fn lea(&self) -> (f64, u64) {
        self.per_mention(metrics::lea_credit)
    }

    fn per_mention(&self, credit: fn(u64, u64, u64) -> f64) -> (f64, u64) {
        let credits = self.overlaps.iter().map(|(&(entity, other), &shared)| {
            credit(shared, self.sizes[entity], self.other_sizes[other])
        });
        (total(credits), self.mentions())
    }

    /// The pairs that both sides put together, and those that both keep apart.
    fn found_pairs(&self) -> (u64, u64) {
        let (mut here, mut there) = (vec![0; self.sizes.len()], vec![0; self.other_sizes.len()]);
        for (&(entity, other), &shared) in &self.overlaps {
            here[entity] += shared;
            there[other] += shared;
        }
        let together: u64 = self.overlaps.values().copied().map(pairs).sum();
        let on_a_side: u64 = here.iter().chain(&there).copied().map(pairs).sum();
        (together, pairs(here.iter().sum()) + together - on_a_side)
    }
}

/// Each mention with the index of its entity.
fn written(entities: &[Vec<usize>]) -> impl Iterator<Item = (usize, usize)> {
    let entities = entities.iter().enumerate();
    entities.flat_map(|(index, mentions)| mentions.iter().map(move |&mention| (mention, index)))
}
