//! Self-attention in one launch, with the online softmax of FlashAttention (Dao et al., 2022).
//!
//! A cube takes a block of one segment's rows for one head, and each unit keeps one row in its
//! registers. The segment passes through shared memory in tiles, so no score is stored and no
//! segment is padded. Lengths are data, so the kernel is compiled once for an encoder.

use std::ops::Range;

use burn::backend::Cube;
use burn::tensor::{DType, Tensor};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::calculate_cube_count_elemwise;
use cubecl::prelude::*;

use super::launch::{dims, element, empty, empty_of, flat, upload};
use super::tiles::{BLOCK, accumulate, dot, load_row, load_tile};
use crate::kernels::operation::operation;
use crate::kernels::plain;

/// The rows of a tile.
const TILE: usize = 16;
/// Two tiles of wider heads would not fit in the 16 KiB of shared memory that every device has.
const MAX_HEAD_WIDTH: usize = 128;

/// The parts of a projected row, in order.
const QUERY: usize = 0;
const KEY: usize = 1;
const VALUE: usize = 2;

pub(in crate::kernels) fn self_attention(
    projected: Tensor<2>,
    segments: &[Range<usize>],
    heads: usize,
) -> Tensor<2> {
    let [rows, whole] = projected.dims();
    let width = whole / 3 / heads;
    if width > MAX_HEAD_WIDTH {
        return plain::self_attention(projected, segments, heads);
    }
    operation::<Cube, CubeTensor, 1>([projected], |inputs, _| {
        let projected = into_contiguous(inputs[0].clone());
        let (client, blocks) = (projected.client.clone(), blocks(segments, rows));
        let (tasks, units) = (blocks.len() * heads, CubeDim::new_1d(BLOCK as u32));
        let cubes = calculate_cube_count_elemwise(&client, tasks * BLOCK, units);
        let plan = upload(blocks.into_flattened(), &projected.device);
        let vector_size = if width.is_multiple_of(4) { 4 } else { 1 };
        let (vectors, scale) = (width / vector_size, 1.0 / (width as f32).sqrt());

        let output = empty([rows, whole / 3], &projected);
        let log_sums = empty_of(DType::F32, [rows, heads], &projected);
        #[rustfmt::skip]
        forward::launch(
            &client, cubes.clone(), units, vector_size,
            flat(&plan), flat(&projected), flat(&output), flat(&log_sums),
            tasks, scale, heads, vectors, element(&projected),
        );
        let attended = output.clone();
        let pullback = move |grad: CubeTensor, _: &[bool]| {
            let (grad, grads) = (into_contiguous(grad), empty(dims(&projected), &projected));
            let means = empty(dims(&log_sums), &log_sums);
            for part in [QUERY, KEY, VALUE] {
                #[rustfmt::skip]
                backward::launch(
                    &client, cubes.clone(), units, vector_size,
                    flat(&plan), flat(&projected), flat(&attended), flat(&log_sums), flat(&grad),
                    flat(&means), flat(&grads), tasks, scale, heads, vectors, part,
                );
            }
            vec![Some(grads)]
        };
        (output, Box::new(pullback))
    })
}

/// Each block's first row, and the start and end of its segment. The rows of padding form segments
/// of their own, so that every row of the output is written.
fn blocks(segments: &[Range<usize>], rows: usize) -> Vec<[u32; 3]> {
    let end = segments.last().map_or(0, |segment| segment.end);
    let padding = (end..rows).step_by(BLOCK);
    let padding = padding.map(|start| start..rows.min(start + BLOCK));
    let mut blocks = Vec::new();
    for Range { start, end } in segments.iter().cloned().chain(padding) {
        let firsts = (start..end).step_by(BLOCK);
        blocks.extend(firsts.map(|first| [first, start, end].map(|row| row as u32)));
    }
    blocks
}

/// This unit's row, and the start and end of its segment. A launch may have more cubes than there
/// are `tasks`, and their segments are empty.
#[cube]
fn locate(plan: &[u32], tasks: usize, #[comptime] heads: usize) -> (usize, usize, usize) {
    let mut row = 0usize;
    let mut start = 0usize;
    let mut end = 0usize;
    if CUBE_POS < tasks {
        let block = CUBE_POS / heads * 3;
        row = plan[block] as usize + UNIT_POS as usize;
        start = plan[block + 1] as usize;
        end = plan[block + 2] as usize;
    }
    (row, start, end)
}

