//! Buffers for kernels, which all take matrices as flat slices.

use burn::backend::cubecl::dtype_to_storage_type;
use burn::backend::ops::{FloatTensorOps, IntTensorOps};
use burn::tensor::{DType, FloatDType, TensorData};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
use burn_cubecl::{CubeBackend, CubeDevice};
use cubecl::calculate_cube_count_elemwise;
use cubecl::prelude::*;

pub(super) fn dims(matrix: &CubeTensor) -> [usize; 2] {
    matrix.meta.shape().dims()
}

/// The type of a tensor's values, for a kernel that is generic over it.
pub(super) fn element(tensor: &CubeTensor) -> ElemType {
    dtype_to_storage_type(tensor.dtype)
}

/// A matrix with the device and the precision of `like`, for a kernel to fill.
pub(super) fn empty(shape: [usize; 2], like: &CubeTensor) -> CubeTensor {
    empty_of(like.dtype, shape, like)
}

pub(super) fn empty_of(dtype: DType, shape: [usize; 2], like: &CubeTensor) -> CubeTensor {
    let (client, device) = (like.client.clone(), like.device.clone());
    empty_device_contiguous_dtype(client, device, shape.into(), dtype)
}

pub(super) fn zeros(shape: [usize; 2], like: &CubeTensor) -> CubeTensor {
    into_contiguous(CubeBackend::float_zeros(
        shape.into(),
        &like.device,
        FloatDType::F32,
    ))
}

pub(super) fn upload(values: Vec<u32>, device: &CubeDevice) -> CubeTensor {
    let count = values.len();
    CubeBackend::int_from_data(TensorData::new(values, [count]), device)
}

/// Only a tensor that is already contiguous can be written through this.
pub(super) fn flat(tensor: &CubeTensor) -> BufferArg {
    into_contiguous(tensor.clone()).into_buffer_arg()
}

/// At least one unit for each of the `values`.
pub(super) fn spread(values: usize, client: &Client) -> (CubeCount, CubeDim) {
    let units = CubeDim::new(client, values);
    (calculate_cube_count_elemwise(client, values, units), units)
}
