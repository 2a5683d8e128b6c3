//! The crate as its users call it.

mod fast;
mod rewriting;
mod support;
