//! The factorised network against the slides' equations, one span or pair at a time.

use burn::module::Param;
use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::{relu, softmax};
use burn::tensor::module::linear;
use triad_data::Span;

use super::super::batch::SpanBatch;
use super::super::config::EncoderConfig;
use super::super::encoder::Words;
use super::super::scorer::{Feature, Scorer};
use super::{Fixture, changed, config, loss};
use crate::nn::layers::{assert_close, values};
use crate::nn::rng::Mode;
use crate::{Device, SpanRanker, SpanRankerConfig, SpanRankerInput};

pub(super) fn without_dropout(mut config: SpanRankerConfig) -> SpanRankerConfig {
    let EncoderConfig::Lstm(lstm) = &mut config.encoder else {
        unreachable!("the config has an LSTM")
    };
    (lstm.input_dropout, config.dropout) = (0.0, 0.0);
    config
}

struct Naive<'a> {
    network: &'a SpanRanker,
    input: &'a SpanRankerInput<'a>,
    words: Words,
}

/// One layer over the concatenation of the parts, and then the rest of the scorer.
fn ffnn(parts: Vec<(Tensor<2>, &Param<Tensor<2>>)>, biased: &Linear, rest: &Scorer) -> Tensor<2> {
    let (inputs, weights) = parts
        .into_iter()
        .map(|(x, weight)| (x, weight.val()))
        .unzip();
    let bias = biased.bias.as_ref().map(|bias| bias.val());
    let first = linear(Tensor::cat(inputs, 1), Tensor::cat(weights, 0), bias);
    (rest.layers.iter()).fold(first, |hidden, layer| layer.forward(relu(hidden)))
}

fn embedded(feature: &Option<Feature>, value: usize) -> (Tensor<2>, &Param<Tensor<2>>) {
    let feature = feature.as_ref().unwrap();
    (
        feature.embeddings.val().narrow(0, value, 1),
        &feature.weight,
    )
}

impl<'a> Naive<'a> {
    fn new(network: &'a SpanRanker, input: &'a SpanRankerInput<'a>) -> Self {
        let (batch, mode) = (SpanBatch::whole(input), &mut Mode::Inference);
        let words = network.encoder.forward(&batch, &Device::flex(), mode);
        Self {
            network,
            input,
            words,
        }
    }

    /// A row with each word's attention weight.
    fn attention(&self, span: Span) -> Tensor<2> {
        let head = self.network.spans.head.as_ref().unwrap();
        let states = self
            .words
            .states
            .clone()
            .narrow(0, span.start(), span.len());
        softmax(
            ffnn(
                vec![(states, &head.first.weight)],
                &head.first,
                &head.scorer,
            ),
            0,
        )
        .transpose()
    }

    fn attended(&self, table: &Tensor<2>, span: Span) -> Tensor<2> {
        self.attention(span)
            .matmul(table.clone().narrow(0, span.start(), span.len()))
    }

    /// The parts of `g`, each with its rows of the mention scorer.
    fn parts(&self, span: Span) -> Vec<(Tensor<2>, &Param<Tensor<2>>)> {
        let (spans, state) = (&self.network.spans, |at| {
            self.words.states.clone().narrow(0, at, 1)
        });
        vec![
            (state(span.start()), &spans.start.weight),
            (state(span.last()), &spans.end),
            (
                self.attended(&self.words.vectors, span),
                &spans.head.as_ref().unwrap().weight,
            ),
            embedded(&spans.width, span.len() - 1),
        ]
    }

    fn mention_score(&self, span: Span) -> f32 {
        let spans = &self.network.spans;
        ffnn(self.parts(span), &spans.start, &spans.scorer).into_scalar()
    }

