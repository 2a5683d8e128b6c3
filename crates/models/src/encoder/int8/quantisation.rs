//! Per-row int8 quantisation.
//!
//! A few outlier features are far larger than the rest, and would leave those no bits. So both
//! operands of a product are first rotated by the same Hadamard matrix, which spreads every feature
//! over its block and leaves the product unchanged (Ashkboos et al. 2024, QuaRot).

use super::instructions::{Instructions, ROUNDER};

/// The number of features that are rotated together: an odd power of 2. A row is padded to whole
/// blocks.
pub(super) const BLOCK: usize = 128;
/// The features whose products are summed in 16 bits, in two halves that take turns by pairs.
/// That doubles the speed of AVX2, at the price of coarser quantisation: see [`Bound`].
pub(super) const RUN: usize = 32;
const LARGEST: f32 = 127.0;
/// What an unsigned byte adds to a signed number.
pub(super) const UNSIGNED_ZERO: u8 = 128;

/// The limits on a quantised row.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    /// The range of int8.
    Byte,
    /// The range of int8, and no overflow of 16-bit sums.
    States,
    /// As for `States`, and a pair's sum is within 128, so that its product with any unsigned pair
    /// fits in 16 bits.
    Weights,
}

/// An operand of a matrix product.
#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    /// Activations, as unsigned bytes, minus a centre that is a whole number of blocks long.
    States(&'a [f32]),
    /// In signed bytes.
    Weights,
}

impl Bound {
    /// The quantisation step: the smallest that keeps `values` within the bound.
    #[inline(always)]
    fn unit(self, values: &[f32]) -> f32 {
        // Magnitudes sort as their bits do, and integers compare faster.
        let mut largest = f32::EPSILON.to_bits();
        for value in values {
            largest = largest.max(value.abs().to_bits());
        }
        if self == Self::Weights {
            for [first, second] in values.as_chunks().0 {
                largest = largest.max((first + second).abs().to_bits());
            }
        }
        // The greatest length of half a run. Rounding adds at most 2, and by Cauchy and Schwarz its
        // sum is then within 204 × 160, which is under 2¹⁵.
        let limit = match self {
            Self::Byte => return f32::from_bits(largest) / LARGEST,
            Self::States => 202.0,
            Self::Weights => 158.0,
        };
        let mut longest = [0.0; 4];
        for run in values.as_chunks::<RUN>().0 {
            let mut squares = [0.0; 4];
            for four in run.as_chunks::<4>().0 {
                for at in 0..4 {
                    squares[at] += four[at] * four[at];
                }
            }
            for at in 0..4 {
                let half = squares[at] + squares[at ^ 1];
                longest[at] = if half > longest[at] {
                    half
                } else {
                    longest[at]
                };
            }
        }
        let longest = longest.into_iter().fold(0.0, f32::max).sqrt();
        (f32::from_bits(largest) / LARGEST).max(longest / limit)
    }
}

#[derive(Default)]
pub(super) struct QuantisedRows {
    /// Row by row.
    pub(super) bytes: Vec<u8>,
    pub(super) scales: Vec<f32>,
    rotated: Vec<[f32; BLOCK]>,
}

impl QuantisedRows {
    /// Replaces its contents with the quantised `rows`.
    #[inline(always)]
    pub(super) fn fill<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a [f32]>,
        operand: Operand<'_>,
        instructions: Instructions,
    ) {
        let (zero, bound) = match operand {
            Operand::States(_) => (ROUNDER + f32::from(UNSIGNED_ZERO), Bound::States),
            Operand::Weights => (ROUNDER, Bound::Weights),
        };
        let bound = if instructions.sums_in_16_bits() {
            bound
        } else {
            Bound::Byte
        };
        self.bytes.clear();
        self.scales.clear();
        for row in rows {
            self.rotated.resize(row.len().div_ceil(BLOCK), [0.0; BLOCK]);
            for (at, (chunk, rotated)) in row.chunks(BLOCK).zip(&mut self.rotated).enumerate() {
                let mut block = chunk
                    .first_chunk()
                    .copied()
                    .unwrap_or_else(|| padded(chunk));
                if let Operand::States(centre) = operand {
                    let centre = &centre.as_chunks::<BLOCK>().0[at];
                    for at in 0..BLOCK {
                        block[at] -= centre[at];
                    }
                }
                hadamard(&block, rotated);
            }
            let values = self.rotated.as_flattened();
            let unit = bound.unit(values);
            let steps = unit.recip();
            let start = self.bytes.len();
            self.bytes.resize(start + values.len(), 0);
            for (byte, &value) in self.bytes[start..].iter_mut().zip(values) {
                // Not fused, so that a tie goes the same way on every processor.
                *byte = (value * steps + zero).to_bits() as u8;
            }
            // The matrix is orthogonal but for this factor.
            self.scales.push(unit / (BLOCK as f32).sqrt());
        }
    }
}

fn padded(values: &[f32]) -> [f32; BLOCK] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0))
}

/// The fast Walsh–Hadamard transform, in the form whose steps are all alike.
#[inline(always)]
fn hadamard(block: &[f32; BLOCK], rotated: &mut [f32; BLOCK]) {
    let mut spare = [0.0; BLOCK];
    step(block, rotated);
    for _ in 0..BLOCK.ilog2() / 2 {
        step(rotated, &mut spare);
        step(&spare, rotated);
    }
}

#[inline(always)]
fn step(old: &[f32; BLOCK], new: &mut [f32; BLOCK]) {
    for at in 0..BLOCK / 2 {
        new[at] = old[2 * at] + old[2 * at + 1];
        new[at + BLOCK / 2] = old[2 * at] - old[2 * at + 1];
    }
}
