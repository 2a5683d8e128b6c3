//! Equation 4: two mentions and their joint features become one vector.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::relu;

use crate::config::NetworkConfig;
use crate::features::Example;
use crate::features::cues::Cues;
use crate::layers::{Init, matrix, rows};
use crate::noise::Pass;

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

    /// One row for each of the `pairs`. The rows of `mentions` start at the mention `first`.
    pub(crate) fn forward(
        &self,
        config: &NetworkConfig,
        example: &Example<'_>,
        (first, mentions): (usize, Tensor<2>),
        pairs: &[[usize; 2]],
        pass: &mut Pass<'_>,
    ) -> Tensor<2> {
        let side = |table, side: usize| rows(table, pairs.iter().map(|pair| pair[side] - first));
        let [width, _] = self.cues.dims();
        let mut cues = Cues(Vec::with_capacity(pairs.len() * width));
        let describe = if config.ranks() {
            Cues::pair
        } else {
            Cues::paper_pair
        };
        for &[earlier, later] in pairs {
            describe(&mut cues, example, earlier, later);
        }
        let mut hidden = matrix(cues.0, width, &mentions.device()).matmul(self.cues.val())
            + side(self.earlier.forward(mentions.clone()), 0)
            + side(mentions.clone().matmul(self.later.val()), 1);
        if let Some(weight) = &self.product {
            hidden = hidden + (side(mentions.clone(), 0) * side(mentions, 1)).matmul(weight.val());
        }
        relu(
            self.second
                .forward(pass.dropout(relu(hidden), config.pair.dropout)),
        )
    }
}
