//! What the loop needs to know about a model and its data.

use burn::module::Module;
use burn::store::{ModuleRecord, RecordError};
use burn::tensor::Tensor;
use triad_models::SeededRng;

use crate::Error;

/// A model's training documents, its loss, and its score on dev.
pub trait Task {
    /// The network that is trained.
    type Model: Module;

    /// What the task can fail with, and so what training it can.
    type Error: From<Error>;

    /// The number of training documents.
    fn documents(&self) -> usize;

    /// The number of steps that a training document takes.
    fn steps(&self, model: &Self::Model, document: usize) -> usize;

    /// The loss of one step, or `None` if it has nothing to learn from.
    fn loss(
        &self,
        model: &Self::Model,
        document: usize,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Self::Error>;

    /// The loss of one step on several documents. Unless a task can read them in one pass, it is
    /// the mean loss of those that take this step.
    fn batch_loss(
        &self,
        model: &Self::Model,
        documents: &[usize],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Self::Error> {
        let mut losses = Vec::new();
        for &document in documents {
            if step < self.steps(model, document) {
                losses.extend(self.loss(model, document, step, rng)?);
            }
        }
        Ok(mean(losses))
    }

    /// The model's score on dev. Higher is better.
    fn dev_score(&self, model: &Self::Model) -> Result<f64, Self::Error>;

    /// Gives a model the weights in a checkpoint's record. A task can accept older layouts here.
    fn restore(model: Self::Model, record: ModuleRecord) -> Result<Self::Model, RecordError> {
        model.try_load_record(record)
    }
}

pub(crate) fn mean(mut losses: Vec<Tensor<1>>) -> Option<Tensor<1>> {
    match losses.len() {
        0 | 1 => losses.pop(),
        _ => Some(Tensor::cat(losses, 0).mean()),
    }
}
