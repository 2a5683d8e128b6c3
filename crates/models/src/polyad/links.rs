//! The paper's objective: every pair within the window is a link or is not.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::batch::{Batch, Part};
use super::config::{PolyadConfig, TriadConfig};
use super::polyads::{TETRAD, TRIAD, polyads};
use crate::kernels::Activation;
use crate::nn::layers::{Init, apply, rows};
use crate::nn::losses::binary_loss;
use crate::nn::rng::SeededRng;
use crate::nn::triad::TriadHead;

/// Turns pair vectors into logits: alone in a dyad, and three at a time in a triad.
#[derive(Module, Debug)]
#[expect(clippy::large_enum_variant, reason = "a member has only one")]
pub(crate) enum LinkHead {
    Dyad(Linear),
    Triad(TriadHead),
}

/// Logits, and the row of the pair that each is for. A triad network gives a pair one logit for
/// each triad that holds it.
pub(crate) struct Links {
    pub(crate) logits: Tensor<2>,
    pub(crate) pairs: Vec<usize>,
}

impl LinkHead {
    pub(crate) fn new(config: &PolyadConfig, init: &mut Init<'_>) -> Self {
        let [_, pair] = config.pair.layers;
        match &config.triad {
            Some(triad) => Self::Triad(config.triad_head(triad, triad.sides(), init)),
            None => Self::Dyad(init.linear(pair, 1)),
        }
    }

    /// Scores the pairs or triads that end in a target. There may be none.
    pub(crate) fn forward(
        &self,
        config: &PolyadConfig,
        batch: &Batch<'_>,
        pairs: Tensor<2>,
    ) -> Option<Links> {
        match self {
            Self::Dyad(output) => {
                let logits = apply(output, pairs, Activation::Identity);
                Some(Links {
                    logits: rows(logits, batch.target_pairs()),
                    pairs: batch.target_pairs().collect(),
                })
            }
            Self::Triad(head) => {
                let TriadConfig { size, nearest, .. } = *config.triad.as_ref()?;
                match size {
                    3 => Links::among(head, pairs, &polyads(batch, nearest, TRIAD)),
                    _ => Links::among(head, pairs, &polyads(batch, nearest, TETRAD)),
                }
            }
        }
    }
}

impl Links {
    fn among<const SIDES: usize>(
        head: &TriadHead,
        pairs: Tensor<2>,
        polyads: &[[usize; SIDES]],
    ) -> Option<Self> {
        (!polyads.is_empty()).then(|| Self {
            logits: head.forward(pairs, polyads),
            pairs: polyads.as_flattened().to_vec(),
        })
    }

    /// A dyad's logits for every link, and for at most `per_link` other pairs for each, drawn at
    /// random. `None` if there is no link.
    pub(crate) fn sample_negatives(
        self,
        batch: &Batch<'_>,
        per_link: usize,
        rng: &mut SeededRng,
    ) -> Option<Self> {
        let (labels, order) = (labels(batch), rng.permutation(self.pairs.len()));
        let (mut kept, negatives): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(|&at| labels[self.pairs[at]]);
        let most = kept.len().saturating_mul(per_link);
        kept.extend(negatives.into_iter().take(most));
        (!kept.is_empty()).then(|| Self {
            pairs: kept.iter().map(|&at| self.pairs[at]).collect(),
            logits: rows(self.logits, kept),
        })
    }

    /// The mean binary cross-entropy.
    pub(crate) fn loss(self, batch: &Batch<'_>) -> Tensor<1> {
        let labels = labels(batch);
        binary_loss(self.logits, self.pairs.iter().map(|&pair| labels[pair]))
    }
}

/// Whether each pair of the batch is a link.
fn labels(batch: &Batch<'_>) -> Vec<bool> {
    let mut labels = Vec::with_capacity(batch.pairs);
    for Part { input, chunk, .. } in &batch.parts {
        labels.extend((chunk.pairs.iter()).map(|&[one, other]| input.corefer(one, other)));
    }
    labels
}
