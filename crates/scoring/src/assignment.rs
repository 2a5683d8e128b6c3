//! The one-to-one pairing of rows and columns with the greatest total weight.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// Up to this many cells the dense solver is quick. It also breaks ties as SciPy does.
const DENSE_CELLS: usize = 1 << 18;

/// A row and a column that may be paired. The weight is positive and finite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub row: usize,
    pub column: usize,
    pub weight: f64,
}

/// The chosen edges, by row. `edges` is sorted by row.
pub(crate) fn best(rows: usize, columns: usize, edges: &[Edge]) -> Vec<Edge> {
    if edges.len() < 2 {
        edges.to_vec()
    } else if rows.saturating_mul(columns) <= DENSE_CELLS {
        dense(rows, columns, edges)
    } else {
        sparse(rows, columns, edges)
    }
}

fn dense(rows: usize, columns: usize, edges: &[Edge]) -> Vec<Edge> {
    let mut weights = vec![0.0; rows * columns];
    for edge in edges {
        weights[edge.row * columns + edge.column] = edge.weight;
    }
    let (rows, chosen) = lsap::solve(rows, columns, &weights, true)
        .expect("a matrix of finite weights has an assignment");
    let edges = rows.into_iter().zip(chosen).map(|(row, column)| Edge {
        row,
        column,
        weight: weights[row * columns + column],
    });
    edges.filter(|edge| edge.weight > 0.0).collect()
}

/// Jonker and Volgenant's shortest augmenting paths, over the edges alone. A few wrong links join
/// most of a book's entities in one component, whose matrix would not fit in memory.
fn sparse(rows: usize, columns: usize, edges: &[Edge]) -> Vec<Edge> {
    let mut solver = Solver {
        edges,
        columns,
        prices: vec![0.0; columns + rows],
        holders: vec![None; columns + rows],
        held: vec![None; rows],
        is_settled: vec![false; columns + rows],
        routes: vec![None; columns + rows],
    };
    (0..rows).for_each(|row| solver.add(row));
    let held = solver.held.into_iter().flatten();
    held.filter(|edge| edge.column < columns).collect()
}

/// After the real columns, each row has one of its own, with no weight, for staying unpaired.
struct Solver<'a> {
    edges: &'a [Edge],
    columns: usize,
    /// Every row holds a column that is best for it, by weight less price.
    prices: Vec<f64>,
    holders: Vec<Option<usize>>,
    held: Vec<Option<Edge>>,
    is_settled: Vec<bool>,
    /// The least loss at which the current search has reached each column, and by which edge.
    routes: Vec<Option<(f64, Edge)>>,
}

impl Solver<'_> {
    /// Gives `row` a column, along the chain of exchanges that loses least.
    fn add(&mut self, mut row: usize) {
        let (mut queue, mut reached) = (BinaryHeap::new(), Vec::new());
        let mut loss = 0.0;
        let free = loop {
            let kept = self.held[row].map_or(0.0, |edge| self.profit(edge));
            for edge in edges_of(self.edges, row, self.columns) {
                let (column, total) = (edge.column, loss + kept - self.profit(edge));
                let known = self.routes[column];
                if !self.is_settled[column] && known.is_none_or(|(least, _)| total < least) {
                    reached.extend(known.is_none().then_some(column));
                    self.routes[column] = Some((total, edge));
                    let is_held = self.holders[column].is_some();
                    queue.push(Reverse((Loss(total), is_held, column)));
                }
            }
            let Reverse((Loss(least), _, column)) = std::iter::from_fn(|| queue.pop())
                .find(|Reverse((_, _, column))| !self.is_settled[*column])
                .expect("a row's own column is free");
            loss = least;
            self.is_settled[column] = true;
            match self.holders[column] {
                Some(holder) => row = holder,
                None => break column,
            }
        };
        let mut vacant = Some(free);
        while let Some((_, edge)) = vacant.and_then(|column| self.routes[column]) {
            self.holders[edge.column] = Some(edge.row);
            vacant = self.held[edge.row].replace(edge).map(|old| old.column);
        }
        for column in reached {
            if let Some((least, _)) = self.routes[column].take()
                && std::mem::take(&mut self.is_settled[column])
            {
                self.prices[column] += loss - least;
            }
        }
    }

    fn profit(&self, edge: Edge) -> f64 {
        edge.weight - self.prices[edge.column]
    }
}

fn edges_of(edges: &[Edge], row: usize, columns: usize) -> impl Iterator<Item = Edge> {
    let start = edges.partition_point(|edge| edge.row < row);
    let real = edges[start..]
        .iter()
        .take_while(move |edge| edge.row == row);
    real.copied().chain([Edge {
        row,
        column: columns + row,
        weight: 0.0,
    }])
}

#[derive(PartialEq)]
struct Loss(f64);

impl Eq for Loss {}

impl Ord for Loss {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Loss {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_map;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1987),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_solvers_reach_the_same_total(
            cells in btree_map((0..14_usize, 0..11_usize), 1..6_u8, 0..70),
        ) {
            let edge = |((row, column), thirds): (_, u8)| Edge {
                row,
                column,
                weight: f64::from(thirds) / 3.0,
            };
            let edges: Vec<Edge> = cells.into_iter().map(edge).collect();
            let total = |edges: &[Edge]| edges.iter().map(|edge| edge.weight).sum::<f64>();
            let chosen = sparse(14, 11, &edges);
            let columns: BTreeSet<_> = chosen.iter().map(|edge| edge.column).collect();
            prop_assert_eq!(columns.len(), chosen.len());
            prop_assert!((total(&chosen) - total(&dense(14, 11, &edges))).abs() < 1e-9);
        }
    }
}
