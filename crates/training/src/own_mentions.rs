//! The task of a span ranker.

use burn::tensor::Tensor;
use triad_models::{Noise, SpanRanker, Text};

use crate::{Error, Task};

/// Finding mentions and linking them.
pub struct OwnMentions<'a, F> {
    texts: &'a [Text<'a>],
    dev_score: F,
}

impl<'a, F> OwnMentions<'a, F>
where
    F: Fn(&SpanRanker) -> Result<f64, triad_models::Error>,
{
    /// Trains on `texts`, and chooses the epoch by `dev_score`.
    pub fn new(texts: &'a [Text<'a>], dev_score: F) -> Self {
        Self { texts, dev_score }
    }
}

impl<F> Task for OwnMentions<'_, F>
where
    F: Fn(&SpanRanker) -> Result<f64, triad_models::Error>,
{
    type Model = SpanRanker;
    type Error = Error;

    fn documents(&self) -> usize {
        self.texts.len()
    }

    fn steps(&self, model: &SpanRanker, document: usize) -> usize {
        model.steps(&self.texts[document])
    }

    fn loss(
        &self,
        model: &SpanRanker,
        document: usize,
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(model, &[document], step, noise)
    }

    fn batch_loss(
        &self,
        model: &SpanRanker,
        documents: &[usize],
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        let texts: Vec<_> = documents.iter().map(|&at| &self.texts[at]).collect();
        Ok(model.batch_loss(&texts, step, noise)?)
    }

    fn dev_score(&self, model: &SpanRanker) -> Result<f64, Error> {
        Ok((self.dev_score)(model)?)
    }
}
