//! The crate as its users call it.

mod aliases;
mod align;
mod conll;
mod conllu;
mod conversions;
mod dialects;
mod document;
#[cfg(feature = "fetch")]
mod downloads;
mod e2e;
mod edited;
mod gap;
mod inputs;
mod joined;
mod json;
mod layouts;
mod named;
mod ontonotes;
mod properties;
mod published;
mod quoted_records;
mod records;
mod segments;
mod support;
