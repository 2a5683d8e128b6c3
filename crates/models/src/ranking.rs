//! The `-plus` objective: each mention chooses one antecedent, or starts a new entity.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::Tensor;

use crate::batch::Batch;
use crate::config::NetworkConfig;
use crate::kernels::{Activation, Rows, add_at, gather, padded};
use crate::layers::{Init, apply, log_sum_exp, matrix, mean, rows};
use crate::shortlist::{Counts, Shortlist};
use crate::triad::TriadHead;

/// Added to a score to take it out of a softmax.
const EXCLUDED: f32 = -1e4;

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
            triad: (config.triad.as_ref()).map(|triad| TriadHead::new(triad, pair, 1, init)),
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

/// The mean negative log of the probability that a target's choice is a right one. A new entity
/// is right where the window holds no mention of the target's own.
pub(crate) fn loss(margins: Tensor<2>, batch: &Batch<'_>) -> Tensor<1> {
    let device = margins.device();
    let choices = padded(1 + batch.most_antecedents(), &device);
    let (mut cells, mut absent, mut wrong) = (Vec::new(), Vec::new(), Vec::new());
    let penalty = |is_right: bool| if is_right { 0.0 } else { EXCLUDED };
    for (part, target) in batch.targets() {
        let antecedents = part.excerpt.antecedents(target);
        let is_right = |antecedent| part.example.corefer(antecedent, target);
        let end = cells.len() + choices;
        // The margin of a new entity over itself.
        cells.push(Rows::ZEROS);
        cells.extend((antecedents.clone()).map(|earlier| part.pair_row(earlier, target)));
        absent.resize(cells.len(), 0.0);
        absent.resize(end, EXCLUDED);
        cells.resize(end, Rows::ZEROS);
        wrong.push(penalty(!antecedents.clone().any(is_right)));
        wrong.extend(antecedents.map(is_right).map(penalty));
        wrong.resize(end, EXCLUDED);
    }
    let targets = cells.len() / choices;
    cells.resize(padded(targets, &device) * choices, Rows::ZEROS);
    let scores = gather(margins, &Rows::exact(cells)).reshape([-1, choices as i32]);
    let scores = scores + matrix(absent, choices, &device);
    let right = scores.clone() + matrix(wrong, choices, &device);
    mean(log_sum_exp(scores) - log_sum_exp(right), targets)
}
