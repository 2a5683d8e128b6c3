//! CorefUD's matching of zero mentions, such as dropped pronouns, by their dependencies.

use std::collections::{BTreeSet, HashMap};

use crate::assignment::{self, Edge};
use crate::extent::{Extent, Zero};

/// Every pair in a sentence is compared. With more zeros than this, they match by position.
const MAX_ZEROS_IN_SENTENCE: usize = 100;
/// The right governor with the wrong relation only breaks ties.
const LABELLED_WEIGHT: f64 = 10.0;

fn similarity(one: &Zero, other: &Zero) -> f64 {
    LABELLED_WEIGHT * f1(&one.arcs, &other.arcs) + f1(&one.governors, &other.governors)
}

fn f1<T: Ord>(one: &BTreeSet<T>, other: &BTreeSet<T>) -> f64 {
    2.0 * one.intersection(other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

/// The key's and the response's zeros that match, one to one, with the greatest total similarity.
pub(crate) fn pairs(key: &[&Extent], response: &[&Extent]) -> Vec<(usize, usize)> {
    let (rows, columns) = (zeros(key), zeros(response));
    let mut by_sentence: HashMap<usize, [Vec<usize>; 2]> = HashMap::new();
    for (side, zeros) in [&rows, &columns].into_iter().enumerate() {
        for (at, (_, zero)) in zeros.iter().enumerate() {
            by_sentence.entry(zero.sentence).or_default()[side].push(at);
        }
    }
    by_sentence.retain(|_, sides| sides.iter().all(|side| side.len() <= MAX_ZEROS_IN_SENTENCE));
    let mut edges = Vec::new();
    for (row, (_, zero)) in rows.iter().enumerate() {
        let candidates = by_sentence.get(&zero.sentence).map(|[_, columns]| columns);
        for &column in candidates.into_iter().flatten() {
            let weight = similarity(zero, columns[column].1);
            edges.extend((weight > 0.0).then_some(Edge {
                row,
                column,
                weight,
            }));
        }
    }
    let chosen = assignment::best(rows.len(), columns.len(), &edges).into_iter();
    (chosen.map(|edge| (rows[edge.row].0, columns[edge.column].0))).collect()
}

/// The zeros in the order of the text, each with its index among the mentions.
fn zeros<'a>(mentions: &[&'a Extent]) -> Vec<(usize, &'a Zero)> {
    let numbered = mentions.iter().enumerate();
    let mut zeros = Vec::from_iter(numbered.filter_map(|(at, it)| Some((at, it.zero()?))));
    zeros.sort_by_key(|&(at, _)| mentions[at].text_order());
    zeros
}
