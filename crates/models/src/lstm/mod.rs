//! A bidirectional LSTM over sequences of unequal length.
//!
//! Burn's own has no mask: its backward direction reads the padding first, so a sequence's
//! result depends on the longest one beside it.

mod cell;
mod fused;
mod packing;
mod plain;
#[cfg(test)]
mod tests;

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use crate::layers::{Init, rows};
use packing::Packing;

#[derive(Module, Debug)]
pub(crate) struct BiLstm {
    rightward: Direction,
    leftward: Direction,
}

impl BiLstm {
    pub(crate) fn new(inputs: usize, width: usize, init: &mut Init<'_>) -> Self {
        Self {
            rightward: Direction::new(inputs, width, init),
            leftward: Direction::new(inputs, width, init),
        }
    }

    /// Reads `sequences`, none of them empty, which list rows of `tables` laid end to end.
    ///
    /// A row is projected once however many sequences hold it, and a fixed table that is kept
    /// apart from a trained one costs no gradient.
    pub(crate) fn read(&self, tables: &[Tensor<2>], sequences: &[Vec<usize>]) -> States {
        let reversed: Vec<Vec<usize>> = sequences
            .iter()
            .map(|sequence| sequence.iter().rev().copied().collect())
            .collect();
        let packing = Packing::new(sequences);
        States {
            rightward: self.rightward.read(tables, &packing),
            leftward: self.leftward.read(tables, &Packing::new(&reversed)),
            packing,
        }
    }
}

/// Both directions' states at every position of every sequence.
pub(crate) struct States {
    rightward: Tensor<2>,
    leftward: Tensor<2>,
    packing: Packing,
}

impl States {
    /// For each sequence, the state after reading from its start up to the given position.
    pub(crate) fn rightward(&self, positions: impl Iterator<Item = usize>) -> Tensor<2> {
        let row = |(sequence, position)| self.packing.row(sequence, position);
        rows(self.rightward.clone(), positions.enumerate().map(row))
    }

    /// For each sequence, the state after reading from its end back to the given position.
    pub(crate) fn leftward(&self, positions: impl Iterator<Item = usize>) -> Tensor<2> {
        let row = |(sequence, position)| {
            let step = self.packing.length(sequence) - 1 - position;
            self.packing.row(sequence, step)
        };
        rows(self.leftward.clone(), positions.enumerate().map(row))
    }
}

#[derive(Module, Debug)]
struct Direction {
    input: Linear,
    recurrent: Param<Tensor<2>>,
}

impl Direction {
    fn new(inputs: usize, width: usize, init: &mut Init<'_>) -> Self {
        // An open forget gate lets early gradients reach the start of a sequence.
        let mut bias = vec![0.0f32; 4 * width];
        bias[width..2 * width].fill(1.0);
        Self {
            input: Linear {
                weight: init.weight(inputs, 4 * width),
                bias: Some(Param::from_data(&bias[..], init.device)),
            },
            recurrent: init.weight(width, 4 * width),
        }
    }

    fn read(&self, tables: &[Tensor<2>], packing: &Packing) -> Tensor<2> {
        let projected = tables.iter().map(|table| self.input.forward(table.clone()));
        let projected = Tensor::cat(projected.collect(), 0);
        fused::recur(projected.clone(), self.recurrent.val(), packing)
            .unwrap_or_else(|| plain::recur(projected, self.recurrent.val(), packing))
    }
}
