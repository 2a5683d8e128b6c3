//! Kernels for VNNI, the dot-product instructions of x86, on registers of 256 and of 512 bits.

use std::arch::x86_64::*;

use bytemuck::cast;
use pulp::x86::V4;

use super::avx2::{AVX2, multiply_pairs_by};
use super::{CHUNK_STEPS, Kernels, Panel, Sums, Vectors, strips, tiles};
use crate::lanes::{LANES, Line};

const NARROW_OUTPUTS: usize = 6;
const WIDE_OUTPUTS: usize = 12;

pub(super) const AVX_VNNI: Kernels = Kernels {
    name: "avx-vnni",
    is_supported: || is_x86_feature_detected!("avxvnni"),
    tile_outputs: NARROW_OUTPUTS,
    sums_in_16_bits: false,
    multiply: multiply_narrow,
    multiply_pairs: multiply_pairs_narrow,
    ..AVX2
};

pub(super) const AVX512_VNNI: Kernels = Kernels {
    name: "avx512-vnni",
    is_supported: || is_x86_feature_detected!("avx512vnni"),
    vectors: || V4::try_new().map(Vectors::Avx512),
    tile_outputs: WIDE_OUTPUTS,
    multiply: multiply_wide,
    multiply_pairs: multiply_pairs_wide,
    ..AVX_VNNI
};

#[target_feature(enable = "avx2,avxvnni")]
fn multiply_narrow(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    let mut ahead = panel.ahead;
    for (states, sums) in strips(states, sums.len()).zip(sums) {
        for (first, weights) in tiles::<NARROW_OUTPUTS>(panel) {
            let mut accumulators = [[_mm256_setzero_si256(); 2]; NARROW_OUTPUTS];
            for (weights, states) in weights.iter().zip(states) {
                _mm_prefetch::<_MM_HINT_T1>(ahead.cast());
                ahead = ahead.wrapping_add(1);
                for step in 0..CHUNK_STEPS {
                    let states: [__m256i; 2] = cast(states[step]);
                    for row in 0..NARROW_OUTPUTS {
                        let four = _mm256_set1_epi32(weights[row].0[step] as i32);
                        for half in 0..2 {
                            let sum = &mut accumulators[row][half];
                            *sum = _mm256_dpbusd_avx_epi32(*sum, states[half], four);
                        }
                    }
                }
            }
            sums[first..][..NARROW_OUTPUTS].copy_from_slice(&accumulators.map(cast));
        }
    }
}

#[target_feature(enable = "avx2,avxvnni")]
fn multiply_pairs_narrow(left: &[Line], right: &[Line], sums: &mut [Line; LANES]) {
    multiply_pairs_by(left, right, sums, |sum, one, other| {
        _mm256_dpwssd_avx_epi32(sum, one, other)
    });
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply_wide(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    match sums.len() {
        1 => multiply_strips::<1>(panel, states, sums),
        _ => multiply_strips::<2>(panel, states, sums),
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply_strips<const STRIPS: usize>(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    let (chunks, mut ahead) = (states.as_chunks::<CHUNK_STEPS>().0, panel.ahead);
    for (first, weights) in tiles::<WIDE_OUTPUTS>(panel) {
        let mut accumulators = [[_mm512_setzero_si512(); WIDE_OUTPUTS]; STRIPS];
        for chunk in 0..weights.len() {
            for line in 0..WIDE_OUTPUTS / 4 {
                _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(line).cast());
            }
            ahead = ahead.wrapping_add(WIDE_OUTPUTS / 4);
            let mut states = [&chunks[chunk]; STRIPS];
            for strip in 1..STRIPS {
                states[strip] = &chunks[strip * weights.len() + chunk];
            }
            for step in 0..CHUNK_STEPS {
                for row in 0..WIDE_OUTPUTS {
                    let four = _mm512_set1_epi32(weights[chunk][row].0[step] as i32);
                    for strip in 0..STRIPS {
                        let sum = &mut accumulators[strip][row];
                        *sum = _mm512_dpbusd_epi32(*sum, cast(states[strip][step]), four);
                    }
                }
            }
        }
        for strip in 0..STRIPS {
            for row in 0..WIDE_OUTPUTS {
                sums[strip][first + row] = cast(accumulators[strip][row]);
            }
        }
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply_pairs_wide(left: &[Line], right: &[Line], sums: &mut [Line; LANES]) {
    let mut accumulators = [_mm512_setzero_si512(); LANES];
    for (left, &right) in left.iter().zip(right) {
        for row in 0..LANES {
            let pair = _mm512_set1_epi32(left.0[row] as i32);
            accumulators[row] = _mm512_dpwssd_epi32(accumulators[row], cast(right), pair);
        }
    }
    *sums = cast(accumulators);
}
