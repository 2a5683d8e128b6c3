//! The command as its users run it.

mod browser;
mod conll_scorer;
mod convert;
mod corpora;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(feature = "models")]
mod models;
mod other_tools;
mod outputs;
mod pages;
mod published;
mod released_flags;
mod saved;
mod score;
mod support;
