//! CEAF: the best one-to-one alignment of key and response entities.
//!
//! The solver needs a dense matrix and cubic time, but few pairs of entities overlap. So the
//! problem is first pruned, then split into connected components that are solved separately.

use triad_clustering::components;

use crate::Tally;
use crate::comparison::{Comparison, Overlap};
use crate::tally::total;

/// CEAF-m, with Luo's φ₃: the number of shared mentions.
pub(crate) fn by_mentions(comparison: &Comparison) -> Tally {
    Tally::symmetric(
        best_alignment(comparison, |overlap| overlap.written as f64),
        comparison.key.written_mentions(),
        comparison.response.written_mentions(),
    )
}

/// CEAF-e, with Luo's φ₄: the Dice coefficient of the two entities.
pub(crate) fn by_entities(comparison: &Comparison) -> Tally {
    let dice = |overlap: &Overlap| {
        let (key, response) = comparison.sizes(overlap);
        2.0 * overlap.written as f64 / (key + response) as f64
    };
    Tally::symmetric(
        best_alignment(comparison, dice),
        comparison.key.entities(),
        comparison.response.entities(),
    )
}

/// Two entities that may be aligned. Response entities are numbered after the key's.
#[derive(Clone, Copy)]
struct Candidate {
    key: usize,
    response: usize,
    similarity: f64,
}

fn best_alignment(comparison: &Comparison, similarity: impl Fn(&Overlap) -> f64) -> f64 {
    let keys = comparison.key.sizes.len();
    let entities = keys + comparison.response.sizes.len();
    let candidates = comparison.overlaps.iter().map(|overlap| Candidate {
        key: overlap.key,
        response: keys + overlap.response,
        similarity: similarity(overlap),
    });
    let candidates = prune(entities, candidates.collect());
    let groups = components(entities, candidates.iter().map(|c| (c.key, c.response)));
    total(groups.iter().map(|group| {
        let (rows, columns) = group.split_at(group.partition_point(|&entity| entity < keys));
        solve(rows, columns, &candidates)
    }))
}

/// Of the partners that overlap one entity and nothing else, only the most similar can be needed.
/// This removes most singletons and fragments, which are most of a long document's entities.
fn prune(entities: usize, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut partners = vec![0_usize; entities];
    for candidate in &candidates {
        partners[candidate.key] += 1;
        partners[candidate.response] += 1;
    }
    candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    let mut has_sole_partner = vec![false; entities];
    candidates.retain(|candidate| {
        let entity = match (partners[candidate.key], partners[candidate.response]) {
            (_, 1) => candidate.key,
            (1, _) => candidate.response,
            _ => return true,
        };
        !std::mem::replace(&mut has_sole_partner[entity], true)
    });
    candidates.sort_by_key(|candidate| candidate.key);
    candidates
}

/// The best total similarity within one component. All three slices are sorted.
fn solve(rows: &[usize], columns: &[usize], candidates: &[Candidate]) -> f64 {
    let mut similarities = vec![0.0; rows.len() * columns.len()];
    for (row, &key) in rows.iter().enumerate() {
        let start = candidates.partition_point(|candidate| candidate.key < key);
        for candidate in candidates[start..].iter().take_while(|c| c.key == key) {
            let column = columns.partition_point(|&response| response < candidate.response);
            similarities[row * columns.len() + column] = candidate.similarity;
        }
    }
    lsap::get_assigned_cost(rows.len(), columns.len(), &similarities, true)
        .expect("a matrix of finite similarities has an assignment")
}
