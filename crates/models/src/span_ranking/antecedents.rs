//! The antecedent score `s_a`: two spans, their product, and their distance, speakers and genre.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::config::{Component, SpanRankerConfig};
use super::pairs::Block;
use super::passage::{Candidate, Passage};
use super::scorer::{EMBEDDING_BOUND, Feature, Scorer};
use super::spans::Spans;
use crate::kernels::{Activation, Rows, Term, dense, product, sum, sum_of};
use crate::layers::{Init, apply, project, rows};
use crate::noise::Pass;

/// The paper's buckets are 1, 2, 3, 4, 5–7, 8–15, 16–31, 32–63 and 64 or more spans apart.
const DISTANCE_BUCKETS: usize = 9;
/// Keeps the cosine of a span whose words have no vectors at 0.
const TINY: f32 = 1e-6;

#[derive(Module, Debug)]
pub(super) struct AntecedentScorer {
    pub(super) projection: Option<Linear>,
    /// The first layer, part by part. This one holds its bias.
    pub(super) earlier: Linear,
    pub(super) later: Param<Tensor<2>>,
    pub(super) product: Param<Tensor<2>>,
    pub(super) cosine: Option<Param<Tensor<2>>>,
    pub(super) distance: Option<Feature>,
    pub(super) speaker: Option<Feature>,
    pub(super) genre: Option<Feature>,
    pub(super) scorer: Scorer,
}

/// The sizes that depend on the corpus and on the other parts of the network.
pub(super) struct Inputs {
    pub(super) span: usize,
    pub(super) has_heads: bool,
    pub(super) genres: usize,
}

impl AntecedentScorer {
    pub(super) fn new(config: &SpanRankerConfig, inputs: &Inputs, init: &mut Init<'_>) -> Self {
        let (sizes, embedding) = (&config.pairs, config.feature_embedding);
        let (span, hidden) = (sizes.projection.unwrap_or(inputs.span), sizes.layers[0]);
        let whole = 3 * span + 3 * embedding;
        let mut feature = |component, values| {
            config.has(component).then(|| Feature {
                embeddings: init.table(values, embedding, EMBEDDING_BOUND),
                weight: init.weight_part(embedding, whole, hidden),
            })
        };
        let has_cosine = sizes.projection.is_some() && inputs.has_heads;
        Self {
            distance: feature(Component::Distance, DISTANCE_BUCKETS),
            speaker: feature(Component::Speaker, 2),
            genre: feature(Component::Genre, inputs.genres),
            projection: sizes.projection.map(|span| init.linear(inputs.span, span)),
            earlier: init.linear_part(span, whole, hidden),
            later: init.weight_part(span, whole, hidden),
            product: init.weight_part(span, whole, hidden),
            // One number stands for hundreds of products, and starts with as much weight.
            cosine: has_cosine.then(|| init.table(1, hidden, 1.0)),
            scorer: Scorer::new(&sizes.layers, config.dropout, init),
        }
    }

    /// A column with the whole score `s_m(i) + s_m(j) + s_a(i, j)` of each pair of the blocks, or
    /// `None` if they have none. `encoded` and `mention_scores` have a row for each of the `spans`.
    pub(super) fn forward(
        &self,
        (passage, spans, blocks): (&Passage<'_>, &[Candidate], &[Block]),
        encoded: Spans,
        mention_scores: Tensor<2>,
        pass: &mut Pass<'_>,
    ) -> Option<Tensor<2>> {
        let pairs: Vec<[usize; 2]> = blocks.iter().flat_map(Block::pairs).collect();
        if pairs.is_empty() {
            return None;
        }
        let device = self.later.device();
        let sides = [0, 1].map(|side| Rows::new(pairs.iter().map(|pair| pair[side]), &device));
        let vectors = match &self.projection {
            Some(layer) => apply(layer, encoded.representations, Activation::Identity),
            None => encoded.representations,
        };
        let earlier = apply(&self.earlier, vectors.clone(), Activation::Identity);
        let mut later = project(vectors.clone(), &self.later);
        if let Some(genre) = &self.genre {
            later = later + rows(genre.shares(), spans.iter().map(|s| passage.text(s).genre));
        }
        let mut shares = vec![
            (project(product(vectors, &sides), &self.product), None),
            (earlier, Some(sides[0].clone())),
            (later, Some(sides[1].clone())),
        ];
        shares.extend(self.joint_features(passage, spans, &pairs));
        if let (Some(weight), Some(heads)) = (&self.cosine, encoded.heads) {
            shares.push((project(cosines(heads, blocks), weight), None));
        }
        let own = self.scorer.forward(shares, pairs.len(), pass);
        let [earlier, later] = sides.map(|side| (mention_scores.clone(), Some(side)));
        Some(sum(
            [(own, None), earlier, later],
            Activation::Identity,
            None,
        ))
    }

    /// One small table for every distance with and without a shared speaker, and each pair's row.
    fn joint_features(
        &self,
        passage: &Passage<'_>,
        spans: &[Candidate],
        pairs: &[[usize; 2]],
    ) -> Option<Term> {
        let share = |feature: &Option<Feature>, value: fn(usize) -> usize| {
            let values = Rows::exact((0..2 * DISTANCE_BUCKETS).map(value));
            Some((feature.as_ref()?.shares(), Some(values)))
        };
        let shares = [
            share(&self.distance, |row| row / 2),
            share(&self.speaker, |row| row % 2),
        ];
        let shares: Vec<Term> = shares.into_iter().flatten().collect();
        let speaker = |span: &Candidate| passage.text(span).speakers[span.span.start()];
        let speakers: Vec<usize> = spans.iter().map(speaker).collect();
        let row = |&[earlier, later]: &[usize; 2]| {
            2 * distance_bucket(later - earlier) + usize::from(speakers[earlier] == speakers[later])
        };
        (!shares.is_empty()).then(|| {
            let rows = Rows::new(pairs.iter().map(row), &self.later.device());
            (sum_of(shares, Activation::Identity, None), Some(rows))
        })
    }
}

fn distance_bucket(distance: usize) -> usize {
    match distance {
        ..=4 => distance - 1,
        _ => (distance.ilog2() as usize + 2).min(DISTANCE_BUCKETS - 1),
    }
}

/// A column with each pair's cosine. A block's all come from one product.
fn cosines(heads: Tensor<2>, blocks: &[Block]) -> Tensor<2> {
    let lengths = (heads.clone().square().sum_dim(1) + TINY).sqrt();
    let directions = heads / lengths;
    let (mut tables, mut cells, mut first_cell) = (Vec::new(), Vec::new(), 0);
    for block in blocks {
        let later = rows(directions.clone(), block.targets.clone());
        let earlier = rows(directions.clone(), block.spans()).transpose();
        let table = dense(later, earlier, None, Activation::Identity);
        let [height, width] = table.dims();
        cells.extend(block.pairs().map(|[earlier, later]| {
            first_cell + (later - block.targets.start) * width + earlier - block.first
        }));
        first_cell += height * width;
        tables.push(table.reshape([height * width, 1]));
    }
    rows(Tensor::cat(tables, 0), cells)
}
