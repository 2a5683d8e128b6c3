//! Kernels for wgpu and CUDA.
//!
//! These networks are small for a GPU, so the kernels aim at few launches and no long serial loop.
//! None uses atomics, so a run repeats to the bit. An encoder's forward pass also takes half
//! precision.

mod adam;
mod attention;
mod dense;
mod gather;
mod gelu;
mod groups;
mod launch;
mod lstm;
mod norm;
mod tiles;

use std::any::TypeId;

use burn::backend::Cube;
use burn_cubecl::CubeBackend;

pub(super) use adam::adam;
pub(super) use attention::self_attention;
pub(super) use dense::dense;
pub(super) use gather::{Uploads, add_at, sum};
pub(super) use gelu::gelu;
pub(super) use groups::attend;
pub(super) use lstm::recur;
pub(super) use norm::normalise;

/// False if some crate has turned on Burn's `fusion`, which hides the buffers that kernels need.
pub(super) fn is_direct() -> bool {
    TypeId::of::<Cube>() == TypeId::of::<CubeBackend>()
}
