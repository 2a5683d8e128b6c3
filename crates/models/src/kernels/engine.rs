//! Which kernels a device runs.

use burn::backend::DispatchDevice;
use burn::tensor::{Device, FloatDType, GradientCheckpointingStrategy};

/// The fewest rows to which a tensor is padded.
#[cfg(feature = "cube")]
const SMALLEST_PADDED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    Cpu,
    /// CubeCL, which compiles a kernel for wgpu and for CUDA.
    #[cfg(feature = "cube")]
    Cube,
    Plain,
}

impl Engine {
    pub(crate) fn of(device: &Device) -> Self {
        let recomputes = device.gradient_checkpointing_strategy()
            == Some(GradientCheckpointingStrategy::Balanced);
        if recomputes || device.settings().float_dtype != FloatDType::F32 {
            return Self::Plain;
        }
        match device.clone().without_autodiff().as_dispatch() {
            DispatchDevice::Flex(_) => Self::Cpu,
            #[cfg(feature = "cube")]
            DispatchDevice::Cube(_) if super::cube::is_direct() => Self::Cube,
            _ => Self::Plain,
        }
    }
}

/// How many rows a tensor of `rows` has on this device.
///
/// CubeCL compiles kernels and pools memory by shape, so there a count is rounded up to one of
/// four in each octave. Rows of padding hold finite values and never get a gradient.
pub(crate) fn padded(rows: usize, device: &Device) -> usize {
    match Engine::of(device) {
        #[cfg(feature = "cube")]
        Engine::Cube => rows.next_multiple_of((rows.next_power_of_two() / 8).max(SMALLEST_PADDED)),
        _ => rows,
    }
}
