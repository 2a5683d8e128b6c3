//! A transformer layer on one segment.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Simd, WithSimd};

use super::attention::Attention;
use super::instructions::{Instructions, fused, polynomial};
use super::product::{Product, ROWS, Scratch};
use crate::kernels::lanes::{LANES, standardise};

/// The rows that go through the products together, whose states stay in the second cache.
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
    /// A row for each output, and the biases. They are for queries, keys and values together, for
    /// attention's output, and the two of the feed-forward part.
    pub(crate) products: [[Vec<f32>; 2]; 4],
    /// The gains and biases after attention, and after the feed-forward part.
    pub(crate) norms: [[Vec<f32>; 2]; 2],
}

impl Sizes {
    /// A layer's bytes are its products' and then its norms'. Each starts a cache line.
    pub(super) fn bytes(self) -> usize {
        let products: usize = self.products().map(Product::bytes).iter().sum();
        products + 4 * self.width.next_multiple_of(LANES) * size_of::<f32>()
    }

    /// The inputs and outputs of each of a layer's products.
    pub(crate) fn shapes(self) -> [[usize; 2]; 4] {
        let (width, inner) = (self.width, self.inner_width);
        [
            [width, 3 * width],
            [width, width],
            [width, inner],
            [inner, width],
        ]
    }

    fn products(self) -> [Product; 4] {
        (self.shapes()).map(|[inputs, outputs]| Product { inputs, outputs })
    }

    fn places(self) -> [Range<usize>; 4] {
        let mut end = 0;
        self.products().map(|product| {
            end += product.bytes();
            end - product.bytes()..end
        })
    }

    /// Writes a layer over zeros, centred on the states of a `sample`, which it then takes through.
    pub(super) fn pack(
        self,
        weights: &Weights,
        (instructions, bytes): (Instructions, &mut [u8]),
        sample: &mut [f32],
    ) {
        let (products, places) = (self.products(), self.places());
        for (at, [rows, biases]) in weights.products.iter().enumerate() {
            products[at].pack(rows, biases, (instructions, &mut bytes[places[at].clone()]));
        }
        let norms: &mut [f32] = cast_slice_mut(&mut bytes[places[3].end..]);
        norms[..4 * self.width].copy_from_slice(&weights.norms.as_flattened().concat());

        let mut scratch = Scratch::default();
        scratch.means = Some(Vec::new());
        // Within one band, each product runs once.
        let length = sample.len().min(BAND * self.width);
        instructions.run(Forward {
            instructions,
            sizes: self,
            bytes,
            states: &mut sample[..length],
            scratch: &mut scratch,
        });
        for (at, mean) in scratch.means.iter().flatten().enumerate() {
            let [rows, biases] = &weights.products[at];
            products[at].centre(rows, biases, mean, &mut bytes[places[at].clone()]);
        }
    }
}

/// Takes a segment's `states` through the layers in `bytes`.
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
        let (width, places) = (sizes.width, sizes.places());
        let (count, [project, join, widen, narrow]) = (states.len() / width, sizes.products());
        let mut projected = vec![0.0; count * project.stride()];
        let mut attended = vec![0.0; count * width];
        let mut inner = vec![0.0; count.min(BAND) * widen.stride()];
        let mut change = vec![0.0; count.min(BAND) * narrow.stride()];
        let mut attention = Attention::default();
        // Even bands, so that the last does not read all the weights for a few rows.
        let band = count.div_ceil(count.div_ceil(BAND)).next_multiple_of(ROWS) * width;

        for layer in bytes.chunks_exact(sizes.bytes()) {
            let weights = |at: usize| (instructions, &layer[places[at].clone()]);
            let norms = cast_slice(&layer[places[3].end..]).split_at(2 * width);
            let rows = states.chunks_exact(width);
            project.forward::<S>(weights(0), rows, |x| x, &mut projected, scratch);
            attention.forward(
                simd,
                (&projected, project.stride()),
                sizes.heads,
                &mut attended,
            );
            for (states, attended) in states.chunks_mut(band).zip(attended.chunks(band)) {
                let rows = attended.chunks_exact(width);
                join.forward::<S>(weights(1), rows, |x| x, &mut change, scratch);
                normalise(states, (&change, join.stride()), norms.0, sizes);

                let rows = states.chunks_exact(width);
                widen.forward::<S>(
                    weights(2),
                    rows,
                    #[inline(always)]
                    |x| gelu::<S>(x),
                    &mut inner,
                    scratch,
                );
                let rows = inner
                    .chunks_exact(widen.stride())
                    .take(states.len() / width);
                let rows = rows.map(|row| &row[..sizes.inner_width]);
                narrow.forward::<S>(weights(3), rows, |x| x, &mut change, scratch);
                normalise(states, (&change, narrow.stride()), norms.1, sizes);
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

/// Adds the changes to the states, and normalises each row. `affine` is the gains and the biases.
#[inline(always)]
fn normalise(states: &mut [f32], (changes, stride): (&[f32], usize), affine: &[f32], sizes: Sizes) {
    let (gains, biases) = affine.split_at(sizes.width);
    for (row, change) in states
        .chunks_exact_mut(sizes.width)
        .zip(changes.chunks_exact(stride))
    {
        for (value, change) in row.iter_mut().zip(change) {
            *value += change;
        }
        standardise(row, sizes.epsilon);
        for ((value, gain), bias) in row.iter_mut().zip(gains).zip(biases) {
            *value = *value * gain + bias;
        }
    }
}
