//! Kernels for ARM's dot-product instructions, which Apple's processors and Graviton 2 and later
//! have.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::portable::PORTABLE;
use super::{Kernels, Panel, Sums, strips, tiles};
use crate::lanes::{LANES, Line};

const OUTPUTS: usize = 4;

pub(super) const DOT_PRODUCT: Kernels = Kernels {
    name: "neon-dotprod",
    is_supported: || is_aarch64_feature_detected!("dotprod"),
    tile_outputs: OUTPUTS,
    multiply,
    multiply_pairs,
    ..PORTABLE
};

type Accumulators = [[int32x4_t; 4]; OUTPUTS];

#[target_feature(enable = "dotprod")]
fn multiply(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    for (states, sums) in strips(states, sums.len()).zip(sums) {
        for (first, weights) in tiles::<OUTPUTS>(panel) {
            let mut accumulators: Accumulators = [[vdupq_n_s32(0); 4]; OUTPUTS];
            for (weights, states) in weights.iter().zip(states) {
                for (quarter, states) in states.as_chunks::<4>().0.iter().enumerate() {
                    let mut steps = [vdupq_n_s8(0); OUTPUTS];
                    for row in 0..OUTPUTS {
                        steps[row] = cast(weights[row].0.as_chunks::<4>().0[quarter]);
                    }
                    accumulate::<0>(&mut accumulators, states, steps);
                    accumulate::<1>(&mut accumulators, states, steps);
                    accumulate::<2>(&mut accumulators, states, steps);
                    accumulate::<3>(&mut accumulators, states, steps);
                }
            }
            sums[first..][..OUTPUTS].copy_from_slice(&accumulators.map(cast));
        }
    }
}

/// Adds the products of one of four steps.
#[inline]
#[target_feature(enable = "dotprod")]
fn accumulate<const STEP: usize>(
    accumulators: &mut Accumulators,
    states: &[Line; 4],
    weights: [int8x16_t; OUTPUTS],
) {
    let states: [int8x16_t; 4] = cast(states[STEP]);
    for part in 0..4 {
        for row in 0..OUTPUTS {
            // SAFETY: it only computes on registers. Its intrinsic is not yet stable.
            unsafe {
                asm!(
                    "sdot {:v}.4s, {:v}.16b, {:v}.4b[{}]",
                    inout(vreg) accumulators[row][part],
                    in(vreg) states[part],
                    in(vreg) weights[row],
                    const STEP,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
    }
}

#[target_feature(enable = "neon")]
fn multiply_pairs(left: &[Line], right: &[Line], sums: &mut [Line; LANES]) {
    for (quarter, sums) in sums.as_chunks_mut::<OUTPUTS>().0.iter_mut().enumerate() {
        let mut accumulators: Accumulators = [[vdupq_n_s32(0); 4]; OUTPUTS];
        for (left, &right) in left.iter().zip(right) {
            let (left, right): ([i16; 8], [[int16x8_t; 2]; 2]) =
                (cast(left.0.as_chunks::<4>().0[quarter]), cast(right));
            for (half, [one, other]) in right.into_iter().enumerate() {
                let sides = [vuzp1q_s16(one, other), vuzp2q_s16(one, other)];
                for side in 0..2 {
                    for row in 0..OUTPUTS {
                        let (sums, factor) = (&mut accumulators[row], left[2 * row + side]);
                        sums[2 * half] =
                            vmlal_n_s16(sums[2 * half], vget_low_s16(sides[side]), factor);
                        sums[2 * half + 1] =
                            vmlal_high_n_s16(sums[2 * half + 1], sides[side], factor);
                    }
                }
            }
        }
        *sums = cast(accumulators);
    }
}
