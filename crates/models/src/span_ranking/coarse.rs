//! Coarse-to-fine pruning (Lee, He and Zettlemoyer, NAACL 2018): a cheap score for every pair in
//! the window chooses the few that get the fine score, and is added to that.
//!
//! It has an auxiliary loss, on every pair. Without one it drifts, and a gold link that has once
//! left the shortlist is never seen again.

use burn::module::{Module, Param};
use burn::tensor::Tensor;

use super::features::{PAIR_TYPES, SpanFeatures};
use super::pairs::{Block, DISTANCE_BUCKETS, distance_bucket, products};
use crate::kernels::{Activation, Rows, sum_of};
use crate::nn::layers::{Init, project, values, zeros};

/// At first the shortlist holds the likeliest mentions with the most similar words.
const FIRST_COSINE_WEIGHT: f32 = 2.0;
/// Adam moves a weight by about the learning rate a step, too slowly for one that is a whole score.
const TABLE_GAIN: f32 = 10.0;
/// The fine score hardly ever rescues a pair whose coarse log odds are this far behind the best.
const PRUNING_MARGIN: f32 = 6.0;

#[derive(Module, Debug)]
pub(super) struct CoarseScorer {
    pub(super) bilinear: Param<Tensor<2>>,
    /// A score for each [pair type](SpanFeatures::pair_type). The field's name is stored in saved
    /// models.
    pub(super) cases: Param<Tensor<2>>,
    /// Two rows a distance: for a later span that is no pronoun, and for one that is.
    pub(super) distance: Option<Param<Tensor<2>>>,
    pub(super) cosine: Option<Param<Tensor<2>>>,
    #[module(skip)]
    shortlist: usize,
    #[module(skip)]
    pub(super) prunes_by_margin: bool,
}

/// The pairs that survive pruning.
pub(super) struct Shortlist {
    /// Their indices among all pairs of the blocks, in order.
    pub(super) places: Vec<usize>,
    /// The score by which each was chosen.
    pub(super) coarse_scores: Vec<f32>,
    /// A column with the coarse score of every pair, mention scores aside.
    pub(super) scores: Tensor<2>,
}

/// The pairs that survive pruning by margin, in order.
#[derive(Default)]
pub(super) struct Survivors {
    pub(super) pairs: Vec<[usize; 2]>,
    /// The coarse score of each, mention scores aside.
    pub(super) scores: Vec<f32>,
    pub(super) cosines: Vec<f32>,
}

pub(super) struct Parts {
    pub(super) span: usize,
    pub(super) has_distance: bool,
    pub(super) has_cosine: bool,
}

impl CoarseScorer {
    pub(super) fn new(shortlist: usize, parts: &Parts, init: &mut Init<'_>) -> Self {
        let cosine = || Param::from_data([[FIRST_COSINE_WEIGHT]], init.device);
        Self {
            cosine: parts.has_cosine.then(cosine),
            distance: (parts.has_distance).then(|| zeros([2 * DISTANCE_BUCKETS, 1], init.device)),
            cases: zeros([PAIR_TYPES, 1], init.device),
            bilinear: init.table(parts.span, parts.span, 0.1 / (parts.span as f32).sqrt()),
            shortlist,
            prunes_by_margin: false,
        }
    }

