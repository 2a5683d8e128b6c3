//! The training task of every [`Model`].

use burn::store::{ModuleRecord, RecordError};
use burn::tensor::Tensor;
use triad_models::{EncodedDocument, Model, SeededRng};

use super::Task;
use super::task::mean;
use crate::Error;
use crate::data::Sampler;

type DevScore<'a> = dyn Fn(&Model) -> Result<f64, triad_models::Error> + 'a;

/// Training a [`Model`] of any family on annotated documents.
pub struct CorefTask<'a> {
    train: &'a [EncodedDocument<'a>],
    /// To the trainer, each of its auxiliary batches is one more document, after those of `train`.
    sampler: Option<Sampler<'a>>,
    dev_score: Box<DevScore<'a>>,
}

impl<'a> CorefTask<'a> {
    /// Trains on `train`, and chooses the epoch by `dev_score`.
    pub fn new(
        train: &'a [EncodedDocument<'a>],
        dev_score: impl Fn(&Model) -> Result<f64, triad_models::Error> + 'a,
    ) -> Self {
        Self {
            train,
            sampler: None,
            dev_score: Box::new(dev_score),
        }
    }

    /// Adds augmentation and auxiliary corpora. The sampler's main dataset must be `train`'s.
    pub(crate) fn with_sampler(self, sampler: Sampler<'a>) -> Self {
        let sampler = Some(sampler);
        Self { sampler, ..self }
    }

    /// The loss on one step of some documents of `train`, each perhaps augmented.
    fn main_loss(
        &self,
        model: &Model,
        documents: &[usize],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        let augment = |&at: &usize| match &self.sampler {
            Some(sampler) => sampler.augmented(model, at, rng),
            None => Ok(None),
        };
        let augmented: Vec<_> = documents.iter().map(augment).collect::<Result<_, _>>()?;
        let batch = (documents.iter().zip(&augmented))
            .map(|(&at, augmented)| augmented.as_ref().unwrap_or(&self.train[at]));
        Ok(model.batch_loss(&Vec::from_iter(batch), step, rng)?)
    }
}

impl Task for CorefTask<'_> {
    type Model = Model;
    type Error = Error;

    fn documents(&self) -> usize {
        self.train.len() + self.sampler.as_ref().map_or(0, Sampler::auxiliary_batches)
    }

    fn steps(&self, model: &Model, document: usize) -> usize {
        match (self.train.get(document), &self.sampler) {
            (Some(document), _) => model.steps(document),
            (None, Some(sampler)) => sampler.auxiliary_steps(model, document - self.train.len()),
            (None, None) => 1,
        }
    }

    fn loss(
        &self,
        model: &Model,
        document: usize,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(model, &[document], step, rng)
    }

    fn batch_loss(
        &self,
        model: &Model,
        documents: &[usize],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        let (main, auxiliary): (Vec<_>, Vec<_>) =
            documents.iter().partition(|&&at| at < self.train.len());
        let mut losses = Vec::new();
        if !main.is_empty() {
            losses.extend(self.main_loss(model, &main, step, rng)?);
        }
        if let Some(sampler) = &self.sampler {
            for at in auxiliary {
                let batch = at - self.train.len();
                let (documents, chunk) = sampler.auxiliary_step(model, batch, step, rng)?;
                losses.extend(model.batch_loss(&Vec::from_iter(&documents), chunk, rng)?);
            }
        }
        Ok(mean(losses))
    }

    fn dev_score(&self, model: &Model) -> Result<f64, Error> {
        Ok((self.dev_score)(model)?)
    }

    fn restore(model: Model, record: ModuleRecord) -> Result<Model, RecordError> {
        model.restore(record)
    }
}
