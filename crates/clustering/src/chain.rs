//! Average and complete linkage by the nearest-neighbour chain, on a sparse graph.
//!
//! The chain follows nearest neighbours until two clusters are each other's nearest, and merges
//! them. Under these linkages a merge never brings a third cluster closer, so the result equals
//! that of always merging the closest pair of all. Clusters at the maximum distance have no edge,
//! and the graph only shrinks.

use std::collections::BTreeMap;
use std::mem;

use crate::linkage::{Join, MAX_DISTANCE};

/// How far a distance is below the maximum, in units of 2⁻⁵².
///
/// Every `f64` from 1 to 10 is a whole number of these units. Sums are therefore exact, and a
/// tie stays a tie in whatever order its terms were added.
type Closeness = u128;

const UNITS: f64 = 1.0 / f64::EPSILON;
const MAX_UNITS: u128 = (MAX_DISTANCE * UNITS) as u128;

/// What the edge between two clusters holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edges {
    /// The total closeness of their pairs of mentions, for average linkage.
    Total,
    /// The least closeness of those pairs, for complete linkage.
    Least,
}

/// The merges below the maximum distance, in no particular order, each between the first
/// mentions of its clusters. `pairs` are the pairs of mentions below that distance.
pub(crate) fn joins(mentions: usize, pairs: impl Iterator<Item = Join>, edges: Edges) -> Vec<Join> {
    let mut graph = Graph::new(mentions, pairs, edges);
    let mut joins = Vec::new();
    let mut chain = Vec::new();
    for start in 0..mentions {
        loop {
            let tip = chain.pop().unwrap_or(start);
            // Any tip but `start` has the cluster below it as a neighbour.
            let Some((nearest, closeness)) = graph.nearest(tip) else {
                break;
            };
            if chain.last() == Some(&nearest) {
                chain.pop();
                joins.push(graph.merge(tip.min(nearest), tip.max(nearest), closeness));
            } else {
                chain.extend([tip, nearest]);
            }
        }
    }
    joins
}

/// Clusters, each at the index of its first mention.
struct Graph {
    edges: Edges,
    neighbours: Vec<BTreeMap<usize, Closeness>>,
    /// An edge divided by the weights of its ends is their closeness. The weight is the cluster's
    /// size for [`Edges::Total`] and 1 for [`Edges::Least`].
    weights: Vec<u128>,
}

impl Graph {
    fn new(mentions: usize, pairs: impl Iterator<Item = Join>, edges: Edges) -> Self {
        let mut graph = Self {
            edges,
            neighbours: vec![BTreeMap::new(); mentions],
            weights: vec![1; mentions],
        };
        for pair in pairs {
            let closeness = MAX_UNITS - (pair.distance * UNITS) as u128;
            graph.connect(pair.earlier, pair.later, closeness);
        }
        graph
    }

    fn connect(&mut self, a: usize, b: usize, closeness: Closeness) {
        self.neighbours[a].insert(b, closeness);
        self.neighbours[b].insert(a, closeness);
    }

    /// Removes the edges of a cluster and returns them.
    fn detach(&mut self, cluster: usize) -> BTreeMap<usize, Closeness> {
        let neighbours = mem::take(&mut self.neighbours[cluster]);
        for &other in neighbours.keys() {
            self.neighbours[other].remove(&cluster);
        }
        neighbours
    }

    /// The closest neighbour and the edge to it; of several, the earliest.
    fn nearest(&self, cluster: usize) -> Option<(usize, Closeness)> {
        self.neighbours[cluster]
            .iter()
            .map(|(&other, &closeness)| (other, closeness))
            .reduce(|best, next| {
                let closer = next.1 * self.weights[best.0] > best.1 * self.weights[next.0];
                if closer { next } else { best }
            })
    }

    fn merge(&mut self, earlier: usize, later: usize, closeness: Closeness) -> Join {
        let units = MAX_UNITS - closeness.div_ceil(self.weights[earlier] * self.weights[later]);
        let mut absorbed = self.detach(later);
        absorbed.remove(&earlier);
        match self.edges {
            Edges::Total => {
                self.weights[earlier] += self.weights[later];
                for (other, added) in absorbed {
                    let kept = self.neighbours[earlier].get(&other).unwrap_or(&0);
                    self.connect(earlier, other, kept + added);
                }
            }
            // A cluster that lacks an edge to either part is at the maximum from the whole.
            Edges::Least => {
                for (other, kept) in self.detach(earlier) {
                    if let Some(&added) = absorbed.get(&other) {
                        self.connect(earlier, other, kept.min(added));
                    }
                }
            }
        }
        Join {
            earlier,
            later,
            distance: units as f64 / UNITS,
        }
    }
}
