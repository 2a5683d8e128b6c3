//! Int8 linear layers and BERT layers on the CPU, for `triad-models`. This crate is internal to
//! Triad, and its API may change in any release.
//!
//! Activations are kept transposed, with one token in each SIMD lane. Normalisation, quantisation
//! and softmax are then the same elementwise code on every processor, and an instruction set adds
//! only its matrix multiplication kernels.
//!
//! It does not depend on Burn, so it cross-compiles and runs under an emulator in seconds.

#![doc(hidden)]
#![expect(
    clippy::needless_range_loop,
    reason = "loops over small arrays by index are the ones that the compiler keeps in registers"
)]

mod attention;
mod instructions;
mod lanes;
mod layer;
mod linear;
mod matmul;
mod quantisation;
mod strips;
#[cfg(test)]
mod tests;

pub use instructions::{Instructions, UnknownInstructions};
pub use layer::{Layers, Sizes, Weights};
pub use linear::Linear;
