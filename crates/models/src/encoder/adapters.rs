//! Fine-tuning a pretrained encoder: LoRA adapters or full-rank deltas on its frozen weights.

use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::bert::embeddings::EmbeddingAdapter;
use super::bert::layer::{Layer, LayerAdapter};
use super::int8::{CacheEntry, Instructions, Int8Layers};
use super::offload::Offloaded;
use super::{Pretrained, Segments, TensorFile};
use crate::Error;
use crate::kernels::{Activation, Engine, Rows, sum};
use crate::nn::layers::{Init, matrix, values, zeros};

/// The calibration text, on whose mean activations the int8 layers are centred.
const SAMPLE: &str = "The harbour master said that she would not open the gates before noon , and \
    two of the crews , who had waited since Monday , told her what they thought of it . \" I have \
    my orders , \" Ms. Marr answered . Prices in Oslo rose by 4 % last year , as you know .";

/// Which weights are fine-tuned. Adam is invariant to the size of a gradient, so a delta that is
/// multiplied by `scale` is learned at that fraction of the schedule's rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Tuning {
    Frozen,
    Lora {
        rank: usize,
        scale: f32,
        /// If set, only this many of the top layers have adapters.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        layers: Option<usize>,
    },
    Top {
        layers: usize,
        scale: f32,
    },
    Whole {
        scale: f32,
    },
}

/// A frozen pretrained encoder and its trained adapters.
#[derive(Module, Debug)]
pub(crate) struct AdaptedEncoder {
    pub(super) embeddings: Option<EmbeddingAdapter>,
    /// Learned embeddings of the word features: letter case and sentence starts. The field's name
    /// is stored in saved models.
    marks: Param<Tensor<2>>,
    /// One for each of the top layers, or `None` once it is merged into its layer.
    pub(super) layers: Vec<Option<LayerAdapter>>,
    #[module(skip)]
    pub(super) scale: f32,
    #[module(skip)]
    pub(crate) pretrained: Pretrained,
    /// The lowest layers in int8, with any adapters merged in. They replace those float layers.
    #[module(skip)]
    pub(super) quantised: Option<Arc<Int8Layers>>,
    /// If present, it runs the layers on another device.
    #[module(skip)]
    pub(super) offloaded: Option<Arc<Offloaded>>,
}

/// Where int8 layers are kept, if anywhere, and the fingerprint of their model.
pub(crate) struct Cache<'a> {
    pub(crate) folder: Option<&'a Path>,
    pub(crate) model: String,
}

impl Tuning {
    pub(crate) fn scale(self) -> f32 {
        match self {
            Self::Frozen => 1.0,
            Self::Lora { scale, .. } | Self::Top { scale, .. } | Self::Whole { scale } => scale,
        }
    }
}

impl AdaptedEncoder {
    /// The number of word feature ids. They give the encoder what its subwords may not: letter case
    /// and sentence starts.
    pub(crate) const WORD_FEATURES: usize = 8;

    /// Until it is trained, it gives the pretrained encoder's outputs.
    pub(crate) fn new(
        pretrained: &Pretrained,
        tuning: Tuning,
        init: &mut Init<'_>,
    ) -> Result<Self, Error> {
        let all = pretrained.depth;
        let (count, rank) = match tuning {
            Tuning::Frozen => (0, None),
            Tuning::Lora { rank, layers, .. } => (layers.unwrap_or(all), Some(rank)),
            Tuning::Top { layers, .. } => (layers, None),
            Tuning::Whole { .. } => (all, None),
        };
        let first = all.checked_sub(count).ok_or_else(|| Error::Config {
            key: match rank {
                Some(_) => "encoder.transformer.tuning.lora.layers",
                None => "encoder.transformer.tuning.top.layers",
            },
            rule: format!("at most the {all} layers that are used"),
        })?;
        let new_adapter = |_| Some(LayerAdapter::zeros(&pretrained.architecture, rank, init));
        let layers = (first..all).map(new_adapter).collect();
        Ok(Self {
            embeddings: matches!(tuning, Tuning::Whole { .. })
                .then(|| pretrained.embeddings.zero_adapter(init.device)),
            marks: zeros([Self::WORD_FEATURES, pretrained.width()], init.device),
            layers,
            scale: tuning.scale(),
            pretrained: pretrained.clone(),
            quantised: None,
            offloaded: None,
        })
    }

