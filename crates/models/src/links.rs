//! The paper's objective: every pair within the window is a link or is not.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::log_sigmoid;

use crate::config::NetworkConfig;
use crate::excerpt::Excerpt;
use crate::features::Example;
use crate::layers::{Init, matrix};
use crate::triad::TriadHead;

/// Turns pair vectors into logits: alone in a dyad, and three at a time in a triad.
#[derive(Module, Debug)]
#[expect(clippy::large_enum_variant, reason = "a member has only one")]
pub(crate) enum LinkHead {
    Dyad(Linear),
    Triad(TriadHead),
}

/// One column of logits, and the index of the pair that each is for. A triad network gives a
/// pair one logit for each triad that holds it.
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
        excerpt: &Excerpt,
        pairs: Tensor<2>,
    ) -> Option<Links> {
        match self {
            Self::Dyad(output) => {
                let targets = excerpt.target_pairs();
                Some(Links {
                    logits: output
                        .forward(pairs)
                        .narrow(0, targets.start, targets.len()),
                    pairs: targets.collect(),
                })
            }
            Self::Triad(head) => {
                let triads = triads(excerpt, config.triad.as_ref()?.nearest);
                (!triads.is_empty()).then(|| Links {
                    logits: head.forward(pairs, &triads).reshape([3 * triads.len(), 1]),
                    pairs: triads.into_flattened(),
                })
            }
        }
    }
}

impl Links {
    /// The mean binary cross-entropy.
    pub(crate) fn loss(self, example: &Example<'_>, excerpt: &Excerpt) -> Tensor<1> {
        let sign = |&pair: &usize| {
            let [earlier, later] = excerpt.pairs[pair];
            if example.corefer(earlier, later) {
                1.0
            } else {
                -1.0
            }
        };
        let signs = matrix(
            self.pairs.iter().map(sign).collect(),
            1,
            &self.logits.device(),
        );
        -log_sigmoid(self.logits * signs).mean()
    }
}

/// The pairs `ij`, `jk` and `ki` of every triad `i < j < k` that ends in a target, spans at most
/// the window, and has two mentions at most `nearest` apart.
pub(crate) fn triads(excerpt: &Excerpt, nearest: usize) -> Vec<[usize; 3]> {
    if let [_, [1, 1]] = excerpt.pairs[..] {
        return vec![[0, 1, 0]];
    }
    let mut triads = Vec::new();
    for k in excerpt.targets.clone() {
        for i in excerpt.antecedents(k) {
            let near_first = i + 1..k.min(i + 1 + nearest);
            let near_last = near_first.end.max(k.saturating_sub(nearest))..k;
            let sides = |j| [excerpt.pair(i, j), excerpt.pair(j, k), excerpt.pair(k, i)];
            triads.extend(near_first.chain(near_last).map(sides));
        }
    }
    triads
}
