//! Equations 5 to 7: the three pairs of a triad are decided together.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use crate::config::TriadConfig;
use crate::kernels::{Activation, Engine, Rows, dense, sum};
use crate::layers::{Init, apply, bias_row, project};

/// With no gradient to keep them for, the layers of so many triads stay in a processor's cache.
const TRIADS_IN_CACHE: usize = 768;

/// The shared context, the decoder and the output layer.
#[derive(Module, Debug)]
pub(crate) struct TriadHead {
    pub(crate) context: Linear,
    /// The decoder's rows for the pair, and its bias.
    pub(crate) decoder_pair: Linear,
    /// The decoder's rows for the shared context.
    pub(crate) decoder_context: Param<Tensor<2>>,
    pub(crate) output: Linear,
}

impl TriadHead {
    /// A head that scores the first `sides` of a triad's three pairs.
    pub(crate) fn new(
        config: &TriadConfig,
        pair: usize,
        sides: usize,
        init: &mut Init<'_>,
    ) -> Self {
        let whole = pair + config.context;
        Self {
            context: init.linear(pair, config.context),
            decoder_pair: init.linear_part(pair, whole, config.decoder),
            decoder_context: init.weight_part(config.context, whole, config.decoder),
            output: init.linear(3 * config.decoder, sides),
        }
    }

    /// Each pair's own shares of the context and of the decoder.
    ///
    /// A linear layer over a sum is the sum of the layer over each term, with a third of the bias
    /// in each. So both products with a pair are computed once, not once for each triad.
    fn shares(&self, pairs: Tensor<2>) -> [Tensor<2>; 2] {
        let bias = bias_row(&self.context).map(|bias| bias / 3.0);
        [
            dense(
                pairs.clone(),
                self.context.weight.val(),
                bias,
                Activation::Identity,
            ),
            apply(&self.decoder_pair, pairs, Activation::Identity),
        ]
    }

    /// A row of logits for each triad, which is three rows of `pairs`.
    pub(crate) fn forward(&self, pairs: Tensor<2>, triads: &[[usize; 3]]) -> Tensor<2> {
        let device = pairs.device();
        let shares = self.shares(pairs);
        let score = |triads: &[[usize; 3]]| self.decode(shares.clone(), sides(triads, &device));
        if device.is_autodiff() || Engine::of(&device) != Engine::Cpu {
            return score(triads);
        }
        Tensor::cat(triads.par_chunks(TRIADS_IN_CACHE).map(score).collect(), 0)
    }

    /// The same, from the rows of each side.
    pub(crate) fn forward_sides(&self, pairs: Tensor<2>, sides: [Rows; 3]) -> Tensor<2> {
        self.decode(self.shares(pairs), sides)
    }

    fn decode(&self, [context, own]: [Tensor<2>; 2], sides: [Rows; 3]) -> Tensor<2> {
        let terms = sides.clone().map(|side| (context.clone(), Some(side)));
        let context = project(sum(terms, Activation::Relu, None), &self.decoder_context);
        let decoded = sides.map(|side| {
            let terms = [(own.clone(), Some(side)), (context.clone(), None)];
            sum(terms, Activation::Relu, None)
        });
        apply(
            &self.output,
            Tensor::cat(decoded.into(), 1),
            Activation::Identity,
        )
    }
}

pub(crate) fn sides(triads: &[[usize; 3]], device: &Device) -> [Rows; 3] {
    [0, 1, 2].map(|side| Rows::new(triads.iter().map(|triad| triad[side]), device))
}
