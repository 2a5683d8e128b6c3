//! The `-plus` objective: each mention chooses one antecedent, or starts a new entity.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::batch::Batch;
use super::config::PolyadConfig;
use super::shortlist::{Counts, Shortlist};
use crate::kernels::{Activation, add_at};
use crate::nn::layers::{Init, apply, rows};
use crate::nn::losses::marginal_loss;
use crate::nn::triad::TriadHead;

#[derive(Module, Debug)]
pub(crate) struct RankingHead {
    link: Linear,
    new_hidden: Linear,
    new_entity: Linear,
    triad: Option<TriadHead>,
}

impl RankingHead {
    pub(crate) fn new(config: &PolyadConfig, mention: usize, init: &mut Init<'_>) -> Self {
        let [_, pair] = config.pair.layers;
        Self {
            link: init.linear(pair, 1),
            new_hidden: init.linear(mention, pair),
            new_entity: init.linear(pair, 1),
            triad: (config.triad.as_ref()).map(|triad| config.triad_head(triad, 1, init)),
        }
    }

    /// The margins of each pair's link over a new entity: a column from the pairs alone and then,
    /// in a triad network, one after the shared context.
    pub(crate) fn forward(
        &self,
        config: &PolyadConfig,
        batch: &Batch<'_>,
        mentions: Tensor<2>,
        pairs: Tensor<2>,
    ) -> Vec<Tensor<2>> {
        let new_entity = apply(&self.new_hidden, mentions, Activation::Relu);
        let new_entity = apply(&self.new_entity, new_entity, Activation::Identity);
        let link = apply(&self.link, pairs.clone(), Activation::Identity);
        let margins = link - rows(new_entity, batch.side(1));
        let mut stages = vec![margins.clone()];
        if let (Some(head), Some(triad), Some(ranking)) =
            (&self.triad, &config.triad, &config.ranking)
        {
            let counts = Counts {
                antecedents: ranking.shortlist,
                thirds: triad.nearest,
            };
            if let Some(chosen) = Shortlist::choose(batch, margins.clone(), counts) {
                let deltas = head.forward_sides(pairs, chosen.sides.clone()) * chosen.weights;
                stages.push(add_at(margins, &chosen.sides[0], deltas));
            }
        }
        stages
    }
}

/// The [`marginal_loss`] of every target's choice among the mentions in its window.
pub(crate) fn loss(margins: Tensor<2>, batch: &Batch<'_>) -> Tensor<1> {
    let targets = batch.targets().map(|(part, target)| {
        let link = move |earlier| {
            let is_right = part.input.corefer(earlier, target);
            (part.pair_row(earlier, target), is_right)
        };
        part.chunk.antecedents(target).map(link)
    });
    marginal_loss(margins, targets, batch.most_antecedents())
}
