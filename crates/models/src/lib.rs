//! Coreference models over given mentions: the dyad and triad networks of Meng and Rumshisky
//! (COLING 2018), their ranking forms, and a string-matching baseline.
//!
//! A [`Vocabulary`] is collected from the training documents, each document becomes an
//! [`Example`], and a [`Network`] turns an example into a loss or into scores for its pairs of
//! mentions, which `triad-clustering` groups into entities. A [`NetworkConfig`] says which
//! network it is.

mod backend;
mod batch;
mod config;
mod error;
mod excerpt;
mod features;
mod kernels;
mod layers;
mod links;
mod lstm;
mod member;
mod mention_encoder;
mod network;
mod noise;
mod pair_encoder;
mod parameters;
mod ranking;
mod shortlist;
mod string_match;
#[cfg(test)]
mod tests;
mod triad;
mod windows;

pub use backend::{Backend, Processor};
pub use burn::tensor::Device;
pub use config::NetworkConfig;
pub use error::Error;
pub use features::{Example, Vocabulary};
pub use kernels::Adam;
pub use network::Network;
pub use noise::Noise;
pub use parameters::Parameter;
pub use string_match::string_match;
