//! An int8 transformer layer on one segment.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Simd, WithSimd};

use super::attention::Attention;
use super::instructions::{Instructions, fused, polynomial};
use super::matmul::{LinearLayout, ROWS, Scratch};
use crate::kernels::lanes::{LANES, standardise};

/// The number of rows that go through the linear layers together, within the L2 cache.
pub(super) const BAND: usize = 16 * ROWS;
/// `(Φ(x) - ½) / x` as a polynomial in `x²`, for `x` within 4 of 0. GELU is then right to 3e-4.
const NORMAL: [f32; 7] = [
    2.368_345_3e-8,
    -1.652_768_2e-6,
    4.923_996e-5,
    -8.292_253_5e-4,
    8.865_645e-3,
    -6.484_686e-2,
    0.398_172_3,
];

/// What all layers of an encoder have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub(crate) width: usize,
    pub(crate) inner_width: usize,
    pub(crate) heads: usize,
    pub(crate) epsilon: f32,
}

/// A layer at full precision.
pub(crate) struct Weights {
    /// The weights, with a row for each output, and the biases of each linear layer: the fused
    /// query, key and value projection, the attention output, and the two feed-forward layers.
    pub(crate) linears: [[Vec<f32>; 2]; 4],
    /// The gains and biases after attention, and after the feed-forward part.
    pub(crate) norms: [[Vec<f32>; 2]; 2],
}

impl Sizes {
    /// The size of a packed layer: its linear layers and then its norms, each aligned to a cache
    /// line.
    pub(super) fn bytes(self) -> usize {
        let linears: usize = self.linears().map(LinearLayout::bytes).iter().sum();
        linears + 4 * self.width.next_multiple_of(LANES) * size_of::<f32>()
    }

    /// The input and output widths of each linear layer.
    pub(crate) fn shapes(self) -> [[usize; 2]; 4] {
        let (width, inner) = (self.width, self.inner_width);
        [
            [width, 3 * width],
            [width, width],
            [width, inner],
            [inner, width],
        ]
    }

    fn linears(self) -> [LinearLayout; 4] {
        (self.shapes()).map(|[inputs, outputs]| LinearLayout { inputs, outputs })
    }

    fn byte_ranges(self) -> [Range<usize>; 4] {
        let mut end = 0;
        self.linears().map(|layout| {
            end += layout.bytes();
            end - layout.bytes()..end
        })
    }

    /// Quantises a layer into zeroed `bytes`, calibrated on the states of a `sample`, which it
    /// replaces with the layer's output.
    pub(super) fn pack(
        self,
        weights: &Weights,
        instructions: Instructions,
        bytes: &mut [u8],
        sample: &mut [f32],
    ) {
        let (linears, byte_ranges) = (self.linears(), self.byte_ranges());
        for (at, [rows, biases]) in weights.linears.iter().enumerate() {
            linears[at].pack(
                rows,
                biases,
                instructions,
                &mut bytes[byte_ranges[at].clone()],
            );
        }
        let norms: &mut [f32] = cast_slice_mut(&mut bytes[byte_ranges[3].end..]);
        norms[..4 * self.width].copy_from_slice(&weights.norms.as_flattened().concat());

        let mut scratch = Scratch::default();
        scratch.means = Some(Vec::new());
        // Within one band, each linear layer runs once.
        let length = sample.len().min(BAND * self.width);
        instructions.run(Forward {
            instructions,
            sizes: self,
            bytes,
            states: &mut sample[..length],
            scratch: &mut scratch,
        });
        for (at, mean) in scratch.means.iter().flatten().enumerate() {
            let [rows, biases] = &weights.linears[at];
            linears[at].centre(rows, biases, mean, &mut bytes[byte_ranges[at].clone()]);
        }
    }
}

/// Runs the layers in `bytes` on a segment's `states`, in place.
pub(super) struct Forward<'a> {
    pub(super) instructions: Instructions,
    pub(super) sizes: Sizes,
    pub(super) bytes: &'a [u8],
    pub(super) states: &'a mut [f32],
    pub(super) scratch: &'a mut Scratch,
}

impl WithSimd for Forward<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            instructions,
            sizes,
            bytes,
            states,
            scratch,
        } = self;
        let (width, byte_ranges) = (sizes.width, sizes.byte_ranges());
        let (count, [qkv, attention_out, intermediate, output]) =
            (states.len() / width, sizes.linears());
        let mut projected = vec![0.0; count * qkv.stride()];
        let mut attended = vec![0.0; count * width];
        let mut inner = vec![0.0; count.min(BAND) * intermediate.stride()];
        let mut sublayer = vec![0.0; count.min(BAND) * output.stride()];
        let mut attention = Attention::default();
        // Even bands, so that the last does not read all the weights for a few rows.
        let band = count.div_ceil(count.div_ceil(BAND)).next_multiple_of(ROWS) * width;

        for layer in bytes.chunks_exact(sizes.bytes()) {
            let weights = |at: usize| &layer[byte_ranges[at].clone()];
            let norms = cast_slice(&layer[byte_ranges[3].end..]).split_at(2 * width);
            let rows = states.chunks_exact(width);
            qkv.forward::<S>(
                instructions,
                weights(0),
                rows,
                |x| x,
                &mut projected,
                scratch,
            );
            attention.forward(simd, (&projected, qkv.stride()), sizes.heads, &mut attended);
            for (states, attended) in states.chunks_mut(band).zip(attended.chunks(band)) {
                let rows = attended.chunks_exact(width);
                attention_out.forward::<S>(
                    instructions,
                    weights(1),
                    rows,
                    |x| x,
                    &mut sublayer,
                    scratch,
                );
                normalise(states, (&sublayer, attention_out.stride()), norms.0, sizes);

                let rows = states.chunks_exact(width);
                intermediate.forward::<S>(
                    instructions,
                    weights(2),
                    rows,
                    #[inline(always)]
                    |x| gelu::<S>(x),
                    &mut inner,
                    scratch,
                );
                let rows = inner
                    .chunks_exact(intermediate.stride())
                    .take(states.len() / width);
                let rows = rows.map(|row| &row[..sizes.inner_width]);
                output.forward::<S>(
                    instructions,
                    weights(3),
                    rows,
                    |x| x,
                    &mut sublayer,
                    scratch,
                );
                normalise(states, (&sublayer, output.stride()), norms.1, sizes);
            }
        }
    }
}

#[inline(always)]
pub(super) fn gelu<S: Simd>(x: f32) -> f32 {
    let near = if x > -4.0 { x } else { -4.0 };
    let near = if near < 4.0 { near } else { 4.0 };
    x * fused::<S>(near, polynomial::<S, _>(NORMAL, near * near), 0.5)
}

/// Adds a sublayer's output to the states, and applies layer normalisation. `affine` is the gains
/// and the biases.
#[inline(always)]
fn normalise(
    states: &mut [f32],
    (sublayer, stride): (&[f32], usize),
    affine: &[f32],
    sizes: Sizes,
) {
    let (gains, biases) = affine.split_at(sizes.width);
    for (row, update) in states
        .chunks_exact_mut(sizes.width)
        .zip(sublayer.chunks_exact(stride))
    {
        for (value, update) in row.iter_mut().zip(update) {
            *value += update;
        }
        standardise(row, sizes.epsilon);
        for ((value, gain), bias) in row.iter_mut().zip(gains).zip(biases) {
            *value = *value * gain + bias;
        }
    }
}
