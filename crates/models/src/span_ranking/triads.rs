//! The triad paper's shared context, over a span's likeliest antecedents.
//!
//! A link from a span to one of them is decided together with each other one in turn, from the
//! last hidden layer of all three pairs. The mean of those scores is added to the link's own.

use std::collections::HashMap;
use std::ops::Range;

use burn::module::Module;
use burn::tensor::Tensor;

use super::config::TriadsConfig;
use crate::kernels::{Rows, Term, attend};
use crate::nn::layers::Init;
use crate::nn::triad::{TriadHead, sides};

#[derive(Module, Debug)]
pub(super) struct Triads {
    head: TriadHead,
    #[module(skip)]
    config: TriadsConfig,
}

/// The triads of some pairs.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Formed {
    /// The pairs of two antecedents that were not among those. Their rows follow the others'.
    pub(super) more_pairs: Vec<[usize; 2]>,
    /// The rows of the pair that is scored, of its rival, and of their two antecedents.
    triads: Vec<[usize; 3]>,
    /// The triads of each pair that has any.
    groups: Vec<Range<usize>>,
}

impl Triads {
    pub(super) fn new(config: TriadsConfig, pair: usize, init: &mut Init<'_>) -> Self {
        let head = TriadHead::new([pair, config.width], Some(config.width), [3, 1], init);
        Self { head, config }
    }

    /// The `pairs` are sorted by the later span and then the earlier, and each has its strength.
    pub(super) fn form(&self, pairs: &[[usize; 2]], strengths: &[f32]) -> Option<Formed> {
        Some(form(pairs, strengths, self.config)).filter(|own| !own.triads.is_empty())
    }

    /// What each of the first so many pairs gains. `hidden` has a row for all.
    pub(super) fn forward(&self, hidden: Tensor<2>, formed: &Formed, pairs: usize) -> Term {
        let device = hidden.device();
        let scores = (self.head).forward_sides(hidden, sides(&formed.triads, &device));
        let evenly = scores.zeros_like().detach();
        let mut rows = vec![Rows::ZEROS; pairs];
        for (row, group) in formed.groups.iter().enumerate() {
            rows[formed.triads[group.start][0]] = row;
        }
        let means = attend(scores, evenly, &formed.groups);
        (means, Some(Rows::new(rows, &device)))
    }
}

fn form(pairs: &[[usize; 2]], strengths: &[f32], config: TriadsConfig) -> Formed {
    let (mut formed, mut start) = (Formed::default(), 0);
    let mut rows: HashMap<[usize; 2], usize> = pairs.iter().copied().zip(0..).collect();
    for own in pairs.chunk_by(|one, other| one[1] == other[1]) {
        // Of equal strengths the nearer wins.
        let mut best = Vec::from_iter((start..start + own.len()).rev());
        best.sort_by(|&one, &other| strengths[other].total_cmp(&strengths[one]));
        best.truncate(config.antecedents);
        start += own.len();
        for &scored in best.iter().filter(|_| best.len() > 1) {
            let first = formed.triads.len();
            for &rival in best.iter().filter(|&&rival| rival != scored) {
                if !config.shares_context {
                    formed.triads.push([scored; 3]);
                    continue;
                }
                let third = [scored.min(rival), scored.max(rival)].map(|row| pairs[row][0]);
                let row = *rows.entry(third).or_insert_with(|| {
                    formed.more_pairs.push(third);
                    pairs.len() + formed.more_pairs.len() - 1
                });
                formed.triads.push([scored, rival, row]);
            }
            formed.groups.push(first..formed.triads.len());
        }
    }
    formed
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAIRS: [[usize; 2]; 6] = [[0, 1], [0, 2], [1, 2], [0, 4], [1, 4], [3, 4]];
    const STRENGTHS: [f32; 6] = [0.0, 1.0, 1.0, 5.0, -1.0, 2.0];

    fn formed(shares_context: bool) -> Formed {
        let config = TriadsConfig {
            antecedents: 2,
            width: 1,
            shares_context,
        };
        form(&PAIRS, &STRENGTHS, config)
    }

    #[test]
    fn a_spans_two_strongest_links_meet_and_their_third_side_is_added_if_it_is_new() {
        let expected = Formed {
            more_pairs: vec![[0, 3]],
            triads: vec![[2, 1, 0], [1, 2, 0], [3, 5, 6], [5, 3, 6]],
            groups: vec![0..1, 1..2, 2..3, 3..4],
        };
        assert_eq!(formed(true), expected);
    }

    #[test]
    fn without_a_shared_context_the_same_links_see_only_themselves() {
        let formed = formed(false);
        assert_eq!(formed.triads, [[2; 3], [1; 3], [3; 3], [5; 3]]);
        assert!(formed.more_pairs.is_empty());
    }
}
