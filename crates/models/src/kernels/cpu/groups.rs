//! Attention pooling and max pooling over groups of neighbouring rows, without a padded table.

use std::ops::Range;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;

use super::cell::exp;
use super::lanes::dot;
use super::matrix::{Matrix, each_row, row, row_mut, vectorised};
use crate::kernels::operation::operation;

pub(in crate::kernels) fn attend(
    table: Tensor<2>,
    logits: Tensor<2>,
    groups: &[Range<usize>],
) -> Tensor<2> {
    operation::<Flex, FlexTensor, 2>([table, logits], |inputs, _| {
        let [table, logits] = [0, 1].map(|at| Matrix::from(inputs[at].clone()));
        let attention = Attention::new(groups, logits.values());
        let (values, width) = (table.values(), table.width);
        let mut output = Matrix::zeros(groups.len(), width);
        each_row(
            output.values_mut(),
            width,
            #[inline(always)]
            |group, output| {
                for (at, weight) in attention.of(group) {
                    add_scaled(output, weight, row(values, at, width));
                }
            },
        );
        let means = output.clone();
        let pullback = move |grad: FlexTensor, needed: &[bool]| {
            let grad = Matrix::from(grad);
            let (table_grad, logit_grads) = rayon::join(
                || needed[0].then(|| attention.table_grad(&grad, table.rows)),
                || Some(attention.logit_grads(&grad, &table, &means)),
            );
            Vec::from([table_grad, logit_grads].map(|grad| grad.map(FlexTensor::from)))
        };
        (output.into(), Box::new(pullback))
    })
}

struct Attention {
    /// Each group's rows, and where their weights start.
    groups: Vec<(Range<usize>, usize)>,
    weights: Vec<f32>,
}

impl Attention {
    fn new(groups: &[Range<usize>], logits: &[f32]) -> Self {
        let mut weights = Vec::with_capacity(groups.iter().map(Range::len).sum());
        let softmax = |group: &Range<usize>| {
            let (logits, start) = (&logits[group.clone()], weights.len());
            let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            weights.extend(logits.iter().map(|logit| exp(logit - largest)));
            let total: f32 = weights[start..].iter().sum();
            (weights[start..].iter_mut()).for_each(|weight| *weight /= total);
            (group.clone(), start)
        };
        let groups = groups.iter().map(softmax).collect();
        Self { groups, weights }
    }

    /// A group's rows, each with its weight.
    #[inline(always)]
    fn of(&self, group: usize) -> impl Iterator<Item = (usize, f32)> {
        let (rows, start) = self.groups[group].clone();
        rows.zip(self.weights[start..].iter().copied())
    }

    fn table_grad(&self, grad: &Matrix, height: usize) -> Matrix {
        let (grads, width) = (grad.values(), grad.width);
        let mut sums = vec![0.0; height * width];
        vectorised(
            #[inline(always)]
            || {
                for (group, grad) in grads.chunks_exact(width).enumerate() {
                    for (at, weight) in self.of(group) {
                        add_scaled(row_mut(&mut sums, at, width), weight, grad);
                    }
                }
            },
        );
        Matrix::new(sums, width)
    }

    /// Raising a logit moves its group's mean toward its row.
    fn logit_grads(&self, grad: &Matrix, table: &Matrix, means: &Matrix) -> Matrix {
        let (grads, values, means) = (grad.values(), table.values(), means.values());
        let (mut sums, width) = (vec![0.0; table.rows], table.width);
        vectorised(
            #[inline(always)]
            || {
                for (group, grad) in grads.chunks_exact(width).enumerate() {
                    let of_mean = dot(grad, row(means, group, width));
                    for (at, weight) in self.of(group) {
                        sums[at] += weight * (dot(grad, row(values, at, width)) - of_mean);
                    }
                }
            },
        );
        Matrix::new(sums, 1)
    }
}

pub(in crate::kernels) fn largest(table: Tensor<2>, groups: &[Range<usize>]) -> Tensor<2> {
    operation::<Flex, FlexTensor, 1>([table], |mut inputs, _| {
        let table = Matrix::from(inputs.remove(0));
        let (values, height, width) = (table.values(), table.rows, table.width);
        let mut output = Vec::with_capacity(groups.len() * width);
        let mut sources = Vec::with_capacity(groups.len() * width);
        vectorised(
            #[inline(always)]
            || {
                for group in groups {
                    let start = output.len();
                    output.extend_from_slice(row(values, group.start, width));
                    sources.resize(start + width, group.start as u32);
                    for at in group.clone().skip(1) {
                        let best = output[start..].iter_mut().zip(&mut sources[start..]);
                        for ((best, source), &value) in best.zip(row(values, at, width)) {
                            *source = if value > *best { at as u32 } else { *source };
                            *best = if value > *best { value } else { *best };
                        }
                    }
                }
            },
        );
        let pullback = move |grad: FlexTensor, _: &[bool]| {
            let (grad, mut sums) = (Matrix::from(grad), vec![0.0; height * width]);
            let cells = sources.iter().zip(grad.values()).zip((0..width).cycle());
            for ((&source, grad), column) in cells {
                sums[source as usize * width + column] += grad;
            }
            vec![Some(Matrix::new(sums, width).into())]
        };
        (Matrix::new(output, width).into(), Box::new(pullback))
    })
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], weight: f32, values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += weight * value;
    }
}
