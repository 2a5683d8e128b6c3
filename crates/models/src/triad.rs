//! Equations 5 to 7: the three pairs of a triad are decided together.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use burn::tensor::module::linear;

use crate::config::TriadConfig;
use crate::layers::{Init, rows};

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

    /// A row of logits for each triad, which is three rows of `pairs`.
    pub(crate) fn forward(&self, pairs: Tensor<2>, triads: &[[usize; 3]]) -> Tensor<2> {
        let sides = |table: Tensor<2>| {
            [0, 1, 2].map(|side| rows(table.clone(), triads.iter().map(|triad| triad[side])))
        };
        // A linear layer over a sum is the sum of the layer over each term, with a third of the
        // bias in each. So both products with a pair are computed once, not once for each triad.
        let bias = self.context.bias.as_ref().map(|bias| bias.val() / 3.0);
        let shares = linear(pairs.clone(), self.context.weight.val(), bias);
        let [first, second, third] = sides(shares);
        let context = relu(first + second + third).matmul(self.decoder_context.val());
        let decoded =
            sides(self.decoder_pair.forward(pairs)).map(|own| relu(own + context.clone()));
        self.output.forward(Tensor::cat(decoded.into(), 1))
    }
}
