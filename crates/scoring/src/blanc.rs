//! BLANC's coreferent and non-coreferent pairs, counted without listing them.
//!
//! As in the reference scorer, each kind is a set of pairs. With a repeated mention, a pair can be
//! of both kinds, and a mention can pair with itself.

use std::collections::BTreeMap;

use crate::Tally;
use crate::comparison::{Comparison, Side, pairs};

#[derive(Default)]
struct Links {
    coref: u64,
    noncoref: u64,
}

/// The tallies of coreferent pairs and of non-coreferent pairs.
pub(crate) fn links(comparison: &Comparison) -> (Tally, Tally) {
    let key = of_side(&comparison.key);
    let response = of_side(&comparison.response);
    let common = common(comparison);
    (
        Tally::symmetric(common.coref as f64, key.coref, response.coref),
        Tally::symmetric(common.noncoref as f64, key.noncoref, response.noncoref),
    )
}

fn of_side(side: &Side) -> Links {
    let mut links = among(side.memberships.iter());
    for entities in &side.memberships {
        links.coref += u64::from(entities.windows(2).any(|pair| pair[0] == pair[1]));
        links.noncoref += u64::from(entities.first() != entities.last());
    }
    links
}

/// A matched mention is in exactly one response entity. So the response agrees with the key's
/// links inside each of its entities, and with the key's non-links everywhere else.
fn common(comparison: &Comparison) -> Links {
    let in_key = |&mention: &usize| &comparison.key.memberships[mention];
    let mut common = Links {
        coref: 0,
        noncoref: among(comparison.matched.iter().flatten().map(in_key)).noncoref,
    };
    for entity in &comparison.matched {
        let inside = among(entity.iter().map(in_key));
        common.coref += inside.coref;
        common.noncoref -= inside.noncoref;
    }
    common
}

/// The pairs of different mentions, each given as the entities it is written in.
fn among<'a>(memberships: impl Iterator<Item = &'a Vec<usize>>) -> Links {
    let mut mentions = 0;
    let mut in_one = BTreeMap::<usize, u64>::new();
    let mut in_several = BTreeMap::<Vec<usize>, u64>::new();
    for entities in memberships {
        mentions += 1;
        if entities.first() == entities.last() {
            *in_one.entry(entities[0]).or_default() += 1;
        } else {
            let mut entities = entities.clone();
            entities.dedup();
            *in_several.entry(entities).or_default() += 1;
        }
    }
    let only_coref: u64 = in_one.values().copied().map(pairs).sum();
    let mut both_kinds = 0;
    for (position, (entities, &count)) in in_several.iter().enumerate() {
        let plain: u64 = entities
            .iter()
            .filter_map(|entity| in_one.get(entity))
            .sum();
        let repeated: u64 = in_several
            .iter()
            .take(position)
            .filter(|(others, _)| others.iter().any(|other| entities.contains(other)))
            .map(|(_, count)| count)
            .sum();
        both_kinds += pairs(count) + count * (plain + repeated);
    }
    Links {
        coref: only_coref + both_kinds,
        noncoref: pairs(mentions) - only_coref,
    }
}
