//! Equations 5 to 7: the three pairs of a triad, or the six of a tetrad, are decided together.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use crate::kernels::{Activation, Engine, Rows, dense, sum, sum_of};
use crate::nn::layers::{Init, apply, bias_row, project};

/// In inference, the activations of this many triads stay in a processor's cache.
const TRIADS_IN_CACHE: usize = 768;

/// The shared context, the decoder and the output layer.
#[derive(Module, Debug)]
pub(crate) struct TriadHead {
    pub(crate) context: Option<Linear>,
    /// The decoder's rows for the pair, and its bias.
    pub(crate) decoder_pair: Linear,
    /// The decoder's rows for the shared context.
    pub(crate) decoder_context: Option<Param<Tensor<2>>>,
    pub(crate) output: Linear,
}

impl TriadHead {
    /// A head that scores the first `scored` of a polyad's `sides`, which are its pairs.
    pub(crate) fn new(
        [pair, decoder]: [usize; 2],
        context: Option<usize>,
        [sides, scored]: [usize; 2],
        init: &mut Init<'_>,
    ) -> Self {
        let fan_in = pair + context.unwrap_or(0);
        Self {
            context: context.map(|context| init.linear(pair, context)),
            decoder_pair: init.linear_part(pair, fan_in, decoder),
            decoder_context: context.map(|context| init.weight_part(context, fan_in, decoder)),
            output: init.linear(sides * decoder, scored),
        }
    }

    /// A linear layer over a sum is the sum of the layer over each term, with an equal part of the
    /// bias in each. So both products with a pair are computed once, not once for each triad.
    fn projections(&self, pairs: Tensor<2>, sides: usize) -> PairProjections {
        let context = self.context.as_ref().map(|layer| {
            let bias = bias_row(layer).map(|bias| bias / sides as f32);
            dense(
                pairs.clone(),
                layer.weight.val(),
                bias,
                Activation::Identity,
            )
        });
        let decoder = apply(&self.decoder_pair, pairs, Activation::Identity);
        PairProjections { context, decoder }
    }

    /// A row of logits for each triad, whose sides are rows of `pairs`.
    pub(crate) fn forward<const SIDES: usize>(
        &self,
        pairs: Tensor<2>,
        triads: &[[usize; SIDES]],
    ) -> Tensor<2> {
        let device = pairs.device();
        let projections = self.projections(pairs, SIDES);
        let score = |triads: &[_]| self.decode(&projections, sides::<SIDES>(triads, &device));
        if device.is_autodiff() || Engine::of(&device) != Engine::Cpu {
            return score(triads);
        }
        Tensor::cat(triads.par_chunks(TRIADS_IN_CACHE).map(score).collect(), 0)
    }

    /// Like [`forward`](Self::forward), with the triads given as the rows of each side.
    pub(crate) fn forward_sides(&self, pairs: Tensor<2>, sides: [Rows; 3]) -> Tensor<2> {
        self.decode(&self.projections(pairs, 3), sides)
    }

    fn decode<const SIDES: usize>(
        &self,
        projections: &PairProjections,
        sides: [Rows; SIDES],
    ) -> Tensor<2> {
        let context = projections
            .context
            .as_ref()
            .zip(self.decoder_context.as_ref());
        let context = context.map(|(context, weight)| {
            let terms = sides.clone().map(|side| (context.clone(), Some(side)));
            (project(sum(terms, Activation::Relu, None), weight), None)
        });
        let decoded = sides.map(|side| {
            let mut terms = vec![(projections.decoder.clone(), Some(side))];
            terms.extend(context.clone());
            sum_of(terms, Activation::Relu, None)
        });
        apply(
            &self.output,
            Tensor::cat(decoded.into(), 1),
            Activation::Identity,
        )
    }
}

/// Each pair's terms in the context layer and in the decoder.
struct PairProjections {
    context: Option<Tensor<2>>,
    decoder: Tensor<2>,
}

pub(crate) fn sides<const SIDES: usize>(
    triads: &[[usize; SIDES]],
    device: &Device,
) -> [Rows; SIDES] {
    std::array::from_fn(|side| Rows::new(triads.iter().map(|triad| triad[side]), device))
}
