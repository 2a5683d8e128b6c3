//! The order in which an LSTM reads sequences of unequal length.

use std::cmp::Reverse;

/// Sequences sorted from longest to shortest and laid out step by step.
///
/// Step `t` holds only the sequences that are longer than `t`. That masks the padding by never
/// making any, so no sequence can see another's length.
#[derive(Clone, Debug)]
pub(crate) struct Packing {
    /// The input row that each packed row reads.
    pub(super) inputs: Vec<usize>,
    /// Where each step starts among the packed rows, and where the last one ends.
    starts: Vec<usize>,
    /// Each sequence's place within every step.
    places: Vec<usize>,
}

impl Packing {
    pub(crate) fn new(sequences: &[Vec<usize>]) -> Self {
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|&sequence| Reverse(sequences[sequence].len()));
        let mut places = vec![0; sequences.len()];
        for (place, &sequence) in order.iter().enumerate() {
            places[sequence] = place;
        }
        let mut inputs = Vec::new();
        let mut starts = vec![0];
        for step in 0..sequences.iter().map(Vec::len).max().unwrap_or(0) {
            inputs.extend(order.iter().map_while(|&s| sequences[s].get(step)));
            starts.push(inputs.len());
        }
        Self {
            inputs,
            starts,
            places,
        }
    }

    /// The packed rows of each step.
    pub(super) fn steps(&self) -> Vec<std::ops::Range<usize>> {
        self.starts.windows(2).map(|s| s[0]..s[1]).collect()
    }

    pub(crate) fn row(&self, sequence: usize, step: usize) -> usize {
        self.starts[step] + self.places[sequence]
    }
}
