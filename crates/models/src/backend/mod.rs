//! The choice of device. No network names one.

#[cfg(feature = "cuda")]
mod cuda;
mod guard;
#[cfg(feature = "torch")]
mod torch;
#[cfg(feature = "wgpu")]
mod wgpu;

use std::fmt;
use std::str::FromStr;

use burn::tensor::Device;

use crate::Error;

/// Where a network runs. All but `Cpu` need a Cargo feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The processor, in pure Rust.
    #[default]
    Cpu,
    /// Any GPU, through Vulkan, Metal or DirectX. The feature is `wgpu`.
    Wgpu,
    /// An NVIDIA GPU, through CUDA. The feature is `cuda`.
    Cuda,
    /// The processor, through libtorch. The feature is `torch`.
    Torch,
    /// An NVIDIA GPU, through a libtorch that was built for CUDA. The feature is `torch`.
    TorchCuda,
}

/// One of a back end's devices, opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Processor {
    /// What it calls itself.
    pub name: String,
    /// False for the CPU, even where a driver presents it as a GPU.
    pub is_gpu: bool,
    /// Where to put a network.
    pub device: Device,
}

/// How a back end counts its devices, and opens one whose number is below the count.
struct Driver {
    count: fn() -> usize,
    open: fn(usize) -> Result<Processor, String>,
}

impl Backend {
    /// Every back end, compiled in or not.
    pub const ALL: &[Self] = &[
        Self::Cpu,
        Self::Wgpu,
        Self::Cuda,
        Self::Torch,
        Self::TorchCuda,
    ];

    /// Opens the first device.
    pub fn open(self) -> Result<Device, Error> {
        Ok(self.processor(0)?.device)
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
    pub fn processor(self, index: usize) -> Result<Processor, Error> {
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
                open: |_| Ok(Processor::cpu(Device::flex())),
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

    fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Wgpu => "wgpu",
            Self::Cuda => "cuda",
            Self::Torch => "torch",
            Self::TorchCuda => "torch-cuda",
        }
    }

    pub(crate) fn how_to_build(self) -> String {
        match self {
            Self::Torch => "build with `--features torch`, and LIBTORCH set to libtorch 2.9".into(),
            Self::TorchCuda => {
                "build with `--features torch`, and LIBTORCH set to libtorch 2.9 for CUDA".into()
            }
            _ => format!("build with `--features {self}`"),
        }
    }

    pub(crate) fn how_to_find_a_device(self) -> &'static str {
        match self {
            Self::Wgpu => {
                "install your GPU's Vulkan, Metal or DirectX driver, and on Linux the Vulkan \
                 loader (libvulkan1)"
            }
            Self::TorchCuda => {
                "it needs an NVIDIA GPU that `nvidia-smi` lists, and a build with LIBTORCH set to \
                 a libtorch for CUDA"
            }
            _ => "it needs an NVIDIA GPU that `nvidia-smi` lists, and the CUDA toolkit",
        }
    }
}

impl Processor {
    fn cpu(device: Device) -> Self {
        Self {
            name: "CPU".into(),
            is_gpu: false,
            device,
        }
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|backend| backend.name() == name);
        (found.copied()).ok_or_else(|| Error::UnknownBackend(name.into()))
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
