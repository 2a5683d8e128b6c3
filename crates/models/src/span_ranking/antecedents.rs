//! The antecedent score `s_a`: two spans, their product, and their distance, speakers and genre.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Tensor};

use super::batch::{Candidate, SpanBatch};
use super::coarse::{CoarseScorer, Parts, Survivors};
use super::config::{Component, SpanRankerConfig};
use super::features::SpanFeatures;
use super::pairs::{Block, DISTANCE_BUCKETS, distance_bucket, products};
use super::scorer::{EMBEDDING_BOUND, Feature, Scorer};
use super::spans::Spans;
use super::triads::Triads;
use crate::kernels::{Activation, Rows, Term, gather, product, sum_of};
use crate::nn::layers::{Init, apply, matrix, project, rows};
use crate::nn::rng::Mode;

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
    pub(super) coarse: Option<CoarseScorer>,
    pub(super) triads: Option<Triads>,
}

/// The pairs that were scored, sorted by the later span.
pub(super) struct Links {
    pub(super) pairs: Vec<[usize; 2]>,
    /// A column with the whole score `s_m(i) + s_m(j) + s_a(i, j)` of each.
    pub(super) margins: Tensor<2>,
    /// In training, every pair that a shortlist was drawn from, with its coarse score for `s_a`.
    pub(super) coarse: Option<Box<Links>>,
}

/// The projected span representations from which links are scored, a row for each span.
pub(super) struct Projected {
    pub(super) vectors: Tensor<2>,
    /// Their attended head vectors at unit length, if the scorer compares those.
    pub(super) unit_heads: Option<Tensor<2>>,
}

/// The sizes that depend on the corpus and on the other parts of the network.
pub(super) struct InputSizes {
    pub(super) span: usize,
    pub(super) has_heads: bool,
    pub(super) genres: usize,
}

impl AntecedentScorer {
    pub(super) fn new(config: &SpanRankerConfig, inputs: &InputSizes, init: &mut Init<'_>) -> Self {
        let (sizes, embedding) = (&config.pairs, config.feature_embedding);
        let (span, hidden) = (sizes.projection.unwrap_or(inputs.span), sizes.layers[0]);
        let fan_in = 3 * span + 3 * embedding;
        let mut feature = |component, values| {
            config.has(component).then(|| Feature {
                embeddings: init.table(values, embedding, EMBEDDING_BOUND),
                weight: init.weight_part(embedding, fan_in, hidden),
            })
        };
        let has_cosine = sizes.projection.is_some() && inputs.has_heads;
        Self {
            distance: feature(Component::Distance, DISTANCE_BUCKETS),
            speaker: feature(Component::Speaker, 2),
            genre: feature(Component::Genre, inputs.genres),
            projection: sizes.projection.map(|span| init.linear(inputs.span, span)),
            earlier: init.linear_part(span, fan_in, hidden),
            later: init.weight_part(span, fan_in, hidden),
            product: init.weight_part(span, fan_in, hidden),
            // One number stands for hundreds of products, and starts with as much weight.
            cosine: has_cosine.then(|| init.table(1, hidden, 1.0)),
            scorer: Scorer::new(&sizes.layers, config.dropout, init),
            coarse: sizes.shortlist.map(|shortlist| {
                let has_distance = config.has(Component::Distance);
                CoarseScorer::new(
                    shortlist,
                    &Parts {
                        span,
                        has_distance,
                        has_cosine,
                    },
                    init,
                )
            }),
            triads: (sizes.triads)
                .map(|triads| Triads::new(triads, sizes.layers[sizes.layers.len() - 1], init)),
        }
    }

    pub(super) fn project(&self, encoded: Spans) -> Projected {
        let vectors = match &self.projection {
            Some(layer) => apply(layer, encoded.representations, Activation::Identity),
            None => encoded.representations,
        };
        let unit_heads = (encoded.heads.filter(|_| self.cosine.is_some())).map(|heads| {
            let lengths = (heads.clone().square().sum_dim(1) + TINY).sqrt();
            heads / lengths
        });
        Projected {
            vectors,
            unit_heads,
        }
    }

