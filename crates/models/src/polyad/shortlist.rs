//! The triads with which a ranking network scores its likeliest links again.
//!
//! A long window holds too many triads to score, and nearly all say nothing. The thirds that bear
//! on a link are those that either end is most likely to corefer with.

use std::sync::Arc;

use burn::tensor::{Bool, Device, Int, Tensor, TensorData};

use super::batch::{Batch, Part};
use crate::kernels::{Computed, Engine, Region, Rows, padded};
use crate::nn::layers::{matrix, values};
use crate::nn::triad::sides;

/// Below any score.
const ABSENT: f32 = -1e30;

#[derive(Clone, Copy)]
pub(crate) struct Counts {
    /// The links of each target that are scored again.
    pub(crate) antecedents: usize,
    /// The thirds that are taken from each end of a link.
    pub(crate) thirds: usize,
}

pub(crate) struct Shortlist {
    /// The pair that is scored, its antecedent with the third, and its anaphor with the third.
    pub(crate) sides: [Rows; 3],
    /// Each triad's weight in its pair's mean, as in equation 8.
    pub(crate) weights: Tensor<2>,
}

impl Shortlist {
    /// Chooses by a column of the pairwise `scores`. `None` if no target has two antecedents.
    pub(crate) fn choose(batch: &Batch<'_>, scores: Tensor<2>, counts: Counts) -> Option<Self> {
        (batch.most_antecedents() >= 2).then(|| match Engine::of(&scores.device()) {
            Engine::Cpu => Self::on_host(batch, scores, counts),
            _ => Self::on_device(batch, scores, counts),
        })
    }

    pub(crate) fn on_host(batch: &Batch<'_>, scores: Tensor<2>, counts: Counts) -> Self {
        let (device, scores) = (scores.device(), values(scores));
        let (mut triads, mut weights) = (Vec::new(), Vec::new());
        for (part, anaphor) in batch.targets() {
            let best = |mention, count| best_partners(part, &scores, [mention, anaphor], count);
            let ranked = best(anaphor, counts.antecedents.max(counts.thirds + 1));
            for &antecedent in ranked.iter().take(counts.antecedents) {
                let rivals = ranked.iter().copied().filter(|&rival| rival != antecedent);
                let partners = best(antecedent, counts.thirds).into_iter();
                triads.extend(partners.chain(rivals.take(counts.thirds)).map(|third| {
                    [(antecedent, anaphor), (antecedent, third), (third, anaphor)]
                        .map(|(one, other)| part.pair_row(one, other))
                }));
                let count = triads.len() - weights.len();
                weights.resize(triads.len(), 1.0 / count.max(1) as f32);
            }
        }
        Self {
            sides: sides(&triads, &device),
            weights: matrix(weights, 1, &device),
        }
    }

    /// Like [`on_host`](Self::on_host), without reading the scores back, which would leave a GPU
    /// idle. Every target gets the full count of triads, and the surplus ones have weight 0.
    ///
    /// The axes are the target, its shortlisted antecedent, and the third.
    pub(crate) fn on_device(batch: &Batch<'_>, scores: Tensor<2>, counts: Counts) -> Self {
        let device = scores.device();
        let scores = scores.without_autodiff().reshape([-1]);
        let grid = Grid::new(batch, &scores.device());
        let score = |rows: Tensor<3, Int>, is_absent| {
            look_up(scores.clone(), rows).mask_fill(is_absent, ABSENT)
        };
        let best = |scores: Tensor<3>, count: usize| {
            let count = count.min(scores.dims()[2]);
            let (scores, slots) = scores.topk_with_indices(count, 2);
            (scores.greater_elem(ABSENT / 2.0), grid.mention(slots))
        };
        let candidates = grid.mention(grid.slots.clone());
        let links = score(grid.pair(&candidates, &grid.anaphors), grid.is_absent());
        let (has_antecedent, antecedents) = best(links.clone(), counts.antecedents);
        let antecedents = antecedents.swap_dims(1, 2);

        let shape = [links.dims()[0], antecedents.dims()[1], links.dims()[2]];
        let is_no_third =
            (candidates.clone().expand(shape)).equal(antecedents.clone().expand(shape));
        let is_no_third = is_no_third.bool_or(grid.is_absent().expand(shape));
        let partners = score(grid.pair(&candidates, &antecedents), is_no_third.clone());
        let rivals = links.expand(shape).mask_fill(is_no_third, ABSENT);
        let (has_third, thirds): (Vec<_>, Vec<_>) = [partners, rivals]
            .map(|scores| best(scores, counts.thirds))
            .into_iter()
            .unzip();
        let thirds = Tensor::cat(thirds, 2);

        let is_triad = Tensor::cat(has_third, 2).float() * has_antecedent.float().swap_dims(1, 2);
        let weights = is_triad.clone() / is_triad.sum_dim(2).clamp_min(1.0);
        let sides = [
            grid.pair(&antecedents, &grid.anaphors)
                .expand(thirds.dims()),
            grid.pair(&antecedents, &thirds),
            grid.pair(&thirds, &grid.anaphors),
        ];
        let regions = regions(batch, weights.dims()[1] * weights.dims()[2]);
        let computed = |rows: Tensor<3, Int>| {
            let (rows, regions) = (rows.reshape([-1]), regions.clone());
            Rows::Computed(Arc::new(Computed { rows, regions }))
        };
        let weights = weights.reshape([-1, 1]);
        Self {
            sides: sides.map(computed),
            weights: if device.is_autodiff() {
                weights.autodiff()
            } else {
                weights
            },
        }
    }
}

