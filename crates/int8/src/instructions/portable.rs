//! Kernels in plain Rust, for a processor without any of the other instruction sets.

use bytemuck::cast;

use super::{CHUNK_STEPS, Kernels, Panel, Strided, Sums, Vectors, strips, tiles};
use crate::lanes::{LANES, Line, ROUNDER};

const OUTPUTS: usize = 3;
const CHUNK: usize = 4 * CHUNK_STEPS;

pub(super) const PORTABLE: Kernels = Kernels {
    name: "portable",
    is_supported: || true,
    #[cfg(target_arch = "aarch64")]
    vectors: || pulp::aarch64::Neon::try_new().map(Vectors::Neon),
    #[cfg(not(target_arch = "aarch64"))]
    vectors: || Some(Vectors::Scalar),
    tile_outputs: OUTPUTS,
    has_unsigned_states: false,
    sums_in_16_bits: false,
    enter: || (),
    leave: || (),
    multiply,
    multiply_pairs,
    transpose: |from, to| transpose([8, 8], from, to),
};

/// Every processor multiplies floats quickly, and they hold a chunk's integer sums exactly.
fn multiply(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    for (states, sums) in strips(states, sums.len()).zip(sums) {
        sums.fill(Line::default());
        for (chunk, states) in states.iter().enumerate() {
            let states: [[f32; LANES]; CHUNK] = std::array::from_fn(|at| {
                let shift = 24 - 8 * (at % 4);
                states[at / 4]
                    .0
                    .map(|four| ((four << shift) as i32 >> 24) as f32)
            });
            for (first, weights) in tiles::<OUTPUTS>(panel) {
                let weights =
                    weights[chunk].map(|line| cast::<_, [i8; CHUNK]>(line).map(f32::from));
                let sums = &mut sums[first..][..OUTPUTS];
                for (sums, floats) in sums.iter_mut().zip(multiply_floats(&weights, &states)) {
                    for lane in 0..LANES {
                        let sum = floats[lane].to_bits().wrapping_sub(ROUNDER.to_bits());
                        sums.0[lane] = sums.0[lane].wrapping_add(sum);
                    }
                }
            }
        }
    }
}

/// The sums plus [`ROUNDER`].
#[inline(never)]
fn multiply_floats(
    weights: &[[f32; CHUNK]; OUTPUTS],
    states: &[[f32; LANES]; CHUNK],
) -> [[f32; LANES]; OUTPUTS] {
    let mut sums = [[ROUNDER; LANES]; OUTPUTS];
    for at in 0..CHUNK {
        for row in 0..OUTPUTS {
            for lane in 0..LANES {
                let (sum, weight, state) = (sums[row][lane], weights[row][at], states[at][lane]);
                // Without the instruction, `mul_add` is a slow function.
                sums[row][lane] = match cfg!(target_arch = "aarch64") {
                    true => weight.mul_add(state, sum),
                    false => weight * state + sum,
                };
            }
        }
    }
    sums
}

fn multiply_pairs(left: &[Line], right: &[Line], sums: &mut [Line; LANES]) {
    for (row, sums) in sums.iter_mut().enumerate() {
        let mut products = [0_i32; 2 * LANES];
        for (left, &right) in left.iter().zip(right) {
            let [left, right]: [[i16; 2 * LANES]; 2] = cast([Line([left.0[row]; LANES]), right]);
            for at in 0..2 * LANES {
                products[at] += i32::from(left[at]) * i32::from(right[at]);
            }
        }
        sums.0 = std::array::from_fn(|lane| (products[2 * lane] + products[2 * lane + 1]) as u32);
    }
}

#[inline(always)]
pub(super) fn transpose(
    [rows, columns]: [usize; 2],
    (from, from_stride): Strided<&[f32]>,
    (to, to_stride): Strided<&mut [f32]>,
) {
    for column in 0..columns {
        for (row, cell) in to[column * to_stride..][..rows].iter_mut().enumerate() {
            *cell = from[row * from_stride + column];
        }
    }
}
