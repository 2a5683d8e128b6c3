//! One head of self-attention in 16-bit integers, a strip of queries at a time.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use crate::instructions::Instructions;
use crate::lanes::{LANES, Lanes, Line, ROUNDER};

/// `2ˣ` from -½ to ½, to 1 part in 10⁴.
const POWER_OF_TWO: [f32; 4] = [0.055_171_62, 0.242_611_64, 0.693_261, 0.999_928_04];
/// A query's largest weight is 2 to this power. The values get the other bits of a sum.
const WEIGHT_BITS: f32 = 13.0;
/// A weight of 2 to this power rounds to zero.
const LOWEST_POWER: f32 = -2.0;
/// A little under 2³¹, which leaves room for rounding.
const LARGEST_SUM: f32 = 2.1e9;

/// The sizes of a head's input. A strip holds its queries, keys and values, each padded with zeros
/// to [`padded_width`](Self::padded_width).
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub(crate) width: usize,
    pub(crate) tokens: usize,
}

impl Head {
    pub(crate) fn padded_width(self) -> usize {
        self.width.next_multiple_of(LANES)
    }
}

/// Buffers that the heads reuse. A lane of a quantised line holds two neighbours along the axis
/// that is summed over.
#[derive(Default)]
pub(crate) struct Attention {
    queries: Vec<Line>,
    keys: Vec<Line>,
    /// For each sixteen features, a line for each token, and then one for each pair of tokens.
    transposed: Vec<Line>,
    values: Vec<Line>,
    value_units: Vec<Line>,
    /// A line for each key, and then one for each pair of keys.
    scores: Vec<[Line; LANES]>,
    weights: Vec<Line>,
}

impl Attention {
    /// Writes the head's output to the lines from `first` of each strip of the `output`.
    #[inline(always)]
    pub(crate) fn forward<S: Simd>(
        &mut self,
        simd: S,
        instructions: Instructions,
        head: Head,
        projected: &[Line],
        (output, first): (&mut [Line], usize),
    ) {
        let (width, strips) = (head.padded_width(), head.tokens.div_ceil(LANES));
        let query_unit = quantise(simd, projected, width, 0..width, &mut self.queries);
        let key_unit = quantise(simd, projected, width, width..2 * width, &mut self.keys);
        let scale = query_unit * key_unit * LOG2_E / (head.width as f32).sqrt();
        self.quantise_values(simd, instructions, head, projected);
        self.scores.resize(strips, [Line::default(); LANES]);

        let outputs = output.chunks_exact_mut(output.len() / strips);
        for (queries, output) in self.queries.chunks_exact(width / 2).zip(outputs) {
            for (keys, scores) in self.keys.chunks_exact(width / 2).zip(&mut self.scores) {
                instructions.multiply_pairs(keys, queries, scores);
            }
            let scores = &self.scores.as_flattened()[..head.tokens];
            let normaliser = exponentiate(simd, scores, scale, &mut self.weights).recip();
            let values = self
                .values
                .chunks_exact(self.weights.len())
                .zip(&self.value_units);
            for ((values, units), output) in
                values.zip(output[first..][..head.width].chunks_mut(LANES))
            {
                let mut sums = [Line::default(); LANES];
                instructions.multiply_pairs(values, &self.weights, &mut sums);
                for (at, line) in output.iter_mut().enumerate() {
                    let factor = Lanes::splat_bits(simd, units.0[at]) * normaliser;
                    *line = (Lanes::new(simd, sums[at]).to_floats() * factor).line;
                }
            }
        }
    }

    /// Each feature has a unit of its own.
    #[inline(always)]
    fn quantise_values<S: Simd>(
        &mut self,
        simd: S,
        instructions: Instructions,
        head: Head,
        projected: &[Line],
    ) {
        let (width, tokens) = (head.padded_width(), head.tokens);
        let limit = (LARGEST_SUM / WEIGHT_BITS.exp2() / tokens as f32).min(f32::from(i16::MAX - 1));
        (self.transposed).resize(tokens.next_multiple_of(LANES), Line::default());
        self.values.clear();
        self.value_units.clear();
        for first in (2 * width..3 * width).step_by(LANES) {
            for (strip, lines) in projected
                .chunks(3 * width)
                .zip(self.transposed.chunks_mut(LANES))
            {
                let from = (cast_slice(&strip[first..][..LANES]), LANES);
                instructions.transpose([LANES; 2], from, (cast_slice_mut(lines), LANES));
            }
            let lines = &self.transposed[..tokens.next_multiple_of(2)];
            let unit = largest(simd, lines).divide(Lanes::splat(simd, limit.floor()));
            push_pairs(simd, lines, unit.recip(), &mut self.values);
            self.value_units.push(unit.line);
        }
    }
}

