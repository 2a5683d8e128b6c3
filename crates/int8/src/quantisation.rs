//! Per-row int8 quantisation.
//!
//! A few outlier features are far larger than the rest, and would leave those no bits. So both
//! operands of a product are first rotated by the same Hadamard matrix, which spreads every feature
//! over its block and leaves the product unchanged (Ashkboos et al. 2024, QuaRot).

use pulp::Simd;

use crate::instructions::{Instructions, RUN, vectorised};
use crate::lanes::{Lanes, Line, ROUNDER};

/// The number of features that are rotated together. A row is padded to whole blocks.
pub(crate) const BLOCK: usize = 128;
const LARGEST: f32 = 127.0;
/// What an unsigned byte adds to a signed number.
pub(crate) const UNSIGNED_ZERO: u8 = 128;

/// An operand of a matrix product.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    /// Activations, minus a centre that is a whole number of blocks long.
    States(&'a [f32]),
    Weights,
}

/// Quantised strips.
#[derive(Default)]
pub(crate) struct Quantised {
    /// Strip by strip, with four features in each lane.
    pub(crate) bytes: Vec<Line>,
    /// One for each strip.
    pub(crate) scales: Vec<Line>,
    rotated: Vec<[Line; BLOCK]>,
}

impl Quantised {
    /// Replaces its contents with the quantised `strips`.
    pub(crate) fn fill(
        &mut self,
        instructions: Instructions,
        strips: &[Line],
        width: usize,
        operand: Operand<'_>,
    ) {
        let (blocks, count) = (width.div_ceil(BLOCK), strips.len() / width);
        // Sizes alternate, and growing again would clear the memory.
        if self.rotated.len() < blocks {
            self.rotated.resize(blocks, [Line::default(); BLOCK]);
        }
        let steps = blocks * BLOCK / 4;
        (self.bytes).resize(self.bytes.len().max(count * steps), Line::default());
        self.scales.clear();
        let rotated = &mut self.rotated[..blocks];
        for (strip, bytes) in strips.chunks(width).zip(self.bytes.chunks_mut(steps)) {
            self.scales.push(vectorised!(instructions, |simd| {
                quantise(simd, instructions, strip, operand, rotated, bytes)
            }));
        }
    }
}

/// Returns the scale of each row.
#[inline(always)]
fn quantise<S: Simd>(
    simd: S,
    instructions: Instructions,
    strip: &[Line],
    operand: Operand<'_>,
    rotated: &mut [[Line; BLOCK]],
    bytes: &mut [Line],
) -> Line {
    let mut extremes = Extremes::new(simd);
    for (at, (block, rotated)) in strip.chunks(BLOCK).zip(&mut *rotated).enumerate() {
        let centre = match operand {
            Operand::States(centre) => &centre.as_chunks().0[at],
            Operand::Weights => &[0.0; BLOCK],
        };
        match block.first_chunk() {
            Some(block) => rotate(simd, block, centre, rotated),
            None => rotate(simd, &padded(block), centre, rotated),
        }
        extremes.include(rotated, instructions.sums_in_16_bits(), operand);
    }
    let unit = unit(extremes, operand);
    let is_unsigned = matches!(operand, Operand::States(_)) && instructions.has_unsigned_states();
    let signs = Lanes::splat_bits(simd, if is_unsigned { 0 } else { 0x8080_8080 });
    let zero = Lanes::splat(simd, ROUNDER + f32::from(UNSIGNED_ZERO));
    // The rounder's own bits, as the shifts below leave them.
    let excess = ROUNDER.to_bits().wrapping_mul(0x0101_0101);
    let steps = unit.recip();
    for (four, bytes) in rotated.as_flattened().as_chunks::<4>().0.iter().zip(bytes) {
        let mut packed = Lanes::splat_bits(simd, excess.wrapping_neg());
        for at in 0..4 {
            // Not fused, so that a tie goes the same way on every processor.
            let byte = Lanes::new(simd, four[at]) * steps + zero;
            packed = packed.wrapping_add(byte.shift_left(8 * at as u32));
        }
        *bytes = packed.xor(signs).line;
    }
    // The matrix is orthogonal but for this factor.
    unit.divide(Lanes::splat(simd, (BLOCK as f32).sqrt())).line
}

