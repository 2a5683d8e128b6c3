//! Equation 4: two mentions and their joint features become one vector.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use super::batch::{Batch, Part};
use super::config::{Component, PolyadConfig};
use super::features::Directions;
use super::features::values::Features;
use crate::kernels::{Activation, Rows, padded, product, sum};
use crate::nn::layers::{Init, apply, matrix, project};
use crate::nn::rng::Mode;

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
    pub(crate) fn new(config: &PolyadConfig, mention: usize, init: &mut Init<'_>) -> Self {
        let [hidden, output] = config.pair.layers;
        let (cues, parts) = (cue_width(config), 2 + usize::from(config.ranks()));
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
        config: &PolyadConfig,
        batch: &Batch<'_>,
        [mentions, cues]: [Tensor<2>; 2],
        mode: &mut Mode<'_>,
    ) -> Tensor<2> {
        let sides = [0, 1].map(|side| Rows::new(batch.side(side), &mentions.device()));
        let cues = (project(cues, &self.cues), None);
        let earlier = apply(&self.earlier, mentions.clone(), Activation::Identity);
        let earlier = (earlier, Some(sides[0].clone()));
        let later = (
            project(mentions.clone(), &self.later),
            Some(sides[1].clone()),
        );
        let mask = mode.mask(batch.pairs * config.pair.layers[0], config.pair.dropout);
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
pub(crate) fn cues(config: &PolyadConfig, batch: &Batch<'_>, device: &Device) -> Tensor<2> {
    let width = cue_width(config);
    let mut values = vec![0.0; padded(batch.pairs, device) * width];
    let mut rest = &mut values[..];
    let shares = batch.parts.iter().map(|part| {
        let share = rest.split_off_mut(..part.excerpt.pairs.len() * width);
        (part, share.expect("there is a row for each pair"))
    });
    (Vec::from_iter(shares).into_par_iter()).for_each(|(part, share)| {
        let Part {
            example, excerpt, ..
        } = part;
        let directions =
            (config.ranks()).then(|| Directions::new(example, excerpt.mentions.clone()));
        let pairs = CUES_AT_ONCE / width;
        let blocks = (excerpt.pairs.par_chunks(pairs)).zip(share.par_chunks_mut(pairs * width));
        blocks.for_each(|(pairs, block)| {
            let mut cues = Features(Vec::with_capacity(block.len()));
            for &pair in pairs {
                match &directions {
                    Some(directions) => cues.pair(example, directions, pair),
                    None => cues.paper_pair(example, pair),
                }
            }
            block.copy_from_slice(&cues.0);
        });
    });
    for (column, piece) in [Component::Speaker, Component::Distance]
        .into_iter()
        .enumerate()
    {
        if !config.has(piece) {
            values.chunks_mut(width).for_each(|cues| cues[column] = 0.0);
        }
    }
    matrix(values, width, device)
}

fn cue_width(config: &PolyadConfig) -> usize {
    if config.ranks() {
        Features::PAIR
    } else {
        Features::PAPER_PAIR
    }
}
