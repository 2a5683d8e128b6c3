//! The entity type head: a small classifier on the states that the span ranker already has.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::activation::softmax;
use burn::tensor::{Device, Tensor};
use triad_data::EntityType;

use super::spans::Spans;
use crate::kernels::{Activation, EXCLUDED};
use crate::nn::layers::{Init, apply, log_sum_exp, matrix, mean, values};
use crate::nn::rng::{Mode, SeededRng};

/// About the number of its weights, whatever the encoder's width. That is 180 kB in a file.
const WEIGHTS: usize = 90_000;
const INPUT_DROPOUT: f32 = 0.3;
/// Word embeddings are far shorter than states, and are scaled to this root mean square.
const EMBEDDING_RMS: f32 = 0.5;
const TINY: f32 = 1e-9;

/// Gives a mention the probability of each [`EntityType`].
#[derive(Module, Debug)]
pub struct TypeHead {
    hidden: Linear,
    output: Linear,
}

/// What the head reads of each span: its representation, and its head words' fixed embedding, which
/// keeps what fine-tuning for coreference has no use for.
pub(super) fn states(spans: &Spans) -> Tensor<2> {
    let scaled = |heads: Tensor<2>| {
        heads.clone() * EMBEDDING_RMS / (heads.square().mean_dim(1) + TINY).sqrt()
    };
    let parts = [
        Some(spans.representations.clone()),
        spans.heads.clone().map(scaled),
    ];
    Tensor::cat(parts.into_iter().flatten().collect(), 1)
}

impl TypeHead {
    /// An untrained head on states of this width.
    pub fn new(width: usize, seed: u64, device: &Device) -> Self {
        Self::with_sizes(width, (WEIGHTS / width.max(1)).clamp(16, 128), seed, device)
    }

    pub(crate) fn with_sizes(width: usize, hidden: usize, seed: u64, device: &Device) -> Self {
        let rng = SeededRng::new(&[seed]);
        let mut init = Init { rng, device };
        Self {
            hidden: init.linear(width, hidden),
            output: init.linear(hidden, EntityType::ALL.len()),
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.hidden.weight.dims()[0]
    }

    /// A row for each row of `states`, with a column for each of [`EntityType::ALL`].
    pub(super) fn forward(&self, states: Tensor<2>) -> Tensor<2> {
        softmax(self.logits(states), 1)
    }

    fn logits(&self, states: Tensor<2>) -> Tensor<2> {
        let hidden = apply(&self.hidden, states, Activation::Relu);
        apply(&self.output, hidden, Activation::Identity)
    }

    fn upload(&self, states: Vec<f32>) -> Tensor<2> {
        matrix(states, self.width(), &self.hidden.weight.device())
    }

    /// The marginal negative log-likelihood of each example's allowed types, with dropout.
    pub fn loss(&self, examples: &[(&[f32], &[EntityType])], rng: &mut SeededRng) -> Tensor<1> {
        let states = self.upload(Vec::from_iter(examples.iter().map(|one| one.0)).concat());
        let logits =
            self.logits(Mode::Training(rng).dropout(states, examples.len(), INPUT_DROPOUT));
        let penalties = examples.iter().flat_map(|(_, allowed)| {
            (EntityType::ALL.iter()).map(|one| if allowed.contains(one) { 0.0 } else { EXCLUDED })
        });
        let penalties = matrix(penalties.collect(), EntityType::ALL.len(), &logits.device());
        mean(
            log_sum_exp(logits.clone()) - log_sum_exp(logits + penalties),
            examples.len(),
        )
    }

    /// The type of each entity, from the states of its mentions.
    pub fn types_of(&self, entities: &[&[Vec<f32>]]) -> Vec<EntityType> {
        let probabilities = values(self.forward(self.upload(entities.concat().concat())));
        let mut rows = probabilities.as_chunks().0.iter();
        let vote = |entity: &&[_]| crate::decoding::vote(rows.by_ref().take(entity.len()));
        entities.iter().map(vote).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loss_counts_all_allowed_types_as_right() {
        let (head, states) = (TypeHead::new(3, 1, &Device::flex()), [0.0; 3]);
        let loss = |allowed| values(head.loss(&[(&states, allowed)], &mut SeededRng::new(&[1])))[0];
        // With no input, the untrained head is uniform over seven types.
        assert!((loss(&EntityType::ALL[..1]) - 7.0_f32.ln()).abs() < 1e-5);
        assert!((loss(&EntityType::ALL[2..5]) - (7.0_f32 / 3.0).ln()).abs() < 1e-5);
    }
}
