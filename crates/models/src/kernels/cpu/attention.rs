//! Self-attention within segments of any lengths, with no padding and no change of layout.

use std::ops::Range;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;
use rayon::prelude::*;

use super::cell::exp;
use super::lanes::{dot, highest, total};
use super::matrix::{Matrix, View, vectorised};
use crate::kernels::operation::operation;

pub(in crate::kernels) fn self_attention(
    projected: Tensor<2>,
    segments: &[Range<usize>],
    heads: usize,
) -> Tensor<2> {
    operation::<Flex, FlexTensor, 1>([projected], |mut inputs, is_tracked| {
        let projected = Matrix::from(inputs.remove(0));
        let whole = projected.width / 3;
        let heads: Vec<Head> = (segments.iter())
            .flat_map(|rows| (0..heads).map(move |at| Head::new(rows, at, whole / heads, whole)))
            .collect();
        let attend = |head: &Head| {
            let weights = head.weights(&projected);
            let attended = product(head.square(&weights), head.part(&projected, VALUES));
            (attended, if is_tracked { weights } else { Vec::new() })
        };
        let (attended, weights): (Vec<_>, Vec<_>) = heads.par_iter().map(attend).unzip();
        let mut output = Matrix::zeros(projected.rows, whole);
        for (head, attended) in heads.iter().zip(attended) {
            head.write(&attended, &mut output, 0);
        }
        let pullback = move |grad: FlexTensor, _: &[bool]| {
            let grad = Matrix::from(grad);
            let parts: Vec<_> = (heads.par_iter().zip(weights))
                .map(|(head, weights)| head.backward(&projected, &weights, &grad))
                .collect();
            let mut grads = Matrix::zeros(projected.rows, projected.width);
            for (head, parts) in heads.iter().zip(parts) {
                for (part, values) in parts.iter().enumerate() {
                    head.write(values, &mut grads, part);
                }
            }
            vec![Some(grads.into())]
        };
        (output.into(), Box::new(pullback))
    })
}

const QUERIES: usize = 0;
const KEYS: usize = 1;
const VALUES: usize = 2;

/// One head's work on one segment.
struct Head {
    rows: Range<usize>,
    first_column: usize,
    width: usize,
    /// The width of all heads together.
    whole: usize,
}

impl Head {
    fn new(rows: &Range<usize>, number: usize, width: usize, whole: usize) -> Self {
        Self {
            rows: rows.clone(),
            first_column: number * width,
            width,
            whole,
        }
    }

    fn columns(&self, part: usize) -> Range<usize> {
        let start = part * self.whole + self.first_column;
        start..start + self.width
    }

    fn part<'a>(&self, matrix: &'a Matrix, part: usize) -> View<'a> {
        matrix.block(self.rows.clone(), self.columns(part))
    }

    fn square<'a>(&self, values: &'a [f32]) -> View<'a> {
        View::new(values, self.rows.len())
    }

    fn write(&self, values: &[f32], matrix: &mut Matrix, part: usize) {
        let width = matrix.width;
        let rows = matrix.values_mut()[self.rows.start * width..].chunks_exact_mut(width);
        for (row, values) in rows.zip(values.chunks_exact(self.width)) {
            row[self.columns(part)].copy_from_slice(values);
        }
    }

    fn scale(&self) -> f32 {
        1.0 / (self.width as f32).sqrt()
    }

    fn weights(&self, projected: &Matrix) -> Vec<f32> {
        let keys = self.part(projected, KEYS).transposed();
        let (mut weights, scale) = (product(self.part(projected, QUERIES), keys), self.scale());
        vectorised(
            #[inline(always)]
            || {
                for row in weights.chunks_exact_mut(self.rows.len()) {
                    let largest = highest(row);
                    for weight in &mut *row {
                        *weight = exp((*weight - largest) * scale);
                    }
                    let normaliser = 1.0 / total(row);
                    row.iter_mut().for_each(|weight| *weight *= normaliser);
                }
            },
        );
        weights
    }

    /// The gradients of its queries, keys and values.
    fn backward(&self, projected: &Matrix, weights: &[f32], grad: &Matrix) -> [Vec<f32>; 3] {
        let (grad, length, scale) = (self.part(grad, 0), self.rows.len(), self.scale());
        let mut logit_grads = product(grad, self.part(projected, VALUES).transposed());
        vectorised(
            #[inline(always)]
            || {
                let rows = logit_grads.chunks_exact_mut(length);
                for (grads, weights) in rows.zip(weights.chunks_exact(length)) {
                    let mean = dot(grads, weights);
                    for (grad, weight) in grads.iter_mut().zip(weights) {
                        *grad = (*grad - mean) * weight * scale;
                    }
                }
            },
        );
        let logit_grads = self.square(&logit_grads);
        [
            product(logit_grads, self.part(projected, KEYS)),
            product(logit_grads.transposed(), self.part(projected, QUERIES)),
            product(self.square(weights).transposed(), grad),
        ]
    }
}

fn product(left: View<'_>, right: View<'_>) -> Vec<f32> {
    let mut product = Vec::new();
    left.times_onto(right, &mut product, 1);
    product
}
