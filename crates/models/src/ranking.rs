//! The `-plus` objective: each mention chooses one antecedent, or starts a new entity.

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::activation::relu;
use burn::tensor::{IndexingUpdateOp, Tensor};

use crate::config::NetworkConfig;
use crate::excerpt::Excerpt;
use crate::features::Example;
use crate::layers::{Init, indices, log_sum_exp, matrix, rows, values};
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
        excerpt: &Excerpt,
        mentions: Tensor<2>,
        pairs: Tensor<2>,
    ) -> Vec<Tensor<2>> {
        let new_entity = self
            .new_entity
            .forward(relu(self.new_hidden.forward(mentions)));
        let laters = excerpt
            .pairs
            .iter()
            .map(|[_, later]| later - excerpt.mentions.start);
        let own = self.link.forward(pairs.clone()) - rows(new_entity, laters);
        let mut stages = vec![own.clone()];
        if let (Some(head), Some(triad), Some(ranking)) =
            (&self.triad, &config.triad, &config.ranking)
        {
            let chosen = Triads::choose(
                excerpt,
                &values(own.clone()),
                ranking.shortlist,
                triad.nearest,
            );
            if !chosen.sides.is_empty() {
                let device = own.device();
                let changes =
                    head.forward(pairs, &chosen.sides) * matrix(chosen.weights, 1, &device);
                let changed = indices(chosen.sides.iter().map(|sides| sides[0]), &device);
                stages.push(own.select_assign(0, changed, changes, IndexingUpdateOp::Add));
            }
        }
        stages
    }
}

/// The triads that score a mention's likeliest antecedents again.
#[derive(Default)]
struct Triads {
    /// The pair that is scored, its antecedent with the third, and its anaphor with the third.
    sides: Vec<[usize; 3]>,
    /// Each triad's share in its pair's mean, as in equation 8.
    weights: Vec<f32>,
}

impl Triads {
    /// A long window holds too many triads to score, and nearly all say nothing. The thirds that
    /// bear on a link are those that either end is most likely to corefer with.
    fn choose(excerpt: &Excerpt, scores: &[f32], shortlist: usize, thirds: usize) -> Self {
        let mut triads = Self::default();
        let by_score = |mention: usize, mut others: Vec<usize>| {
            let score = |other: usize| scores[excerpt.pair(mention, other)];
            others.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
            others
        };
        let partners: Vec<Vec<usize>> = (excerpt.mentions.clone())
            .map(|mention| {
                let later = mention + 1..excerpt.mentions.end.min(mention + 1 + excerpt.window);
                by_score(mention, excerpt.antecedents(mention).chain(later).collect())
            })
            .collect();
        for anaphor in excerpt.targets.clone() {
            let window = excerpt.antecedents(anaphor);
            let best = |mention: usize| {
                let partners = partners[mention - excerpt.mentions.start].iter().copied();
                partners.filter(|partner| window.contains(partner))
            };
            for antecedent in best(anaphor).take(shortlist) {
                let rivals = best(anaphor).filter(|&rival| rival != antecedent);
                let chosen = best(antecedent).take(thirds).chain(rivals.take(thirds));
                triads.sides.extend(chosen.map(|third| {
                    [(antecedent, anaphor), (antecedent, third), (third, anaphor)]
                        .map(|(one, other)| excerpt.pair(one, other))
                }));
                let count = triads.sides.len() - triads.weights.len();
                triads
                    .weights
                    .resize(triads.sides.len(), 1.0 / count.max(1) as f32);
            }
        }
        triads
    }
}

/// The mean negative log of the probability that a target's choice is a right one. A new entity
/// is right where the window holds no mention of the target's own.
pub(crate) fn loss(margins: Tensor<2>, example: &Example<'_>, excerpt: &Excerpt) -> Tensor<1> {
    let device = margins.device();
    let choices = 1 + excerpt.antecedents(excerpt.targets.end - 1).len();
    let (new_entity, padding) = (excerpt.pairs.len(), excerpt.pairs.len() + 1);
    let (mut cells, mut wrong) = (Vec::new(), Vec::new());
    let penalty = |is_right: bool| if is_right { 0.0 } else { EXCLUDED };
    for target in excerpt.targets.clone() {
        let antecedents = excerpt.antecedents(target);
        let is_right = |antecedent| example.corefer(antecedent, target);
        let end = cells.len() + choices;
        cells.push(new_entity);
        cells.extend(
            antecedents
                .clone()
                .map(|earlier| excerpt.pair(earlier, target)),
        );
        cells.resize(end, padding);
        wrong.push(penalty(!antecedents.clone().any(is_right)));
        wrong.extend(antecedents.map(is_right).map(penalty));
        wrong.resize(end, EXCLUDED);
    }
    let margins = Tensor::cat(vec![margins, matrix(vec![0.0, EXCLUDED], 1, &device)], 0);
    let scores = rows(margins, cells).reshape([excerpt.targets.len(), choices]);
    let right = scores.clone() + matrix(wrong, choices, &device);
    (log_sum_exp(scores) - log_sum_exp(right)).mean()
}