/// Quantises some `columns` of the projections with one unit, which it returns.
#[inline(always)]
fn quantise<S: Simd>(
    simd: S,
    projected: &[Line],
    width: usize,
    columns: Range<usize>,
    pairs: &mut Vec<Line>,
) -> f32 {
    let mut magnitudes = Lanes::splat(simd, 0.0);
    for strip in projected.chunks(3 * width) {
        magnitudes = magnitudes.integer_max(largest(simd, &strip[columns.clone()]));
    }
    let magnitude = f32::from_bits(magnitudes.line.0.into_iter().fold(0, u32::max));
    let unit = magnitude / (LARGEST_SUM / width as f32).sqrt();
    pairs.clear();
    for strip in projected.chunks(3 * width) {
        push_pairs(
            simd,
            &strip[columns.clone()],
            Lanes::splat(simd, unit.recip()),
            pairs,
        );
    }
    unit
}

#[inline(always)]
fn largest<S: Simd>(simd: S, lines: &[Line]) -> Lanes<S> {
    let mut largest = Lanes::splat(simd, f32::EPSILON);
    for &line in lines {
        largest = largest.integer_max(Lanes::new(simd, line).abs());
    }
    largest
}

#[inline(always)]
fn push_pairs<S: Simd>(simd: S, lines: &[Line], steps: Lanes<S>, pairs: &mut Vec<Line>) {
    let rounder = Lanes::splat(simd, ROUNDER);
    for &[low, high] in lines.as_chunks().0 {
        let low = Lanes::new(simd, low).mul_add(steps, rounder);
        pairs.push(pair(
            simd,
            low,
            Lanes::new(simd, high).mul_add(steps, rounder),
        ));
    }
}

/// Packs two integers, to each of which [`ROUNDER`] was added.
#[inline(always)]
fn pair<S: Simd>(simd: S, low: Lanes<S>, high: Lanes<S>) -> Line {
    (low.and(Lanes::splat_bits(simd, 0xffff))
        .xor(high.shift_left(16)))
    .line
}

/// The numerators of a softmax to the base 2, as pairs of integers. Returns their sum.
#[inline(always)]
fn exponentiate<S: Simd>(
    simd: S,
    scores: &[Line],
    scale: f32,
    weights: &mut Vec<Line>,
) -> Lanes<S> {
    let mut highest = Lanes::new(simd, scores[0]);
    for &score in scores {
        highest = highest.integer_max(Lanes::new(simd, score));
    }
    let scale = Lanes::splat(simd, scale);
    let shift = Lanes::splat(simd, WEIGHT_BITS) - highest.to_floats() * scale;
    // The total starts without the rounders that the weights will bring.
    let excess = ROUNDER.to_bits().wrapping_mul(scores.len() as u32);
    let mut total = Lanes::splat_bits(simd, excess.wrapping_neg());
    let (pairs, odd) = scores.as_chunks();
    weights.resize(scores.len().div_ceil(2), Line::default());
    for (&[low, high], weights) in pairs.iter().zip(&mut *weights) {
        let (low, high) = (
            weight(simd, low, scale, shift),
            weight(simd, high, scale, shift),
        );
        total = total.wrapping_add(low.wrapping_add(high));
        *weights = pair(simd, low, high);
    }
    if let &[last] = odd {
        let low = weight(simd, last, scale, shift);
        total = total.wrapping_add(low);
        weights[pairs.len()] = pair(simd, low, Lanes::splat(simd, ROUNDER));
    }
    total.to_floats()
}

/// `2^(score × scale + shift)`, plus [`ROUNDER`].
#[inline(always)]
fn weight<S: Simd>(simd: S, score: Line, scale: Lanes<S>, shift: Lanes<S>) -> Lanes<S> {
    let rounder = Lanes::splat(simd, ROUNDER);
    let power = Lanes::new(simd, score).to_floats().mul_add(scale, shift);
    let power = power.max(Lanes::splat(simd, LOWEST_POWER));
    let whole = power + rounder;
    let fraction = (power - (whole - rounder)).polynomial(POWER_OF_TWO);
    fraction.wrapping_add(whole.shift_left(23)) + rounder
}
