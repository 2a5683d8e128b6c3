//! A frozen int8 linear layer, through which a gradient can pass.

use std::sync::Arc;

use burn::tensor::Tensor;
use rayon::prelude::*;
use triad_int8::{Instructions, Linear};

use crate::kernels::on_host;

/// Its weights, packed for the forward pass and transposed for the backward pass.
#[derive(Clone, Debug)]
pub(crate) struct Int8Linear(Arc<[Linear; 2]>);

impl Int8Linear {
    /// The weights are given with a row for each output, and again with one for each input.
    /// `centre` is the mean of the calibration inputs.
    pub(crate) fn new(
        [by_output, by_input]: [&[f32]; 2],
        biases: &[f32],
        centre: &[f32],
        instructions: Instructions,
    ) -> Self {
        let [no_biases, no_centre] = [centre, biases].map(|values| vec![0.0; values.len()]);
        Self(Arc::new([
            Linear::new(instructions, by_output, biases, centre),
            Linear::new(instructions, by_input, &no_biases, &no_centre),
        ]))
    }

    /// The input must be on the pure-Rust back end.
    pub(crate) fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        let packed = self.0.clone();
        on_host(
            input,
            |rows| times(&self.0[0], rows),
            move |rows| times(&packed[1], rows),
        )
    }
}

fn times(linear: &Linear, rows: &[f32]) -> Vec<f32> {
    let [inputs, outputs] = linear.shape();
    let mut output = vec![0.0; rows.len() / inputs * outputs];
    (rows.par_chunks(Linear::BAND * inputs))
        .zip(output.par_chunks_mut(Linear::BAND * outputs))
        .for_each(|(rows, output)| linear.forward(rows, output));
    output
}
