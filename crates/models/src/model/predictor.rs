//! A saved model, prepared for inference.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use burn::tensor::{DType, Device};
use triad_clustering::Decoding;
use triad_data::speakers::speakers_by_layout;
use triad_data::{Document, Span};
use triad_fetch::Fetcher;

use super::preprocessing::{Input, Preprocessor};
use super::{Family, Model, ModelFiles};
use crate::decoding::best_antecedent_threshold;
use crate::device::{catch_failure, fastest_precision};
use crate::encoder::{Cache, Pretrained};
use crate::kernels::Engine;
use crate::span_ranking::{Readout, SpanRankerInput, SparseRanking, WindowOptions};
use crate::{
    Backend, Calibration, Candidates, Error, Prediction, Scheme, ScoredSpan, Scores, SpanRanker,
    TypeHead,
};

/// Finds the entities of tokenised documents. It can be shared between threads, and a document's
/// entities depend on nothing but the document, except for a GPU's rounding.
///
/// On any back end but `cpu`, a network on a transformer runs only the transformer's layers on the
/// device. They take the segments of all the documents that other threads are predicting meanwhile
/// as one batch. Other networks run on the device whole.
#[derive(Debug)]
pub struct Predictor {
    model: Model,
    decoding: Decoding,
    options: InferenceOptions,
    scheme: Option<Scheme>,
    /// By the index of their scheme.
    calibrations: Vec<Calibration>,
    type_head: Option<TypeHead>,
    backend: Backend,
    device: Device,
}

/// How a [`Predictor`] runs a span ranker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InferenceOptions {
    /// Exact inference. By default the encoder is quantised to int8 on the CPU and runs in half
    /// precision on a GPU, and antecedents with low coarse scores are pruned.
    pub is_plain: bool,
    /// The most words that are encoded at once. Links cross from one window to the next.
    pub window: NonZeroUsize,
    /// Whether the English rules apply, as they do by default. They join the mentions of a name,
    /// rule out the links that grammar forbids, and tell who "I" and "you" are in a dialogue.
    pub rules: bool,
}

impl Default for InferenceOptions {
    fn default() -> Self {
        Self {
            is_plain: false,
            window: const { NonZeroUsize::new(2048).unwrap() },
            rules: true,
        }
    }
}

impl Predictor {
    /// Changes whenever the same model would give other entities.
    pub const VERSION: u32 = 4;

    /// Opens a model, and downloads its encoder or its word vectors if need be.
    pub fn open(files: &ModelFiles, fetcher: &Fetcher, device: &Device) -> Result<Self, Error> {
        Self::open_with(files, fetcher, device, InferenceOptions::default())
    }

    /// [Opens](Self::open) a model with other options. The encoder's int8 layers are kept in the
    /// fetcher's cache.
    pub fn open_with(
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
        options: InferenceOptions,
    ) -> Result<Self, Error> {
        Self::prepare(files, fetcher, device, options, Some(fetcher.cache_dir()))
    }

    /// What users would run if a model in training were saved now. Its [`score`](Self::score)s
    /// suit every decoding of the model's [`search`](crate::ModelConfig::search).
    pub fn from_model(model: &Model, fetcher: &Fetcher, device: &Device) -> Result<Self, Error> {
        // The lowest threshold prunes the fewest links.
        let candidates = model.config.search().candidates().into_iter();
        let lowest = candidates.min_by(|a, b| a.threshold().total_cmp(&b.threshold()));
        let decoding = lowest.expect("every search has a candidate");
        let files = model.files(decoding, serde_json::Value::Null)?;
        // Every epoch's layers would push the user's own models out of the cache.
        Self::prepare(&files, fetcher, device, InferenceOptions::default(), None)
    }

    fn prepare(
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
        options: InferenceOptions,
        cache_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        let device = &device.clone().without_autodiff();
        let is_quantised = !options.is_plain && Engine::of(device) == Engine::Cpu;
        let read = if is_quantised {
            Pretrained::read_all_but_layers
        } else {
            Pretrained::read
        };
        let backend = Backend::of(device);
        let is_offloaded = backend != Backend::Cpu && files.config().encoder.is_some();
        let (accelerator, device) = match is_offloaded {
            true => (Some(device), &Backend::Cpu.open()?),
            false => (None, device),
        };
        let mut model = Model::open_with_reader(files, fetcher, device, read)?;
        if let Family::SpanRanking(ranker) = &mut model.network {
            best_antecedent_threshold(files.decoding())?;
            if !options.is_plain {
                ranker.prune_antecedents();
            }
            if let Some(accelerator) = accelerator {
                let precision = match options.is_plain {
                    true => DType::F32,
                    false => fastest_precision(accelerator),
                };
                let started = ranker.offload(accelerator, precision);
                started.map_err(|cause| Error::failed(backend, cause))?;
            }
            let cache = is_quantised.then(|| Cache {
                folder: cache_folder,
                model: files.fingerprint(),
            });
            if let Some(vocabulary) = ranker.merge(cache)? {
                model.preprocessor = Arc::new(Preprocessor::of_encoder(vocabulary));
            }
        }
        Ok(Self {
            model,
            decoding: files.decoding(),
            options,
            scheme: None,
            calibrations: files.calibrations().to_vec(),
            type_head: files.type_head(device)?,
            backend,
            device: device.clone(),
        })
    }

    /// Follows one of the model's [`schemes`](crate::ModelConfig::schemes), in place of the first.
    pub fn with_scheme(self, scheme: Scheme) -> Result<Self, Error> {
        self.model.config.scheme_index(scheme)?;
        let scheme = Some(scheme);
        Ok(Self { scheme, ..self })
    }