    /// `pairs` are all those of the `blocks`, and `cosines` has a row for each. The rest have one
    /// for each span.
    pub(super) fn shortlist(
        &self,
        blocks: &[Block],
        pairs: &[[usize; 2]],
        features: &[SpanFeatures],
        vectors: Tensor<2>,
        cosines: Option<Tensor<2>>,
        mention_scores: Tensor<2>,
    ) -> Shortlist {
        let queries = self.queries(vectors.clone());
        let mut terms = vec![(products([vectors, queries], blocks), None)];
        if let (Some(weight), Some(cosines)) = (&self.cosine, cosines) {
            terms.push((cosines * weight.val(), None));
        }
        let mut look_up = |table: &Param<Tensor<2>>, row: &dyn Fn(usize, usize) -> usize| {
            let rows = pairs.iter().map(|&[earlier, later]| row(earlier, later));
            let rows = Rows::new(rows, &table.device());
            terms.push((table.val() * TABLE_GAIN, Some(rows)));
        };
        look_up(&self.cases, &|earlier, later| {
            features[earlier].pair_type(features[later])
        });
        if let Some(table) = &self.distance {
            look_up(table, &|earlier, later| {
                distance_row([earlier, later], features)
            });
        }
        let scores = sum_of(terms, Activation::Identity, None);
        let (of_pairs, of_mentions) = (values(scores.clone()), values(mention_scores));
        let score = |place: usize| of_pairs[place] + of_mentions[pairs[place][0]];
        let (mut places, mut start) = (Vec::new(), 0);
        for of_span in pairs.chunk_by(|one, other| one[1] == other[1]) {
            let mut best = Vec::from_iter((start..start + of_span.len()).map(|at| (score(at), at)));
            keep_best(&mut best, self.shortlist);
            places.extend(best.into_iter().map(|(_, place)| place));
            start += of_span.len();
        }
        Shortlist {
            coarse_scores: places.iter().map(|&place| score(place)).collect(),
            places,
            scores,
        }
    }

    /// The [`shortlist`](Self::shortlist) without the pairs that are far behind their span's best.
    /// It is for inference, and adds up the scores on the host, with no tensor for all the pairs.
    pub(super) fn survivors(
        &self,
        blocks: &[Block],
        features: &[SpanFeatures],
        vectors: &Tensor<2>,
        unit_heads: Option<&Tensor<2>>,
        mention_scores: Tensor<2>,
    ) -> Survivors {
        let (queries, of_mentions) = (self.queries(vectors.clone()), values(mention_scores));
        let cosine = self
            .cosine
            .as_ref()
            .map_or(0.0, |weight| values(weight.val())[0]);
        let of_types = values(self.cases.val() * TABLE_GAIN);
        let of_distances = (self.distance.as_ref()).map(|table| values(table.val() * TABLE_GAIN));
        let (mut survivors, mut best) = (Survivors::default(), Vec::new());
        for block in blocks.iter().flat_map(Block::parts) {
            let products = block.products([vectors, &queries]);
            let (width, products) = (products.dims()[1], values(products));
            let cosines = unit_heads.map(|heads| values(block.products([heads; 2])));
            let cosine_of =
                |pair| (cosines.as_ref()).map_or(0.0, |all| all[block.cell(pair, width)]);
            let score = |pair @ [earlier, later]: [usize; 2]| {
                products[block.cell(pair, width)]
                    + cosine * cosine_of(pair)
                    + of_types[features[earlier].pair_type(features[later])]
                    + (of_distances.as_ref()).map_or(0.0, |all| all[distance_row(pair, features)])
            };
            for later in block.targets.clone() {
                let ranked = |earlier| (score([earlier, later]) + of_mentions[earlier], earlier);
                best.clear();
                best.extend(block.antecedents(later).map(ranked));
                // A score leaves out the later span's mention score, so the dummy antecedent scores
                // minus that.
                let highest = (best.iter().map(|pair| pair.0)).fold(-of_mentions[later], f32::max);
                best.retain(|(score, _)| *score >= highest - PRUNING_MARGIN || score.is_nan());
                keep_best(&mut best, self.shortlist);
                for pair in best.iter().map(|&(_, earlier)| [earlier, later]) {
                    survivors.pairs.push(pair);
                    survivors.scores.push(score(pair));
                    survivors.cosines.push(cosine_of(pair));
                }
            }
        }
        survivors
    }

    fn queries(&self, vectors: Tensor<2>) -> Tensor<2> {
        let scale = (vectors.dims()[1] as f32).sqrt().recip();
        project(vectors, &self.bilinear) * scale
    }
}

fn distance_row([earlier, later]: [usize; 2], features: &[SpanFeatures]) -> usize {
    2 * distance_bucket(later - earlier) + usize::from(features[later].is_pronoun())
}

/// Keeps the best `count` of one span's scores and antecedents, in order. Of equal scores the nearer
/// wins.
fn keep_best(antecedents: &mut Vec<(f32, usize)>, count: usize) {
    if antecedents.len() > count {
        antecedents.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        antecedents.truncate(count);
        antecedents.sort_unstable_by_key(|&(_, antecedent)| antecedent);
    }
}
