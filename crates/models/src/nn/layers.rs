//! Small helpers over Burn's tensors and layers.

use burn::module::Param;
use burn::nn::Linear;
use burn::tensor::{Device, Tensor, TensorData};

use crate::kernels::{Activation, Rows, dense, gather, padded};
use crate::nn::rng::SeededRng;

/// Draws a network's initial weights, in the order in which they are asked for.
pub(crate) struct Init<'a> {
    pub(crate) rng: SeededRng,
    pub(crate) device: &'a Device,
}

impl Init<'_> {
    /// Glorot's uniform initialisation.
    pub(crate) fn weight(&mut self, inputs: usize, outputs: usize) -> Param<Tensor<2>> {
        self.weight_part(inputs, inputs, outputs)
    }

    /// The rows for one part of a layer whose input is a concatenation of width `fan_in`.
    pub(crate) fn weight_part(
        &mut self,
        inputs: usize,
        fan_in: usize,
        outputs: usize,
    ) -> Param<Tensor<2>> {
        self.table(inputs, outputs, (6.0 / (fan_in + outputs) as f32).sqrt())
    }

    pub(crate) fn table(&mut self, rows: usize, width: usize, bound: f32) -> Param<Tensor<2>> {
        Param::from_tensor(self.rng.uniform([rows, width], bound, self.device))
    }

    pub(crate) fn linear(&mut self, inputs: usize, outputs: usize) -> Linear {
        self.linear_part(inputs, inputs, outputs)
    }

    pub(crate) fn linear_part(&mut self, inputs: usize, fan_in: usize, outputs: usize) -> Linear {
        Linear {
            weight: self.weight_part(inputs, fan_in, outputs),
            bias: Some(Param::from_tensor(Tensor::zeros([outputs], self.device))),
        }
    }
}

pub(crate) fn zeros(shape: [usize; 2], device: &Device) -> Param<Tensor<2>> {
    Param::from_tensor(Tensor::zeros(shape, device))
}

/// A linear layer's output.
pub(crate) fn apply(layer: &Linear, input: Tensor<2>, activation: Activation) -> Tensor<2> {
    dense(input, layer.weight.val(), bias_row(layer), activation)
}

pub(crate) fn bias_row(layer: &Linear) -> Option<Tensor<2>> {
    layer.bias.as_ref().map(|bias| bias.val().unsqueeze())
}

/// The product with a matrix, which is one part of a layer over a concatenation.
pub(crate) fn project(input: Tensor<2>, weight: &Param<Tensor<2>>) -> Tensor<2> {
    dense(input, weight.val(), None, Activation::Identity)
}

/// A matrix from its rows, laid end to end, and then zeros up to the device's [`padded`] count.
pub(crate) fn matrix(mut values: Vec<f32>, width: usize, device: &Device) -> Tensor<2> {
    let rows = padded(values.len() / width, device);
    values.resize(rows * width, 0.0);
    Tensor::from_data(TensorData::new(values, [rows, width]), device)
}

/// The given rows of `table`, in the given order.
pub(crate) fn rows(table: Tensor<2>, rows: impl IntoIterator<Item = usize>) -> Tensor<2> {
    let rows = Rows::new(rows, &table.device());
    gather(table, &rows)
}

/// The mean of the first `rows` rows. The rest are padding.
pub(crate) fn mean(values: Tensor<2>, rows: usize) -> Tensor<1> {
    let [all, width] = values.dims();
    if all == rows {
        return values.mean();
    }
    let shares = vec![1.0 / (rows * width) as f32; rows];
    (matrix(shares, 1, &values.device()) * values).sum()
}

/// Copies a tensor to the host, row by row.
pub(crate) fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    let values = tensor.into_data().try_into_vec_as();
    values.expect("floats convert to floats")
}

/// `ln Σ exp` over each row, without overflow.
pub(crate) fn log_sum_exp(scores: Tensor<2>) -> Tensor<2> {
    let largest = scores.clone().detach().max_dim(1);
    (scores - largest.clone()).exp().sum_dim(1).log() + largest
}

#[cfg(test)]
#[track_caller]
pub(crate) fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            (actual - expected).abs() <= tolerance * expected.abs().max(1.0),
            "value {index} is {actual}, not {expected}"
        );
    }
}
