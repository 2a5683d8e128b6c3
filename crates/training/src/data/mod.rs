//! The training data: corpora as they are read, and the batches that are drawn from them.

mod augmentation;
mod dataset;
mod sampler;

pub(crate) use dataset::Dataset;
pub(crate) use sampler::Sampler;
