//! Pretrained BERT and RoBERTa encoders, and their adapters.
//!
//! The pretrained weights are frozen, and are not parameters of any module. An [`AdaptedEncoder`]
//! holds only deltas to them, so those are all that an optimiser, a checkpoint or a model file
//! sees.

mod adapters;
mod bert;
pub(crate) mod int8;
mod offload;
mod source;
mod tensors;
#[cfg(test)]
pub(crate) mod tests;
mod tokenizer;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use burn::tensor::{Device, Tensor};

pub(crate) use adapters::{AdaptedEncoder, Cache, Tuning};
pub use source::EncoderSource;
pub(crate) use tensors::floats;

use self::bert::config::BertConfig;
use self::bert::embeddings::Embeddings;
use self::bert::layer::Layer;
use self::tensors::TensorFile;
use self::tokenizer::SubwordTokenizer;
use crate::Error;
use crate::nn::layers::{matrix, values};

/// What an encoder's folder or hub repository must hold.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// An encoder as it was published. Clones share its weights.
#[derive(Clone, Debug)]
pub(crate) struct Pretrained {
    architecture: BertConfig,
    pub(crate) tokenizer: Arc<SubwordTokenizer>,
    pub(crate) embeddings: Arc<Embeddings>,
    /// How many layers are used, and the file that they are in.
    depth: usize,
    file: PathBuf,
    /// Empty until they are read, which int8 inference does not need.
    layers: Vec<Layer>,
}

/// [`Pretrained::read`], or [`Pretrained::read_all_but_layers`].
pub(crate) type ReadEncoder = fn([&Path; 3], Option<usize>, &Device) -> Result<Pretrained, Error>;

/// Segments laid end to end. Attention stays within each.
#[derive(Default)]
pub(crate) struct Segments {
    pub(crate) subwords: Vec<u32>,
    /// Each subword's row among the [word feature embeddings](AdaptedEncoder::WORD_FEATURES).
    pub(crate) feature_ids: Vec<usize>,
    pub(crate) rows: Vec<Range<usize>>,
}

impl Pretrained {
    /// Reads the [`FILES`], with only the first `layers` layers if that is given.
    pub(crate) fn read(
        files: [&Path; 3],
        layers: Option<usize>,
        device: &Device,
    ) -> Result<Self, Error> {
        let mut encoder = Self::read_all_but_layers(files, layers, device)?;
        let (file, device) = (
            &mut TensorFile::open(&encoder.file)?,
            &encoder.embeddings.device(),
        );
        let layers =
            (0..encoder.depth).map(|at| Layer::read(file, at, &encoder.architecture, device));
        encoder.layers = layers.collect::<Result<_, _>>()?;
        Ok(encoder)
    }

    /// Skips the layers, so the encoder can run only once it is
    /// [quantised](AdaptedEncoder::quantise).
    pub(crate) fn read_all_but_layers(
        [config, tokenizer, weights]: [&Path; 3],
        layers: Option<usize>,
        device: &Device,
    ) -> Result<Self, Error> {
        let device = &device.clone().without_autodiff();
        let architecture = BertConfig::read(config)?;
        let count = layers.unwrap_or(architecture.layers);
        if count > architecture.layers {
            return Err(Error::Config {
                key: "encoder.transformer.layers",
                rule: format!("at most this encoder's {}", architecture.layers),
            });
        }
        let (tokenizer, embeddings) = rayon::join(
            || SubwordTokenizer::read(tokenizer, architecture.vocabulary_size),
            || Embeddings::read(&mut TensorFile::open(weights)?, &architecture, device),
        );
        Ok(Self {
            architecture,
            embeddings: Arc::new(embeddings?),
            tokenizer: Arc::new(tokenizer?),
            depth: count,
            file: weights.to_owned(),
            layers: Vec::new(),
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.architecture.width
    }

    /// The maximum segment length in subwords, including the two special tokens.
    pub(crate) fn longest_segment(&self) -> usize {
        self.architecture.positions - self.architecture.first_position()
    }
}

impl AdaptedEncoder {
    /// The last hidden state of each subword.
    pub(crate) fn forward(&self, segments: &Segments) -> Tensor<2> {
        let embeddings = &self.pretrained.embeddings;
        let states = embeddings.forward(segments, self.embeddings.as_ref(), self.scale);
        match &self.offloaded {
            Some(offloaded) => offloaded.forward(states, segments),
            None => self.contextualise(states, segments),
        }
    }

    /// Runs all the layers on the embeddings.
    fn contextualise(&self, states: Tensor<2>, segments: &Segments) -> Tensor<2> {
        let depth = &self.pretrained.depth;
        let states = self.run_layers(0..self.first_tuned(), states, &segments.rows);
        let states = self.add_features(states, &segments.feature_ids);
        self.run_layers(self.first_tuned()..*depth, states, &segments.rows)
    }

    fn run_layers(
        &self,
        layers: Range<usize>,
        states: Tensor<2>,
        rows: &[Range<usize>],
    ) -> Tensor<2> {
        let Pretrained {
            architecture,
            layers: float_layers,
            ..
        } = &self.pretrained;
        match &self.quantised {
            Some(int8_layers) if !layers.is_empty() && layers.end <= int8_layers.depth() => {
                let (device, mut states) = (states.device(), values(states));
                int8_layers.forward(layers, &mut states, rows);
                matrix(states, architecture.width, &device)
            }
            _ => layers.fold(states, |states, at| {
                let adapter = self.adapter(at).map(|adapter| (adapter, self.scale));
                float_layers[at].forward(states, rows, architecture, adapter)
            }),
        }
    }
}
