//! A residual connection and the layer normalisation after it.

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;

use super::lanes::{dot, standardise, total};
use super::matrix::{Matrix, add, each_row, row};
use crate::kernels::operation::operation;

pub(in crate::kernels) fn normalise(
    [input, residual]: [Tensor<2>; 2],
    [gain, bias]: [Tensor<2>; 2],
    epsilon: f32,
) -> Tensor<2> {
    operation::<Flex, FlexTensor, 4>([input, residual, gain, bias], |inputs, is_tracked| {
        let mut inputs = inputs.into_iter().map(Matrix::from);
        let [mut output, residual, gain, bias] = [(); 4].map(|()| inputs.next().expect("four"));
        let width = output.width;
        let (residuals, gains, biases) = (residual.values(), gain.values(), bias.values());
        each_row(
            output.values_mut(),
            width,
            #[inline(always)]
            |at, values| add(values, row(residuals, at, width)),
        );
        let sums = is_tracked.then(|| output.clone());
        each_row(
            output.values_mut(),
            width,
            #[inline(always)]
            |_, values| {
                standardise(values, epsilon);
                for ((value, gain), bias) in values.iter_mut().zip(gains).zip(biases) {
                    *value = *value * gain + bias;
                }
            },
        );
        let pullback = move |grad: FlexTensor, needed: &[bool]| {
            let sums = sums.expect("a tracked operation saves its sums");
            let grads = backward(sums, &gain, grad.into(), epsilon, needed[2] || needed[3]);
            Vec::from(grads.map(|grad| grad.map(FlexTensor::from)))
        };
        (output.into(), Box::new(pullback))
    })
}

fn backward(
    mut sums: Matrix,
    gain: &Matrix,
    grad: Matrix,
    epsilon: f32,
    is_tuned: bool,
) -> [Option<Matrix>; 4] {
    let (gains, grads, width) = (gain.values(), grad.values(), grad.width);
    let gain_grad = is_tuned.then(|| {
        let mut products = sums.clone();
        each_row(
            products.values_mut(),
            width,
            #[inline(always)]
            |at, values| {
                standardise(values, epsilon);
                for (value, grad) in values.iter_mut().zip(row(grads, at, width)) {
                    *value *= grad;
                }
            },
        );
        products.total()
    });
    each_row(
        sums.values_mut(),
        width,
        #[inline(always)]
        |at, values| {
            let factor = standardise(values, epsilon);
            let scaled = row(grads, at, width).iter().zip(gains);
            let scaled: Vec<f32> = scaled.map(|(grad, gain)| grad * gain).collect();
            let [mean, along] = [total(&scaled), dot(&scaled, values)].map(|x| x / width as f32);
            for (value, grad) in values.iter_mut().zip(scaled) {
                *value = factor * (grad - mean - *value * along);
            }
        },
    );
    let bias_grad = is_tuned.then(|| grad.total());
    [Some(sums.clone()), Some(sums), gain_grad, bias_grad]
}
