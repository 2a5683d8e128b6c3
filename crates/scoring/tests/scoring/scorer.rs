//! Inexact matching, the two sets of rules, and mistakes.

use std::collections::BTreeSet;
use std::ops::Range;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use triad_scoring::{
    Extent, Matching, Metric, MistakeKind, Place, Rules, Scorer, Singletons, score,
};

fn headed(run: Range<usize>, head: usize) -> Extent {
    Extent::from(run).with_head(Some(head))
}

/// Entities of one-word mentions.
fn words(entities: &[&[usize]]) -> Vec<Vec<Extent>> {
    let entity = |words: &&[usize]| words.iter().map(|&at| headed(at..at + 1, at)).collect();
    entities.iter().map(entity).collect()
}

fn matches(matching: Matching, key: Extent, response: Extent) -> bool {
    let (key, response) = ([vec![key]], [vec![response]]);
    Scorer::default()
        .matching(matching)
        .compare(&key, &response)
        .pairs()
        .count()
        == 1
}

#[test]
fn each_matching_accepts_what_it_should() {
    let gapped = Extent::new([2..3, 4..6]).with_head(Some(4));
    for (response, expected) in [
        (headed(2..6, 4), [true, true, true]),
        (headed(2..6, 2), [true, true, false]),
        (headed(3..5, 3), [false, true, false]),
        (headed(4..8, 4), [false, false, true]),
        (headed(2..4, 2), [false, false, false]),
        (gapped, [false, true, true]),
        (Extent::new([4..6, 2..4]), [true, true, false]),
    ] {
        let found = [Matching::Exact, Matching::Partial, Matching::Head]
            .map(|matching| matches(matching, headed(2..6, 4), response.clone()));
        assert_eq!(found, expected, "{response:?}");
    }
}

#[test]
fn singletons_are_dropped_before_they_can_take_a_match() {
    let key = [vec![headed(0..3, 2), headed(5..6, 5)]];
    let response = [
        vec![headed(0..3, 2)],
        vec![headed(1..3, 2), headed(5..6, 5)],
    ];
    let muc = |singletons| {
        let scorer = Scorer::default()
            .matching(Matching::Head)
            .singletons(singletons);
        scorer.compare(&key, &response).counts().muc.score().f1
    };
    assert_eq!([Singletons::Keep, Singletons::Drop].map(muc), [0.0, 100.0]);
}

#[test]
fn the_rules_differ_on_a_repeated_mention_and_on_one_kind_of_pair() {
    let scores = |key: &[&[usize]], response: &[&[usize]], metric| {
        let (key, response) = (words(key), words(response));
        [Rules::Conll, Rules::Corefud].map(|rules| {
            let counts = Scorer::default()
                .rules(rules)
                .compare(&key, &response)
                .counts();
            rules.score(&counts, metric).recall
        })
    };
    assert_eq!(
        scores(&[&[0, 1]], &[&[0, 1], &[1, 2]], Metric::Muc),
        [100.0, 0.0]
    );
    assert_eq!(
        scores(&[&[0], &[1]], &[&[0], &[1, 2]], Metric::Blanc),
        [100.0, 50.0]
    );
}

