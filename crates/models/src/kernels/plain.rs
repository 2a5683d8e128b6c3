//! Every kernel in ordinary tensor operations: for any device, and the reference for the others.

use std::ops::{Add, Range};

use burn::tensor::activation::{relu, sigmoid, softmax};
use burn::tensor::{DType, IndexingUpdateOp, Tensor, TensorData};

use super::{Activation, EXCLUDED, LstmPass, Mask, Packing, Rows, Term, padded};

pub(super) fn dense(
    input: Tensor<2>,
    weight: Tensor<2>,
    bias: Option<Tensor<2>>,
    activation: Activation,
) -> Tensor<2> {
    let sum = bias.into_iter().fold(input.matmul(weight), Add::add);
    activate(sum, activation)
}

pub(super) fn sum<const N: usize>(
    terms: [Term; N],
    activation: Activation,
    mask: Option<Mask>,
) -> Tensor<2> {
    let terms = terms.map(|(table, rows)| match rows {
        Some(rows) => {
            let indices = rows.tensor(table.dims()[0], &table.device());
            with_zeros(table, &rows).select(0, indices)
        }
        None => table,
    });
    let sum = terms.into_iter().reduce(Add::add);
    let sum = activate(sum.expect("a sum has a term"), activation);
    let Some(Mask { kept, scale }) = mask else {
        return sum;
    };
    // A quarter of the bytes that factors would take on their way to a device.
    let mut dropped: Vec<bool> = kept.iter().map(|&kept| kept == 0).collect();
    dropped.resize(sum.shape().num_elements(), true);
    let dropped = Tensor::from_data(TensorData::new(dropped, sum.dims()), &sum.device());
    (sum * scale).mask_fill(dropped, 0.0)
}

pub(super) fn add_at(table: Tensor<2>, rows: &Rows, values: Tensor<2>) -> Tensor<2> {
    let [count, _] = table.dims();
    let indices = rows.tensor(count, &table.device());
    let sums = with_zeros(table, rows).select_assign(0, indices, values, IndexingUpdateOp::Add);
    sums.narrow(0, 0, count)
}

pub(super) fn attend(table: Tensor<2>, logits: Tensor<2>, groups: &[Range<usize>]) -> Tensor<2> {
    let logits = grouped(logits, groups);
    let [count, longest, _] = logits.dims();
    let mut repeats = vec![0.0; count * longest];
    for (places, group) in repeats.chunks_mut(longest).zip(groups) {
        places[group.len()..].fill(EXCLUDED);
    }
    let repeats = TensorData::new(repeats, logits.dims());
    let weights = softmax(logits + Tensor::from_data(repeats, &table.device()), 1);
    (grouped(table, groups) * weights).sum_dim(1).squeeze_dim(1)
}

pub(super) fn largest(table: Tensor<2>, groups: &[Range<usize>]) -> Tensor<2> {
    grouped(table, groups).max_dim(1).squeeze_dim(1)
}

/// Groups by places by columns. A group that is shorter than the longest repeats its last row.
fn grouped(table: Tensor<2>, groups: &[Range<usize>]) -> Tensor<3> {
    let (count, [_, width]) = (padded(groups.len(), &table.device()), table.dims());
    let longest = groups.iter().map(Range::len).max().unwrap_or(1);
    let mut rows = Vec::with_capacity(count * longest);
    for group in groups {
        rows.extend((0..longest).map(|place| (group.start + place).min(group.end - 1)));
    }
    rows.resize(count * longest, Rows::ZEROS);
    super::gather(table, &Rows::exact(rows)).reshape([count, longest, width])
}

pub(super) fn normalise(
    [input, residual]: [Tensor<2>; 2],
    [gain, bias]: [Tensor<2>; 2],
    epsilon: f32,
) -> Tensor<2> {
    // The square of an outlier would overflow half precision.
    let (precision, sum) = (input.dtype(), (input + residual).cast(DType::F32));
    let centred = sum.clone() - sum.mean_dim(1);
    let deviation = (centred.clone().square().mean_dim(1) + epsilon).sqrt();
    (centred / deviation).cast(precision) * gain + bias
}

pub(super) fn self_attention(
    projected: Tensor<2>,
    segments: &[Range<usize>],
    heads: usize,
) -> Tensor<2> {
    let (precision, projected) = (projected.dtype(), projected.cast(DType::F32));
    let (device, whole) = (projected.device(), projected.dims()[1] / 3);
    let (count, width) = (segments.len(), whole / heads);
    let longest = padded(segments.iter().map(Range::len).max().unwrap_or(1), &device);
    let (mut rows, mut absent, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for segment in segments {
        let end = rows.len() + longest;
        places.extend(rows.len()..rows.len() + segment.len());
        rows.extend(segment.clone());
        absent.resize(rows.len(), 0.0);
        absent.resize(end, EXCLUDED);
        rows.resize(end, Rows::ZEROS);
    }
    let table = super::gather(projected, &Rows::exact(rows));
    let [queries, keys, values] = [0, 1, 2].map(|part| {
        let part = table.clone().narrow(1, part * whole, whole);
        part.reshape([count, longest, heads, width]).swap_dims(1, 2)
    });
    let absent = Tensor::from_data(TensorData::new(absent, [count, 1, 1, longest]), &device);
    let logits = queries.matmul(keys.swap_dims(2, 3)) / (width as f32).sqrt() + absent;
    let attended = softmax(logits, 3).matmul(values).swap_dims(1, 2);
    let attended = attended.reshape([count * longest, whole]);
    super::gather(attended, &Rows::new(places, &device)).cast(precision)
}

pub(super) fn activate(input: Tensor<2>, activation: Activation) -> Tensor<2> {
    match activation {
        Activation::Identity => input,
        Activation::Relu => relu(input),
    }
}

/// The table, and after it a row of zeros if `rows` asks for one.
fn with_zeros(table: Tensor<2>, rows: &Rows) -> Tensor<2> {
    if !rows.list().is_some_and(|list| list.has_zeros()) {
        return table;
    }
    let zeros = Tensor::zeros([1, table.dims()[1]], &table.device());
    Tensor::cat(vec![table, zeros], 0)
}

/// A BiLSTM from the device's other kernels and some version of [`recur`].
pub(super) fn bilstm(
    tables: [Tensor<2>; 2],
    passes: [LstmPass; 2],
    recur: fn(Tensor<2>, Tensor<2>, &Packing) -> Tensor<2>,
) -> Tensor<2> {
    let mut blocks = Vec::new();
    for pass in passes {
        let projected = tables.clone().map(|table| {
            let (weight, bias) = (pass.input.clone(), pass.bias.clone());
            super::dense(table, weight, Some(bias), Activation::Identity)
        });
        let inputs = Rows::new(pass.packing.inputs.iter().copied(), &pass.input.device());
        let packed = super::gather(Tensor::cat(projected.into(), 0), &inputs);
        let states = recur(packed, pass.recurrent, &pass.packing);
        blocks.extend((pass.wanted.iter()).map(|rows| super::gather(states.clone(), rows)));
    }
    Tensor::cat(blocks, 1)
}

/// The state at every packed row, from that row's input to the four gates.
pub(super) fn recur(packed: Tensor<2>, recurrent: Tensor<2>, packing: &Packing) -> Tensor<2> {
    let [width, _] = recurrent.dims();
    let packed = packed.narrow(0, 0, packing.inputs.len());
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
