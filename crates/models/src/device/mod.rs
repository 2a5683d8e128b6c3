//! Opens a back end's devices, and distributes documents over one.

#[cfg(feature = "cuda")]
mod cuda;
mod guard;
#[cfg(feature = "torch")]
mod torch;
#[cfg(feature = "wgpu")]
mod wgpu;

use burn::tensor::Device;
use rayon::prelude::*;

use crate::{Backend, Error};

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

/// Does `work` on each of the `documents`, and keeps their order. They run on the caller's rayon
/// pool if the device's back end [allows it](Backend::is_parallel_over_documents).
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
    let device = device.clone().without_autodiff();
    let mut parallel = (Backend::ALL.iter()).filter(|backend| backend.is_parallel_over_documents());
    match parallel.any(|backend| backend.open().is_ok_and(|first| first == device)) {
        true => rayon::current_num_threads(),
        false => 1,
    }
}
