//! The crate as its users call it.

mod books;
mod fast;
mod rewriting;
mod support;
