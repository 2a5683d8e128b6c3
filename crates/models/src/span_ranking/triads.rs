//! The triad paper's shared context, over a span's likeliest antecedents.
//!
//! A link from a span to one of them is decided together with each other one in turn, from the
//! last hidden layer of all three pairs. The mean of those scores is added to the link's score.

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
pub(super) struct TriadIndices {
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

    /// The `pairs` are sorted by the later span and then the earlier, and each has its coarse
    /// score.
    pub(super) fn select(
        &self,
        pairs: &[[usize; 2]],
        coarse_scores: &[f32],
    ) -> Option<TriadIndices> {
        Some(select(pairs, coarse_scores, self.config)).filter(|indices| !indices.triads.is_empty())
    }

    /// The term to add to each of the first `pairs` pairs. `hidden` has a row for every pair.
    pub(super) fn forward(&self, hidden: Tensor<2>, indices: &TriadIndices, pairs: usize) -> Term {
        let device = hidden.device();
        let scores = (self.head).forward_sides(hidden, sides(&indices.triads, &device));
        let uniform_logits = scores.zeros_like().detach();
        let mut rows = vec![Rows::ZEROS; pairs];
        for (row, group) in indices.groups.iter().enumerate() {
            rows[indices.triads[group.start][0]] = row;
        }
        let means = attend(scores, uniform_logits, &indices.groups);
        (means, Some(Rows::new(rows, &device)))
    }
}

fn select(pairs: &[[usize; 2]], coarse_scores: &[f32], config: TriadsConfig) -> TriadIndices {
    let (mut indices, mut start) = (TriadIndices::default(), 0);
    let mut rows: HashMap<[usize; 2], usize> = pairs.iter().copied().zip(0..).collect();
    for of_span in pairs.chunk_by(|one, other| one[1] == other[1]) {
        // Of equal scores the nearer wins.
        let mut best = Vec::from_iter((start..start + of_span.len()).rev());
        best.sort_by(|&one, &other| coarse_scores[other].total_cmp(&coarse_scores[one]));
        best.truncate(config.antecedents);
        start += of_span.len();
        for &scored in best.iter().filter(|_| best.len() > 1) {
            let first = indices.triads.len();
            for &rival in best.iter().filter(|&&rival| rival != scored) {
                if !config.shares_context {
                    indices.triads.push([scored; 3]);
                    continue;
                }
                let third = [scored.min(rival), scored.max(rival)].map(|row| pairs[row][0]);
                let row = *rows.entry(third).or_insert_with(|| {
                    indices.more_pairs.push(third);
                    pairs.len() + indices.more_pairs.len() - 1
                });
                indices.triads.push([scored, rival, row]);
            }
            indices.groups.push(first..indices.triads.len());
        }
    }
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAIRS: [[usize; 2]; 6] = [[0, 1], [0, 2], [1, 2], [0, 4], [1, 4], [3, 4]];
    const COARSE_SCORES: [f32; 6] = [0.0, 1.0, 1.0, 5.0, -1.0, 2.0];

    fn indices(shares_context: bool) -> TriadIndices {
        let config = TriadsConfig {
            antecedents: 2,
            width: 1,
            shares_context,
        };
        select(&PAIRS, &COARSE_SCORES, config)
    }

    #[test]
    fn a_spans_two_best_links_form_a_triad_whose_third_side_is_added_if_it_is_new() {
        let expected = TriadIndices {
            more_pairs: vec![[0, 3]],
            triads: vec![[2, 1, 0], [1, 2, 0], [3, 5, 6], [5, 3, 6]],
            groups: vec![0..1, 1..2, 2..3, 3..4],
        };
        assert_eq!(indices(true), expected);
    }

    #[test]
    fn without_a_shared_context_the_same_links_see_only_themselves() {
        let indices = indices(false);
        assert_eq!(indices.triads, [[2; 3], [1; 3], [3; 3], [5; 3]]);
        assert!(indices.more_pairs.is_empty());
    }
}
