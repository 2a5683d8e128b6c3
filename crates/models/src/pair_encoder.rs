//! Equation 4: two mentions and their joint features become one vector.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use crate::batch::Batch;
use crate::config::NetworkConfig;
use crate::features::Example;
use crate::features::cues::Cues;
use crate::kernels::{Activation, Rows, padded, product, sum};
use crate::layers::{Init, apply, matrix, project};
use crate::noise::Pass;

/// The numbers that one thread works out at a time.
const CUES_AT_ONCE: usize = 1 << 15;

/// Two layers. The first is over a concatenation, so it is kept as one matrix for each part, and
/// a mention's part is computed once for all its pairs.
#[derive(Module, Debug)]
pub(crate) struct PairEncoder {
    /// Holds the first layer's bias.
    pub(crate) earlier: Linear,
    pub(crate) later: Param<Tensor<2>>,
    pub(crate) cues: Param<Tensor<2>>,
    /// Only in a ranking network: over the product of the two encodings.
    product: Option<Param<Tensor<2>>>,
    pub(crate) second: Linear,
}

impl PairEncoder {
    pub(crate) fn new(config: &NetworkConfig, mention: usize, init: &mut Init<'_>) -> Self {
        let [hidden, output] = config.pair.layers;
        let (cues, parts) = if config.ranks() {
            (Cues::PAIR, 3)
        } else {
            (Cues::PAPER_PAIR, 2)
        };
        let whole = parts * mention + cues;
        Self {
            earlier: init.linear_part(mention, whole, hidden),
            later: init.weight_part(mention, whole, hidden),
            cues: init.weight_part(cues, whole, hidden),
            product: (config.ranks()).then(|| init.weight_part(mention, whole, hidden)),
            second: init.linear(hidden, output),
        }
    }

    /// One row for each pair of the batch, from its [`cues`].
    pub(crate) fn forward(
        &self,
        config: &NetworkConfig,
        batch: &Batch<'_>,
        [mentions, cues]: [Tensor<2>; 2],
        pass: &mut Pass<'_>,
    ) -> Tensor<2> {
        let sides = [0, 1].map(|side| Rows::new(batch.side(side), &mentions.device()));
        let cues = (project(cues, &self.cues), None);
        let earlier = apply(&self.earlier, mentions.clone(), Activation::Identity);
        let earlier = (earlier, Some(sides[0].clone()));
        let later = (
            project(mentions.clone(), &self.later),
            Some(sides[1].clone()),
        );
        let mask = pass.mask(batch.pairs * config.pair.layers[0], config.pair.dropout);
        let hidden = match &self.product {
            Some(weight) => {
                let product = (project(product(mentions, &sides), weight), None);
                sum([cues, earlier, later, product], Activation::Relu, mask)
            }
            None => sum([cues, earlier, later], Activation::Relu, mask),
        };
        apply(&self.second, hidden, Activation::Relu)
    }
}

/// The joint features of each pair of the batch.
pub(crate) fn cues(config: &NetworkConfig, batch: &Batch<'_>, device: &Device) -> Tensor<2> {
    let (width, describe): (_, fn(&mut _, &Example<'_>, _, _)) = if config.ranks() {
        (Cues::PAIR, Cues::pair)
    } else {
        (Cues::PAPER_PAIR, Cues::paper_pair)
    };
    let mut values = vec![0.0; padded(batch.pairs, device) * width];
    let mut blocks = Vec::new();
    let mut rest = &mut values[..];
    for part in &batch.parts {
        for pairs in part.excerpt.pairs.chunks(CUES_AT_ONCE / width) {
            let block;
            (block, rest) = rest.split_at_mut(pairs.len() * width);
            blocks.push((part.example, pairs, block));
        }
    }
    blocks.into_par_iter().for_each(|(example, pairs, block)| {
        let mut cues = Cues(Vec::with_capacity(block.len()));
        (pairs.iter()).for_each(|&[earlier, later]| describe(&mut cues, example, earlier, later));
        block.copy_from_slice(&cues.0);
    });
    matrix(values, width, device)
}
