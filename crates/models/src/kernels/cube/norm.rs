//! A residual sum and its layer normalisation in one launch. A cube takes a row, and computes in
//! 32 bits, since the square of an outlier would overflow 16.

use burn::backend::Cube;
use burn::tensor::Tensor;
use burn_cubecl::tensor::CubeTensor;
use cubecl::calculate_cube_count_elemwise;
use cubecl::prelude::*;

use super::dense::column_sums;
use super::launch::{dims, element, empty, flat};
use crate::kernels::operation::operation;

const UNITS: usize = 64;

pub(in crate::kernels) fn normalise(
    [input, residual]: [Tensor<2>; 2],
    [gain, bias]: [Tensor<2>; 2],
    epsilon: f32,
) -> Tensor<2> {
    operation::<Cube, CubeTensor, 4>([input, residual, gain, bias], |inputs, _| {
        let [input, residual, gain, bias] = [0, 1, 2, 3].map(|at| inputs[at].clone());
        let ([rows, width], units) = (dims(&input), CubeDim::new_1d(UNITS as u32));
        let cubes = calculate_cube_count_elemwise(&input.client, rows * UNITS, units);
        let output = empty([rows, width], &input);
        #[rustfmt::skip]
        forward::launch(
            &input.client, cubes.clone(), units,
            flat(&input), flat(&residual), flat(&gain), flat(&bias), flat(&output),
            rows, width, epsilon, element(&input),
        );
        let pullback = move |grad: CubeTensor, needed: &[bool]| {
            let [grads, gain_grads] = [(); 2].map(|()| empty([rows, width], &input));
            #[rustfmt::skip]
            backward::launch(
                &input.client, cubes, units,
                flat(&input), flat(&residual), flat(&gain), flat(&grad),
                flat(&grads), flat(&gain_grads), rows, width, epsilon,
            );
            vec![
                Some(grads.clone()),
                Some(grads),
                needed[2].then(|| column_sums(gain_grads)),
                needed[3].then(|| column_sums(grad)),
            ]
        };
        (output, Box::new(pullback))
    })
}

/// The columns of this cube's row. A launch may have more cubes than rows, and those have none.
#[cube]
fn columns(rows: usize, width: usize) -> usize {
    select(CUBE_POS < rows, width, 0usize)
}

/// The sum of every unit's `part`.
#[cube]
fn cube_sum(part: f32) -> f32 {
    let mut parts = Shared::<[f32]>::new_slice(UNITS);
    parts[UNIT_POS as usize] = part;
    sync_cube();
    let mut sum = 0.0f32;
    #[unroll]
    for unit in 0..UNITS {
        sum += parts[unit];
    }
    // The compiler may give the next sum the same memory.
    sync_cube();
    sum
}

#[cube]
fn sum_at<F: Float>(input: &[F], residual: &[F], at: usize) -> f32 {
    f32::cast_from(input[at]) + f32::cast_from(residual[at])
}

/// The mean of this cube's row, and the reciprocal of its standard deviation.
#[cube]
fn moments<F: Float>(
    input: &[F],
    residual: &[F],
    rows: usize,
    width: usize,
    epsilon: f32,
) -> (f32, f32) {
    let mut sum = 0.0f32;
    for column in range_stepped(UNIT_POS as usize, columns(rows, width), UNITS) {
        sum += sum_at::<F>(input, residual, CUBE_POS * width + column);
    }
    let mean = cube_sum(sum) / width as f32;
    let mut squares = 0.0f32;
    for column in range_stepped(UNIT_POS as usize, columns(rows, width), UNITS) {
        let centred = sum_at::<F>(input, residual, CUBE_POS * width + column) - mean;
        squares += centred * centred;
    }
    let variance = cube_sum(squares) / width as f32;
    (mean, 1.0f32 / (variance + epsilon).sqrt())
}

#[cube(launch)]
fn forward<F: Float>(
    input: &[F],
    residual: &[F],
    gain: &[F],
    bias: &[F],
    output: &mut [F],
    rows: usize,
    width: usize,
    epsilon: f32,
    #[define(F)] _element: ElemType,
) {
    let (mean, scale) = moments::<F>(input, residual, rows, width, epsilon);
    for column in range_stepped(UNIT_POS as usize, columns(rows, width), UNITS) {
        let at = CUBE_POS * width + column;
        let standard = (sum_at::<F>(input, residual, at) - mean) * scale;
        let scaled = standard * f32::cast_from(gain[column]);
        output[at] = F::cast_from(scaled + f32::cast_from(bias[column]));
    }
}

/// The gradient of either term, and each row's part of the gain's.
#[cube(launch)]
fn backward(
    input: &[f32],
    residual: &[f32],
    gain: &[f32],
    grad: &[f32],
    grads: &mut [f32],
    gain_grads: &mut [f32],
    rows: usize,
    width: usize,
    epsilon: f32,
) {
    let (mean, scale) = moments::<f32>(input, residual, rows, width, epsilon);
    let mut sum = 0.0f32;
    let mut weighted_sum = 0.0f32;
    for column in range_stepped(UNIT_POS as usize, columns(rows, width), UNITS) {
        let at = CUBE_POS * width + column;
        let standard = (sum_at::<f32>(input, residual, at) - mean) * scale;
        gain_grads[at] = grad[at] * standard;
        sum += grad[at] * gain[column];
        weighted_sum += grad[at] * gain[column] * standard;
    }
    let shift = cube_sum(sum) / width as f32;
    let slope = cube_sum(weighted_sum) / width as f32;
    for column in range_stepped(UNIT_POS as usize, columns(rows, width), UNITS) {
        let at = CUBE_POS * width + column;
        let standard = (sum_at::<f32>(input, residual, at) - mean) * scale;
        grads[at] = (grad[at] * gain[column] - shift - standard * slope) * scale;
    }
}
