//! Each metric straight from its definition, with no regard for speed.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use triad_scoring::{Tally, score};

type Entities = [Vec<u8>];

/// A numerator and a denominator. With the sides swapped, a recall is a precision.
type Recall = (f64, usize);

fn shared(a: &[u8], b: &[u8]) -> usize {
    a.iter().filter(|mention| b.contains(mention)).count()
}

fn entity_of(side: &Entities, mention: u8) -> Option<usize> {
    side.iter().position(|entity| entity.contains(&mention))
}

fn mentions(key: &Entities, response: &Entities) -> Recall {
    (
        shared(&key.concat(), &response.concat()) as f64,
        key.concat().len(),
    )
}

fn muc(key: &Entities, response: &Entities) -> Recall {
    // A mention that the response lacks is a part of its own.
    let parts = |entity: &[u8]| {
        BTreeSet::from_iter(entity.iter().map(|&m| entity_of(response, m).ok_or(m))).len()
    };
    let found: usize = key.iter().map(|entity| entity.len() - parts(entity)).sum();
    (
        found as f64,
        key.iter().map(|entity| entity.len() - 1).sum(),
    )
}

fn bcub(key: &Entities, response: &Entities) -> Recall {
    let share = |mention| {
        let entity = &key[entity_of(key, mention)?];
        let other = &response[entity_of(response, mention)?];
        Some(shared(entity, other) as f64 / entity.len() as f64)
    };
    (
        key.concat().into_iter().filter_map(share).sum(),
        key.concat().len(),
    )
}

/// Tries every one-to-one alignment.
fn align(key: &Entities, response: &Entities, similarity: fn(&[u8], &[u8]) -> f64) -> f64 {
    let Some((first, rest)) = key.split_first() else {
        return 0.0;
    };
    let aligned_with = |choice: usize| {
        let mut others = response.to_vec();
        similarity(first, &others.remove(choice)) + align(rest, &others, similarity)
    };
    (0..response.len())
        .filter(|&choice| shared(first, &response[choice]) > 0)
        .map(aligned_with)
        .fold(align(rest, response, similarity), f64::max)
}

fn ceafm(key: &Entities, response: &Entities) -> Recall {
    (
        align(key, response, |a, b| shared(a, b) as f64),
        key.concat().len(),
    )
}

fn ceafe(key: &Entities, response: &Entities) -> Recall {
    let dice = |a: &[u8], b: &[u8]| 2.0 * shared(a, b) as f64 / (a.len() + b.len()) as f64;
    (align(key, response, dice), key.len())
}

fn links(side: &Entities, coreferent: bool) -> BTreeSet<(u8, u8)> {
    let written: Vec<(usize, u8)> = (0..side.len())
        .flat_map(|entity| side[entity].iter().map(move |&mention| (entity, mention)))
        .collect();
    let mut links = BTreeSet::new();
    for (position, &(entity, a)) in written.iter().enumerate() {
        for &(other, b) in &written[..position] {
            if (entity == other) == coreferent {
                links.insert((a.min(b), a.max(b)));
            }
        }
    }
    links
}

fn blanc<const COREFERENT: bool>(key: &Entities, response: &Entities) -> Recall {
    let (key, response) = (links(key, COREFERENT), links(response, COREFERENT));
    (key.intersection(&response).count() as f64, key.len())
}

fn lea(key: &Entities, response: &Entities) -> Recall {
    let with_self_link = |entity: &Vec<u8>| match entity[..] {
        [only] => BTreeSet::from([(only, only)]),
        _ => links(std::slice::from_ref(entity), true),
    };
    let found = BTreeSet::from_iter(response.iter().flat_map(with_self_link));
    let credit = |entity: &Vec<u8>| {
        let wanted = with_self_link(entity);
        (entity.len() * wanted.intersection(&found).count()) as f64 / wanted.len() as f64
    };
    (key.iter().map(credit).sum(), key.concat().len())
}

#[track_caller]
fn check(
    tally: Tally,
    key: &Entities,
    response: &Entities,
    by: fn(&Entities, &Entities) -> Recall,
) {
    for (ratio, expected) in [
        (tally.recall, by(key, response)),
        (tally.precision, by(response, key)),
    ] {
        assert!(
            (ratio.numerator - expected.0).abs() < 1e-9,
            "{ratio:?}, not {expected:?}"
        );
        assert_eq!(ratio.denominator, expected.1 as f64);
    }
}

/// Some of 14 mentions in a few small entities, so that many alignments tie.
fn partition() -> impl Strategy<Value = Vec<Vec<u8>>> {
    let labels = (1..9_u8).prop_flat_map(|entities| vec(option::weighted(0.8, 0..entities), 0..15));
    labels.prop_map(|labels| {
        let members = |entity| {
            (0..)
                .zip(&labels)
                .filter(move |(_, label)| **label == Some(entity))
        };
        (0..9)
            .map(|entity| Vec::from_iter(members(entity).map(|(mention, _)| mention)))
            .filter(|entity| !entity.is_empty())
            .collect()
    })
}

fn with_repeats() -> impl Strategy<Value = Vec<Vec<u8>>> {
    vec(vec(0..12_u8, 1..5), 0..6)
}

fn without_repeats_of(key: &Entities, response: &Entities) -> Vec<Vec<u8>> {
    let mut seen = BTreeSet::new();
    let mut response = response.to_vec();
    for entity in &mut response {
        entity.retain(|&mention| entity_of(key, mention).is_none() || seen.insert(mention));
    }
    response
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2012),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_metric_equals_its_definition(key in partition(), response in partition()) {
        let counts = score(&key, &response);
        check(counts.mentions, &key, &response, mentions);
        check(counts.muc, &key, &response, muc);
        check(counts.bcub, &key, &response, bcub);
        check(counts.ceafm, &key, &response, ceafm);
        check(counts.ceafe, &key, &response, ceafe);
        check(counts.blanc_coref, &key, &response, blanc::<true>);
        check(counts.blanc_noncoref, &key, &response, blanc::<false>);
        check(counts.lea, &key, &response, lea);
    }

    #[test]
    fn blanc_counts_sets_of_pairs_despite_repeats(key in with_repeats(), response in with_repeats()) {
        let counts = score(&key, &response);
        let response = without_repeats_of(&key, &response);
        check(counts.blanc_coref, &key, &response, blanc::<true>);
        check(counts.blanc_noncoref, &key, &response, blanc::<false>);
    }

    /// Every call hashes with new random keys.
    #[test]
    fn counts_do_not_depend_on_hash_order(key in with_repeats(), response in with_repeats()) {
        prop_assert_eq!(score(&key, &response), score(&key, &response));
    }
}
