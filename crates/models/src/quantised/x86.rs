//! Tiles of 8-bit products on x86. All give the same sums, and none saturates.

#![expect(
    unsafe_code,
    reason = "these instructions exist only on some processors"
)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};
use pulp::x86::{V3, V4};
use pulp::{Simd, WithSimd};

use super::product::{COLUMNS, ROWS, Step, Tile};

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
    /// From the fastest.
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

    pub(super) fn run(self, work: impl WithSimd<Output = ()>) {
        match self.0 {
            Kind::Avx512Vnni(simd) => Simd::vectorize(simd, work),
            Kind::AvxVnni(simd) | Kind::Avx2(simd) => Simd::vectorize(simd, work),
        }
    }

    /// VNNI multiplies unsigned bytes by signed ones.
    pub(super) fn is_unsigned(self) -> bool {
        !matches!(self.0, Kind::Avx2(_))
    }

    /// Writes the products of [`ROWS`] rows with a panel. If the rows are unsigned, each column's
    /// sum starts at its offset.
    pub(super) fn tile(
        self,
        rows: &[u8],
        panel: &[Step],
        offsets: &[i32; COLUMNS],
        sums: &mut Tile,
    ) {
        // SAFETY: `available` has seen that the processor has each function's features.
        unsafe {
            match self.0 {
                Kind::Avx512Vnni(_) => avx512_vnni(rows, panel, offsets, sums),
                Kind::AvxVnni(_) => avx_vnni(rows, panel, offsets, sums),
                Kind::Avx2(_) => avx2(rows, panel, sums),
            }
        }
    }
}

/// Four bytes at a time.
type Rows<'a> = [&'a [[u8; 4]]; ROWS];

/// Rows that are plainly as long as the panel, so that no index is checked in a loop over it.
#[inline(always)]
fn cut<'a>(bytes: &'a [u8], panel: &[Step]) -> Rows<'a> {
    let mut rows: Rows<'_> = [&[]; ROWS];
    for row in 0..ROWS {
        rows[row] = &bytes.as_chunks().0[row * panel.len()..][..panel.len()];
    }
    rows
}

/// Asks for one cache line of a later step. A short text would otherwise wait for every weight.
#[inline]
#[target_feature(enable = "sse")]
fn prefetch(step: &Step, line: usize) {
    let later = std::ptr::from_ref(step).wrapping_add(16).cast::<i8>();
    _mm_prefetch::<_MM_HINT_T0>(later.wrapping_add(64 * line));
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn avx512_vnni(rows: &[u8], panel: &[Step], offsets: &[i32; COLUMNS], sums: &mut Tile) {
    let (rows, mut own) = (cut(rows, panel), [cast::<_, [__m512i; 4]>(*offsets); ROWS]);
    for at in 0..panel.len() {
        let weights: [__m512i; 4] = cast(panel[at]);
        for line in 0..4 {
            prefetch(&panel[at], line);
        }
        for row in 0..ROWS {
            let four = _mm512_set1_epi32(i32::from_le_bytes(rows[row][at]));
            for part in 0..4 {
                own[row][part] = _mm512_dpbusd_epi32(own[row][part], four, weights[part]);
            }
        }
    }
    *sums = cast(own);
}

#[target_feature(enable = "avx2,avxvnni")]
fn avx_vnni(rows: &[u8], panel: &[Step], offsets: &[i32; COLUMNS], sums: &mut Tile) {
    let rows = cut(rows, panel);
    for (quarter, &offsets) in offsets.as_chunks::<16>().0.iter().enumerate() {
        let mut own = [cast::<_, [__m256i; 2]>(offsets); ROWS];
        for at in 0..panel.len() {
            let weights: [__m256i; 2] = cast(panel[at].as_chunks::<16>().0[quarter]);
            prefetch(&panel[at], quarter);
            for row in 0..ROWS {
                let four = _mm256_set1_epi32(i32::from_le_bytes(rows[row][at]));
                for part in 0..2 {
                    own[row][part] = _mm256_dpbusd_avx_epi32(own[row][part], four, weights[part]);
                }
            }
        }
        for (sums, own) in sums.iter_mut().zip(own) {
            sums[16 * quarter..][..16].copy_from_slice(cast_slice(&own));
        }
    }
}

/// A weight's sign moves to the other factor. Two products of at most 127² then fit in 16 bits.
#[target_feature(enable = "avx2")]
fn avx2(rows: &[u8], panel: &[Step], sums: &mut Tile) {
    let (rows, ones) = (cut(rows, panel), _mm256_set1_epi16(1));
    for eighth in 0..COLUMNS / 8 {
        let mut own = [_mm256_setzero_si256(); ROWS];
        for at in 0..panel.len() {
            let weights: __m256i = cast(panel[at].as_chunks::<8>().0[eighth]);
            prefetch(&panel[at], eighth / 2);
            let sizes = _mm256_abs_epi8(weights);
            for row in 0..ROWS {
                let four = _mm256_set1_epi32(i32::from_le_bytes(rows[row][at]));
                let pairs = _mm256_maddubs_epi16(sizes, _mm256_sign_epi8(four, weights));
                own[row] = _mm256_add_epi32(own[row], _mm256_madd_epi16(pairs, ones));
            }
        }
        for (sums, own) in sums.iter_mut().zip(own) {
            sums[8 * eighth..][..8].copy_from_slice(cast_slice(&[own]));
        }
    }
}
