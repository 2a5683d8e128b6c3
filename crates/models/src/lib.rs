//! Coreference models: the dyad and triad networks of Meng and Rumshisky (COLING 2018) and their
//! ranking forms, the span ranking of Lee et al. (EMNLP 2017), and rule baselines.
//!
//! **Given mentions.** A [`Vocabulary`] is collected from the training documents, each document
//! becomes an [`Example`], and a [`Network`] turns an example into a loss or into scores for its
//! pairs of mentions, which `triad-clustering` groups into entities. A [`NetworkConfig`] says
//! which network it is.
//!
//! **Its own mentions.** In the same way a [`Lexicon`] is collected, each document becomes a
//! [`Text`], and a [`SpanRanker`] turns a text into a loss or a [`Ranking`].
//!
//! **Whole models.** A [`Model`] is a network of either kind with all that it needs to read a
//! document, a pretrained BERT or RoBERTa encoder among that. It is saved as a folder, which a
//! [`Predictor`] opens.

mod backend;
mod batch;
mod config;
mod error;
mod excerpt;
mod features;
mod kernels;
mod layers;
mod links;
mod losses;
mod lstm;
mod member;
mod mention_encoder;
mod model;
mod names;
mod network;
mod noise;
mod pair_encoder;
mod parameters;
mod polyads;
mod quantised;
mod ranking;
mod rule_mentions;
mod scheme;
mod shortlist;
mod span_ranking;
mod string_match;
#[cfg(test)]
mod tests;
mod transformer;
mod triad;
mod windows;

pub use backend::{Backend, Processor};
pub use burn::tensor::Device;
pub use config::NetworkConfig;
pub use error::Error;
pub use features::{Example, Vocabulary};
pub use kernels::Adam;
pub use model::{
    Inference, Lesson, Model, ModelConfig, ModelFiles, Predictor, ScoredSpan, Scores, Tables,
};
pub use network::Network;
pub use noise::Noise;
pub use parameters::Parameter;
pub use rule_mentions::rule_mentions;
pub use scheme::Scheme;
pub use span_ranking::{Candidates, Lexicon, Ranking, SpanRanker, SpanRankerConfig, Text};
pub use string_match::string_match;
