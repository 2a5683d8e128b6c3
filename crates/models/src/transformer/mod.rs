//! Pretrained BERT and RoBERTa encoders, and what training adds to them.
//!
//! The pretrained weights are no parameters of any module. A [`Tuned`] encoder holds only
//! differences from them, so those are all that an optimiser, a checkpoint or a model file sees.

mod architecture;
mod embeddings;
mod layer;
mod pieces;
mod source;
mod tensors;
#[cfg(test)]
pub(crate) mod tests;
mod tuning;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use burn::tensor::{Device, Tensor};

pub(crate) use source::EncoderSource;
pub(crate) use tensors::floats;
pub(crate) use tuning::{Tuned, Tuning};

use self::architecture::Architecture;
use self::embeddings::Embeddings;
use self::layer::Layer;
use self::pieces::Pieces;
use self::tensors::TensorFile;
use crate::Error;

/// What an encoder's folder or hub repository must hold.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// An encoder as it was published. Clones share its weights.
#[derive(Clone, Debug)]
pub(crate) struct Pretrained {
    architecture: Architecture,
    pub(crate) pieces: Arc<Pieces>,
    pub(crate) embeddings: Arc<Embeddings>,
    layers: Vec<Layer>,
}

/// Segments laid end to end. Each is read by itself.
#[derive(Default)]
pub(crate) struct Segments {
    pub(crate) pieces: Vec<u32>,
    /// Each piece's row in a trained table of [`Tuned::MARKS`] vectors.
    pub(crate) marks: Vec<usize>,
    pub(crate) rows: Vec<Range<usize>>,
}

impl Pretrained {
    /// Reads the [`FILES`], and of the layers only the first so many, if not all.
    pub(crate) fn read(
        [config, tokenizer, weights]: [&Path; 3],
        layers: Option<usize>,
        device: &Device,
    ) -> Result<Self, Error> {
        let device = &device.clone().without_autodiff();
        let architecture = Architecture::read(config)?;
        let count = layers.unwrap_or(architecture.layers);
        if count > architecture.layers {
            return Err(Error::Config {
                key: "encoder.transformer.layers",
                rule: format!("at most this encoder's {}", architecture.layers),
            });
        }
        let read_weights = || {
            let file = &mut TensorFile::open(weights)?;
            let embeddings = Embeddings::read(file, &architecture, device)?;
            let layers = (0..count).map(|at| Layer::read(file, at, &architecture, device));
            Ok::<_, Error>((embeddings, layers.collect::<Result<_, _>>()?))
        };
        let (pieces, weights) = rayon::join(
            || Pieces::read(tokenizer, architecture.pieces),
            read_weights,
        );
        let (embeddings, layers) = weights?;
        Ok(Self {
            architecture,
            pieces: Arc::new(pieces?),
            embeddings: Arc::new(embeddings),
            layers,
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.architecture.width
    }

    /// The most pieces in a segment, its two markers included.
    pub(crate) fn longest_segment(&self) -> usize {
        self.architecture.positions - self.architecture.first_position()
    }
}

impl Tuned {
    /// A row for each piece.
    pub(crate) fn forward(&self, segments: &Segments) -> Tensor<2> {
        let Pretrained {
            architecture,
            embeddings,
            layers,
            ..
        } = &self.pretrained;
        let mut states = embeddings.forward(segments, self.embeddings.as_ref(), self.scale);
        let (frozen, tuned) = layers.split_at(layers.len() - self.layers.len());
        for layer in frozen {
            states = layer.forward(states, &segments.rows, architecture, None);
        }
        states = self.mark(states, &segments.marks);
        for (index, layer) in tuned.iter().enumerate() {
            let change = self.layers[index].as_ref().map(|own| (own, self.scale));
            states = layer.forward(states, &segments.rows, architecture, change);
        }
        states
    }
}
