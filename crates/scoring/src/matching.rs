//! Which mention of the response stands for which mention of the key.

use std::collections::HashMap;
use std::ops::Range;

use crate::assignment::{self, Edge};
use crate::{Extent, zeros};

/// When a response mention counts as a key mention. The inexact kinds are CorefUD's.
///
/// [Zero mentions](Extent::with_zero_head) are matched first, and then equal mentions. The others
/// are matched one to one, so that the response covers the greatest total share of the key's
/// mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matching {
    /// It has the same words.
    #[default]
    Exact,
    /// It lies inside the key mention, and holds that mention's head.
    Partial,
    /// It has the same head.
    Head,
}

/// What makes two mentions the same one.
pub(crate) type Identity<'a> = (&'a [Range<usize>], Option<usize>);

impl Matching {
    pub(crate) fn identity(self, mention: &Extent) -> Identity<'_> {
        (
            mention.runs(),
            mention.head().filter(|_| self == Self::Head),
        )
    }

    /// For each of the response's distinct mentions, the index of its match among the key's.
    pub(crate) fn partners(self, key: &[&Extent], response: &[&Extent]) -> Vec<Option<usize>> {
        let identities = key.iter().map(|mention| self.identity(mention));
        let mut in_key: HashMap<_, _> = identities.zip(0..).collect();
        let zeros = zeros::pairs(key, response);
        for &(taken, _) in &zeros {
            in_key.remove(&self.identity(key[taken]));
        }
        let equal = |mention: &&Extent| in_key.get(&self.identity(mention)).copied();
        let mut partners: Vec<_> = response.iter().map(equal).collect();
        for (in_key, in_response) in zeros {
            partners[in_response] = Some(in_key);
        }
        if self != Self::Exact {
            let share = |key: &Extent, response: &Extent| {
                let shared = key.shared(response);
                let matches = key.head().is_some_and(|head| match self {
                    Self::Head => response.head() == Some(head),
                    _ => response.holds(head) && shared == response.len(),
                });
                matches.then(|| shared as f64 / key.len() as f64)
            };
            for (in_key, in_response) in pair_unmatched(key, response, &partners, usize::MAX, share)
            {
                partners[in_response] = Some(in_key);
            }
        }
        partners
    }
}

/// Pairs overlapping mentions that have no partner, for the greatest total `weight`. A key mention
/// is paired with one of its `max_candidates` best.
pub(crate) fn pair_unmatched(
    key: &[&Extent],
    response: &[&Extent],
    partners: &[Option<usize>],
    max_candidates: usize,
    weight: impl Fn(&Extent, &Extent) -> Option<f64>,
) -> Vec<(usize, usize)> {
    let mut is_free = vec![true; key.len()];
    (partners.iter().flatten()).for_each(|&taken| is_free[taken] = false);
    let mut rows: Vec<usize> = (0..key.len()).filter(|&at| is_free[at]).collect();
    let free = (0..response.len()).filter(|&at| partners[at].is_none());
    let mut columns: Vec<usize> = free.collect();
    rows.sort_by_key(|&at| key[at].text_order());
    columns.sort_by_key(|&at| response[at].text_order());

    let mut edges = Vec::new();
    // The columns that start before the current row and reach it, and the first that starts later.
    let (mut open, mut next) = (Vec::new(), 0);
    let of_column = |column: usize| response[columns[column]];
    for (row, mention) in rows.iter().map(|&at| key[at]).enumerate() {
        while next < columns.len() && of_column(next).start() <= mention.start() {
            open.push(next);
            next += 1;
        }
        open.retain(|&column| of_column(column).end() > mention.start());
        let inside = (next..columns.len()).take_while(|&at| of_column(at).start() < mention.end());
        let first = edges.len();
        for column in open.iter().copied().chain(inside) {
            let weight = weight(mention, of_column(column)).filter(|&weight| weight > 0.0);
            edges.extend(weight.map(|weight| Edge {
                row,
                column,
                weight,
            }));
        }
        if edges.len() - first > max_candidates {
            edges[first..]
                .select_nth_unstable_by(max_candidates, |a, b| b.weight.total_cmp(&a.weight));
            edges.truncate(first + max_candidates);
        }
    }
    let chosen = assignment::best(rows.len(), columns.len(), &edges).into_iter();
    chosen
        .map(|edge| (rows[edge.row], columns[edge.column]))
        .collect()
}
