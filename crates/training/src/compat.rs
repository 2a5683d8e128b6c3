//! The names of earlier releases, and their tasks for a bare network.
#![expect(deprecated, reason = "the deprecated tasks are implemented here")]

use burn::tensor::Tensor;
use triad_models::{PolyadInput, PolyadNetwork, SeededRng, SpanRanker, SpanRankerInput};

use crate::{Error, LearningCurve, Task, TrainingConfig, TrainingPipeline};

/// The earlier name of [`LearningCurve`].
#[deprecated(note = "renamed to `LearningCurve`")]
pub type Curve = LearningCurve;

/// The earlier name of [`TrainingConfig`].
#[deprecated(note = "renamed to `TrainingConfig`")]
pub type Recipe = TrainingConfig;

/// The earlier name of [`TrainingPipeline`].
#[deprecated(note = "renamed to `TrainingPipeline`")]
pub type Workshop = TrainingPipeline;

macro_rules! network_task {
    ($(#[$doc:meta])* $name:ident, $network:ident, $input:ident) => {
        $(#[$doc])*
        #[deprecated(note = "train a `Model` with `CorefTask`")]
        pub struct $name<'a, F> {
            inputs: &'a [$input<'a>],
            dev_score: F,
        }

        impl<'a, F> $name<'a, F>
        where
            F: Fn(&$network) -> Result<f64, triad_models::Error>,
        {
            /// Trains on `inputs`, and chooses the epoch by `dev_score`.
            pub fn new(inputs: &'a [$input<'a>], dev_score: F) -> Self {
                Self { inputs, dev_score }
            }
        }

        impl<F> Task for $name<'_, F>
        where
            F: Fn(&$network) -> Result<f64, triad_models::Error>,
        {
            type Model = $network;
            type Error = Error;

            fn documents(&self) -> usize {
                self.inputs.len()
            }

            fn steps(&self, model: &$network, document: usize) -> usize {
                model.steps(&self.inputs[document])
            }

            fn loss(
                &self,
                model: &$network,
                document: usize,
                step: usize,
                rng: &mut SeededRng,
            ) -> Result<Option<Tensor<1>>, Error> {
                self.batch_loss(model, &[document], step, rng)
            }

            fn batch_loss(
                &self,
                model: &$network,
                documents: &[usize],
                step: usize,
                rng: &mut SeededRng,
            ) -> Result<Option<Tensor<1>>, Error> {
                let inputs = Vec::from_iter(documents.iter().map(|&at| &self.inputs[at]));
                Ok(model.batch_loss(&inputs, step, rng)?)
            }

            fn dev_score(&self, model: &$network) -> Result<f64, Error> {
                Ok((self.dev_score)(model)?)
            }
        }
    };
}

network_task! {
    /// The task of a bare dyad or triad network: linking given mentions.
    GivenMentions, PolyadNetwork, PolyadInput
}

network_task! {
    /// The task of a bare span ranker: finding mentions and linking them.
    OwnMentions, SpanRanker, SpanRankerInput
}
