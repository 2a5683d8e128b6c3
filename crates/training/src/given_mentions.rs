//! The task of the dyad and triad networks.

use burn::tensor::Tensor;
use triad_models::{Example, Network, Noise};

use crate::{Error, Task};

/// Linking given mentions.
pub struct GivenMentions<'a, F> {
    examples: &'a [Example<'a>],
    dev_score: F,
}

impl<'a, F> GivenMentions<'a, F>
where
    F: Fn(&Network) -> Result<f64, triad_models::Error>,
{
    /// Trains on `examples`, and chooses the epoch by `dev_score`.
    pub fn new(examples: &'a [Example<'a>], dev_score: F) -> Self {
        Self {
            examples,
            dev_score,
        }
    }
}

impl<F> Task for GivenMentions<'_, F>
where
    F: Fn(&Network) -> Result<f64, triad_models::Error>,
{
    type Model = Network;
    type Error = Error;

    fn documents(&self) -> usize {
        self.examples.len()
    }

    fn steps(&self, model: &Network, document: usize) -> usize {
        model.steps(&self.examples[document])
    }

    fn loss(
        &self,
        model: &Network,
        document: usize,
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        Ok(model.loss(&self.examples[document], step, noise)?)
    }

    fn batch_loss(
        &self,
        model: &Network,
        documents: &[usize],
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        let examples: Vec<_> = documents.iter().map(|&at| &self.examples[at]).collect();
        Ok(model.batch_loss(&examples, step, noise)?)
    }

    fn dev_score(&self, model: &Network) -> Result<f64, Error> {
        Ok((self.dev_score)(model)?)
    }
}
