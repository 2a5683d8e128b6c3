//! Kernels for AVX2, which has no instruction that sums products of bytes in 32 bits.

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;
use pulp::x86::V3;

use super::portable::PORTABLE;
use super::{Kernels, PANEL, Panel, RUN, Strided, Sums, Vectors, strips, tiles};
use crate::lanes::{LANES, Line};

const OUTPUTS: usize = 6;

pub(super) const AVX2: Kernels = Kernels {
    name: "avx2",
    vectors: || V3::try_new().map(Vectors::Avx2),
    tile_outputs: OUTPUTS,
    has_unsigned_states: true,
    sums_in_16_bits: true,
    multiply,
    multiply_pairs,
    transpose,
    ..PORTABLE
};

/// Widening a sum costs as much as multiplying, so it is done once in a [`RUN`]. The loop is in
/// assembly because it needs all sixteen registers, and the compiler spills when it unrolls.
#[target_feature(enable = "avx2")]
fn multiply(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    const { assert!(RUN == 32 && OUTPUTS == 6) };
    let runs = 2 * panel.weights.len() / PANEL;
    let mut ahead = panel.ahead;
    for (states, sums) in strips(states, sums.len()).zip(sums) {
        sums.fill(Line::default());
        for (first, weights) in tiles::<OUTPUTS>(panel) {
            let offsets = &panel.run_offsets[first * runs..][..OUTPUTS * runs];
            // SAFETY: for each chunk of `weights` it reads one of `states`, which has as many, and
            // two runs of `offsets`. It writes six lines of `sums`.
            unsafe {
                asm!(
                    // Output `row` has its sums in the registers `row` and `other`.
                    ".macro each_output instructions, run, step",
                    r"    \instructions 0, 6, \run, \step",
                    r"    \instructions 1, 7, \run, \step",
                    r"    \instructions 2, 8, \run, \step",
                    r"    \instructions 3, 9, \run, \step",
                    r"    \instructions 4, 10, \run, \step",
                    r"    \instructions 5, 11, \run, \step",
                    ".endm",
                    ".macro start row, other, run, step",
                    r"    vbroadcastss ymm\row, dword ptr [{offsets} + 24 * \run + 4 * \row]",
                    r"    vmovdqa ymm\other, ymm\row",
                    ".endm",
                    ".macro accumulate row, other, run, step",
                    r"    vbroadcastss ymm14, dword ptr [{weights} + 64 * \row + 32 * \run + 4 * \step]",
                    "    vpmaddubsw ymm15, ymm12, ymm14",
                    "    vpmaddubsw ymm14, ymm13, ymm14",
                    r"    vpaddw ymm\row, ymm\row, ymm15",
                    r"    vpaddw ymm\other, ymm\other, ymm14",
                    ".endm",
                    ".macro widen row, other, run, step",
                    r"    vpmaddwd ymm\row, ymm\row, ymm12",
                    r"    vpmaddwd ymm\other, ymm\other, ymm12",
                    r"    vpaddd ymm\row, ymm\row, [{sums} + 64 * \row]",
                    r"    vpaddd ymm\other, ymm\other, [{sums} + 64 * \row + 32]",
                    r"    vmovdqa [{sums} + 64 * \row], ymm\row",
                    r"    vmovdqa [{sums} + 64 * \row + 32], ymm\other",
                    ".endm",
                    "2:",
                    "prefetcht1 [{ahead}]",
                    ".irp run, 0, 1",
                    r"    each_output start, \run, 0",
                    "    .irp step, 0, 1, 2, 3, 4, 5, 6, 7",
                    r"        vmovdqa ymm12, [{states} + 512 * \run + 64 * \step]",
                    r"        vmovdqa ymm13, [{states} + 512 * \run + 64 * \step + 32]",
                    r"        each_output accumulate, \run, \step",
                    "    .endr",
                    "    vbroadcastss ymm12, dword ptr [{ones}]",
                    "    each_output widen, 0, 0",
                    ".endr",
                    "add {ahead}, 64",
                    "add {offsets}, 48",
                    "add {weights}, 384",
                    "add {states}, 1024",
                    "dec {chunks}",
                    "jnz 2b",
                    ".irp name, each_output, start, accumulate, widen",
                    r"    .purgem \name",
                    ".endr",
                    chunks = inout(reg) weights.len() => _,
                    weights = inout(reg) weights.as_ptr() => _,
                    states = inout(reg) states.as_ptr() => _,
                    offsets = inout(reg) offsets.as_ptr() => _,
                    ahead = inout(reg) ahead,
                    sums = in(reg) sums[first..][..OUTPUTS].as_mut_ptr(),
                    ones = in(reg) &0x0001_0001_u32,
                    out("ymm0") _, out("ymm1") _, out("ymm2") _, out("ymm3") _,
                    out("ymm4") _, out("ymm5") _, out("ymm6") _, out("ymm7") _,
                    out("ymm8") _, out("ymm9") _, out("ymm10") _, out("ymm11") _,
                    out("ymm12") _, out("ymm13") _, out("ymm14") _, out("ymm15") _,
                    options(nostack),
                );
            }
        }
    }
}

#[target_feature(enable = "avx2")]
fn multiply_pairs(left: &[Line], right: &[Line], sums: &mut [Line; LANES]) {
    multiply_pairs_by(left, right, sums, |sum, one, other| {
        _mm256_add_epi32(sum, _mm256_madd_epi16(one, other))
    });
}

/// `accumulate` adds the products of two registers of pairs to a sum.
#[inline(always)]
pub(super) fn multiply_pairs_by(
    left: &[Line],
    right: &[Line],
    sums: &mut [Line; LANES],
    accumulate: impl Fn(__m256i, __m256i, __m256i) -> __m256i,
) {
    for (quarter, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let mut accumulators: [[__m256i; 2]; 4] = cast([Line::default(); 4]);
        for (left, &right) in left.iter().zip(right) {
            let right: [__m256i; 2] = cast(right);
            for row in 0..4 {
                let pair = cast([left.0[4 * quarter + row]; 8]);
                for half in 0..2 {
                    let sum = &mut accumulators[row][half];
                    *sum = accumulate(*sum, right[half], pair);
                }
            }
        }
        *sums = cast(accumulators);
    }
}

#[target_feature(enable = "avx2")]
fn transpose((from, from_stride): Strided<&[f32]>, (to, to_stride): Strided<&mut [f32]>) {
    let mut rows = [_mm256_setzero_ps(); 8];
    for at in 0..8 {
        rows[at] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[at * from_stride..][..8]));
    }
    // Two rounds of interleaving transpose each quarter, and the halves then change places.
    for _ in 0..2 {
        let old = rows;
        for (at, other) in [0, 1, 4, 5].into_iter().zip([0, 2, 4, 6]) {
            rows[other] = _mm256_unpacklo_ps(old[at], old[at + 2]);
            rows[other + 1] = _mm256_unpackhi_ps(old[at], old[at + 2]);
        }
    }
    for at in 0..4 {
        let low: [f32; 8] = cast(_mm256_permute2f128_ps::<0x20>(rows[at], rows[at + 4]));
        let high: [f32; 8] = cast(_mm256_permute2f128_ps::<0x31>(rows[at], rows[at + 4]));
        to[at * to_stride..][..8].copy_from_slice(&low);
        to[(at + 4) * to_stride..][..8].copy_from_slice(&high);
    }
}
