//! The operations in which the networks spend their time.
//!
//! Each has a reference version in ordinary tensor operations, in [`plain`], which runs on any
//! device and against which the others are tested. [`cpu`], `cube` and `torch` replace it on their
//! devices.

mod adam;
mod cpu;
#[cfg(feature = "cube")]
mod cube;
mod engine;
mod operation;
mod packing;
mod plain;
mod rows;
#[cfg(test)]
mod tests;
#[cfg(feature = "torch")]
mod torch;

use std::ops::Range;

use burn::tensor::Tensor;

pub use adam::Adam;
pub(crate) use cpu::{SpanScorer, on_host};
pub(crate) use engine::{Engine, padded};
pub(crate) use packing::Packing;
pub(crate) use rows::{Computed, Region, Rows};

/// Added to a score to take it out of a softmax.
pub(crate) const EXCLUDED: f32 = -1e4;

/// What follows a product or a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activation {
    Identity,
    Relu,
}

/// Which values dropout keeps, row by row. Rows of padding beyond its end are dropped.
pub(crate) struct Mask {
    /// 1 or 0.
    pub(crate) kept: Vec<u8>,
    pub(crate) scale: f32,
}

/// A table, and the rows of it to take if not all.
pub(crate) type Term = (Tensor<2>, Option<Rows>);

/// The weights and inputs of one direction of an LSTM. The gates are input, forget, candidate and
/// output.
pub(crate) struct LstmPass {
    pub(crate) input: Tensor<2>,
    pub(crate) bias: Tensor<2>,
    pub(crate) recurrent: Tensor<2>,
    pub(crate) packing: Packing,
    /// For each block of the output's columns, the packed rows whose states fill it.
    pub(crate) wanted: Vec<Rows>,
}

/// `activation(input · weight + bias)`, where the bias is one row.
pub(crate) fn dense(
    input: Tensor<2>,
    weight: Tensor<2>,
    bias: Option<Tensor<2>>,
    activation: Activation,
) -> Tensor<2> {
    match Engine::of(&input.device()) {
        Engine::Cpu => cpu::dense(input, weight, bias, activation),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::dense(input, weight, bias, activation),
        Engine::Plain => plain::dense(input, weight, bias, activation),
    }
}

/// The sum of the terms, activated and then masked.
pub(crate) fn sum<const N: usize>(
    terms: [Term; N],
    activation: Activation,
    mask: Option<Mask>,
) -> Tensor<2> {
    let are_listed = (terms.iter().flat_map(|(_, rows)| rows)).all(|rows| rows.list().is_some());
    match Engine::of(&terms[0].0.device()) {
        Engine::Cpu if are_listed => cpu::sum(terms, activation, mask),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::sum(terms, activation, mask),
        _ => plain::sum(terms, activation, mask),
    }
}

/// The [`sum`] of one to five terms, where a config decides how many.
pub(crate) fn sum_of(terms: Vec<Term>, activation: Activation, mask: Option<Mask>) -> Tensor<2> {
    fn array<const N: usize>(terms: Vec<Term>) -> [Term; N] {
        terms.try_into().expect("a sum has one to five terms")
    }
    match terms.len() {
        1 => sum::<1>(array(terms), activation, mask),
        2 => sum::<2>(array(terms), activation, mask),
        3 => sum::<3>(array(terms), activation, mask),
        4 => sum::<4>(array(terms), activation, mask),
        _ => sum::<5>(array(terms), activation, mask),
    }
}

/// The given rows of `table`, in the given order.
pub(crate) fn gather(table: Tensor<2>, rows: &Rows) -> Tensor<2> {
    sum([(table, Some(rows.clone()))], Activation::Identity, None)
}

pub(crate) fn dropout(input: Tensor<2>, mask: Option<Mask>) -> Tensor<2> {
    match mask {
        Some(_) => sum([(input, None)], Activation::Identity, mask),
        None => input,
    }
}

/// Two gathers from one table, multiplied.
pub(crate) fn product(table: Tensor<2>, [first, second]: &[Rows; 2]) -> Tensor<2> {
    match (Engine::of(&table.device()), first.list(), second.list()) {
        (Engine::Cpu, Some(first), Some(second)) => cpu::product(table, [first, second]),
        _ => gather(table.clone(), first) * gather(table, second),
    }
}

/// Adds each row of `values` to the given row of `table`.
pub(crate) fn add_at(table: Tensor<2>, rows: &Rows, values: Tensor<2>) -> Tensor<2> {
    match Engine::of(&table.device()) {
        #[cfg(feature = "cube")]
        Engine::Cube => cube::add_at(table, rows, values),
        _ => plain::add_at(table, rows, values),
    }
}

/// For each group of rows, their mean, weighted by the softmax of their `logits`, a column. No
/// group may be empty.
pub(crate) fn attend(table: Tensor<2>, logits: Tensor<2>, groups: &[Range<usize>]) -> Tensor<2> {
    match Engine::of(&table.device()) {
        Engine::Cpu => cpu::attend(table, logits, groups),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::attend(table, logits, groups),
        _ => plain::attend(table, logits, groups),
    }
}

/// For each group of rows, the largest value in each column. No group may be empty.
pub(crate) fn largest(table: Tensor<2>, groups: &[Range<usize>]) -> Tensor<2> {
    match Engine::of(&table.device()) {
        Engine::Cpu => cpu::largest(table, groups),
        _ => plain::largest(table, groups),
    }
}

/// `x Φ(x)`.
pub(crate) fn gelu(input: Tensor<2>) -> Tensor<2> {
    match Engine::of(&input.device()) {
        Engine::Cpu => cpu::gelu(input),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::gelu(input),
        _ => burn::tensor::activation::gelu(input),
    }
}

/// The layer normalisation of the sum of two terms, with a row of gains and a row of biases.
pub(crate) fn normalise(terms: [Tensor<2>; 2], affine: [Tensor<2>; 2], epsilon: f32) -> Tensor<2> {
    match Engine::of(&terms[0].device()) {
        Engine::Cpu => cpu::normalise(terms, affine, epsilon),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::normalise(terms, affine, epsilon),
        #[cfg(feature = "torch")]
        _ if torch::is_inference(&terms[0]) => torch::normalise(terms, affine, epsilon),
        _ => plain::normalise(terms, affine, epsilon),
    }
}

/// Scaled dot-product attention within each segment. A row holds its query, its key and its value.
/// The segments cover the rows in order, and none is empty.
pub(crate) fn self_attention(
    projected: Tensor<2>,
    segments: &[Range<usize>],
    heads: usize,
) -> Tensor<2> {
    match Engine::of(&projected.device()) {
        Engine::Cpu => cpu::self_attention(projected, segments, heads),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::self_attention(projected, segments, heads),
        #[cfg(feature = "torch")]
        _ if torch::is_inference(&projected) => torch::self_attention(projected, segments, heads),
        _ => plain::self_attention(projected, segments, heads),
    }
}

/// The wanted states of both directions, concatenated. They read rows of `tables` laid end to end.
///
/// A row is projected once however many sequences hold it, and a fixed table that is kept apart
/// from a trained one costs no gradient.
pub(crate) fn bilstm(tables: [Tensor<2>; 2], passes: [LstmPass; 2]) -> Tensor<2> {
    let recur = match Engine::of(&tables[0].device()) {
        Engine::Cpu => return cpu::bilstm(tables, passes),
        #[cfg(feature = "cube")]
        Engine::Cube => cube::recur,
        Engine::Plain => plain::recur,
    };
    plain::bilstm(tables, passes, recur)
}
