//! A loaded model, and the ways to give it text.

use std::sync::atomic::AtomicBool;

use triad_data::{Annotation, Document, ScoredEntity};
use triad_fetch::Fetcher;
use triad_models::{Prediction, Predictor, ScoredSpan, map_documents};

use crate::{Error, Options, Resolution};

/// Resolves coreference in English text. Opening one loads a model, so keep it and share it.
#[derive(Debug)]
pub struct Resolver {
    predictor: Predictor,
    keeps_singletons: bool,
}

impl Options {
    /// Loads the model, and downloads its encoder if the cache lacks it.
    pub fn open(self) -> Result<Resolver, Error> {
        let files = self.model.files()?;
        let device = self.backend.device(self.device)?.device;
        let fetcher = self.fetcher.map_or_else(Fetcher::from_env, Ok)?;
        let mut predictor = Predictor::open_with(&files, &fetcher, &device, self.inference)?;
        if let Some(scheme) = self.scheme {
            predictor = predictor.with_scheme(scheme)?;
        }
        Ok(Resolver {
            predictor,
            keeps_singletons: self.keeps_singletons,
        })
    }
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

    /// The entities of each text, in order. With a transformer, or on the CPU, the texts are
    /// resolved in parallel. On a GPU they then share the encoder's batches.
    pub fn resolve_batch(
        &self,
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Resolution>, Error> {
        map_documents(self.predictor.device(), texts, |text| {
            self.resolve(text.as_ref())
        })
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

    /// The entities of a tokenised document, which keeps its words, sentences and speakers. Its gold
    /// annotation is not shown to the model.
    pub fn resolve_document(&self, document: Document) -> Result<Resolution, Error> {
        self.resolve_until(document, &AtomicBool::new(false))
    }

    /// A [`resolve_document`](Self::resolve_document) that can be cancelled: once `stop` is set, it
    /// returns an error at the end of the current window.
    pub fn resolve_until(
        &self,
        document: Document,
        stop: &AtomicBool,
    ) -> Result<Resolution, Error> {
        let prediction = self.predictor.predict(&document, stop)?;
        Ok(self.resolution(document, prediction))
    }

    /// Links a document's gold mentions, with no mention detection.
    pub fn link_mentions(&self, document: Document) -> Result<Resolution, Error> {
        let prediction = self.predictor.predict_with_mentions(&document)?;
        Ok(self.resolution(document, prediction))
    }

    /// False for a dyad or a triad, which can only [`link_mentions`](Self::link_mentions).
    pub fn finds_mentions(&self) -> bool {
        self.predictor.finds_mentions()
    }

    /// Lets the command and Python refuse a dyad or a triad before they read any document.
    #[doc(hidden)]
    pub fn require_mention_detection(&self) -> Result<(), Error> {
        match self.finds_mentions() {
            true => Ok(()),
            false => Err(Error::NoMentionDetection),
        }
    }

    fn resolution(&self, document: Document, prediction: Prediction) -> Resolution {
        let mut types = prediction.types.into_iter().flatten();
        let entity = |mentions: &Vec<ScoredSpan>| {
            let mentions = mentions.iter().map(|mention| (mention.span, mention.score));
            ScoredEntity::new(mentions.collect(), types.next())
        };
        let entities = prediction.entities.iter().map(entity).collect();
        let annotation = Annotation::new(entities, prediction.quotations);
        Resolution::new(document, annotation, self.keeps_singletons)
    }
}
