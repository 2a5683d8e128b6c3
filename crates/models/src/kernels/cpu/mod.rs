//! Kernels for the pure-Rust back end.
//!
//! Work is shared among threads by rows of the result, and no sum is ever split, so the number of
//! threads does not change a bit. Vector instructions are chosen at run time.

mod adam;
mod cell;
mod dense;
mod gather;
mod groups;
mod lstm;
mod matrix;

pub(super) use adam::adam;
pub(super) use dense::dense;
pub(super) use gather::{product, sum};
pub(super) use groups::{attend, largest};
pub(super) use lstm::bilstm;
