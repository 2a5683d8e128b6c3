//! A saved model, ready to run.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use burn::tensor::Device;
use triad_clustering::Decoding;
use triad_data::Document;
use triad_data::speakers::speakers_by_layout;
use triad_fetch::Fetcher;

use super::reading::{Prepared, Reading};
use super::scores::entities_of_links;
use super::{Family, Model, ModelFiles, ScoredSpan};
use crate::kernels::Engine;
use crate::span_ranking::Plan;
use crate::transformer::{Cache, Pretrained};
use crate::{Candidates, Error, Scheme};

/// Finds the entities of tokenised documents. It can be shared between threads, and a document's
/// entities depend on nothing but the document.
#[derive(Debug)]
pub struct Predictor {
    model: Model,
    decoding: Decoding,
    window: NonZeroUsize,
    scheme: Option<Scheme>,
}

/// How a [`Predictor`] runs a span ranker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inference {
    /// Takes no short cut. By default an encoder runs in 8 bits on the CPU, and a link whose coarse
    /// score is hopeless gets no other.
    pub is_plain: bool,
    /// The most words that are read at once. Links cross from one window to the next.
    pub window: NonZeroUsize,
}

impl Default for Inference {
    fn default() -> Self {
        Self {
            is_plain: false,
            window: const { NonZeroUsize::new(2048).unwrap() },
        }
    }
}

impl Predictor {
    /// Changes whenever the same model would give other entities.
    pub const VERSION: u32 = 2;

    /// Opens a model, and downloads its encoder or its word vectors if need be.
    pub fn open(files: &ModelFiles, fetcher: &Fetcher, device: &Device) -> Result<Self, Error> {
        Self::open_with(files, fetcher, device, Inference::default())
    }

    /// The same with other settings. An encoder's layers in 8 bits are kept in the fetcher's cache.
    pub fn open_with(
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
        inference: Inference,
    ) -> Result<Self, Error> {
        let device = &device.clone().without_autodiff();
        let is_quantised = !inference.is_plain && Engine::of(device) == Engine::Cpu;
        let read = if is_quantised {
            Pretrained::read_all_but_layers
        } else {
            Pretrained::read
        };
        let mut model = Model::open_by(files, fetcher, device, read)?;
        if let Family::SpanRanking(ranker) = &mut model.network {
            if !matches!(files.decoding(), Decoding::BestAntecedent { .. }) {
                let rule = "`best-antecedent` for a span ranker".into();
                return Err(Error::Config {
                    key: "decoding.method",
                    rule,
                });
            }
            if !inference.is_plain {
                ranker.skip_hopeless_links();
            }
            let cache = is_quantised.then(|| Cache {
                folder: fetcher.cache_dir(),
                model: files.fingerprint(),
            });
            if let Some(lexicon) = ranker.merge(cache)? {
                model.reading = Arc::new(Reading::of_lexicon(lexicon));
            }
        }
        Ok(Self {
            model,
            decoding: files.decoding(),
            window: inference.window,
            scheme: None,
        })
    }

    /// Follows one of the model's [`schemes`](crate::ModelConfig::schemes), in place of the first.
    pub fn with_scheme(self, scheme: Scheme) -> Result<Self, Error> {
        scheme.among(self.model.config.schemes())?;
        let scheme = Some(scheme);
        Ok(Self { scheme, ..self })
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

    /// The same, but it gives up with [`Error::Stopped`] within a window of `stop` being set.
    pub fn find_until(
        &self,
        document: &Document,
        stop: &AtomicBool,
    ) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        match &self.model.network {
            Family::SpanRanking(own) if self.finds_mentions() => {
                self.run(document, own.config().candidates(), stop)
            }
            _ => Err(Error::NeedsMentions),
        }
    }

    /// Links a document's annotated mentions, whatever entities it puts them in.
    pub fn link(&self, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        self.run(document, Candidates::Gold, &AtomicBool::new(false))
    }

    fn run(
        &self,
        document: &Document,
        candidates: Candidates,
        stop: &AtomicBool,
    ) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        let tables = self.model.tables(std::slice::from_ref(document))?;
        let mut lesson = self.model.lesson_in(self.scheme, document, &tables)?;
        if let (Prepared::Text(text), None) = (&mut lesson.0, document.speakers())
            && let Some(speakers) = speakers_by_layout(document)
        {
            text.speakers = speakers;
        }
        let Family::SpanRanking(ranker) = &self.model.network else {
            let scores = self.model.score(&lesson)?;
            return (scores.entities(&[self.decoding]).next()).unwrap_or(Ok(Vec::new()));
        };
        let plan = Plan {
            candidates,
            window: self.window.get(),
            threshold: self.decoding.threshold(),
        };
        let text = lesson.text()?;
        let linked = ranker.link_in_windows(text, plan, stop)?;
        Ok(entities_of_links((document, &text.speakers), linked, plan))
    }
}
