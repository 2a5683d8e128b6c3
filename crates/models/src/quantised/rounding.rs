//! Rows of numbers in 8 bits, each with a scale of its own.
//!
//! A few of an encoder's features are far larger than the rest, and would leave those no bits. So
//! both factors of a product are first turned by the same Hadamard matrix, which spreads every
//! feature over its block and leaves the product as it was (Ashkboos et al. 2024, QuaRot).

use pulp::Simd;

use super::instructions::{ROUNDER, fused};

/// The features that are mixed: an odd power of 2. A row is padded to whole blocks.
pub(super) const BLOCK: usize = 128;
const LARGEST: f32 = 127.0;

#[derive(Default)]
pub(super) struct Rounded {
    /// Row by row. A byte is a signed number plus `zero`.
    pub(super) bytes: Vec<u8>,
    pub(super) scales: Vec<f32>,
    turned: Vec<[f32; BLOCK]>,
}

impl Rounded {
    /// Replaces its rows.
    #[inline(always)]
    pub(super) fn fill<'a, S: Simd>(&mut self, rows: impl Iterator<Item = &'a [f32]>, zero: u8) {
        self.bytes.clear();
        self.scales.clear();
        for row in rows {
            let (blocks, rest) = row.as_chunks::<BLOCK>();
            self.turned.resize(row.len().div_ceil(BLOCK), [0.0; BLOCK]);
            for (block, turned) in blocks.iter().zip(&mut self.turned) {
                turn(block, turned);
            }
            if !rest.is_empty() {
                let mut padded = [0.0; BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                turn(&padded, &mut self.turned[blocks.len()]);
            }
            let values = self.turned.as_flattened();
            // Sizes are in the order of their bits, and integers compare faster.
            let mut largest = f32::EPSILON.to_bits();
            for value in values {
                largest = largest.max(value.abs().to_bits());
            }
            let largest = f32::from_bits(largest);
            let (factor, shift) = (LARGEST / largest, ROUNDER + f32::from(zero));
            let start = self.bytes.len();
            self.bytes.resize(start + values.len(), 0);
            for (byte, &value) in self.bytes[start..].iter_mut().zip(values) {
                *byte = fused::<S>(value, factor, shift).to_bits() as u8;
            }
            // The matrix is orthogonal but for this factor.
            self.scales.push(largest / LARGEST / (BLOCK as f32).sqrt());
        }
    }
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
