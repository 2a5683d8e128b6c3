//! A loaded model, and the ways to give it text.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use triad_data::Document;
use triad_models::{Predictor, ScoredSpan};

use crate::{Error, Options, Resolution};

/// Finds who is who in English text. Opening one takes a moment, so keep it and share it.
#[derive(Debug)]
pub struct Resolver {
    pub(crate) predictor: Predictor,
    pub(crate) keeps_singletons: bool,
    /// libtorch has threads of its own, and a GPU takes one document at a time.
    pub(crate) is_parallel: bool,
}

impl Resolver {
    /// Opens the model `fast` on the CPU. [`Options`] has the other choices.
    pub fn new() -> Result<Self, Error> {
        Options::default().open()
    }

    /// The entities of a text.
    pub fn resolve(&self, text: &str) -> Result<Resolution, Error> {
        self.resolve_document(Document::from_text("", text))
    }

    /// The entities of each text, in order. The texts are worked on side by side.
    pub fn resolve_batch(
        &self,
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Resolution>, Error> {
        let resolve = |text: &_| self.resolve(AsRef::as_ref(text));
        match self.is_parallel {
            true => texts.par_iter().map(resolve).collect(),
            false => texts.iter().map(resolve).collect(),
        }
    }

    /// The entities of a dialogue, whose utterances are each a speaker and what they say. Offsets
    /// are into the utterances joined by newlines.
    ///
    /// ```no_run
    /// # let resolver = triad_resolver::Resolver::new()?;
    /// let dialogue = [("A", "I packed the tent."), ("B", "You forgot my stove.")];
    /// let resolution = resolver.resolve_dialogue(dialogue)?;
    /// assert_eq!(resolution.entities()[0].mentions[1].text, "You");
    /// # Ok::<(), triad_resolver::Error>(())
    /// ```
    pub fn resolve_dialogue<'a>(
        &self,
        utterances: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Resolution, Error> {
        let utterances = utterances
            .into_iter()
            .map(|(speaker, text)| (Some(speaker), text));
        self.resolve_document(Document::from_utterances("", utterances))
    }

    /// The entities of a tokenised document, which keeps its words, sentences and speakers. Its own
    /// annotation is not shown to the model.
    pub fn resolve_document(&self, document: Document) -> Result<Resolution, Error> {
        self.resolve_until(document, &AtomicBool::new(false))
    }

    /// The same, but it gives up with an error within a window of `stop` being set.
    pub fn resolve_until(
        &self,
        document: Document,
        stop: &AtomicBool,
    ) -> Result<Resolution, Error> {
        let entities = self.predictor.find_until(&document, stop)?;
        Ok(self.resolution(document, entities))
    }

    /// Links a document's annotated mentions, and finds no others.
    pub fn link_mentions(&self, document: Document) -> Result<Resolution, Error> {
        let entities = self.predictor.link(&document)?;
        Ok(self.resolution(document, entities))
    }

    /// False for a dyad or a triad, which can only [`link_mentions`](Self::link_mentions).
    pub fn finds_mentions(&self) -> bool {
        self.predictor.finds_mentions()
    }

    fn resolution(&self, document: Document, entities: Vec<Vec<ScoredSpan>>) -> Resolution {
        let scored =
            |entity: &Vec<ScoredSpan>| entity.iter().map(|own| (own.span, own.score)).collect();
        Resolution::new(
            document,
            entities.iter().map(scored).collect(),
            self.keeps_singletons,
        )
    }
}