fn padded(block: &[Line]) -> [Line; BLOCK] {
    std::array::from_fn(|at| block.get(at).copied().unwrap_or_default())
}

/// The fast Walsh–Hadamard transform of a centred block.
#[inline(always)]
fn rotate<S: Simd>(
    simd: S,
    block: &[Line; BLOCK],
    centre: &[f32; BLOCK],
    rotated: &mut [Line; BLOCK],
) {
    for first in (0..BLOCK).step_by(4) {
        let mut values = [Lanes::splat(simd, 0.0); 4];
        for at in 0..4 {
            values[at] =
                Lanes::new(simd, block[first + at]) - Lanes::splat(simd, centre[first + at]);
        }
        butterflies(&mut values);
        for at in 0..4 {
            rotated[first + at] = values[at].line;
        }
    }
    stages::<S, 8, 4>(simd, rotated);
    stages::<S, 4, 32>(simd, rotated);
}

/// The transform of every `N` values that are a `STRIDE` apart.
#[inline(always)]
fn stages<S: Simd, const N: usize, const STRIDE: usize>(simd: S, block: &mut [Line; BLOCK]) {
    for group in 0..BLOCK / N {
        let first = group / STRIDE * STRIDE * N + group % STRIDE;
        let mut values = [Lanes::splat(simd, 0.0); N];
        for at in 0..N {
            values[at].line = block[first + at * STRIDE];
        }
        butterflies(&mut values);
        for at in 0..N {
            block[first + at * STRIDE] = values[at].line;
        }
    }
}

#[inline(always)]
fn butterflies<S: Simd, const N: usize>(values: &mut [Lanes<S>; N]) {
    for _ in 0..N.ilog2() {
        let old = *values;
        for at in 0..N / 2 {
            values[at] = old[2 * at] + old[2 * at + 1];
            values[at + N / 2] = old[2 * at] - old[2 * at + 1];
        }
    }
}

/// What limits the quantisation of each row.
#[derive(Clone, Copy)]
struct Extremes<S> {
    simd: S,
    magnitude: Lanes<S>,
    /// The greatest squared length of half a [`RUN`], if sums are in 16 bits.
    half_run: Lanes<S>,
}

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self {
            simd,
            magnitude: Lanes::splat(simd, f32::EPSILON),
            half_run: Lanes::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    fn include(&mut self, block: &[Line; BLOCK], sums_in_16_bits: bool, operand: Operand<'_>) {
        let simd = self.simd;
        for &line in block {
            self.magnitude = self.magnitude.integer_max(Lanes::new(simd, line).abs());
        }
        if !sums_in_16_bits {
            return;
        }
        for run in block.as_chunks::<RUN>().0 {
            let mut squares = [Lanes::splat(simd, 0.0); 4];
            for four in run.as_chunks::<4>().0 {
                for at in 0..4 {
                    let value = Lanes::new(simd, four[at]);
                    squares[at] = squares[at] + value * value;
                }
            }
            let longer = (squares[0] + squares[1]).max(squares[2] + squares[3]);
            self.half_run = self.half_run.max(longer);
        }
        // A pair of weights sums to at most 128, so its product with any unsigned pair fits.
        if let Operand::Weights = operand {
            for &[first, second] in block.as_chunks().0 {
                let sum = Lanes::new(simd, first) + Lanes::new(simd, second);
                self.magnitude = self.magnitude.integer_max(sum.abs());
            }
        }
    }
}

/// The quantisation step: the smallest that keeps each value in a byte, and each half run within
/// its length. Rounding adds at most 2 to a length, so by Cauchy and Schwarz a half run's sum is
/// within 204 × 160, which is under 2¹⁵.
#[inline(always)]
fn unit<S: Simd>(extremes: Extremes<S>, operand: Operand<'_>) -> Lanes<S> {
    let length = match operand {
        Operand::States(_) => 202.0,
        Operand::Weights => 158.0,
    };
    let simd = extremes.simd;
    let for_sums = extremes.half_run.sqrt().divide(Lanes::splat(simd, length));
    (extremes.magnitude.divide(Lanes::splat(simd, LARGEST))).integer_max(for_sums)
}
