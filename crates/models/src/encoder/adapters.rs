//! How much of an encoder is trained.

use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::bert::embeddings::EmbeddingAdapter;
use super::bert::layer::{Layer, LayerAdapter};
use super::int8::{Entry, Instructions, Stack};
use super::{Pretrained, Segments, TensorFile};
use crate::Error;
use crate::kernels::{Activation, Engine, Rows, sum};
use crate::nn::layers::{Init, matrix, values, zeros};

/// The layers in 8 bits learn from it what is common to all words.
const SAMPLE: &str = "The harbour master said that she would not open the gates before noon , and \
    two of the crews , who had waited since Monday , told her what they thought of it . \" I have \
    my orders , \" Ms. Marr answered . Prices in Oslo rose by 4 % last year , as you know .";

/// Adam's steps do not depend on the size of a gradient, so a difference that counts by `scale`
/// is learned at that share of the schedule's rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Tuning {
    Frozen,
    Lora { rank: usize, scale: f32 },
    Top { layers: usize, scale: f32 },
    Whole { scale: f32 },
}

/// A pretrained encoder, and all that is trained in it.
#[derive(Module, Debug)]
pub(crate) struct AdaptedEncoder {
    pub(super) embeddings: Option<EmbeddingAdapter>,
    marks: Param<Tensor<2>>,
    /// One for each of the top layers, or `None` once it is merged into its layer.
    pub(super) layers: Vec<Option<LayerAdapter>>,
    #[module(skip)]
    pub(super) scale: f32,
    #[module(skip)]
    pub(crate) pretrained: Pretrained,
    /// Runs in place of the layers, changes included.
    #[module(skip)]
    pub(super) quantised: Option<Arc<Stack>>,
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
    /// How many marks there are. A mark tells the encoder what its pieces do not.
    pub(crate) const MARKS: usize = 8;

    /// Until it is trained, it gives the pretrained encoder's outputs.
    pub(crate) fn new(
        pretrained: &Pretrained,
        tuning: Tuning,
        init: &mut Init<'_>,
    ) -> Result<Self, Error> {
        let all = pretrained.depth;
        let (count, rank) = match tuning {
            Tuning::Frozen => (0, None),
            Tuning::Lora { rank, .. } => (all, Some(rank)),
            Tuning::Top { layers, .. } => (layers, None),
            Tuning::Whole { .. } => (all, None),
        };
        let first = all.checked_sub(count).ok_or_else(|| Error::Config {
            key: "encoder.transformer.tuning.top.layers",
            rule: format!("at most the {all} layers that are used"),
        })?;
        let changes = |_| Some(LayerAdapter::none(&pretrained.architecture, rank, init));
        let layers = (first..all).map(changes).collect();
        Ok(Self {
            embeddings: matches!(tuning, Tuning::Whole { .. })
                .then(|| pretrained.embeddings.no_changes(init.device)),
            marks: zeros([Self::MARKS, pretrained.width()], init.device),
            layers,
            scale: tuning.scale(),
            pretrained: pretrained.clone(),
            quantised: None,
        })
    }

    /// Trains on the CPU with its fixed products in 8 bits, forward and backward. It does nothing
    /// on another back end, or without autodiff.
    pub(crate) fn train_rounded(&mut self) -> Result<(), Error> {
        let device = self.marks.device();
        if !device.is_autodiff() || Engine::of(&device) != Engine::Cpu {
            return Ok(());
        }
        let (sizes, instructions) = (self.pretrained.architecture, Instructions::chosen()?);
        let mut sample = matrix(self.sample(), sizes.width, &device.without_autodiff());
        for layer in &mut self.pretrained.layers {
            sample = layer.round(sample, &sizes, instructions)?;
        }
        Ok(())
    }

    /// The same with so many sets of [`MARKS`](Self::MARKS), one after another.
    pub(crate) fn with_marks(mut self, sets: usize) -> Self {
        let shape = [sets * Self::MARKS, self.pretrained.width()];
        self.marks = zeros(shape, &self.marks.device());
        self
    }

    pub(super) fn first_tuned(&self) -> usize {
        self.pretrained.depth - self.layers.len()
    }

    pub(super) fn changes(&self, layer: usize) -> Option<&LayerAdapter> {
        self.layers[layer.checked_sub(self.first_tuned())?].as_ref()
    }

    /// Marks go in below the first trained layer, so that no gradient passes through a frozen one.
    pub(super) fn mark(&self, states: Tensor<2>, marks: &[usize]) -> Tensor<2> {
        let table = self.marks.val();
        let rows = Rows::new(marks.iter().copied(), &table.device());
        sum(
            [(table, Some(rows)), (states, None)],
            Activation::Identity,
            None,
        )
    }

    /// The same function with fewer products, which can no longer be trained or saved.
    pub(crate) fn merge(&mut self) {
        let layers = self.pretrained.layers.iter_mut().rev();
        for (layer, changes) in layers.zip(self.layers.iter_mut().rev()) {
            if let Some(changes) = changes.take() {
                *layer = layer.merged(&changes, self.scale);
            }
        }
    }

    /// As [`merge`](Self::merge), into layers in 8 bits.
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
        let modified = path.metadata().and_then(|own| own.modified()).ok();
        let age = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let age = age.unwrap_or_default().as_nanos();
        let key = format!("{}-{age:x}-{}", cache.model, instructions.name());
        let (mut file, device) = (TensorFile::open(path)?, self.marks.device());
        let read = |at| {
            let layer = Layer::read(&mut file, at, architecture, &device)?;
            let merged = self.changes(at).map(|own| layer.merged(own, self.scale));
            Ok(merged.unwrap_or(layer).into_weights())
        };
        let entry = cache.folder.map(|folder| Entry::new(folder, &key));
        let shape = (architecture.sizes(), *depth);
        let stack = Stack::open(shape, instructions, entry.as_ref(), self.sample(), read)?;
        self.quantised = Some(Arc::new(stack));
        self.layers.fill(None);
        Ok(())
    }

    /// The embeddings of [`SAMPLE`].
    fn sample(&self) -> Vec<f32> {
        let Pretrained {
            pieces, embeddings, ..
        } = &self.pretrained;
        let [first, last] = pieces.markers;
        let words = SAMPLE.split(' ').flat_map(|word| pieces.of(word));
        let words = words.take(self.pretrained.longest_segment() - 2);
        let mut segments = Segments::default();
        segments
            .pieces
            .extend([first].into_iter().chain(words).chain([last]));
        segments.rows.push(0..segments.pieces.len());
        values(embeddings.forward(&segments, self.embeddings.as_ref(), self.scale))
    }
}
