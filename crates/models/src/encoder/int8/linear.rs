//! A frozen int8 linear layer, through which a gradient can pass.

use std::sync::Arc;

use burn::tensor::Tensor;
use memmap2::{Mmap, MmapMut};
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::layer::BAND;
use super::matmul::{LinearLayout, Scratch};
use super::{Instructions, no_memory};
use crate::Error;
use crate::kernels::on_host;

/// Its weights, packed for the forward pass and transposed for the backward pass.
#[derive(Clone, Debug)]
pub(crate) struct Int8Linear(Arc<[Packed; 2]>);

#[derive(Debug)]
struct Packed {
    layout: LinearLayout,
    instructions: Instructions,
    bytes: Mmap,
}

impl Int8Linear {
    /// The weights are given with a row for each output, and again with one for each input.
    /// `centre` is the mean of the calibration inputs.
    pub(crate) fn new(
        [by_output, by_input]: [&[f32]; 2],
        biases: &[f32],
        centre: &[f32],
        instructions: Instructions,
    ) -> Result<Self, Error> {
        let [no_biases, no_centre] = [centre, biases].map(|values| vec![0.0; values.len()]);
        Ok(Self(Arc::new([
            Packed::new(by_output, biases, centre, instructions)?,
            Packed::new(by_input, &no_biases, &no_centre, instructions)?,
        ])))
    }

    /// The input must be on the pure-Rust back end.
    pub(crate) fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        let packed = self.0.clone();
        on_host(
            input,
            |rows| self.0[0].times(rows),
            move |rows| packed[1].times(rows),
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
        let layout = LinearLayout { inputs, outputs };
        let mut bytes = MmapMut::map_anon(layout.bytes()).map_err(no_memory)?;
        layout.pack(weights, biases, instructions, &mut bytes);
        layout.centre(weights, biases, centre, &mut bytes);
        Ok(Self {
            layout,
            instructions,
            bytes: bytes.make_read_only().map_err(no_memory)?,
        })
    }

    fn times(&self, rows: &[f32]) -> Vec<f32> {
        let (LinearLayout { inputs, outputs }, stride) = (self.layout, self.layout.stride());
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
        let Self(packed, rows, output) = self;
        let (rows, scratch) = (
            rows.chunks_exact(packed.layout.inputs),
            &mut Scratch::default(),
        );
        (packed.layout).forward::<S>(
            packed.instructions,
            &packed.bytes,
            rows,
            |x| x,
            output,
            scratch,
        );
    }
}
