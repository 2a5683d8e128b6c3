//! Kernels for the pure-Rust back end.
//!
//! Work is shared among threads by rows of the result, and no sum is ever split, so the number of
//! threads does not change a bit. Vector instructions are chosen at run time.

mod adam;
mod attention;
mod cell;
mod dense;
mod gather;
mod gelu;
mod groups;
mod lanes;
mod lstm;
mod matrix;
mod norm;
mod spans;

pub(super) use adam::adam;
pub(super) use attention::self_attention;
pub(super) use dense::dense;
pub(crate) use dense::on_host;
pub(super) use gather::{product, sum};
pub(super) use gelu::gelu;
pub(super) use groups::{attend, largest};
pub(super) use lstm::bilstm;
pub(super) use norm::normalise;
pub(crate) use spans::SpanScorer;