/// The pairs that end in a mention are only in its own triads, and those of the window after it.
fn regions(batch: &Batch<'_>, triads_per_target: usize) -> Vec<Region> {
    let (mut regions, mut earlier_targets) = (Vec::new(), 0);
    for part in &batch.parts {
        let (chunk, targets) = (&part.chunk, &part.chunk.targets);
        let place = |mention: usize| {
            let target = mention.clamp(targets.start, targets.end) - targets.start;
            (earlier_targets + target) * triads_per_target
        };
        regions.extend(chunk.mentions.clone().map(|mention| {
            let antecedents = chunk.antecedents(mention);
            let first = part.pair_row(antecedents.start, mention);
            Region {
                rows: first..first + antecedents.len(),
                places: place(mention)..place(mention + chunk.window + 1),
            }
        }));
        earlier_targets += targets.len();
    }
    regions
}

/// The antecedents of `anaphor` with which `mention` scores best, from the best. Of equals the
/// earlier comes first.
fn best_partners(
    part: &Part<'_>,
    scores: &[f32],
    [mention, anaphor]: [usize; 2],
    count: usize,
) -> Vec<usize> {
    let mut best: Vec<(f32, usize)> = Vec::with_capacity(count + 1);
    for other in (part.chunk.antecedents(anaphor)).filter(|&other| other != mention) {
        let score = scores[part.pair_row(mention, other)];
        if best.len() < count || score > best[count - 1].0 {
            best.insert(
                best.partition_point(|&(kept, _)| kept >= score),
                (score, other),
            );
            best.truncate(count);
        }
    }
    best.into_iter().map(|(_, other)| other).collect()
}

/// A batch's targets down, and slots for their antecedents across. Mentions are known by their
/// rows.
struct Grid {
    anaphors: Tensor<3, Int>,
    first_antecedents: Tensor<3, Int>,
    slots: Tensor<3, Int>,
    /// For each mention, what its earlier partner's row adds up with to give their pair's.
    pair_offsets: Tensor<1, Int>,
    pairs: usize,
}

impl Grid {
    fn new(batch: &Batch<'_>, device: &Device) -> Self {
        let first = |part: &Part<'_>, mention| part.chunk.antecedents(mention).start;
        let offsets = batch.parts.iter().flat_map(|part| {
            part.chunk.mentions.clone().map(move |mention| {
                let first = first(part, mention);
                part.pair_row(first, mention) as i32 - part.mention_row(first) as i32
            })
        });
        let column = |row: &dyn Fn(&Part<'_>, usize) -> usize| {
            let rows = batch
                .targets()
                .map(|(part, target)| row(part, target) as i32);
            integers(rows, device).reshape([-1, 1, 1])
        };
        let slots = padded(batch.most_antecedents(), device) as i64;
        Self {
            anaphors: column(&|part, target| part.mention_row(target)),
            first_antecedents: column(&|part, target| part.mention_row(first(part, target))),
            slots: Tensor::arange(0..slots, device).reshape([1, 1, -1]),
            pair_offsets: integers(offsets, device),
            pairs: batch.pairs,
        }
    }

    fn is_absent(&self) -> Tensor<3, Bool> {
        let antecedents = self.anaphors.clone() - self.first_antecedents.clone();
        (self.slots.clone() - antecedents).greater_equal_elem(0)
    }

    /// The mention in each slot, or the target itself where that is absent.
    fn mention(&self, slots: Tensor<3, Int>) -> Tensor<3, Int> {
        let behind = self.anaphors.clone() - self.first_antecedents.clone() - slots;
        self.anaphors.clone() - behind.clamp_min(0)
    }

    /// The row of each pair. A mention with itself gets that of some other.
    fn pair(&self, one: &Tensor<3, Int>, other: &Tensor<3, Int>) -> Tensor<3, Int> {
        let lead = (one.clone() - other.clone()).clamp_min(0);
        let (earlier, later) = (one.clone() - lead.clone(), other.clone() + lead);
        (look_up(self.pair_offsets.clone(), later) + earlier).clamp_max(self.pairs as i64 - 1)
    }
}

fn integers(values: impl Iterator<Item = i32>, device: &Device) -> Tensor<1, Int> {
    let mut values: Vec<i32> = values.collect();
    let count = padded(values.len(), device);
    values.resize(count, 0);
    Tensor::from_data(TensorData::new(values, [count]), device)
}

fn look_up<K: burn::tensor::kind::Basic>(table: Tensor<1, K>, at: Tensor<3, Int>) -> Tensor<3, K> {
    let shape = at.dims();
    table.select(0, at.reshape([-1])).reshape(shape)
}