    fn link(&self, [earlier, later]: [Span; 2], distance: usize) -> f32 {
        let scorer = &self.network.antecedents;
        let [one, other] = [earlier, later].map(|span| {
            let whole = Tensor::cat(self.parts(span).into_iter().map(|part| part.0).collect(), 1);
            scorer
                .projection
                .iter()
                .fold(whole, |g, layer| layer.forward(g))
        });
        let bucket = [1, 2, 3, 4, 7, 15, 31, 63].partition_point(|&last| last < distance);
        let speakers = [earlier, later].map(|span| self.input.speakers[span.start()]);
        let mut parts = vec![
            (one.clone(), &scorer.earlier.weight),
            (other.clone(), &scorer.later),
            (one * other, &scorer.product),
            embedded(&scorer.distance, bucket),
            embedded(&scorer.speaker, usize::from(speakers[0] == speakers[1])),
            embedded(&scorer.genre, self.input.genre),
        ];
        parts.extend(scorer.cosine.iter().map(|weight| {
            let [one, other] = [earlier, later].map(|span| {
                let head = self.attended(self.words.fixed.as_ref().unwrap(), span);
                head.clone() / head.square().sum_dim(1).sqrt()
            });
            (one.matmul(other.transpose()), weight)
        }));
        let score: f32 = ffnn(parts, &scorer.earlier, &scorer.scorer).into_scalar();
        self.mention_score(earlier) + self.mention_score(later) + score
    }
}

#[test]
fn scores_equal_the_slides_equations() {
    let fixture = Fixture::new();
    let dialogue = &fixture.documents[0];
    let speakers = dialogue.speakers().unwrap().iter().map(Option::as_deref);
    let copies = 1800 / dialogue.words().len();
    let long = fixture
        .bare(copies)
        .speakers(speakers.cycle().take(copies * dialogue.words().len()));
    let input = fixture.input(&long.genre(dialogue.genre().unwrap()).build().unwrap());
    for projection in [None, Some(10)] {
        let config = changed(|c| (c.pairs.projection, c.pairs.antecedents) = (projection, 70));
        let network = fixture.network(&config, 1);
        let (ranking, naive) = (network.rank(&input).unwrap(), Naive::new(&network, &input));
        assert!(ranking.spans.len() > 640, "there are three blocks");
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        for (earlier, later, score) in ranking.affinities.pairs().step_by(101) {
            let (spans, span) = (
                [earlier, later].map(|at| ranking.spans[at]),
                ranking.spans[later],
            );
            found.extend([score, ranking.mention_scores[later]]);
            expected.extend([
                naive.link(spans, later - earlier),
                naive.mention_score(span),
            ]);
        }
        assert_close(&found, &expected, 1e-4);

        let span = Span::new(3, 7);
        let weights = network.head_attention(&input, &[span]).unwrap().unwrap();
        assert_close(&weights[0], &values(naive.attention(span)), 1e-5);
    }
}

#[test]
fn the_loss_is_the_marginal_likelihood_and_the_mention_loss() {
    let fixture = Fixture::new();
    let (dialogue, mut config) = (&fixture.documents[0], without_dropout(config()));
    // So many that an untrained network keeps some gold links.
    config.spans.per_word = 1.5;
    let (network, input) = (fixture.network(&config, 1), fixture.input(dialogue));
    let (ranking, naive) = (network.rank(&input).unwrap(), Naive::new(&network, &input));
    let entity = |span: &Span| {
        dialogue
            .clusters()
            .iter()
            .position(|cluster| cluster.contains(span))
    };
    let entities = Vec::from_iter(ranking.spans.iter().map(entity));
    let (mut total, mut anaphors) = (0.0, 0);
    for (later, gold) in entities.iter().enumerate() {
        let odds = |earlier: usize| ranking.affinities.get(earlier, later).map(f32::exp);
        let right = (0..later).filter(|&earlier| gold.is_some() && entities[earlier] == *gold);
        let right = right.filter_map(odds).reduce(|one, other| one + other);
        anaphors += usize::from(right.is_some());
        total -= (right.unwrap_or(1.0) / (1.0 + (0..later).filter_map(odds).sum::<f32>())).ln();
    }
    assert!(anaphors > 3);
    for sentence in dialogue.sentences() {
        for (start, end) in sentence
            .range()
            .flat_map(|at| (1..=4).map(move |n| (at, at + n)))
        {
            let span = Span::new(start, end);
            if sentence.contains(span) {
                let sign = if entity(&span).is_some() { -1.0 } else { 1.0 };
                total += 0.5 * (sign * naive.mention_score(span)).exp().ln_1p();
            }
        }
    }
    let found = loss(&network, &[&input], 0).unwrap();
    assert_close(&[found], &[total / entities.len() as f32], 1e-4);
}
