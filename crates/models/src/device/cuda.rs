//! NVIDIA's GPUs, through CubeCL.

use burn::tensor::{Device, DeviceType};

use super::{DeviceHandle, Driver};

pub(super) const DRIVER: Driver = Driver {
    count: || Device::enumerate(DeviceType::Cuda).len(),
    open,
};

fn open(index: usize) -> Result<DeviceHandle, String> {
    let device = Device::cuda(index);
    // CubeCL has no other way to report a card that is busy, or a toolkit that is missing.
    let identity = std::panic::catch_unwind(|| Device::cuda(index).identity());
    let identity = identity.ok().flatten().ok_or("CUDA did not start")?;
    Ok(DeviceHandle {
        name: identity.name,
        is_gpu: true,
        device,
    })
}
