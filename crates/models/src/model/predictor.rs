//! A saved model, ready to run.

use std::sync::Arc;

use burn::tensor::Device;
use triad_clustering::Decoding;
use triad_data::Document;
use triad_fetch::Fetcher;

use super::reading::Reading;
use super::{Family, Lesson, Model, ModelFiles, ScoredSpan, Scores};
use crate::Error;

/// Finds the entities of tokenised documents. It can be shared between threads, and a document's
/// entities depend on nothing but the document.
#[derive(Debug)]
pub struct Predictor {
    model: Model,
    decoding: Decoding,
}

impl Predictor {
    /// Opens a model, and downloads its encoder or its word vectors if need be.
    pub fn open(files: &ModelFiles, fetcher: &Fetcher, device: &Device) -> Result<Self, Error> {
        let mut model = Model::open(files, fetcher, &device.clone().without_autodiff())?;
        if let Family::SpanRanking(ranker) = &mut model.network
            && let Some(lexicon) = ranker.merge()
        {
            model.reading = Arc::new(Reading::of_lexicon(lexicon));
        }
        let decoding = files.decoding();
        Ok(Self { model, decoding })
    }

    /// False for a dyad or a triad, which can only [`link`](Self::link).
    pub fn finds_mentions(&self) -> bool {
        self.model.finds_mentions()
    }

    /// Finds a document's mentions and links them. Its annotation is not looked at. Entities of
    /// one mention are included.
    pub fn find(&self, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        match self.finds_mentions() {
            true => self.run(document, Model::score),
            false => Err(Error::NeedsMentions),
        }
    }

    /// Links a document's annotated mentions, whatever entities it puts them in.
    pub fn link(&self, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        self.run(document, Model::score_given)
    }

    fn run(
        &self,
        document: &Document,
        score: fn(&Model, &Lesson<'_>) -> Result<Scores, Error>,
    ) -> Result<Vec<Vec<ScoredSpan>>, Error> {
        let tables = self.model.tables(std::slice::from_ref(document))?;
        let scores = score(&self.model, &self.model.lesson(document, &tables)?)?;
        (scores.entities(&[self.decoding]).next()).unwrap_or(Ok(Vec::new()))
    }
}
