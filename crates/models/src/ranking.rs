//! The `-plus` objective: each mention chooses one antecedent, or starts a new entity.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::Tensor;

use crate::batch::Batch;
use crate::config::NetworkConfig;
use crate::kernels::{Activation, add_at};
use crate::layers::{Init, apply, rows};
use crate::losses::marginal_loss;
use crate::shortlist::{Counts, Shortlist};
use crate::triad::TriadHead;

#[derive(Module, Debug)]
pub(crate) struct RankingHead {
    link: Linear,
    new_hidden: Linear,
    new_entity: Linear,
    triad: Option<TriadHead>,
}

impl RankingHead {
    pub(crate) fn new(config: &NetworkConfig, mention: usize, init: &mut Init<'_>) -> Self {
        let [_, pair] = config.pair.layers;
        Self {
            link: init.linear(pair, 1),
            new_hidden: init.linear(mention, pair),
            new_entity: init.linear(pair, 1),
            triad: (config.triad.as_ref()).map(|triad| TriadHead::new(config, triad, 1, init)),
        }
    }

    /// Columns that say by how much each pair's link beats a new entity: the pairs' own, and
    /// then, in a triad network, those after the shared context.
    pub(crate) fn forward(
        &self,
        config: &NetworkConfig,
        batch: &Batch<'_>,
        mentions: Tensor<2>,
        pairs: Tensor<2>,
    ) -> Vec<Tensor<2>> {
        let new_entity = apply(&self.new_hidden, mentions, Activation::Relu);
        let new_entity = apply(&self.new_entity, new_entity, Activation::Identity);
        let link = apply(&self.link, pairs.clone(), Activation::Identity);
        let own = link - rows(new_entity, batch.side(1));
        let mut stages = vec![own.clone()];
        if let (Some(head), Some(triad), Some(ranking)) =
            (&self.triad, &config.triad, &config.ranking)
        {
            let counts = Counts {
                antecedents: ranking.shortlist,
                thirds: triad.nearest,
            };
            if let Some(chosen) = Shortlist::choose(batch, own.clone(), counts) {
                let changes = head.forward_sides(pairs, chosen.sides.clone()) * chosen.weights;
                stages.push(add_at(own, &chosen.sides[0], changes));
            }
        }
        stages
    }
}

/// The [`marginal_loss`] of every target's choice among the mentions in its window.
pub(crate) fn loss(margins: Tensor<2>, batch: &Batch<'_>) -> Tensor<1> {
    let targets = batch.targets().map(|(part, target)| {
        let link = move |earlier| {
            let is_right = part.example.corefer(earlier, target);
            (part.pair_row(earlier, target), is_right)
        };
        part.excerpt.antecedents(target).map(link)
    });
    marginal_loss(margins, targets, batch.most_antecedents())
}