#[test]
fn each_mistake_is_found_once_and_in_order() {
    let mut key = words(&[&[0, 2, 4, 6], &[8, 10], &[12]]);
    let mut response = words(&[&[0, 4], &[2, 6, 8, 10], &[14]]);
    key.push(vec![headed(20..24, 22), headed(30..32, 31)]);
    response.push(vec![headed(21..23, 22), headed(30..31, 30)]);
    let place = |entity, mention| Some(Place { entity, mention });
    let mistakes = Scorer::default().compare(&key, &response).mistakes();
    let found = Vec::from_iter(mistakes.iter().map(|mistake| {
        (
            mistake.kind,
            mistake.key,
            mistake.response,
            mistake.antecedent,
        )
    }));
    let expected = [
        (MistakeKind::Split, place(0, 1), place(1, 0), place(0, 0)),
        (MistakeKind::Merge, place(1, 0), place(1, 2), place(1, 1)),
        (MistakeKind::Missing, place(2, 0), None, None),
        (MistakeKind::Extra, None, place(2, 0), None),
        (MistakeKind::Span, place(3, 0), place(3, 0), None),
        (MistakeKind::Extra, None, place(3, 1), None),
        (MistakeKind::Missing, place(3, 1), None, None),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_chain_through_ten_thousand_entities_is_aligned() {
    // Each response entity has two mentions of one key entity, and one of the next.
    let thirds = |from: usize| {
        Vec::from_iter((0..10_000).map(|at| Vec::from_iter((0..3).map(|n| 3 * at + from + n))))
    };
    let counts = score(&thirds(0), &thirds(1));
    assert_eq!(counts.ceafm.recall.numerator, 20_000.0);
}

/// Distinct spans with a head, each in one of five entities.
fn side(most: usize) -> impl Strategy<Value = Vec<Vec<(Range<usize>, usize)>>> {
    btree_map((0..5_usize, 1..4_usize), (0..3_usize, 0..5_usize), 0..most).prop_map(|mentions| {
        let mut entities = vec![Vec::new(); 5];
        for ((start, length), (head, entity)) in mentions {
            entities[entity].push((start..start + length, start + head % length));
        }
        entities
    })
}

fn extents(side: &[Vec<(Range<usize>, usize)>]) -> Vec<Vec<Extent>> {
    let entity = |mentions: &Vec<(Range<usize>, usize)>| {
        mentions
            .iter()
            .map(|(run, head)| headed(run.clone(), *head))
            .collect()
    };
    side.iter().map(entity).collect()
}

/// The greatest total over every one-to-one matching.
fn best_total(weights: &[Vec<f64>], taken: u32) -> f64 {
    let Some((row, rest)) = weights.split_first() else {
        return 0.0;
    };
    let free = (0..row.len()).filter(|&column| taken & 1 << column == 0 && row[column] > 0.0);
    let totals = free.map(|column| row[column] + best_total(rest, taken | 1 << column));
    totals.fold(best_total(rest, taken), f64::max)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(2023),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn inexact_matches_are_the_best_of_all(key in side(7), response in side(7), by_head: bool) {
        let weight = |(k, k_head): &(Range<usize>, usize), (r, r_head): &(Range<usize>, usize)| {
            let shared = k.clone().filter(|at| r.contains(at)).count();
            let fits = if by_head { k_head == r_head } else { r.contains(k_head) && shared == r.len() };
            // Equal mentions are matched before any others.
            f64::from(fits) * if k == r { 100.0 } else { shared as f64 / k.len() as f64 }
        };
        let row = |k| response.iter().flatten().map(|r| weight(k, r)).collect();
        let weights: Vec<Vec<f64>> = key.iter().flatten().map(row).collect();
        let (key_extents, response_extents) = (extents(&key), extents(&response));
        let scorer = Scorer::default().matching(if by_head { Matching::Head } else { Matching::Partial });
        let pairs = Vec::from_iter(scorer.compare(&key_extents, &response_extents).pairs());
        let found = pairs.iter().map(|(k, r)| weight(&key[k.entity][k.mention], &response[r.entity][r.mention]));
        prop_assert!(found.clone().all(|weight| weight > 0.0));
        prop_assert!((found.sum::<f64>() - best_total(&weights, 0)).abs() < 1e-9);
    }

    #[test]
    fn without_repeats_both_rules_give_the_plain_counts(key in side(15), response in side(15)) {
        let runs = |side: &[Vec<(Range<usize>, usize)>]| -> Vec<Vec<_>> {
            side.iter().map(|entity| entity.iter().map(|mention| mention.0.clone()).collect()).collect()
        };
        let plain = score(&runs(&key), &runs(&response));
        let (key, response) = (extents(&key), extents(&response));
        for rules in [Rules::Conll, Rules::Corefud] {
            let counts = Scorer::default().rules(rules).compare(&key, &response).counts();
            for &metric in Metric::ALL {
                let (found, expected) = (counts.score(metric), plain.score(metric));
                prop_assert!((found.recall - expected.recall).abs() < 1e-9, "{rules:?} {metric}");
                prop_assert!((found.precision - expected.precision).abs() < 1e-9, "{rules:?} {metric}");
            }
        }
    }

    #[test]
    fn mistakes_account_for_what_the_scores_lose(labels in vec((0..4_usize, 0..4_usize), 0..12)) {
        let side = |of: fn(&(usize, usize)) -> usize| -> Vec<Vec<Extent>> {
            let members = |entity| (0..labels.len()).filter(|&at| of(&labels[at]) == entity).collect::<Vec<_>>();
            (0..4).flat_map(|entity| words(&[&members(entity)])).collect()
        };
        let (key, response) = (side(|label| label.0), side(|label| label.1));
        let matched = Scorer::default().compare(&key, &response);
        let (muc, mistakes) = (matched.counts().muc, matched.mistakes());
        let count = |kind| mistakes.iter().filter(|mistake| mistake.kind == kind).count() as f64;
        prop_assert_eq!(count(MistakeKind::Split), muc.recall.denominator - muc.recall.numerator);
        prop_assert_eq!(count(MistakeKind::Merge), muc.precision.denominator - muc.precision.numerator);
        let kinds = BTreeSet::from_iter(mistakes.iter().map(|mistake| mistake.kind));
        prop_assert!(kinds.is_subset(&[MistakeKind::Split, MistakeKind::Merge].into()));
    }
}
