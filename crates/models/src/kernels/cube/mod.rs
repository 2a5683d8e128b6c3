//! Kernels for wgpu and CUDA.
//!
//! These networks are small for a GPU, so the kernels aim at few launches and no long serial loop.
//! None uses atomics, so a run repeats to the bit.

mod adam;
mod dense;
mod gather;
mod launch;
mod lstm;

use std::any::TypeId;

use burn::backend::Cube;
use burn_cubecl::CubeBackend;

pub(super) use adam::adam;
pub(super) use dense::dense;
pub(super) use gather::{Uploads, add_at, sum};
pub(super) use lstm::recur;

/// False if some crate has turned on Burn's `fusion`, which hides the buffers that kernels need.
pub(super) fn is_direct() -> bool {
    TypeId::of::<Cube>() == TypeId::of::<CubeBackend>()
}
