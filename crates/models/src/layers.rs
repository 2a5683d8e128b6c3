//! Small helpers over Burn's tensors and layers.

use burn::module::Param;
use burn::nn::Linear;
use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::noise::Noise;

/// Draws a network's first weights, in the order in which they are asked for.
pub(crate) struct Init<'a> {
    pub(crate) noise: Noise,
    pub(crate) device: &'a Device,
}

impl Init<'_> {
    /// Glorot's uniform initialisation.
    pub(crate) fn weight(&mut self, inputs: usize, outputs: usize) -> Param<Tensor<2>> {
        self.weight_part(inputs, inputs, outputs)
    }

    /// The rows for one part of a layer whose input is a concatenation `whole` wide.
    pub(crate) fn weight_part(
        &mut self,
        inputs: usize,
        whole: usize,
        outputs: usize,
    ) -> Param<Tensor<2>> {
        self.table(inputs, outputs, (6.0 / (whole + outputs) as f32).sqrt())
    }

    pub(crate) fn table(&mut self, rows: usize, width: usize, bound: f32) -> Param<Tensor<2>> {
        Param::from_tensor(self.noise.uniform([rows, width], bound, self.device))
    }

    pub(crate) fn linear(&mut self, inputs: usize, outputs: usize) -> Linear {
        self.linear_part(inputs, inputs, outputs)
    }

    pub(crate) fn linear_part(&mut self, inputs: usize, whole: usize, outputs: usize) -> Linear {
        Linear {
            weight: self.weight_part(inputs, whole, outputs),
            bias: Some(Param::from_tensor(Tensor::zeros([outputs], self.device))),
        }
    }
}

/// A matrix from its rows, laid end to end.
pub(crate) fn matrix(values: Vec<f32>, width: usize, device: &Device) -> Tensor<2> {
    let rows = values.len() / width;
    Tensor::from_data(TensorData::new(values, [rows, width]), device)
}

pub(crate) fn indices(indices: impl IntoIterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let indices: Vec<i32> = indices.into_iter().map(|index| index as i32).collect();
    let count = indices.len();
    Tensor::from_data(TensorData::new(indices, [count]), device)
}

/// The given rows of `table`, in the given order.
pub(crate) fn rows(table: Tensor<2>, rows: impl IntoIterator<Item = usize>) -> Tensor<2> {
    let rows = indices(rows, &table.device());
    table.select(0, rows)
}

/// Copies a tensor to the host, row by row.
pub(crate) fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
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
