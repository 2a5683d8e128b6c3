//! One step of Adam.

use burn::backend::Flex;
use burn::tensor::Tensor;
use rayon::prelude::*;

use super::matrix::vectorised;
use crate::kernels::adam::Update;

const BLOCK: usize = 1 << 14;

/// Updates the weights and their two moments.
pub(in crate::kernels) fn adam<const D: usize>(
    state: [Tensor<D>; 3],
    grad: Tensor<D>,
    update: Update,
) -> [Tensor<D>; 3] {
    let count = grad.shape().num_elements();
    let contiguous = |tensor: Tensor<D>| {
        let tensor = tensor.try_into_primitive::<Flex>();
        (tensor.expect("an optimiser's tensors are on one device")).to_contiguous()
    };
    let (mut state, grad) = (state.map(contiguous), contiguous(grad));
    let [weights, first, second] =
        (state.each_mut()).map(|tensor| tensor.storage_mut()[..count].par_chunks_mut(BLOCK));
    let grads = grad.storage()[..count].par_chunks(BLOCK);
    (weights, first, second, grads)
        .into_par_iter()
        .for_each(|(weights, first, second, grads)| {
            vectorised(
                #[inline(always)]
                || step([weights, first, second], grads, update),
            );
        });
    state.map(Tensor::from_primitive::<Flex>)
}

#[inline(always)]
fn step([weights, first, second]: [&mut [f32]; 3], grads: &[f32], update: Update) {
    let [first_beta, second_beta] = update.betas;
    for (((weight, first), second), grad) in weights.iter_mut().zip(first).zip(second).zip(grads) {
        *first = *first * first_beta + grad * (1.0 - first_beta);
        *second = *second * second_beta + grad * grad * (1.0 - second_beta);
        *weight -= *first * update.correction / (second.sqrt() + update.epsilon) * update.rate;
    }
}
