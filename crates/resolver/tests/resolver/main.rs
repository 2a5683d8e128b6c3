//! The crate as its users call it.

mod books;
mod cases;
mod cast;
mod chunk_names;
mod chunk_quality;
mod chunks;
mod fast;
mod grammar;
mod her;
mod names;
mod properties;
mod rewriting;
mod speakers;
mod support;
