//! CEAF: the best one-to-one alignment of key and response entities.
//!
//! Few pairs of entities overlap. So the problem is first pruned, then split into connected
//! components that are solved separately.

use triad_clustering::components;

use crate::Tally;
use crate::assignment::{self, Edge};
use crate::comparison::{Comparison, Overlap};
use crate::tally::total;

/// CEAF-m, with Luo's φ₃: the number of shared mentions.
pub(crate) fn by_mentions(comparison: &Comparison) -> Tally {
    Tally::symmetric(
        similarity(best_alignment(comparison, |overlap| overlap.written as f64)),
        comparison.key.written_mentions(),
        comparison.response.written_mentions(),
    )
}

/// CEAF-e, with Luo's φ₄: the Dice coefficient of the two entities.
pub(crate) fn by_entities(comparison: &Comparison) -> Tally {
    by_entities_with(comparison, similarity)
}

/// CEAF-e, where `sum` adds up the aligned pairs of each component.
pub(crate) fn by_entities_with(comparison: &Comparison, sum: fn(Vec<Vec<Edge>>) -> f64) -> Tally {
    let dice = |overlap: &Overlap| {
        let (key, response) = comparison.sizes(overlap);
        2.0 * overlap.written as f64 / (key + response) as f64
    };
    Tally::symmetric(
        sum(best_alignment(comparison, dice)),
        comparison.key.entities(),
        comparison.response.entities(),
    )
}

fn similarity(components: Vec<Vec<Edge>>) -> f64 {
    let within = |edges: &Vec<Edge>| total(edges.iter().map(|edge| edge.weight));
    total(components.iter().map(within))
}

/// The pairs of each component. Rows are key entities, and columns are response entities, which
/// are numbered after them.
fn best_alignment(comparison: &Comparison, weight: impl Fn(&Overlap) -> f64) -> Vec<Vec<Edge>> {
    let keys = comparison.key.sizes.len();
    let entities = keys + comparison.response.sizes.len();
    let candidates = comparison.overlaps.iter().map(|overlap| Edge {
        row: overlap.key,
        column: keys + overlap.response,
        weight: weight(overlap),
    });
    let candidates = prune(entities, candidates.collect());
    let groups = components(
        entities,
        candidates.iter().map(|edge| (edge.row, edge.column)),
    );
    let solved = groups.iter().map(|group| {
        let (rows, columns) = group.split_at(group.partition_point(|&entity| entity < keys));
        solve(rows, columns, &candidates)
    });
    solved.collect()
}

/// Of the partners that overlap one entity and nothing else, only the most similar can be needed.
/// This removes most singletons and fragments, which are most of a long document's entities.
fn prune(entities: usize, mut candidates: Vec<Edge>) -> Vec<Edge> {
    let mut partners = vec![0_usize; entities];
    for candidate in &candidates {
        partners[candidate.row] += 1;
        partners[candidate.column] += 1;
    }
    candidates.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut has_sole_partner = vec![false; entities];
    candidates.retain(|candidate| {
        let entity = match (partners[candidate.row], partners[candidate.column]) {
            (_, 1) => candidate.row,
            (1, _) => candidate.column,
            _ => return true,
        };
        !std::mem::replace(&mut has_sole_partner[entity], true)
    });
    candidates.sort_by_key(|candidate| candidate.row);
    candidates
}

/// The best pairs within one component. All three slices are sorted.
fn solve(rows: &[usize], columns: &[usize], candidates: &[Edge]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (row, &key) in rows.iter().enumerate() {
        let start = candidates.partition_point(|candidate| candidate.row < key);
        for &candidate in candidates[start..]
            .iter()
            .take_while(|edge| edge.row == key)
        {
            let column = columns.partition_point(|&response| response < candidate.column);
            edges.push(Edge {
                row,
                column,
                ..candidate
            });
        }
    }
    let mut chosen = assignment::best(rows.len(), columns.len(), &edges);
    for edge in &mut chosen {
        (edge.row, edge.column) = (rows[edge.row], columns[edge.column]);
    }
    chosen
}
