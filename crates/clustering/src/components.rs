//! Groups from links, by union-find.

/// The groups of mentions that `links` connect, directly or through other mentions.
///
/// A mention without links is a group of its own. A link that names an index outside
/// `0..mentions` connects nothing.
///
/// ```
/// let groups = triad_clustering::components(5, [(4, 2), (0, 2)]);
/// assert_eq!(groups, [vec![0, 2, 4], vec![1], vec![3]]);
/// ```
pub fn components(
    mentions: usize,
    links: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets::new(mentions);
    for (i, j) in links {
        if i.max(j) < mentions {
            sets.union(i, j);
        }
    }
    let mut groups = vec![Vec::new(); mentions];
    for mention in 0..mentions {
        groups[sets.first(mention)].push(mention);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Sets of mentions, each named by its first member.
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    pub fn new(mentions: usize) -> Self {
        Self {
            parents: (0..mentions).collect(),
        }
    }

    fn first(&mut self, mut mention: usize) -> usize {
        while self.parents[mention] != mention {
            self.parents[mention] = self.parents[self.parents[mention]];
            mention = self.parents[mention];
        }
        mention
    }

    /// Joins the sets of two mentions. If they were apart, returns the name that is kept and the
    /// name that is given up.
    pub fn union(&mut self, i: usize, j: usize) -> Option<(usize, usize)> {
        let (a, b) = (self.first(i), self.first(j));
        let (kept, absorbed) = (a.min(b), a.max(b));
        self.parents[absorbed] = kept;
        (kept != absorbed).then_some((kept, absorbed))
    }
}
