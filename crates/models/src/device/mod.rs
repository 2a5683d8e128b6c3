//! Opens a back end's devices, and distributes documents over one.

#[cfg(feature = "cuda")]
mod cuda;
mod guard;
#[cfg(feature = "torch")]
mod torch;
#[cfg(feature = "wgpu")]
mod wgpu;

use burn::backend::DispatchDevice;
use burn::tensor::{DType, Device};
use rayon::prelude::*;

pub(crate) use self::guard::catch_failure;
use crate::{Backend, Error};

/// Held by each test that panics, since [`Backend::guard`] sees the panics of every thread.
#[cfg(test)]
pub(crate) static PANICS: std::sync::Mutex<()> = std::sync::Mutex::new(());

/// One of a back end's devices, opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceHandle {
    /// The name that its driver reports.
    pub name: String,
    /// False for the CPU, even where a driver presents it as a GPU.
    pub is_gpu: bool,
    /// Where to put a network.
    pub device: Device,
}

/// How a back end counts its devices, and opens one whose number is below the count.
struct Driver {
    count: fn() -> usize,
    open: fn(usize) -> Result<DeviceHandle, String>,
}

impl Backend {
    /// Opens the first device.
    pub fn open(self) -> Result<Device, Error> {
        Ok(self.device(0)?.device)
    }

    /// How many devices it finds. To find none is an error.
    pub fn devices(self) -> Result<usize, Error> {
        match (self.driver()?.count)() {
            0 => Err(Error::NoDevice(self)),
            count => Ok(count),
        }
    }

    /// Opens a device by its number, from 0. The most powerful kind comes first.
    ///
    /// libtorch on the CPU is given as many threads as the caller's rayon pool has.
    pub fn device(self, index: usize) -> Result<DeviceHandle, Error> {
        let opened = match self.devices()? {
            count if index < count => (self.driver()?.open)(index),
            count => Err(format!("it finds {count}, and numbers them from 0")),
        };
        opened.map_err(|cause| Error::Device {
            backend: self,
            index,
            cause,
        })
    }

    /// The back end of a device. One that this crate cannot open counts as the nearest that it can.
    pub(crate) fn of(device: &Device) -> Self {
        match device.clone().without_autodiff().as_dispatch() {
            DispatchDevice::Flex(_) => Self::Cpu,
            #[cfg(feature = "cuda")]
            DispatchDevice::Cube(cubecl::Device::Cuda(_)) => Self::Cuda,
            #[cfg(feature = "torch")]
            DispatchDevice::LibTorch(device) => torch::backend(device),
            _ => Self::Wgpu,
        }
    }

    fn driver(self) -> Result<Driver, Error> {
        match self {
            Self::Cpu => Ok(Driver {
                count: || 1,
                open: |_| Ok(DeviceHandle::cpu(Device::flex())),
            }),
            #[cfg(feature = "wgpu")]
            Self::Wgpu => Ok(wgpu::DRIVER),
            #[cfg(feature = "cuda")]
            Self::Cuda => Ok(cuda::DRIVER),
            #[cfg(feature = "torch")]
            Self::Torch => Ok(torch::CPU),
            #[cfg(feature = "torch")]
            Self::TorchCuda => Ok(torch::CUDA),
            #[cfg(not(all(feature = "wgpu", feature = "cuda", feature = "torch")))]
            _ => Err(Error::NotCompiled(self)),
        }
    }
}

impl DeviceHandle {
    fn cpu(device: Device) -> Self {
        Self {
            name: "CPU".into(),
            is_gpu: false,
            device,
        }
    }
}

/// The fastest floats for inference. A CPU gains nothing from half precision.
pub(crate) fn fastest_precision(device: &Device) -> DType {
    let is_cpu = matches!(Backend::of(device), Backend::Cpu | Backend::Torch);
    match !is_cpu && device.supports_dtype(DType::F16) {
        true => DType::F16,
        false => DType::F32,
    }
}

/// Does `work` on each of the `documents`, and keeps their order. They run on the caller's rayon
/// pool if the device is that of [`Backend::Cpu`], and otherwise in turn. For a predictor's work,
/// give its [`device`](crate::Predictor::device).
pub fn map_documents<D: Sync, T: Send, E: Send>(
    device: &Device,
    documents: &[D],
    work: impl Fn(&D) -> Result<T, E> + Sync + Send,
) -> Result<Vec<T>, E> {
    match documents_at_once(device) {
        1 => documents.iter().map(work).collect(),
        _ => documents.par_iter().with_max_len(1).map(work).collect(),
    }
}

/// How many documents [`map_documents`] works on at a time.
pub(crate) fn documents_at_once(device: &Device) -> usize {
    match Backend::of(device) {
        Backend::Cpu => rayon::current_num_threads(),
        _ => 1,
    }
}
