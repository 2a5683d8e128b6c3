//! GELU in its exact form, `x Φ(x)`.

use std::f32::consts::FRAC_1_SQRT_2;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;

use super::cell::exp;
use super::matrix::{Matrix, each_row, row};
use crate::kernels::operation::operation;

/// `1 / √(2π)`.
const PEAK_DENSITY: f32 = 0.398_942_3;

pub(in crate::kernels) fn gelu(input: Tensor<2>) -> Tensor<2> {
    operation::<Flex, FlexTensor, 1>([input], |mut inputs, is_tracked| {
        let mut output = Matrix::from(inputs.remove(0));
        let (input, width) = (is_tracked.then(|| output.clone()), output.width);
        each_row(
            output.values_mut(),
            width,
            #[inline(always)]
            |_, values| {
                for value in values {
                    *value *= normal(*value).0;
                }
            },
        );
        let pullback = move |grad: FlexTensor, _: &[bool]| {
            let mut grad = Matrix::from(grad);
            let inputs = input.as_ref().map_or(&[][..], Matrix::values);
            each_row(
                grad.values_mut(),
                width,
                #[inline(always)]
                |at, grads| {
                    for (grad, &input) in grads.iter_mut().zip(row(inputs, at, width)) {
                        let (below, density) = normal(input);
                        *grad *= below + input * density;
                    }
                },
            );
            vec![Some(grad.into())]
        };
        (output.into(), Box::new(pullback))
    })
}

/// The standard normal distribution and its density, by formula 7.1.26 of Abramowitz and Stegun.
#[inline(always)]
fn normal(x: f32) -> (f32, f32) {
    let bell = exp(-0.5 * x * x);
    let t = 1.0 / (1.0 + 0.327_591_1 * FRAC_1_SQRT_2 * x.abs());
    let mut series = 1.061_405_4;
    for coefficient in [-1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6] {
        series = series * t + coefficient;
    }
    let tail = 0.5 * series * t * bell;
    (if x < 0.0 { tail } else { 1.0 - tail }, PEAK_DENSITY * bell)
}
