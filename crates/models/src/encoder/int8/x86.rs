//! Int8 matrix multiplication tiles on x86. None saturates or overflows.

#![expect(
    unsafe_code,
    reason = "these instructions exist only on some processors"
)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};
use pulp::x86::{V3, V4};
use pulp::{Simd, WithSimd};

use super::matmul::{COLUMNS, Panel, ROWS, Step, Tile};
use super::quantisation::RUN;

/// An extension that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Avx512Vnni(V4),
    AvxVnni(V3),
    Avx2(V3),
}

impl Extension {
    /// Those that this processor supports, fastest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        let wide = V4::try_new().filter(|_| is_x86_feature_detected!("avx512vnni"));
        let narrow = V3::try_new().filter(|_| is_x86_feature_detected!("avxvnni"));
        let kinds = [
            wide.map(Kind::Avx512Vnni),
            narrow.map(Kind::AvxVnni),
            V3::try_new().map(Kind::Avx2),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    pub(super) fn name(self) -> &'static str {
        match self.0 {
            Kind::Avx512Vnni(_) => "avx512-vnni",
            Kind::AvxVnni(_) => "avx-vnni",
            Kind::Avx2(_) => "avx2",
        }
    }

    pub(super) fn sums_in_16_bits(self) -> bool {
        matches!(self.0, Kind::Avx2(_))
    }

    pub(super) fn run(self, work: impl WithSimd<Output = ()>) {
        match self.0 {
            Kind::Avx512Vnni(simd) => Simd::vectorize(simd, work),
            Kind::AvxVnni(simd) | Kind::Avx2(simd) => Simd::vectorize(simd, work),
        }
    }

    /// Writes the products of [`ROWS`] rows of unsigned bytes with a panel. `tile` is this tile's
    /// index within the panel.
    pub(super) fn tile(self, rows: &[u8], tile: usize, panel: Panel<'_>, sums: &mut Tile) {
        let Panel {
            weights,
            offsets,
            run_offsets,
        } = panel;
        let next = run_offsets.as_ptr_range().end.cast::<Line>();
        let ahead = next.wrapping_add(tile % 4 * weights.len());
        // SAFETY: `available` has seen that the processor has each function's features.
        unsafe {
            match self.0 {
                Kind::Avx512Vnni(_) => avx512_vnni(rows, weights, ahead, offsets, sums),
                Kind::AvxVnni(_) => avx_vnni(rows, weights, offsets, sums),
                Kind::Avx2(_) => avx2(rows, weights, run_offsets, sums),
            }
        }
    }
}

/// A line of the cache, which is a quarter of a [`Step`].
type Line = [i8; 64];
/// Four bytes at a time.
type Rows<'a> = [&'a [[u8; 4]]; ROWS];

/// Rows that the compiler knows to be as long as the panel, so that loops need no bounds checks.
#[inline(always)]
fn split_rows<'a>(bytes: &'a [u8], panel: &[Step]) -> Rows<'a> {
    let mut rows: Rows<'_> = [&[]; ROWS];
    for row in 0..ROWS {
        rows[row] = &bytes.as_chunks().0[row * panel.len()..][..panel.len()];
    }
    rows
}

/// Prefetches one cache line of a later step. A short text would otherwise wait for every weight.
#[inline]
#[target_feature(enable = "sse")]
fn prefetch(step: &Step, line: usize) {
    let later = std::ptr::from_ref(step).wrapping_add(16).cast::<i8>();
    _mm_prefetch::<_MM_HINT_T0>(later.wrapping_add(64 * line));
}

/// This kernel is memory-bound, so each tile prefetches a quarter of the next panel, from `ahead`.
#[target_feature(enable = "avx512f,avx512vnni")]
fn avx512_vnni(
    rows: &[u8],
    panel: &[Step],
    ahead: *const Line,
    offsets: &[i32; COLUMNS],
    sums: &mut Tile,
) {
    let (rows, mut accumulators) = (
        split_rows(rows, panel),
        [cast::<_, [__m512i; 4]>(*offsets); ROWS],
    );
    for at in 0..panel.len() {
        let weights: [__m512i; 4] = cast(panel[at]);
        _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(at).cast());
        for row in 0..ROWS {
            let four = _mm512_set1_epi32(i32::from_le_bytes(rows[row][at]));
            for part in 0..4 {
                accumulators[row][part] =
                    _mm512_dpbusd_epi32(accumulators[row][part], four, weights[part]);
            }
        }
    }
    *sums = cast(accumulators);
}

#[target_feature(enable = "avx2,avxvnni")]
fn avx_vnni(rows: &[u8], panel: &[Step], offsets: &[i32; COLUMNS], sums: &mut Tile) {
    let rows = split_rows(rows, panel);
    for (quarter, &offsets) in offsets.as_chunks::<16>().0.iter().enumerate() {
        let mut accumulators = [cast::<_, [__m256i; 2]>(offsets); ROWS];
        for at in 0..panel.len() {
            let weights: [__m256i; 2] = cast(panel[at].as_chunks::<16>().0[quarter]);
            prefetch(&panel[at], quarter);
            for row in 0..ROWS {
                let four = _mm256_set1_epi32(i32::from_le_bytes(rows[row][at]));
                for part in 0..2 {
                    accumulators[row][part] =
                        _mm256_dpbusd_avx_epi32(accumulators[row][part], four, weights[part]);
                }
            }
        }
        for (sums, accumulators) in sums.iter_mut().zip(accumulators) {
            sums[16 * quarter..][..16].copy_from_slice(cast_slice(&accumulators));
        }
    }
}

/// Widening a sum costs as much as multiplying, so it is done once in a [`RUN`].
#[target_feature(enable = "avx2")]
fn avx2(rows: &[u8], panel: &[Step], run_offsets: &[Step], sums: &mut Tile) {
    let (rows, ones) = (split_rows(rows, panel), _mm256_set1_epi16(1));
    let mut wide = [[_mm256_setzero_si256(); COLUMNS / 8]; ROWS];
    for (run, offsets) in run_offsets.iter().enumerate() {
        // An end that is not fixed keeps the compiler from unrolling into more sums than it has
        // registers for.
        let steps = run * RUN / 4..panel.len().min((run + 1) * RUN / 4);
        for quarter in 0..4 {
            let mut accumulators =
                [cast::<_, [__m256i; 2]>(offsets.as_chunks::<16>().0[quarter]); ROWS];
            for at in steps.clone() {
                let weights: [__m256i; 2] = cast(panel[at].as_chunks::<16>().0[quarter]);
                prefetch(&panel[at], quarter);
                for row in 0..ROWS {
                    let four = _mm256_set1_epi32(i32::from_le_bytes(rows[row][at]));
                    for part in 0..2 {
                        let pairs = _mm256_maddubs_epi16(four, weights[part]);
                        accumulators[row][part] = _mm256_add_epi16(accumulators[row][part], pairs);
                    }
                }
            }
            for row in 0..ROWS {
                for part in 0..2 {
                    let sum = &mut wide[row][2 * quarter + part];
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(accumulators[row][part], ones));
                }
            }
        }
    }
    *sums = cast(wide);
}
