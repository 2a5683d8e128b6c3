//! The int8 layers of a BERT encoder, on one segment.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use crate::attention::{Attention, Head};
use crate::instructions::{Instructions, PANEL, vectorised};
use crate::lanes::{LANES, Lanes, Line};
use crate::matmul::{Epilogue, Layout};
use crate::quantisation::Quantised;
use crate::{Linear, strips};

/// What all layers of an encoder have in common.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The width of a hidden state.
    pub width: usize,
    /// The width of the feed-forward part.
    pub inner_width: usize,
    /// The number of attention heads.
    pub heads: usize,
    /// What layer normalisation adds to a variance.
    pub epsilon: f32,
}

impl Sizes {
    /// The input and output widths of each linear layer.
    pub fn shapes(self) -> [[usize; 2]; 4] {
        let (width, inner) = (self.width, self.inner_width);
        [
            [width, 3 * width],
            [width, width],
            [width, inner],
            [inner, width],
        ]
    }
}

/// A layer at full precision.
pub struct Weights {
    /// The weights, with a row for each output, and the biases of each linear layer: the fused
    /// query, key and value projection, the attention output, and the two feed-forward layers.
    pub linears: [[Vec<f32>; 2]; 4],
    /// The gains and biases after attention, and after the feed-forward part.
    pub norms: [[Vec<f32>; 2]; 2],
}

/// Packs layers into bytes that the caller keeps, and runs them. The bytes must start on a multiple
/// of 64, as a memory map does.
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    /// What they are packed for.
    pub instructions: Instructions,
    /// Their sizes.
    pub sizes: Sizes,
}

/// Buffers that the layers reuse.
#[derive(Default)]
struct Scratch {
    input: Quantised,
    projected: Vec<Line>,
    attention: Attention,
    attended: Vec<Line>,
    inner: Vec<Line>,
    /// For calibration: if present, each linear layer appends the mean of its input rows.
    means: Option<Vec<Vec<f32>>>,
}

impl Layers {
    /// The size of one packed layer: its linear layers and then its norms.
    pub fn bytes(self) -> usize {
        (self.ranges()[3].end + 4 * self.sizes.width.div_ceil(LANES)) * size_of::<Line>()
    }

    fn head(self, tokens: usize) -> Head {
        let width = self.sizes.width / self.sizes.heads;
        Head { width, tokens }
    }

    /// Each head's queries, keys and values have panels of their own, so that they are still in the
    /// cache when they are attended to.
    fn outputs_per_head(self) -> usize {
        (3 * self.head(0).padded_width()).next_multiple_of(PANEL)
    }

    fn linears(self) -> [Layout; 4] {
        let mut layouts = self.sizes.shapes().map(|[inputs, outputs]| Layout {
            instructions: self.instructions,
            inputs,
            outputs,
        });
        layouts[0].outputs = self.sizes.heads * self.outputs_per_head();
        layouts
    }

    fn ranges(self) -> [Range<usize>; 4] {
        let mut end = 0;
        self.linears().map(|layout| {
            end += layout.lines();
            end - layout.lines()..end
        })
    }

    /// Reorders the rows of the fused projection by head.
    fn by_head(self, rows: &[f32]) -> Vec<f32> {
        let (head, length) = (self.head(0), rows.len() / (3 * self.sizes.width));
        let mut ordered = vec![0.0; self.linears()[0].outputs * length];
        for (at, rows) in rows.chunks(head.width * length).enumerate() {
            let (part, of_head) = (at / self.sizes.heads, at % self.sizes.heads);
            let first = of_head * self.outputs_per_head() + part * head.padded_width();
            ordered[first * length..][..rows.len()].copy_from_slice(rows);
        }
        ordered
    }

    /// Quantises a layer into zeroed `bytes`, calibrated on the states of a `sample`, which it
    /// replaces with the layer's output.
    pub fn pack(self, mut weights: Weights, bytes: &mut [u8], sample: &mut [f32]) {
        weights.linears[0] = weights.linears[0].each_ref().map(|rows| self.by_head(rows));
        let (packed, linears, ranges) = (cast_slice_mut(bytes), self.linears(), self.ranges());
        for (at, [rows, biases]) in weights.linears.iter().enumerate() {
            linears[at].pack(rows, biases, &mut packed[ranges[at].clone()]);
        }
        let norms = weights.norms.as_flattened().concat();
        cast_slice_mut(&mut packed[ranges[3].end..])[..norms.len()].copy_from_slice(&norms);

        let mut scratch = Scratch {
            means: Some(Vec::new()),
            ..Scratch::default()
        };
        // Within one band, each linear layer runs once.
        let length = sample.len().min(Linear::BAND * self.sizes.width);
        self.run(packed, &mut sample[..length], &mut scratch);
        for (at, mean) in scratch.means.iter().flatten().enumerate() {
            let [rows, biases] = &weights.linears[at];
            linears[at].centre(rows, biases, mean, &mut packed[ranges[at].clone()]);
        }
    }

