//! The BERT architecture, which RoBERTa shares: its config, embeddings and layers.

pub(super) mod config;
pub(super) mod embeddings;
pub(super) mod layer;