    /// Scores the pairs of the blocks, or a shortlist of them, if they have any. The vectors and
    /// `mention_scores` have a row for each of the `spans`.
    pub(super) fn forward(
        &self,
        batch: &SpanBatch<'_>,
        spans: &[Candidate],
        blocks: &[Block],
        Projected {
            vectors,
            unit_heads,
        }: Projected,
        mention_scores: Tensor<2>,
        mode: &mut Mode<'_>,
    ) -> Option<Links> {
        let device = self.later.device();
        let features = || SpanFeatures::all(batch, spans, self.speaker.is_some());
        if let Some(coarse) = self
            .coarse
            .as_ref()
            .filter(|coarse| coarse.prunes_by_margin)
        {
            let (heads, scores) = (unit_heads.as_ref(), mention_scores.clone());
            let kept = coarse.survivors(blocks, &features(), &vectors, heads, scores);
            return self.score_survivors(batch, spans, kept, vectors, &mention_scores);
        }
        let mut pairs: Vec<[usize; 2]> = blocks.iter().flat_map(Block::pairs).collect();
        if pairs.is_empty() {
            return None;
        }
        let mut cosines =
            (unit_heads.clone()).map(|heads| products([heads.clone(), heads], blocks));
        let (mut coarse, mut coarse_term, mut triads) = (None, None, None);
        if let Some(scorer) = &self.coarse {
            let (vectors, scores) = (vectors.clone(), mention_scores.clone());
            let kept = scorer.shortlist(
                blocks,
                &pairs,
                &features(),
                vectors,
                cosines.clone(),
                scores,
            );
            let shortlist = kept.places.iter().map(|&place| pairs[place]).collect();
            let all = std::mem::replace(&mut pairs, shortlist);
            if matches!(mode, Mode::Training(_)) {
                let sides = sides(&all, &device);
                let terms = vec![(kept.scores.clone(), None)];
                coarse = Some(Links::new(all, terms, sides, &mention_scores).into());
            }
            triads = (self.triads.as_ref())
                .and_then(|head| Some((head, head.select(&pairs, &kept.coarse_scores)?)));
            let places = Rows::new(kept.places, &device);
            cosines = cosines.map(|all| gather(all, &places));
            coarse_term = Some((kept.scores, Some(places)));
        }
        let mut hidden = |pairs: &[[usize; 2]], sides: &[Rows; 2], cosines| {
            let terms =
                self.first_layer_terms(batch, spans, pairs, sides, vectors.clone(), cosines);
            self.scorer.hidden(terms, pairs.len(), mode)
        };
        let pair_sides = sides(&pairs, &device);
        let mut terms = match triads {
            None => vec![(
                self.scorer.output(hidden(&pairs, &pair_sides, cosines)),
                None,
            )],
            Some((head, indices)) => {
                let all = [&pairs[..], &indices.more_pairs].concat();
                let sides = sides(&all, &device);
                let cosines = unit_heads.map(|heads| product(heads, &sides).sum_dim(1));
                let hidden = hidden(&all, &sides, cosines);
                let scored = Rows::new(0..pairs.len(), &device);
                vec![
                    (self.scorer.output(hidden.clone()), Some(scored)),
                    head.forward(hidden, &indices, pairs.len()),
                ]
            }
        };
        terms.extend(coarse_term);
        Some(Links {
            coarse,
            ..Links::new(pairs, terms, pair_sides, &mention_scores)
        })
    }

    fn score_survivors(
        &self,
        batch: &SpanBatch<'_>,
        spans: &[Candidate],
        Survivors {
            pairs,
            scores,
            cosines,
        }: Survivors,
        vectors: Tensor<2>,
        mention_scores: &Tensor<2>,
    ) -> Option<Links> {
        if pairs.is_empty() {
            return None;
        }
        let device = &self.later.device();
        let (sides, cosines) = (sides(&pairs, device), matrix(cosines, 1, device));
        let terms = self.first_layer_terms(batch, spans, &pairs, &sides, vectors, Some(cosines));
        let fine = self
            .scorer
            .forward(terms, pairs.len(), &mut Mode::Inference);
        let terms = vec![(fine, None), (matrix(scores, 1, device), None)];
        Some(Links::new(pairs, terms, sides, mention_scores))
    }

    /// The terms of the scorer's first layer, with a row for each pair.
    fn first_layer_terms(
        &self,
        batch: &SpanBatch<'_>,
        spans: &[Candidate],
        pairs: &[[usize; 2]],
        sides: &[Rows; 2],
        vectors: Tensor<2>,
        cosines: Option<Tensor<2>>,
    ) -> Vec<Term> {
        let earlier = apply(&self.earlier, vectors.clone(), Activation::Identity);
        let mut later = project(vectors.clone(), &self.later);
        if let Some(genre) = &self.genre {
            later = later
                + rows(
                    genre.projected(),
                    spans.iter().map(|span| batch.input(span).genre),
                );
        }
        let mut terms = vec![
            (project(product(vectors, sides), &self.product), None),
            (earlier, Some(sides[0].clone())),
            (later, Some(sides[1].clone())),
        ];
        terms.extend(self.joint_features(batch, spans, pairs));
        if let (Some(weight), Some(cosines)) = (&self.cosine, cosines) {
            terms.push((project(cosines, weight), None));
        }
        terms
    }

    /// One small table for every distance with and without a shared speaker, and each pair's row.
    fn joint_features(
        &self,
        batch: &SpanBatch<'_>,
        spans: &[Candidate],
        pairs: &[[usize; 2]],
    ) -> Option<Term> {
        let term = |feature: &Option<Feature>, value: fn(usize) -> usize| {
            let values = Rows::exact((0..2 * DISTANCE_BUCKETS).map(value));
            Some((feature.as_ref()?.projected(), Some(values)))
        };
        let terms = [
            term(&self.distance, |row| row / 2),
            term(&self.speaker, |row| row % 2),
        ];
        let terms: Vec<Term> = terms.into_iter().flatten().collect();
        let speaker = |span: &Candidate| batch.input(span).speakers[span.span.start()];
        let speakers: Vec<usize> = spans.iter().map(speaker).collect();
        let row = |&[earlier, later]: &[usize; 2]| {
            2 * distance_bucket(later - earlier) + usize::from(speakers[earlier] == speakers[later])
        };
        (!terms.is_empty()).then(|| {
            let rows = Rows::new(pairs.iter().map(row), &self.later.device());
            (sum_of(terms, Activation::Identity, None), Some(rows))
        })
    }
}

impl Links {
    /// Adds both spans' mention scores to the `terms` of `s_a`.
    fn new(
        pairs: Vec<[usize; 2]>,
        mut terms: Vec<Term>,
        sides: [Rows; 2],
        mention_scores: &Tensor<2>,
    ) -> Self {
        terms.extend(sides.map(|side| (mention_scores.clone(), Some(side))));
        Self {
            pairs,
            margins: sum_of(terms, Activation::Identity, None),
            coarse: None,
        }
    }
}

/// The earlier spans of the pairs, and the later.
fn sides(pairs: &[[usize; 2]], device: &Device) -> [Rows; 2] {
    [0, 1].map(|side| Rows::new(pairs.iter().map(|pair| pair[side]), device))
}
