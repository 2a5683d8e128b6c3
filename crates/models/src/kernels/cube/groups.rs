//! Attention over groups of rows. The plain version copies every group at the length of the
//! longest, which for a batch of spans is gigabytes.
#![expect(clippy::needless_range_loop, reason = "a kernel has no iterators")]

use std::ops::Range;

use burn::backend::Cube;
use burn::backend::ops::FloatTensorOps;
use burn::tensor::Tensor;
use burn_cubecl::CubeBackend;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::launch::{dims, empty, flat, spread, upload};
use crate::kernels::operation::operation;
use crate::kernels::padded;

pub(in crate::kernels) fn attend(
    table: Tensor<2>,
    logits: Tensor<2>,
    groups: &[Range<usize>],
) -> Tensor<2> {
    let count = padded(groups.len(), &table.device());
    operation::<Cube, CubeTensor, 2>([table, logits], |inputs, saves| {
        let [table, logits] = [0, 1].map(|at| inputs[at].clone());
        let [rows, width] = dims(&table);
        let mut bounds = Vec::from_iter(groups.iter().map(|at| [at.start as u32, at.end as u32]));
        bounds.resize(count, [0, 0]);
        let bounds = upload(bounds.into_flattened(), &table.device);
        let [output, log_sums] = [width, 1].map(|width| empty([count, width], &table));
        let (cubes, units) = spread(count * width, &table.client);
        #[rustfmt::skip]
        forward::launch(
            &table.client, cubes, units, flat(&bounds), flat(&table), flat(&logits),
            flat(&output), flat(&log_sums), width, count * width,
        );
        let (means, users) = (output.clone(), saves.then(|| users(groups, rows)));
        let pullback = move |grad: CubeTensor, needed: &[bool]| {
            let users = upload(users.unwrap_or_default(), &table.device);
            let [table_grads, logit_grads] = [(); 2].map(|()| empty([rows, width], &table));
            let (cubes, units) = spread(rows * width, &table.client);
            #[rustfmt::skip]
            backward::launch(
                &table.client, cubes, units,
                flat(&users), flat(&bounds), flat(&table), flat(&logits), flat(&means),
                flat(&log_sums), flat(&grad), flat(&table_grads), flat(&logit_grads),
                width, rows * width,
            );
            let logit_grads = needed[1].then(|| CubeBackend::float_sum_dim(logit_grads, 1));
            vec![Some(table_grads), logit_grads]
        };
        (output, Box::new(pullback))
    })
}

/// For each row, the start and end of a range that holds every group with that row. It is short if
/// the groups are in order.
fn users(groups: &[Range<usize>], rows: usize) -> Vec<u32> {
    let mut users = vec![[u32::MAX, 0]; rows];
    for (group, at) in groups.iter().zip(0..) {
        for [start, end] in &mut users[group.clone()] {
            (*start, *end) = (at.min(*start), at + 1);
        }
    }
    users.into_flattened()
}

/// An empty group is padding, and gives zeros.
#[cube(launch)]
fn forward(
    bounds: &[u32],
    table: &[f32],
    logits: &[f32],
    output: &mut [f32],
    log_sums: &mut [f32],
    width: usize,
    cells: usize,
) {
    if ABSOLUTE_POS < cells {
        let (group, column) = (ABSOLUTE_POS / width, ABSOLUTE_POS % width);
        let (start, end) = (bounds[2 * group] as usize, bounds[2 * group + 1] as usize);
        let mut largest = f32::new(-1e30f32);
        for row in start..end {
            largest = largest.max(logits[row]);
        }
        let mut sum = 0.0f32;
        let mut total = 0.0f32;
        for row in start..end {
            let weight = (logits[row] - largest).exp();
            sum += weight * table[row * width + column];
            total += weight;
        }
        // The largest weight is 1, so only an empty group's total is less.
        total = total.max(1.0f32);
        output[ABSOLUTE_POS] = sum / total;
        if column == 0 {
            log_sums[group] = largest + total.ln();
        }
    }
}

/// The table's gradient, and each column's part of the logits'.
#[cube(launch)]
fn backward(
    users: &[u32],
    bounds: &[u32],
    table: &[f32],
    logits: &[f32],
    means: &[f32],
    log_sums: &[f32],
    grad: &[f32],
    table_grads: &mut [f32],
    logit_grads: &mut [f32],
    width: usize,
    cells: usize,
) {
    if ABSOLUTE_POS < cells {
        let (row, column) = (ABSOLUTE_POS / width, ABSOLUTE_POS % width);
        let (value, logit) = (table[ABSOLUTE_POS], logits[row]);
        let mut table_grad = 0.0f32;
        let mut logit_grad = 0.0f32;
        for group in users[2 * row] as usize..users[2 * row + 1] as usize {
            if bounds[2 * group] as usize <= row && row < bounds[2 * group + 1] as usize {
                let at = group * width + column;
                let share = (logit - log_sums[group]).exp() * grad[at];
                table_grad += share;
                logit_grad += share * (value - means[at]);
            }
        }
        table_grads[ABSOLUTE_POS] = table_grad;
        logit_grads[ABSOLUTE_POS] = logit_grad;
    }
}