    /// Runs the layers in `bytes` on the `states` of one segment, which is not empty, in place.
    pub fn forward(self, bytes: &[u8], states: &mut [f32]) {
        self.run(cast_slice(bytes), states, &mut Scratch::default());
    }

    fn run(self, packed: &[Line], rows: &mut [f32], scratch: &mut Scratch) {
        let (width, mut states) = (self.sizes.width, Vec::new());
        let tokens = rows.len() / width;
        strips::from_rows(self.instructions, rows, width, &mut states);
        // Even bands, so that the last does not read all the weights for a few rows.
        let band = tokens
            .div_ceil(tokens.div_ceil(Linear::BAND))
            .next_multiple_of(2 * LANES);
        for layer in packed.chunks_exact(self.bytes() / size_of::<Line>()) {
            self.attend(layer, &states, tokens, scratch);
            for (at, states) in states.chunks_mut(band / LANES * width).enumerate() {
                let rows = at * band..tokens.min((at + 1) * band);
                self.feed_forward(layer, states, rows, scratch);
            }
        }
        strips::to_rows(self.instructions, &states, width, rows);
    }

    /// Fills `scratch.attended`.
    fn attend(self, layer: &[Line], states: &[Line], tokens: usize, scratch: &mut Scratch) {
        let (instructions, head, layout) =
            (self.instructions, self.head(tokens), self.linears()[0]);
        let (projections, packed) = (3 * head.padded_width(), &layer[self.ranges()[0].clone()]);
        let Scratch {
            input,
            projected,
            attention,
            attended,
            ..
        } = scratch;
        if let Some(means) = &mut scratch.means {
            means.push(strips::mean(states, layout.inputs, tokens));
        }
        layout.read(packed, states, input);
        projected.resize(tokens.div_ceil(LANES) * projections, Line::default());
        attended.resize(states.len(), Line::default());
        for at in 0..self.sizes.heads {
            let first = at * self.outputs_per_head();
            layout.multiply(
                packed,
                input,
                first..first + projections,
                Epilogue::Store,
                projected,
            );
            let output = (&mut attended[..], at * head.width);
            vectorised!(instructions, |simd| {
                attention.forward(simd, instructions, head, projected, output)
            });
        }
    }

    /// All that follows attention, for the `states` of some `rows`.
    fn feed_forward(
        self,
        layer: &[Line],
        states: &mut [Line],
        rows: Range<usize>,
        scratch: &mut Scratch,
    ) {
        let (sizes, linears, ranges) = (self.sizes, self.linears(), self.ranges());
        let Scratch {
            input,
            attended,
            inner,
            means,
            ..
        } = scratch;
        let mut linear = |at: usize, from: &[Line], epilogue, to: &mut [Line]| {
            let (layout, packed) = (linears[at], &layer[ranges[at].clone()]);
            if let Some(means) = means {
                means.push(strips::mean(from, layout.inputs, rows.len()));
            }
            layout.read(packed, from, input);
            layout.multiply(packed, input, 0..layout.outputs, epilogue, to);
        };
        let norms: &[f32] = cast_slice(&layer[ranges[3].end..]);
        let norm = |at: usize, states: &mut [Line]| {
            let affine = &norms[2 * at * sizes.width..][..2 * sizes.width];
            for strip in states.chunks_mut(sizes.width) {
                vectorised!(self.instructions, |simd| {
                    normalise(simd, strip, affine, sizes.epsilon)
                });
            }
        };
        let length = rows.len().div_ceil(LANES) * sizes.inner_width;
        inner.resize(inner.len().max(length), Line::default());
        let attended = &attended[rows.start / LANES * sizes.width..][..states.len()];
        linear(1, attended, Epilogue::Residual, states);
        norm(0, states);
        linear(2, states, Epilogue::Gelu, &mut inner[..length]);
        linear(3, &inner[..length], Epilogue::Residual, states);
        norm(1, states);
    }
}

/// Layer normalisation of a strip. `affine` is the gains and then the biases.
#[inline(always)]
fn normalise<S: Simd>(simd: S, strip: &mut [Line], affine: &[f32], epsilon: f32) {
    let (mut total, mut squares) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0));
    // One pass is precise enough, since a state's mean is small beside its spread.
    for &line in &*strip {
        let value = Lanes::new(simd, line);
        (total, squares) = (total + value, value.mul_add(value, squares));
    }
    let share = Lanes::splat(simd, (strip.len() as f32).recip());
    let mean = total * share;
    let variance = (squares * share - mean * mean).max(Lanes::splat(simd, 0.0));
    let factor = (variance + Lanes::splat(simd, epsilon)).sqrt().recip();
    let (gains, biases) = affine.split_at(strip.len());
    for ((line, &gain), &bias) in strip.iter_mut().zip(gains).zip(biases) {
        let standard = (Lanes::new(simd, *line) - mean) * factor;
        *line = (standard.mul_add(Lanes::splat(simd, gain), Lanes::splat(simd, bias))).line;
    }
}
