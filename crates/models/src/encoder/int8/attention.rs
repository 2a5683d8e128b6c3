//! Self-attention a few queries at a time, so that its weights stay in the L1 cache.

use std::f32::consts::LOG2_E;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use super::instructions::{ROUNDER, fused, polynomial};
use crate::kernels::lanes::{LANES, highest, total};

const QUERIES: usize = 6;
/// Keys and values are padded to a multiple of this, which is two of the widest vectors.
const PADDING: usize = 2 * LANES;
/// `2ˣ` from -½ to ½, to 1 part in 10⁴.
const POWER_OF_TWO: [f32; 4] = [0.055_171_62, 0.242_611_64, 0.693_261, 0.999_928_04];
/// A weight is at least 2 to this power, which keeps it clear of the slow, denormal numbers.
const LOWEST_POWER: f32 = -40.0;

/// Buffers that the heads reuse.
#[derive(Default)]
pub(super) struct Attention {
    /// Both in panels that are two vectors wide.
    keys: Vec<f32>,
    values: Vec<f32>,
    weights: Vec<f32>,
    attended: Vec<f32>,
}

impl Attention {
    /// Each of the `projected` rows, a `stride` apart, holds its query, its key and its value.
    /// Each is as wide as a row of the `output`.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(
        &mut self,
        simd: S,
        (projected, stride): (&[f32], usize),
        heads: usize,
        output: &mut [f32],
    ) {
        let count = projected.len() / stride;
        let (whole, panel) = (output.len() / count, 2 * S::F32_LANES);
        let width = whole / heads;
        let [keys_padded, width_padded] = [count, width].map(|n| n.next_multiple_of(PADDING));
        let keys = aligned(&mut self.keys, width * keys_padded);
        let values = aligned(&mut self.values, count * width_padded);
        let weights = aligned(&mut self.weights, QUERIES * keys_padded);
        let attended = aligned(&mut self.attended, QUERIES * width_padded);
        let scale = LOG2_E / (width as f32).sqrt();

        for first in (0..whole).step_by(width) {
            let part = |row: usize, part: usize| {
                &projected[row * stride + part * whole + first..][..width]
            };
            for row in 0..count {
                let key_panel = &mut keys[row / panel * panel * width..][..panel * width];
                for (line, &key) in key_panel.chunks_exact_mut(panel).zip(part(row, 1)) {
                    line[row % panel] = key;
                }
                for (at, chunk) in part(row, 2).chunks(panel).enumerate() {
                    values[(at * count + row) * panel..][..chunk.len()].copy_from_slice(chunk);
                }
            }
            for start in (0..count).step_by(QUERIES) {
                multiply(
                    simd,
                    (&projected[start * stride + first..], stride),
                    width,
                    keys,
                    weights,
                );
                let mut normalisers = [0.0; QUERIES];
                for (row, normaliser) in weights.chunks_exact_mut(keys_padded).zip(&mut normalisers)
                {
                    row[count..].fill(f32::MIN);
                    *normaliser = exponentiate::<S>(row, scale).recip();
                }
                multiply(simd, (weights, keys_padded), count, values, attended);
                let rows = output[start * whole..].chunks_exact_mut(whole);
                for ((row, sums), normaliser) in rows
                    .zip(attended.chunks_exact(width_padded))
                    .zip(normalisers)
                {
                    for (cell, sum) in row[first..][..width].iter_mut().zip(sums) {
                        *cell = sum * normaliser;
                    }
                }
            }
        }
    }
}

/// `length` zeros, aligned to a cache line.
fn aligned(memory: &mut Vec<f32>, length: usize) -> &mut [f32] {
    memory.clear();
    memory.resize(length + LANES, 0.0);
    let start = memory
        .as_ptr()
        .align_offset(LANES * size_of::<f32>())
        .min(LANES);
    &mut memory[start..][..length]
}

/// Multiplies [`QUERIES`] rows of `depth` numbers, a `stride` apart. The first stands in for any
/// that are missing.
#[inline(always)]
fn multiply<S: Simd>(
    simd: S,
    (rows, stride): (&[f32], usize),
    depth: usize,
    panels: &[f32],
    product: &mut [f32],
) {
    let mut left = [rows; QUERIES];
    for row in 0..QUERIES {
        left[row] = &rows
            .get(row * stride..)
            .filter(|rest| !rest.is_empty())
            .unwrap_or(rows)[..depth];
    }
    let product: &mut [[S::f32s; 2]] = cast_slice_mut(product);
    let width = product.len() / QUERIES;
    for (at, panel) in cast_slice::<_, [S::f32s; 2]>(panels)
        .chunks_exact(depth)
        .enumerate()
    {
        let mut sums = [[simd.splat_f32s(0.0); 2]; QUERIES];
        for step in 0..depth {
            for row in 0..QUERIES {
                let factor = simd.splat_f32s(left[row][step]);
                for side in 0..2 {
                    sums[row][side] =
                        simd.mul_add_e_f32s(factor, panel[step][side], sums[row][side]);
                }
            }
        }
        for row in 0..QUERIES {
            product[row * width + at] = sums[row];
        }
    }
}

/// The numerators of a softmax to the base 2. Returns their sum.
#[inline(always)]
fn exponentiate<S: Simd>(row: &mut [f32], scale: f32) -> f32 {
    let shift = -highest(row) * scale;
    for value in &mut *row {
        let power = fused::<S>(*value, scale, shift);
        let power = if power > LOWEST_POWER {
            power
        } else {
            LOWEST_POWER
        };
        let whole = power + ROUNDER;
        let rest = polynomial::<S, _>(POWER_OF_TWO, power - (whole - ROUNDER));
        *value = f32::from_bits(rest.to_bits().wrapping_add(whole.to_bits() << 23));
    }
    total(row)
}
