//! libtorch's own fused kernels, for inference. Burn has no backward pass for them.
#![expect(deprecated, reason = "Burn 0.22 deprecates this back end")]

use std::ops::Range;

use burn::backend::libtorch::TchTensor;
use burn::backend::{DispatchDevice, LibTorch};
use burn::tensor::Tensor;
use burn::tensor::module::layer_norm;

/// Attention is padded to multiples of these, since cuDNN builds a plan for each shape.
const SEGMENTS_STEP: usize = 4;
const LENGTH_STEP: usize = 64;

/// Whether the tensor is libtorch's, without autodiff.
pub(super) fn is_inference(tensor: &Tensor<2>) -> bool {
    let device = tensor.device();
    !device.is_autodiff() && matches!(device.as_dispatch(), DispatchDevice::LibTorch(_))
}

pub(super) fn normalise(
    [input, residual]: [Tensor<2>; 2],
    affine: [Tensor<2>; 2],
    epsilon: f32,
) -> Tensor<2> {
    let [gain, bias] = affine.map(|row| row.squeeze_dim(0));
    layer_norm(input + residual, gain, Some(bias), epsilon.into())
}

/// Burn's `attention` hands libtorch its mask as it is, though the two mean the opposite by it.
pub(super) fn self_attention(
    projected: Tensor<2>,
    segments: &[Range<usize>],
    heads: usize,
) -> Tensor<2> {
    let longest = segments.iter().map(Range::len).max().unwrap_or(1);
    let length = longest.next_multiple_of(LENGTH_STEP);
    let count = segments.len().next_multiple_of(SEGMENTS_STEP);
    // A row to repeat as padding, which no query sees.
    let (mut rows, mut is_seen) = (vec![0; count * length], vec![false; count * length]);
    let mut places = Vec::new();
    for (segment, start) in segments.iter().zip((0..).step_by(length)) {
        for (row, place) in segment.clone().zip(start..) {
            (rows[place], is_seen[place]) = (row as i64, true);
            places.push(place as i64);
        }
    }
    // A softmax over nothing is not a number.
    is_seen[segments.len() * length..].fill(true);

    let table = projected.try_into_primitive::<LibTorch>();
    let table = table.expect("the device is libtorch's").tensor;
    let upload = |tensor: tch::Tensor| tensor.to_device(table.device());
    let [rows, places] = [rows, places].map(|list| upload(tch::Tensor::from_slice(&list)));
    let [count, length, heads] = [count, length, heads].map(|size| size as i64);
    let is_seen = upload(tch::Tensor::from_slice(&is_seen)).view([count, 1, 1, length]);
    let parts = table.index_select(0, &rows);
    let parts = parts.view([count, length, 3, heads, -1]);
    let [queries, keys, values] = [0, 1, 2].map(|part| parts.select(2, part).transpose(1, 2));
    #[rustfmt::skip]
    let attended = tch::Tensor::scaled_dot_product_attention(
        &queries, &keys, &values, Some(is_seen), 0.0, false, None, false,
    );
    let attended = attended.transpose(1, 2).reshape([count * length, -1]);
    Tensor::from_primitive::<LibTorch>(TchTensor::new(attended.index_select(0, &places)))
}