/// Also writes the logarithm of each softmax's denominator, for the backward pass.
#[cube(launch)]
fn forward<F: Float, N: Size>(
    plan: &[u32],
    projected: &[Vector<F, N>],
    output: &mut [Vector<F, N>],
    log_sums: &mut [f32],
    tasks: usize,
    scale: f32,
    #[comptime] heads: usize,
    #[comptime] vectors: usize,
    #[define(F)] _element: ElemType,
) {
    let (row, start, end) = locate(plan, tasks, heads);
    let (head, whole) = (CUBE_POS % heads, comptime!(heads * vectors));
    let (offset, stride) = (head * vectors, comptime!(3 * whole));
    let query = load_row::<F, N>(projected, row * stride + offset, row < end, vectors);
    let mut sums = load_row::<F, N>(projected, 0usize, false, vectors);
    let mut keys = Shared::<[Vector<f32, N>]>::new_slice(comptime!(TILE * vectors));
    let mut values = Shared::<[Vector<f32, N>]>::new_slice(comptime!(TILE * vectors));
    let mut largest = f32::new(-1e30f32);
    let mut total = 0.0f32;
    for first in range_stepped(start, end, TILE) {
        let (at, rows) = (first * stride + offset, (end - first).min(TILE));
        load_tile::<F, N>(&mut keys, projected, at + whole, stride, rows, vectors);
        load_tile::<F, N>(
            &mut values,
            projected,
            at + 2 * whole,
            stride,
            rows,
            vectors,
        );
        sync_cube();
        for other in 0..rows {
            let score = dot::<N>(&query, &keys, other, vectors) * scale;
            if score > largest {
                let decay = (largest - score).max(-80.0f32).exp();
                #[unroll]
                for column in 0..vectors {
                    sums[column] *= Vector::new(decay);
                }
                total *= decay;
                largest = score;
            }
            let weight = (score - largest).exp();
            total += weight;
            accumulate::<N>(&mut sums, weight, &values, other, vectors);
        }
        sync_cube();
    }
    if row < end {
        #[unroll]
        for column in 0..vectors {
            let mean = sums[column] * Vector::new(1.0f32 / total);
            output[row * whole + offset + column] = Vector::cast_from(mean);
        }
        log_sums[row * heads + head] = largest + total.ln();
    }
}

/// The gradient of one `part` of the projected rows, from recomputed scores. The queries come
/// first, and leave in `means` the expected gradient of each softmax, which the keys need.
#[cube(launch)]
fn backward<N: Size>(
    plan: &[u32],
    projected: &[Vector<f32, N>],
    output: &[Vector<f32, N>],
    log_sums: &[f32],
    grad: &[Vector<f32, N>],
    means: &mut [f32],
    grads: &mut [Vector<f32, N>],
    tasks: usize,
    scale: f32,
    #[comptime] heads: usize,
    #[comptime] vectors: usize,
    #[comptime] part: usize,
) {
    let (row, start, end) = locate(plan, tasks, heads);
    let (head, whole) = (CUBE_POS % heads, comptime!(heads * vectors));
    let (offset, stride) = (head * vectors, comptime!(3 * whole));
    let (own, has_row) = (row * stride + offset, row < end);
    // A score is the product of a query and a key, and its weight's gradient is that of the
    // output's gradient and a value. One side of each is this unit's, and the other is in a tile.
    let is_query = comptime!(part == QUERY);
    let (own_side, other_side) = (comptime!(part.min(KEY)), comptime!(KEY - part.min(KEY)));
    let for_score = load_row::<f32, N>(projected, own + own_side * whole, has_row, vectors);
    let for_grad = if is_query {
        load_row::<f32, N>(grad, row * whole + offset, has_row, vectors)
    } else {
        load_row::<f32, N>(projected, own + 2 * whole, has_row, vectors)
    };
    if is_query && has_row {
        let mut mean = Vector::<f32, N>::new(0.0f32);
        #[unroll]
        for column in 0..vectors {
            mean += for_grad[column] * output[row * whole + offset + column];
        }
        means[row * heads + head] = mean.vector_sum();
    }
    let mut sums = load_row::<f32, N>(projected, 0usize, false, vectors);
    let mut score_tile = Shared::<[Vector<f32, N>]>::new_slice(comptime!(TILE * vectors));
    let mut grad_tile = Shared::<[Vector<f32, N>]>::new_slice(comptime!(TILE * vectors));
    for first in range_stepped(start, end, TILE) {
        let (at, rows) = (first * stride + offset, (end - first).min(TILE));
        let scored = at + other_side * whole;
        load_tile::<f32, N>(&mut score_tile, projected, scored, stride, rows, vectors);
        if is_query {
            let value = at + 2 * whole;
            load_tile::<f32, N>(&mut grad_tile, projected, value, stride, rows, vectors);
        } else {
            let output = first * whole + offset;
            load_tile::<f32, N>(&mut grad_tile, grad, output, whole, rows, vectors);
        }
        sync_cube();
        if has_row {
            for other in 0..rows {
                let query = if is_query { row } else { first + other };
                let score = dot::<N>(&for_score, &score_tile, other, vectors) * scale;
                let weight = (score - log_sums[query * heads + head]).exp();
                if comptime!(part == VALUE) {
                    accumulate::<N>(&mut sums, weight, &grad_tile, other, vectors);
                } else {
                    let weight_grad = dot::<N>(&for_grad, &grad_tile, other, vectors);
                    let factor = weight * (weight_grad - means[query * heads + head]) * scale;
                    accumulate::<N>(&mut sums, factor, &score_tile, other, vectors);
                }
            }
        }
        sync_cube();
    }
    if has_row {
        #[unroll]
        for column in 0..vectors {
            grads[own + part * whole + column] = sums[column];
        }
    }
}
