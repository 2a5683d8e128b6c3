//! The back ends by name. `device` opens them, and no network names one.

use std::fmt;

/// Where a network runs. All but `Cpu` need a Cargo feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU, in pure Rust.
    #[default]
    Cpu,
    /// Any GPU, through Vulkan, Metal or DirectX. The feature is `wgpu`.
    Wgpu,
    /// An NVIDIA GPU, through CUDA. The feature is `cuda`.
    Cuda,
    /// The CPU, through libtorch. The feature is `torch`.
    Torch,
    /// An NVIDIA GPU, through a libtorch that was built for CUDA. The feature is `torch`.
    TorchCuda,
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

    /// Whether a stream of documents should be resolved on several threads at once. That is what
    /// fills a GPU's batches, while libtorch on the CPU has threads of its own.
    pub fn is_parallel_over_documents(self) -> bool {
        self != Self::Torch
    }

    pub(crate) fn name(self) -> &'static str {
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

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
