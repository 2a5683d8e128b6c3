//! A linear layer whose backward pass spreads its long sums over the device.

use burn::backend::Cube;
use burn::backend::ops::FloatTensorOps;
use burn::tensor::Tensor;
use burn_cubecl::CubeBackend;
use burn_cubecl::tensor::CubeTensor;

use super::launch::dims;
use crate::kernels::operation::{Pullback, operation};
use crate::kernels::{Activation, plain};

/// The most rows that one unit sums.
const SLAB: usize = 256;

pub(in crate::kernels) fn dense(
    input: Tensor<2>,
    weight: Tensor<2>,
    bias: Option<Tensor<2>>,
    activation: Activation,
) -> Tensor<2> {
    let output = match bias {
        Some(bias) => operation::<Cube, _, 3>([input, weight, bias], forward),
        None => operation::<Cube, _, 2>([input, weight], forward),
    };
    plain::activate(output, activation)
}

fn forward(inputs: Vec<CubeTensor>, _saves: bool) -> (CubeTensor, Pullback<CubeTensor>) {
    let (input, weight) = (inputs[0].clone(), inputs[1].clone());
    let product = CubeBackend::float_matmul(input.clone(), weight.clone());
    let output = (inputs.into_iter().skip(2)).fold(product, CubeBackend::float_add);
    let pullback = move |grad: CubeTensor, needed: &[bool]| {
        let weight = CubeBackend::float_transpose(weight);
        vec![
            needed[0].then(|| CubeBackend::float_matmul(grad.clone(), weight)),
            needed[1].then(|| weight_grad(input, grad.clone())),
            (needed.get(2) == Some(&true)).then(|| column_sums(grad)),
        ]
    };
    (output, Box::new(pullback))
}

/// `inputᵀ · grad`. As one product it would have a small result and a very long inner loop.
pub(super) fn weight_grad(input: CubeTensor, grad: CubeTensor) -> CubeTensor {
    let input = CubeBackend::float_transpose(slabs(input));
    total(CubeBackend::float_matmul(input, slabs(grad)))
}

/// The sum of the rows, as one row.
pub(super) fn column_sums(matrix: CubeTensor) -> CubeTensor {
    total(CubeBackend::float_sum_dim(slabs(matrix), 1))
}

/// Padding makes every large count of rows a multiple of a large power of two.
fn slabs(matrix: CubeTensor) -> CubeTensor {
    let [rows, width] = dims(&matrix);
    let height = if rows > SLAB {
        SLAB.min(1 << rows.trailing_zeros())
    } else {
        rows
    };
    CubeBackend::float_reshape(matrix, [rows / height, height, width].into())
}

fn total(mut slabs: CubeTensor) -> CubeTensor {
    let [count, rows, width] = slabs.meta.shape().dims();
    if count > 1 {
        slabs = CubeBackend::float_sum_dim(slabs, 0);
    }
    CubeBackend::float_reshape(slabs, [rows, width].into())
}