    /// Quantises the frozen linear layers to int8 for training on the CPU, in both the forward and
    /// the backward pass. It does nothing on another back end, or without autodiff.
    pub(crate) fn enable_int8_training(&mut self) -> Result<(), Error> {
        let device = self.marks.device();
        if !device.is_autodiff() || Engine::of(&device) != Engine::Cpu {
            return Ok(());
        }
        let (sizes, instructions) = (self.pretrained.architecture, Instructions::chosen()?);
        let (first, mut sample) = (self.first_tuned(), self.sample());
        // No gradient reaches the layers below the adapters, so they run as they do in inference.
        if first > 0 {
            let read = |at: usize| Ok(self.pretrained.layers[at].clone().into_weights());
            let layers = Int8Layers::open(
                sizes.sizes(),
                first,
                instructions,
                None,
                sample.clone(),
                read,
            )?;
            let segment = 0..sample.len() / sizes.width;
            layers.forward(0..first, &mut sample, &[segment]);
            self.quantised = Some(Arc::new(layers));
        }
        let mut sample = matrix(sample, sizes.width, &device.without_autodiff());
        for layer in &mut self.pretrained.layers[first..] {
            sample = layer.quantise(sample, &sizes, instructions);
        }
        Ok(())
    }

    /// Makes room for several `sets` of [`WORD_FEATURES`](Self::WORD_FEATURES) embeddings, one
    /// after another.
    pub(crate) fn with_feature_sets(mut self, sets: usize) -> Self {
        let shape = [sets * Self::WORD_FEATURES, self.pretrained.width()];
        self.marks = zeros(shape, &self.marks.device());
        self
    }

    pub(super) fn first_tuned(&self) -> usize {
        self.pretrained.depth - self.layers.len()
    }

    pub(super) fn adapter(&self, layer: usize) -> Option<&LayerAdapter> {
        self.layers[layer.checked_sub(self.first_tuned())?].as_ref()
    }

    /// Adds the word feature embeddings. They enter just below the first trained layer, so that no
    /// gradient passes through a frozen one.
    pub(super) fn add_features(&self, states: Tensor<2>, feature_ids: &[usize]) -> Tensor<2> {
        let table = self.marks.val();
        let rows = Rows::new(feature_ids.iter().copied(), &table.device());
        sum(
            [(table, Some(rows)), (states, None)],
            Activation::Identity,
            None,
        )
    }

    /// Merges the adapters into the weights for faster inference. The encoder can then no longer be
    /// trained or saved.
    pub(crate) fn merge(&mut self) {
        let layers = self.pretrained.layers.iter_mut().rev();
        for (layer, adapter) in layers.zip(self.layers.iter_mut().rev()) {
            if let Some(adapter) = adapter.take() {
                *layer = layer.merged(&adapter, self.scale);
            }
        }
    }

    /// Converts every tensor that the [merged](Self::merge) layers read.
    pub(super) fn map_layers(mut self, convert: impl Fn(Tensor<2>) -> Tensor<2>) -> Self {
        self.marks = Param::from_tensor(convert(self.marks.val()));
        let layers = self.pretrained.layers.into_iter();
        self.pretrained.layers = layers.map(|layer| layer.map(&convert)).collect();
        self
    }

    /// [Merges](Self::merge) the adapters into the weights, and quantises the layers to int8.
    pub(crate) fn quantise(
        &mut self,
        cache: &Cache<'_>,
        instructions: Instructions,
    ) -> Result<(), Error> {
        let Pretrained {
            architecture,
            depth,
            file: path,
            ..
        } = &self.pretrained;
        // A model need not pin its encoder's checksum.
        let modified = path
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok();
        let age = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let age = age.unwrap_or_default().as_nanos();
        let key = format!("{}-{age:x}-{}", cache.model, instructions.name());
        let (mut file, device) = (TensorFile::open(path)?, self.marks.device());
        let read = |at| {
            let layer = Layer::read(&mut file, at, architecture, &device)?;
            let merged = self
                .adapter(at)
                .map(|adapter| layer.merged(adapter, self.scale));
            Ok(merged.unwrap_or(layer).into_weights())
        };
        let entry = cache.folder.map(|folder| CacheEntry::new(folder, &key));
        let (sizes, sample) = (architecture.sizes(), self.sample());
        let layers = Int8Layers::open(sizes, *depth, instructions, entry.as_ref(), sample, read)?;
        self.quantised = Some(Arc::new(layers));
        self.layers.fill(None);
        Ok(())
    }

    /// The embeddings of [`SAMPLE`].
    fn sample(&self) -> Vec<f32> {
        let Pretrained {
            tokenizer,
            embeddings,
            ..
        } = &self.pretrained;
        let [first, last] = tokenizer.special_tokens;
        let words = SAMPLE.split(' ').flat_map(|word| tokenizer.encode(word));
        let words = words.take(self.pretrained.longest_segment() - 2);
        let mut segments = Segments::default();
        segments
            .subwords
            .extend([first].into_iter().chain(words).chain([last]));
        segments.rows.push(0..segments.subwords.len());
        values(embeddings.forward(&segments, self.embeddings.as_ref(), self.scale))
    }
}
