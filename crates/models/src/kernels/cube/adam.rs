//! One step of Adam.

use burn::backend::Cube;
use burn::tensor::Tensor;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::launch::{flat, spread};
use crate::kernels::adam::Update;
use crate::kernels::operation::cast;

/// The next weights and their two moments.
pub(in crate::kernels) fn adam<const D: usize>(
    state: [Tensor<D>; 3],
    grad: Tensor<D>,
    update: Update,
) -> [Tensor<D>; 3] {
    let buffer = |tensor: Tensor<D>| -> CubeTensor {
        let tensor = tensor.try_into_primitive::<Cube>();
        cast(tensor.expect("an optimiser's tensors are on one device"))
    };
    let (state, grad) = (state.map(buffer), buffer(grad));
    let next = [(); 3].map(|()| {
        let (client, device) = (grad.client.clone(), grad.device.clone());
        empty_device_contiguous_dtype(client, device, grad.meta.shape().clone(), grad.dtype)
    });
    let count = grad.meta.num_elements();
    let (cubes, units) = spread(count, &grad.client);
    #[rustfmt::skip]
    step::launch(
        &grad.client, cubes, units,
        flat(&grad), flat(&state[0]), flat(&state[1]), flat(&state[2]),
        flat(&next[0]), flat(&next[1]), flat(&next[2]),
        update.betas[0], update.betas[1], update.correction, update.epsilon, update.rate, count,
    );
    next.map(|tensor| Tensor::from_primitive::<Cube>(cast(tensor)))
}

#[cube(launch)]
fn step(
    grads: &[f32],
    weights: &[f32],
    firsts: &[f32],
    seconds: &[f32],
    next_weights: &mut [f32],
    next_firsts: &mut [f32],
    next_seconds: &mut [f32],
    first_beta: f32,
    second_beta: f32,
    correction: f32,
    epsilon: f32,
    rate: f32,
    count: usize,
) {
    let at = ABSOLUTE_POS;
    if at < count {
        let grad = grads[at];
        let first = firsts[at] * first_beta + grad * (1.0 - first_beta);
        let second = seconds[at] * second_beta + grad * grad * (1.0 - second_beta);
        next_weights[at] = weights[at] - first * correction / (second.sqrt() + epsilon) * rate;
        next_firsts[at] = first;
        next_seconds[at] = second;
    }
}
