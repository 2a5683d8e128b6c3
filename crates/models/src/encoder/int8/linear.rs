//! One fixed linear layer in 8 bits, through which a gradient can pass.

use std::sync::Arc;

use burn::tensor::Tensor;
use memmap2::{Mmap, MmapMut};
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::layer::BAND;
use super::product::{Product, Scratch};
use super::{Instructions, no_memory};
use crate::Error;
use crate::kernels::on_host;

/// Its weights twice over: for its inputs, and for its outputs' gradients.
#[derive(Clone, Debug)]
pub(crate) struct Linear(Arc<[Packed; 2]>);

#[derive(Debug)]
struct Packed {
    product: Product,
    instructions: Instructions,
    bytes: Mmap,
}

impl Linear {
    /// The weights are given with a row for each output, and again with one for each input.
    /// `centre` is the mean of some ordinary inputs.
    pub(crate) fn new(
        [by_output, by_input]: [&[f32]; 2],
        biases: &[f32],
        centre: &[f32],
        instructions: Instructions,
    ) -> Result<Self, Error> {
        let [no_biases, no_centre] = [centre, biases].map(|own| vec![0.0; own.len()]);
        Ok(Self(Arc::new([
            Packed::new(by_output, biases, centre, instructions)?,
            Packed::new(by_input, &no_biases, &no_centre, instructions)?,
        ])))
    }

    /// The input must be on the pure-Rust back end.
    pub(crate) fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        let own = self.0.clone();
        on_host(
            input,
            |rows| self.0[0].times(rows),
            move |rows| own[1].times(rows),
        )
    }
}

impl Packed {
    fn new(
        weights: &[f32],
        biases: &[f32],
        centre: &[f32],
        instructions: Instructions,
    ) -> Result<Self, Error> {
        let (inputs, outputs) = (centre.len(), biases.len());
        let product = Product { inputs, outputs };
        let mut bytes = MmapMut::map_anon(product.bytes()).map_err(no_memory)?;
        product.pack(weights, biases, (instructions, &mut bytes));
        product.centre(weights, biases, centre, &mut bytes);
        Ok(Self {
            product,
            instructions,
            bytes: bytes.make_read_only().map_err(no_memory)?,
        })
    }

    fn times(&self, rows: &[f32]) -> Vec<f32> {
        let (Product { inputs, outputs }, stride) = (self.product, self.product.stride());
        let mut output = vec![0.0; rows.len() / inputs * stride];
        let bands = (rows.par_chunks(BAND * inputs)).zip(output.par_chunks_mut(BAND * stride));
        bands.for_each(|(rows, output)| self.instructions.run(Band(self, rows, output)));
        if stride == outputs {
            return output;
        }
        (output
            .chunks_exact(stride)
            .flat_map(|row| &row[..outputs])
            .copied())
        .collect()
    }
}

struct Band<'a>(&'a Packed, &'a [f32], &'a mut [f32]);

impl WithSimd for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self(own, rows, output) = self;
        let (weights, rows) = (
            (own.instructions, &own.bytes[..]),
            rows.chunks_exact(own.product.inputs),
        );
        (own.product).forward::<S>(weights, rows, |x| x, output, &mut Scratch::default());
    }
}
