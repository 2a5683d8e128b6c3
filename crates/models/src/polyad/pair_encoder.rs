//! Equation 4: two mentions and their joint features become one vector.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use super::batch::{Batch, Part};
use super::config::{Component, PolyadConfig};
use super::features::MentionVectors;
use super::features::values::Features;
use crate::kernels::{Activation, Rows, padded, product, sum};
use crate::nn::layers::{Init, apply, matrix, project};
use crate::nn::rng::Mode;

/// The number of feature values that one thread computes at a time.
const VALUES_PER_TASK: usize = 1 << 15;

/// Two layers. The first is over a concatenation, so it is kept as one matrix for each part, and
/// a mention's part is computed once for all its pairs.
#[derive(Module, Debug)]
pub(crate) struct PairEncoder {
    /// Holds the first layer's bias.
    pub(crate) earlier: Linear,
    pub(crate) later: Param<Tensor<2>>,
    /// The first layer's rows for the pair features. The field's name is stored in saved models.
    pub(crate) cues: Param<Tensor<2>>,
    /// Only in a ranking network: over the product of the two encodings.
    product: Option<Param<Tensor<2>>>,
    pub(crate) second: Linear,
}

impl PairEncoder {
    pub(crate) fn new(config: &PolyadConfig, mention: usize, init: &mut Init<'_>) -> Self {
        let [hidden, output] = config.pair.layers;
        let (features, parts) = (feature_width(config), 2 + usize::from(config.ranks()));
        let fan_in = parts * mention + features;
        Self {
            earlier: init.linear_part(mention, fan_in, hidden),
            later: init.weight_part(mention, fan_in, hidden),
            cues: init.weight_part(features, fan_in, hidden),
            product: (config.ranks()).then(|| init.weight_part(mention, fan_in, hidden)),
            second: init.linear(hidden, output),
        }
    }

    /// One row for each pair of the batch. `features` are its [`pair_features`].
    pub(crate) fn forward(
        &self,
        config: &PolyadConfig,
        batch: &Batch<'_>,
        mentions: Tensor<2>,
        features: Tensor<2>,
        mode: &mut Mode<'_>,
    ) -> Tensor<2> {
        let sides = [0, 1].map(|side| Rows::new(batch.side(side), &mentions.device()));
        let features = (project(features, &self.cues), None);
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
                sum([features, earlier, later, product], Activation::Relu, mask)
            }
            None => sum([features, earlier, later], Activation::Relu, mask),
        };
        match config.pair.tanh {
            true => apply(&self.second, hidden, Activation::Identity).tanh(),
            false => apply(&self.second, hidden, Activation::Relu),
        }
    }
}

/// The joint features of each pair of the batch.
pub(crate) fn pair_features(
    config: &PolyadConfig,
    batch: &Batch<'_>,
    device: &Device,
) -> Tensor<2> {
    let width = feature_width(config);
    let mut values = vec![0.0; padded(batch.pairs, device) * width];
    let mut rest = &mut values[..];
    let slices = batch.parts.iter().map(|part| {
        let slice = rest.split_off_mut(..part.chunk.pairs.len() * width);
        (part, slice.expect("there is a row for each pair"))
    });
    (Vec::from_iter(slices).into_par_iter()).for_each(|(part, slice)| {
        let Part { input, chunk, .. } = part;
        let unit_vectors =
            (config.ranks()).then(|| MentionVectors::new(input, chunk.mentions.clone()));
        let pairs = VALUES_PER_TASK / width;
        let blocks = (chunk.pairs.par_chunks(pairs)).zip(slice.par_chunks_mut(pairs * width));
        blocks.for_each(|(pairs, block)| {
            let mut features = Features(Vec::with_capacity(block.len()));
            for &pair in pairs {
                match &unit_vectors {
                    Some(unit_vectors) => features.pair(input, unit_vectors, pair),
                    None => features.paper_pair(input, pair, &config.pair),
                }
            }
            block.copy_from_slice(&features.0);
        });
    });
    for (column, component) in [Component::Speaker, Component::Distance]
        .into_iter()
        .enumerate()
    {
        if !config.has(component) {
            values
                .chunks_mut(width)
                .for_each(|features| features[column] = 0.0);
        }
    }
    matrix(values, width, device)
}

fn feature_width(config: &PolyadConfig) -> usize {
    if config.ranks() {
        Features::PAIR
    } else {
        Features::PAPER_PAIR
    }
}
