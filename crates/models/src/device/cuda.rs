//! NVIDIA's GPUs, through CubeCL.

use burn::tensor::{Device, Tensor};

use super::{DeviceHandle, Driver, catch_failure};

/// A value that fresh memory does not hold.
const PROBE: f32 = 0.375;

pub(super) const DRIVER: Driver = Driver {
    // Burn's own list would also start every other runtime.
    count: || cubecl::Device::enumerate(cubecl::Device::Cuda(Default::default()).to_id()).len(),
    open,
};

fn open(index: usize) -> Result<DeviceHandle, String> {
    let device = Device::cuda(index);
    // CubeCL has no other way to report a card that is busy.
    let identity = catch_failure(|| device.identity());
    let identity = identity.ok().flatten().ok_or("CUDA did not start")?;
    // Without the toolkit, CubeCL skips each kernel and returns whatever was in memory.
    let probe = catch_failure(|| Tensor::<1>::full([1], PROBE, &device).into_scalar::<f32>());
    if probe != Ok(PROBE) {
        return Err("it runs no kernel: install the CUDA toolkit, and set CUDA_PATH to it".into());
    }
    Ok(DeviceHandle {
        name: identity.name,
        is_gpu: true,
        device,
    })
}
