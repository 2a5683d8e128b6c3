//! A linear layer and its activation, with no copy between them.

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;

use super::matrix::{Matrix, add, each_row, relu, relu_backward, row};
use crate::kernels::Activation;
use crate::kernels::operation::{Pullback, operation};

pub(in crate::kernels) fn dense(
    input: Tensor<2>,
    weight: Tensor<2>,
    bias: Option<Tensor<2>>,
    activation: Activation,
) -> Tensor<2> {
    let kernel = |inputs, _| forward(inputs, activation);
    match bias {
        Some(bias) => operation::<Flex, _, 3>([input, weight, bias], kernel),
        None => operation::<Flex, _, 2>([input, weight], kernel),
    }
}

fn forward(inputs: Vec<FlexTensor>, activation: Activation) -> (FlexTensor, Pullback<FlexTensor>) {
    let inputs: Vec<Matrix> = inputs.into_iter().map(Matrix::from).collect();
    let threads = rayon::current_num_threads();
    let mut output = inputs[0].view().times(inputs[1].view(), threads);
    let (width, bias) = (output.width, inputs.get(2).map(Matrix::values));
    let is_relu = activation == Activation::Relu;
    if bias.is_some() || is_relu {
        each_row(
            output.values_mut(),
            width,
            #[inline(always)]
            |_, output| {
                add(output, bias.unwrap_or_default());
                if is_relu {
                    relu(output);
                }
            },
        );
    }
    let activated = is_relu.then(|| output.clone());
    let pullback = move |grad: FlexTensor, needed: &[bool]| {
        let mut grad = Matrix::from(grad);
        if let Some(outputs) = activated.as_ref().map(Matrix::values) {
            each_row(
                grad.values_mut(),
                width,
                #[inline(always)]
                |at, grad| relu_backward(grad, row(outputs, at, width)),
            );
        }
        if !needed[1..].contains(&true) {
            let input_grad = grad.view().times(inputs[1].view().transposed(), threads);
            return vec![Some(input_grad.into()), None, None];
        }
        let grads = backward(&inputs[0], &inputs[1], &grad, needed[0], threads);
        grads.map(|grad| grad.map(FlexTensor::from)).into()
    };
    (output.into(), Box::new(pullback))
}

/// The gradients of the input, if it needs one, the weight and the bias.
pub(super) fn backward(
    input: &Matrix,
    weight: &Matrix,
    grad: &Matrix,
    input_needs: bool,
    threads: usize,
) -> [Option<Matrix>; 3] {
    let weight_grad = |threads| input.view().transposed().times(grad.view(), threads);
    let input_grad = || grad.view().times(weight.view().transposed(), threads / 2);
    let (input_grad, weight_grad) = if input_needs {
        rayon::join(|| Some(input_grad()), || weight_grad(threads / 2))
    } else {
        (None, weight_grad(threads))
    };
    [input_grad, Some(weight_grad), Some(grad.total())]
}

/// Applies a function without trained weights to a matrix's rows, with a custom `backward` pass.
pub(crate) fn on_host(
    input: Tensor<2>,
    forward: impl FnOnce(&[f32]) -> Vec<f32>,
    backward: impl FnOnce(&[f32]) -> Vec<f32> + Send + 'static,
) -> Tensor<2> {
    fn map(matrix: FlexTensor, by: impl FnOnce(&[f32]) -> Vec<f32>) -> FlexTensor {
        let matrix = Matrix::from(matrix);
        let values = by(matrix.values());
        let width = values.len() / matrix.rows;
        Matrix::new(values, width).into()
    }
    operation::<Flex, FlexTensor, 1>([input], |mut inputs, _| {
        let pullback = move |grad, _: &[bool]| vec![Some(map(grad, backward))];
        (map(inputs.remove(0), forward), Box::new(pullback))
    })
}
