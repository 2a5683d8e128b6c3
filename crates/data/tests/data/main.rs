//! The crate as its users call it.

mod conll;
mod conllu;
mod document;
#[cfg(feature = "fetch")]
mod downloads;
mod e2e;
mod layouts;
mod named;
mod properties;
mod published;
mod support;
