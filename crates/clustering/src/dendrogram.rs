//! Agglomerative clustering and its flat cut.

use crate::chain::{self, Edges};
use crate::components::DisjointSets;
use crate::linkage::{Join, distance};
use crate::{Affinities, Error, Linkage, MAX_DISTANCE, components};

/// One step of a dendrogram: a row of SciPy's linkage matrix.
///
/// With `n` mentions, the nodes `0..n` are the mentions and the merge at index `i` makes the node
/// `n + i`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merge {
    /// The child with the lower number.
    pub left: usize,
    /// The child with the higher number.
    pub right: usize,
    /// The distance between the children under the linkage, from 1 to [`MAX_DISTANCE`].
    pub distance: f64,
    /// The number of mentions in the new node.
    pub size: usize,
}

/// The tree of merges that takes a document from single mentions to one cluster.
///
/// Two mentions are `min(1 / affinity, 10)` apart, and an unscored pair is 10 apart.
///
/// # Ties
///
/// Equally distant merges are made in text order: each is named by a pair of mentions, and the
/// pair with the lowest earlier mention, then the lowest later mention, goes first. Under single
/// linkage that pair is the closest one between the two clusters, and the choice affects no cut.
/// Otherwise it is the clusters' first mentions, and another rule, such as SciPy's, can give a
/// different and equally valid tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Dendrogram {
    leaves: usize,
    merges: Vec<Merge>,
}

impl Dendrogram {
    /// Clusters the mentions, in memory that grows with the number of scored pairs.
    ///
    /// # Errors
    ///
    /// [`Error::NotAProbability`] if an affinity is outside `0..=1`.
    pub fn new(affinities: &Affinities, linkage: Linkage) -> Result<Self, Error> {
        let improper = affinities
            .pairs()
            .find(|pair| !(0.0..=1.0).contains(&pair.2));
        if let Some((i, j, score)) = improper {
            return Err(Error::NotAProbability { i, j, score });
        }
        let mentions = affinities.mentions();
        let pairs = affinities
            .pairs()
            .map(|(earlier, later, score)| Join {
                earlier,
                later,
                distance: distance(score),
            })
            .filter(|pair| pair.distance < MAX_DISTANCE);
        let joins = match linkage {
            // Taking the pairs in order and skipping those already joined is Kruskal's algorithm.
            Linkage::Single => pairs.collect(),
            Linkage::Average => chain::joins(mentions, pairs, Edges::Total),
            Linkage::Complete => chain::joins(mentions, pairs, Edges::Least),
        };
        Ok(Self::from_joins(mentions, joins))
    }

    /// Makes the joins in order of distance, and then joins what is left at the maximum.
    fn from_joins(leaves: usize, mut joins: Vec<Join>) -> Self {
        joins.sort_unstable_by(|a, b| {
            let text_order = (a.earlier, a.later).cmp(&(b.earlier, b.later));
            a.distance.total_cmp(&b.distance).then(text_order)
        });
        let rest = (1..leaves).map(|later| Join {
            earlier: 0,
            later,
            distance: MAX_DISTANCE,
        });
        let mut sets = DisjointSets::new(leaves);
        let mut nodes: Vec<usize> = (0..leaves).collect();
        let mut sizes = vec![1; leaves];
        let mut merges = Vec::with_capacity(leaves.saturating_sub(1));
        for join in joins.into_iter().chain(rest) {
            if let Some((kept, absorbed)) = sets.union(join.earlier, join.later) {
                sizes[kept] += sizes[absorbed];
                let merge = Merge {
                    left: nodes[kept].min(nodes[absorbed]),
                    right: nodes[kept].max(nodes[absorbed]),
                    distance: join.distance,
                    size: sizes[kept],
                };
                nodes[kept] = leaves + merges.len();
                merges.push(merge);
            }
        }
        Self { leaves, merges }
    }

    /// The number of mentions.
    pub fn leaves(&self) -> usize {
        self.leaves
    }

    /// Every merge, closest first: one fewer than there are mentions, or none without mentions.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The mentions from left to right in a drawing without crossings, as SciPy's `leaves_list`.
    pub fn leaf_order(&self) -> Vec<usize> {
        let root = (self.leaves + self.merges.len()).checked_sub(1);
        let mut pending = Vec::from_iter(root);
        let mut order = Vec::with_capacity(self.leaves);
        while let Some(node) = pending.pop() {
            match node.checked_sub(self.leaves) {
                Some(step) => pending.extend([self.merges[step].right, self.merges[step].left]),
                None => order.push(node),
            }
        }
        order
    }

    /// The groups left by making every merge at a distance of at most `threshold`, as SciPy's
    /// `fcluster(criterion="distance")`.
    ///
    /// A threshold below 1 joins nothing, and one of [`MAX_DISTANCE`] or more joins everything.
    pub fn cut(&self, threshold: f64) -> Vec<Vec<usize>> {
        let mut mention_under: Vec<usize> = (0..self.leaves).collect();
        let made = self
            .merges
            .iter()
            .take_while(|merge| merge.distance <= threshold);
        let links = made.map(|merge| {
            let link = (mention_under[merge.left], mention_under[merge.right]);
            mention_under.push(link.0);
            link
        });
        components(self.leaves, links)
    }
}
