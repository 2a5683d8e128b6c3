//! A bidirectional LSTM over sequences of unequal length.
//!
//! Burn's own has no mask: its backward direction reads the padding first, so a sequence's
//! result depends on the longest one beside it.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use crate::kernels::{LstmPass, Packing, Rows, bilstm};
use crate::nn::layers::{Init, bias_row};

/// A sequence, and a position in it.
type Place = (usize, usize);

/// The states to return. Each list holds a position in every sequence, and makes a block of
/// columns.
pub(crate) struct StatePositions {
    /// For the forward direction: after reading from a sequence's start up to the position.
    pub(crate) forward: Vec<Vec<usize>>,
    /// For the backward direction: after reading from its end back to the position.
    pub(crate) backward: Vec<Vec<usize>>,
}

#[derive(Module, Debug)]
pub(crate) struct BiLstm {
    /// The forward direction. Both fields' names are stored in saved models.
    rightward: Direction,
    /// The backward direction.
    leftward: Direction,
}

impl BiLstm {
    pub(crate) fn new(inputs: usize, width: usize, init: &mut Init<'_>) -> Self {
        Self {
            rightward: Direction::new(inputs, width, init),
            leftward: Direction::new(inputs, width, init),
        }
    }

    /// A row for each of the `sequences`, which list rows of `tables` laid end to end. None may
    /// be empty.
    pub(crate) fn read(
        &self,
        tables: [Tensor<2>; 2],
        sequences: &[Vec<usize>],
        positions: &StatePositions,
    ) -> Tensor<2> {
        let blocks = |lists: &[Vec<usize>]| -> Vec<Vec<_>> {
            let places = |list: &Vec<usize>| list.iter().copied().enumerate().collect();
            lists.iter().map(places).collect()
        };
        let wanted = [blocks(&positions.forward), blocks(&positions.backward)];
        self.states(tables, sequences, wanted)
    }

    /// Both states at every position of every sequence in turn. The sequences list rows of `table`.
    pub(crate) fn read_all(&self, table: Tensor<2>, sequences: &[Vec<usize>]) -> Tensor<2> {
        let unread = Tensor::zeros([1, table.dims()[1]], &table.device());
        let shift = |sequence: &Vec<usize>| sequence.iter().map(|row| row + 1).collect();
        self.read_all_of(
            [unread, table],
            &Vec::from_iter(sequences.iter().map(shift)),
        )
    }

    /// Like [`read_all`](Self::read_all), from two tables laid end to end. A frozen one then takes
    /// no gradient.
    pub(crate) fn read_all_of(
        &self,
        tables: [Tensor<2>; 2],
        sequences: &[Vec<usize>],
    ) -> Tensor<2> {
        let mut places = Vec::new();
        for (index, sequence) in sequences.iter().enumerate() {
            places.extend((0..sequence.len()).map(|position| (index, position)));
        }
        self.states(tables, sequences, [vec![places.clone()], vec![places]])
    }

    fn states(
        &self,
        tables: [Tensor<2>; 2],
        sequences: &[Vec<usize>],
        [forward, backward]: [Vec<Vec<Place>>; 2],
    ) -> Tensor<2> {
        let reverse = |sequence: &Vec<usize>| sequence.iter().rev().copied().collect();
        let reversed: Vec<Vec<usize>> = sequences.iter().map(reverse).collect();
        let from_end = |sequence: usize, position| sequences[sequence].len() - 1 - position;
        let passes = [
            (self.rightward).pass(sequences, &forward, |_, position| position),
            self.leftward.pass(&reversed, &backward, from_end),
        ];
        bilstm(tables, passes)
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

    /// `step` says when this direction reaches a position in a sequence.
    fn pass(
        &self,
        sequences: &[Vec<usize>],
        blocks: &[Vec<Place>],
        step: impl Fn(usize, usize) -> usize,
    ) -> LstmPass {
        let packing = Packing::new(sequences);
        let row = |(sequence, position)| packing.row(sequence, step(sequence, position));
        let device = self.recurrent.device();
        let block = |places: &Vec<_>| Rows::new(places.iter().copied().map(row), &device);
        LstmPass {
            input: self.input.weight.val(),
            bias: bias_row(&self.input).expect("the layer is made with a bias"),
            recurrent: self.recurrent.val(),
            wanted: blocks.iter().map(block).collect(),
            packing,
        }
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::nn::layers::{assert_close, values};
    use crate::nn::rng::SeededRng;

    /// The textbook equations on one sequence, in scalars.
    fn last_state(direction: &Direction, table: &Tensor<2>, sequence: &[usize]) -> Vec<f32> {
        let [width, _] = direction.recurrent.dims();
        let projected = values(direction.input.forward(table.clone()));
        let recurrent = values(direction.recurrent.val());
        let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
        let (mut state, mut cell) = (vec![0.0; width], vec![0.0; width]);
        for row in sequence {
            let last = state.clone();
            for unit in 0..width {
                let gate = |gate: usize| {
                    let column = gate * width + unit;
                    let carried = (0..width).map(|k| last[k] * recurrent[k * 4 * width + column]);
                    projected[row * 4 * width + column] + carried.sum::<f32>()
                };
                cell[unit] = sigmoid(gate(1)) * cell[unit] + sigmoid(gate(0)) * gate(2).tanh();
                state[unit] = sigmoid(gate(3)) * cell[unit].tanh();
            }
        }
        state
    }

    #[test]
    fn a_sequence_in_a_batch_gives_the_textbook_result_for_it_alone() {
        let (device, rng) = (&Device::flex(), SeededRng::new(&[7]));
        let mut init = Init { rng, device };
        let lstm = BiLstm::new(5, 19, &mut init);
        let tables = [2, 4].map(|rows| init.rng.uniform([rows, 5], 2.0, device));
        let sequences = [
            vec![3, 1],
            vec![0, 1, 2, 3, 4, 1, 5],
            vec![5],
            vec![2, 2, 4],
        ];
        let middles: Vec<usize> = sequences
            .iter()
            .map(|sequence| sequence.len() / 2)
            .collect();
        let positions = StatePositions {
            forward: vec![middles.clone()],
            backward: vec![middles.clone()],
        };
        let states = lstm.read(tables.clone(), &sequences, &positions);

        let (table, mut expected) = (Tensor::cat(tables.into(), 0), Vec::new());
        for (sequence, middle) in sequences.iter().zip(middles) {
            let from_end: Vec<usize> = sequence[middle..].iter().rev().copied().collect();
            expected.extend(last_state(&lstm.rightward, &table, &sequence[..=middle]));
            expected.extend(last_state(&lstm.leftward, &table, &from_end));
        }
        assert_close(&values(states), &expected, 1e-5);
    }
}
