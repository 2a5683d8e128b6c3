//! GELU in one launch each way. Burn's takes five, and only approximates the derivative.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use burn::backend::Cube;
use burn::tensor::Tensor;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::launch::{dims, element, empty, flat, spread};
use crate::kernels::operation::operation;

/// The standard normal density at 0.
const PEAK: f32 = FRAC_1_SQRT_2 * FRAC_2_SQRT_PI / 2.0;

pub(in crate::kernels) fn gelu(input: Tensor<2>) -> Tensor<2> {
    operation::<Cube, CubeTensor, 1>([input], |inputs, _| {
        let input = into_contiguous(inputs[0].clone());
        let (output, count) = (empty(dims(&input), &input), input.meta.num_elements());
        let (cubes, units) = spread(count, &input.client);
        #[rustfmt::skip]
        forward::launch(
            &input.client, cubes.clone(), units, flat(&input), flat(&output), count, element(&input),
        );
        let pullback = move |grad: CubeTensor, _: &[bool]| {
            let grads = empty(dims(&input), &input);
            #[rustfmt::skip]
            backward::launch(
                &input.client, cubes, units, flat(&input), flat(&grad), flat(&grads), count,
            );
            vec![Some(grads)]
        };
        (output, Box::new(pullback))
    })
}

/// `Φ(x)`.
#[cube]
fn normal(x: f32) -> f32 {
    0.5 + 0.5 * Erf::erf(x * FRAC_1_SQRT_2)
}

#[cube(launch)]
fn forward<F: Float>(input: &[F], output: &mut [F], count: usize, #[define(F)] _element: ElemType) {
    if ABSOLUTE_POS < count {
        let x = f32::cast_from(input[ABSOLUTE_POS]);
        output[ABSOLUTE_POS] = F::cast_from(x * normal(x));
    }
}

#[cube(launch)]
fn backward(input: &[f32], grad: &[f32], grads: &mut [f32], count: usize) {
    if ABSOLUTE_POS < count {
        let x = input[ABSOLUTE_POS];
        let density = (x * x * -0.5f32).exp() * PEAK;
        grads[ABSOLUTE_POS] = grad[ABSOLUTE_POS] * (normal(x) + x * density);
    }
}
