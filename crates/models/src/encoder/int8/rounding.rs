//! Rows of numbers in 8 bits, each with a scale of its own.
//!
//! A few of an encoder's features are far larger than the rest, and would leave those no bits. So
//! both factors of a product are first turned by the same Hadamard matrix, which spreads every
//! feature over its block and leaves the product as it was (Ashkboos et al. 2024, QuaRot).

use super::instructions::{Instructions, ROUNDER};

/// The features that are mixed: an odd power of 2. A row is padded to whole blocks.
pub(super) const BLOCK: usize = 128;
/// The features whose products are summed in 16 bits, in two halves that take turns by pairs.
/// That doubles the speed of AVX2, at the price of coarser bytes: see [`Bound`].
pub(super) const RUN: usize = 32;
const LARGEST: f32 = 127.0;
/// What an unsigned byte adds to a signed number.
pub(super) const UNSIGNED_ZERO: u8 = 128;

/// What a row's bytes must keep within.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    /// A byte's own range.
    Byte,
    /// That, and sums of 16 bits.
    States,
    /// The same. A pair's sum is also within 128, so that its product with any unsigned pair fits
    /// in 16 bits.
    Weights,
}

/// A side of a product.
#[derive(Clone, Copy)]
pub(super) enum Factor<'a> {
    /// In unsigned bytes, less a centre that is a whole number of blocks long.
    States(&'a [f32]),
    /// In signed bytes.
    Weights,
}

impl Bound {
    /// The size of a step between bytes: the finest that keeps `values` within it.
    #[inline(always)]
    fn unit(self, values: &[f32]) -> f32 {
        // Sizes are in the order of their bits, and integers compare faster.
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
pub(super) struct Rounded {
    /// Row by row.
    pub(super) bytes: Vec<u8>,
    pub(super) scales: Vec<f32>,
    turned: Vec<[f32; BLOCK]>,
}

impl Rounded {
    /// Replaces its rows.
    #[inline(always)]
    pub(super) fn fill<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a [f32]>,
        factor: Factor<'_>,
        instructions: Instructions,
    ) {
        let (zero, bound) = match factor {
            Factor::States(_) => (ROUNDER + f32::from(UNSIGNED_ZERO), Bound::States),
            Factor::Weights => (ROUNDER, Bound::Weights),
        };
        let bound = if instructions.sums_in_16_bits() {
            bound
        } else {
            Bound::Byte
        };
        self.bytes.clear();
        self.scales.clear();
        for row in rows {
            self.turned.resize(row.len().div_ceil(BLOCK), [0.0; BLOCK]);
            for (at, (own, turned)) in row.chunks(BLOCK).zip(&mut self.turned).enumerate() {
                let mut block = own.first_chunk().copied().unwrap_or_else(|| padded(own));
                if let Factor::States(centre) = factor {
                    let centre = &centre.as_chunks::<BLOCK>().0[at];
                    for at in 0..BLOCK {
                        block[at] -= centre[at];
                    }
                }
                turn(&block, turned);
            }
            let values = self.turned.as_flattened();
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
fn turn(block: &[f32; BLOCK], turned: &mut [f32; BLOCK]) {
    let mut spare = [0.0; BLOCK];
    step(block, turned);
    for _ in 0..BLOCK.ilog2() / 2 {
        step(turned, &mut spare);
        step(&spare, turned);
    }
}

#[inline(always)]
fn step(old: &[f32; BLOCK], new: &mut [f32; BLOCK]) {
    for at in 0..BLOCK / 2 {
        new[at] = old[2 * at] + old[2 * at + 1];
        new[at + BLOCK / 2] = old[2 * at] - old[2 * at + 1];
    }
}
