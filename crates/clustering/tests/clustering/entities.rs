use proptest::prelude::*;
use triad_clustering::{Affinities, best_antecedents, likeliest_entities};

use crate::generate::{affinities, seeded, tied_affinities};

fn summed_odds(band: &Affinities, mention: usize, group: &[usize], threshold: f32) -> f64 {
    let earlier = group.iter().rev().filter(|&&member| member < mention);
    let scores = earlier.filter_map(|&member| band.get(member, mention));
    scores
        .map(|score| (f64::from(score) - f64::from(threshold)).exp())
        .sum()
}

fn objective(band: &Affinities, groups: &[Vec<usize>], threshold: f32, cost: f32) -> f64 {
    let term = |group: &Vec<usize>| {
        let odds = group
            .iter()
            .map(|&mention| summed_odds(band, mention, group, threshold));
        let alone = if group.len() == 1 { cost } else { 0.0 };
        odds.filter(|&odds| odds > 0.0).map(f64::ln).sum::<f64>() - f64::from(alone)
    };
    groups.iter().map(term).sum()
}

#[test]
fn two_fair_links_outvote_one_good_one() {
    let band = affinities(4, 3, &[(0, 1, 5.0), (0, 3, 1.0), (1, 3, 1.0), (2, 3, 1.5)]);
    assert_eq!(best_antecedents(&band, 0.0), [[0, 1], [2, 3]]);
    assert_eq!(
        likeliest_entities(&band, 0.0, 0.0),
        [vec![0, 1, 3], vec![2]]
    );
}

#[test]
fn a_lone_mention_takes_a_doubtful_member_of_a_larger_group() {
    let band = affinities(4, 3, &[(0, 2, 5.0), (2, 3, 2.0), (1, 3, 1.5), (0, 1, -9.0)]);
    assert_eq!(
        likeliest_entities(&band, 0.0, 0.25),
        [vec![0, 2, 3], vec![1]]
    );
    assert_eq!(likeliest_entities(&band, 0.0, 1.0), [[0, 2], [1, 3]]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_mention_joins_the_group_with_the_greatest_odds(
        band in tied_affinities(),
        quarters in 0..=8_i8,
    ) {
        let threshold = f32::from(quarters) / 4.0;
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for mention in 0..band.mentions() {
            let odds = |group: &[usize]| summed_odds(&band, mention, group, threshold);
            match groups.iter_mut().max_by(|one, other| odds(one).total_cmp(&odds(other))) {
                Some(best) if odds(best) > 1.0 => best.push(mention),
                _ => groups.push(vec![mention]),
            }
        }
        prop_assert_eq!(likeliest_entities(&band, threshold, 0.0), groups);
    }

    #[test]
    fn placing_singletons_never_lowers_the_objective(
        band in tied_affinities(),
        quarters in 0..=12_i8,
        cost in 0.1..4.0_f32,
    ) {
        let threshold = f32::from(quarters) / 4.0;
        let [before, after] = [0.0, cost].map(|cost| likeliest_entities(&band, threshold, cost));
        let value = |groups| objective(&band, groups, threshold, cost);
        prop_assert!(value(&after) >= value(&before) - 1e-9);
        let alone = |groups: &[Vec<usize>]| groups.iter().filter(|group| group.len() == 1).count();
        prop_assert!(after == before || alone(&after) < alone(&before));
    }
}
