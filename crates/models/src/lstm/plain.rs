//! The LSTM recurrence in ordinary tensor operations: for any device, and the kernel's oracle.

use std::ops::Range;

use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;

use super::packing::Packing;
use crate::layers::rows;

/// The state at every packed row, from each input row's share of the four gates.
pub(super) fn recur(projected: Tensor<2>, recurrent: Tensor<2>, packing: &Packing) -> Tensor<2> {
    let [width, _] = recurrent.dims();
    let packed = rows(projected, packing.inputs.iter().copied());
    let mut states: Vec<Tensor<2>> = Vec::new();
    let mut last_cell: Option<Tensor<2>> = None;
    for mut gates in split(packed, &packing.steps()) {
        let [active, _] = gates.dims();
        if let Some(state) = states.last() {
            gates = gates + state.clone().narrow(0, 0, active).matmul(recurrent.clone());
        }
        let gate = |index: usize| gates.clone().narrow(1, index * width, width);
        let mut cell = sigmoid(gate(0)) * gate(2).tanh();
        if let Some(last_cell) = last_cell {
            cell = cell + sigmoid(gate(1)) * last_cell.narrow(0, 0, active);
        }
        states.push(sigmoid(gate(3)) * cell.clone().tanh());
        last_cell = Some(cell);
    }
    Tensor::cat(states, 0)
}

/// Splits by halves, because a slice's gradient is as large as its source: slicing every step
/// from the whole would make the backward pass quadratic in the length.
fn split(packed: Tensor<2>, steps: &[Range<usize>]) -> Vec<Tensor<2>> {
    if steps.len() <= 1 {
        return vec![packed];
    }
    let (early, late) = steps.split_at(steps.len() / 2);
    let boundary = late[0].start - early[0].start;
    let [total, _] = packed.dims();
    let mut parts = split(packed.clone().narrow(0, 0, boundary), early);
    parts.extend(split(packed.narrow(0, boundary, total - boundary), late));
    parts
}
