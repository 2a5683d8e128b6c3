//! The devices of libtorch.
#![expect(deprecated, reason = "Burn 0.22 deprecates this back end")]

use burn::backend::LibTorchDevice;
use burn::tensor::Device;

use super::{DeviceHandle, Driver};
use crate::Backend;

pub(super) fn backend(device: &LibTorchDevice) -> Backend {
    match device {
        LibTorchDevice::Cpu => Backend::Torch,
        _ => Backend::TorchCuda,
    }
}

pub(super) const CPU: Driver = Driver {
    count: || 1,
    open: |_| {
        tch::set_num_threads(rayon::current_num_threads() as i32);
        Ok(DeviceHandle::cpu(Device::libtorch()))
    },
};

pub(super) const CUDA: Driver = Driver {
    count: || usize::try_from(tch::Cuda::device_count()).unwrap_or(0),
    open: |index| {
        // Burn would panic on a card that is full, or that this libtorch has no code for.
        let probe = tch::Tensor::f_ones([1], (tch::Kind::Float, tch::Device::Cuda(index)));
        let cause = |error: tch::TchError| error.to_string().lines().take(1).collect::<String>();
        probe.map_err(cause).map(|_| DeviceHandle {
            name: format!("CUDA device {index}"),
            is_gpu: true,
            device: Device::libtorch_cuda(index),
        })
    },
};