    /// Where its network runs, apart from a transformer's layers.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// False for a dyad or a triad, which can only [`link`](Self::link).
    pub fn finds_mentions(&self) -> bool {
        self.model.finds_mentions()
    }

    /// Finds a document's mentions and links them. Its annotation is not looked at. Entities of
    /// one mention are included.
    pub fn find(&self, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        self.find_until(document, &AtomicBool::new(false))
    }

    /// Like [`find`](Self::find), but gives up with [`Error::Stopped`] within a window of `stop`
    /// being set.
    pub fn find_until(
        &self,
        document: &Document,
        stop: &AtomicBool,
    ) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        let scores = self.score_among(self.predicted_candidates()?, document, stop)?;
        only(scores.decode(document, &[self.decoding]))
    }

    /// Like [`find_until`](Self::find_until), with the entities' types and the quotations.
    pub fn predict(&self, document: &Document, stop: &AtomicBool) -> Result<Prediction, Error> {
        let scores = self.score_among(self.predicted_candidates()?, document, stop)?;
        scores.prediction(document, self.decoding)
    }

    /// Like [`link`](Self::link), with the entities' types and the quotations.
    pub fn predict_with_mentions(&self, document: &Document) -> Result<Prediction, Error> {
        let scores = self.score_among(Candidates::Gold, document, &AtomicBool::new(false))?;
        scores.prediction(document, self.decoding)
    }

    /// Like [`find`](Self::find), as a scorer's response: spans only, and singletons only if they
    /// are asked for.
    pub fn find_clusters(
        &self,
        document: &Document,
        keep_singletons: bool,
    ) -> Result<Vec<Vec<Span>>, Error> {
        let never = &AtomicBool::new(false);
        let scores = self.score_among(self.predicted_candidates()?, document, never)?;
        only(scores.clusters(document, &[self.decoding], keep_singletons))
    }

    /// Links a document's annotated mentions, whatever entities it puts them in.
    pub fn link(&self, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        let scores = self.score_among(Candidates::Gold, document, &AtomicBool::new(false))?;
        only(scores.decode(document, &[self.decoding]))
    }

    /// The scores that [`find`](Self::find) decodes, or [`link`](Self::link) if the model finds no
    /// mentions.
    pub fn score(&self, document: &Document) -> Result<Scores, Error> {
        let candidates = self.predicted_candidates().unwrap_or(Candidates::Gold);
        self.score_among(candidates, document, &AtomicBool::new(false))
    }

    /// What a type head reads of each annotated mention, by its span.
    #[doc(hidden)]
    pub fn mention_states(&self, document: &Document) -> Result<HashMap<Span, Vec<f32>>, Error> {
        let tables = self.model.tables(std::slice::from_ref(document))?;
        let encoded = self.model.encode_in(self.scheme, document, &tables)?;
        let (input, never) = (encoded.span_ranker_input()?, &AtomicBool::new(false));
        let ranker = self.model.span_ranker().ok_or(Error::NeedsMentions)?;
        let ranking = self.rank(ranker, input, Candidates::Gold, Readout::States, never)?;
        let width = (ranking.readout.len() / ranking.spans.len().max(1)).max(1);
        let rows = ranking.readout.chunks(width).map(Vec::from);
        Ok(ranking.spans.iter().copied().zip(rows).collect())
    }

    fn rank(
        &self,
        ranker: &SpanRanker,
        input: &SpanRankerInput<'_>,
        candidates: Candidates,
        readout: Readout<'_>,
        stop: &AtomicBool,
    ) -> Result<SparseRanking, Error> {
        let options = WindowOptions {
            candidates,
            window: self.options.window.get(),
            threshold: self.decoding.threshold(),
            readout,
        };
        self.on_device(|| ranker.link_in_windows(input, options, stop))
    }

    /// A failure that the device reports is an error. A panic on the CPU is a bug, and is left to show.
    fn on_device<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        match self.backend {
            Backend::Cpu => work(),
            backend => catch_failure(work).map_err(|cause| Error::failed(backend, cause))?,
        }
    }

    fn predicted_candidates(&self) -> Result<Candidates, Error> {
        let ranker = self.model.span_ranker().filter(|_| self.finds_mentions());
        Ok(ranker.ok_or(Error::NeedsMentions)?.config().candidates())
    }

    fn score_among(
        &self,
        candidates: Candidates,
        document: &Document,
        stop: &AtomicBool,
    ) -> Result<Scores, Error> {
        let tables = self.model.tables(std::slice::from_ref(document))?;
        let mut encoded = self.model.encode_in(self.scheme, document, &tables)?;
        let (Some(ranker), Input::SpanRanker(input)) = (self.model.span_ranker(), &mut encoded.0)
        else {
            return self.on_device(|| self.model.score(&encoded));
        };
        if self.options.rules
            && document.speakers().is_none()
            && let Some(speakers) = speakers_by_layout(document)
        {
            input.speakers = speakers;
        }
        let readout = self
            .type_head
            .as_ref()
            .map_or(Readout::Nothing, Readout::Types);
        let ranking = self.rank(ranker, input, candidates, readout, stop)?;
        let types = (self.type_head.as_ref()).map(|_| ranking.readout.as_chunks().0.to_vec());
        let mention_scores =
            (candidates != Candidates::Gold).then_some(&ranking.mention_scores[..]);
        let rules = (self.options.rules).then_some((document, &input.speakers[..]));
        let (spans, links) = (ranking.spans, ranking.links);
        let calibration = (self.calibrations.get(input.scheme)).or(self.calibrations.first());
        let scores = Scores::sparse(spans, mention_scores, links, rules);
        Ok(scores.with_types(types).calibrated(calibration.cloned()))
    }
}

/// The result of decoding in one way.
fn only<T>(mut results: impl Iterator<Item = T>) -> T {
    results.next().expect("one decoding gives one result")
}
