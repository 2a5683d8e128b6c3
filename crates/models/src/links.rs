//! The paper's objective: every pair within the window is a link or is not.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::log_sigmoid;

use crate::batch::{Batch, Part};
use crate::config::NetworkConfig;
use crate::kernels::Activation;
use crate::layers::{Init, apply, matrix, mean, rows};
use crate::triad::TriadHead;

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
    pub(crate) fn new(config: &NetworkConfig, init: &mut Init<'_>) -> Self {
        let [_, pair] = config.pair.layers;
        match &config.triad {
            Some(triad) => Self::Triad(TriadHead::new(triad, pair, 3, init)),
            None => Self::Dyad(init.linear(pair, 1)),
        }
    }

    /// Scores the pairs or triads that end in a target. There may be none.
    pub(crate) fn forward(
        &self,
        config: &NetworkConfig,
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
                let (nearest, mut triads) = (config.triad.as_ref()?.nearest, Vec::new());
                (batch.parts.iter()).for_each(|part| add_triads(part, nearest, &mut triads));
                (!triads.is_empty()).then(|| Links {
                    logits: head.forward(pairs, &triads),
                    pairs: triads.into_flattened(),
                })
            }
        }
    }
}

impl Links {
    /// The mean binary cross-entropy.
    pub(crate) fn loss(self, batch: &Batch<'_>) -> Tensor<1> {
        let mut signs = Vec::with_capacity(batch.pairs);
        for Part {
            example, excerpt, ..
        } in &batch.parts
        {
            let links = (excerpt.pairs.iter()).map(|&[one, other]| example.corefer(one, other));
            signs.extend(links.map(|is_link| if is_link { 1.0 } else { -1.0 }));
        }
        let [_, width] = self.logits.dims();
        let signs = self.pairs.iter().map(|&pair| signs[pair]).collect();
        let signs = matrix(signs, width, &self.logits.device());
        -mean(log_sigmoid(self.logits * signs), self.pairs.len() / width)
    }
}

/// Adds the pairs `ij`, `jk` and `ki` of every triad `i < j < k` that ends in a target, spans at
/// most the window, and has two mentions at most `nearest` apart.
fn add_triads(part: &Part<'_>, nearest: usize, triads: &mut Vec<[usize; 3]>) {
    let excerpt = &part.excerpt;
    if let [_, [1, 1]] = excerpt.pairs[..] {
        return triads.push([0, 1, 0].map(|pair| part.first_pair + pair));
    }
    for k in excerpt.targets.clone() {
        for i in excerpt.antecedents(k) {
            let near_first = i + 1..k.min(i + 1 + nearest);
            let near_last = near_first.end.max(k.saturating_sub(nearest))..k;
            let ki = part.pair_row(k, i);
            let sides = |j| [part.pair_row(i, j), part.pair_row(j, k), ki];
            triads.extend(near_first.chain(near_last).map(sides));
        }
    }
}
