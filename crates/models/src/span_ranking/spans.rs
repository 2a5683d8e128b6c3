//! A span's representation `g`: its two ends, its attended head and its width. And its mention
//! score, which is computed from those parts without ever concatenating them.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::batch::Candidate;
use super::config::{Component, MAX_SPAN_WORDS, SpanRankerConfig};
use super::encoder::{Widths, Words};
use super::scorer::{EMBEDDING_BOUND, Feature, Scorer};
use crate::kernels::{Activation, Engine, Rows, SpanScorer, attend};
use crate::nn::layers::{Init, apply, project, rows, values};
use crate::nn::rng::Mode;

/// The most spans whose hidden layers exist at once.
pub(super) const SPANS_PER_PASS: usize = 4096;

#[derive(Module, Debug)]
pub(super) struct SpanEncoder {
    pub(super) head: Option<Head>,
    pub(super) width: Option<Feature>,
    /// The mention scorer's first layer for a span's first word, with the bias, and for its last.
    pub(super) start: Linear,
    pub(super) end: Param<Tensor<2>>,
    pub(super) scorer: Scorer,
}

#[derive(Module, Debug)]
pub(super) struct Head {
    /// These two give each word its head attention logit: the paper's `α`.
    pub(super) first: Linear,
    pub(super) scorer: Scorer,
    /// The mention scorer's first layer for the attended vector.
    pub(super) weight: Param<Tensor<2>>,
}

/// All that is computed once for each word, however many spans contain it.
pub(super) struct EncodedWords {
    words: Words,
    pub(super) attention_logits: Option<Tensor<2>>,
    /// Each word's terms in the mention scorer's first layer.
    as_start: Tensor<2>,
    as_end: Tensor<2>,
    as_head: Option<Tensor<2>>,
}

/// A row for each of some spans.
pub(super) struct Spans {
    pub(super) representations: Tensor<2>,
    /// The fixed word vectors, weighted by head attention.
    pub(super) heads: Option<Tensor<2>>,
}

impl SpanEncoder {
    /// The encoder, and the width of a representation.
    pub(super) fn new(
        config: &SpanRankerConfig,
        words: Widths,
        init: &mut Init<'_>,
    ) -> (Self, usize) {
        let (layers, feature) = (&config.spans.layers, config.feature_embedding);
        let (has_head, has_width) = (
            config.has(Component::HeadAttention),
            config.has(Component::Width),
        );
        let fan_in = 2 * words.states
            + usize::from(has_head) * words.vectors
            + usize::from(has_width) * feature;
        let encoder = Self {
            head: has_head.then(|| Head {
                first: init.linear(words.states, layers[0]),
                scorer: Scorer::new(layers, config.dropout, init).unbiased(),
                weight: init.weight_part(words.vectors, fan_in, layers[0]),
            }),
            width: has_width.then(|| Feature {
                embeddings: init.table(config.spans.max_width, feature, EMBEDDING_BOUND),
                weight: init.weight_part(feature, fan_in, layers[0]),
            }),
            start: init.linear_part(words.states, fan_in, layers[0]),
            end: init.weight_part(words.states, fan_in, layers[0]),
            scorer: Scorer::new(layers, config.dropout, init),
        };
        (encoder, fan_in)
    }

    pub(super) fn encode_words(
        &self,
        words: Words,
        count: usize,
        mode: &mut Mode<'_>,
    ) -> EncodedWords {
        let states = || words.states.clone();
        let head = self.head.as_ref();
        EncodedWords {
            attention_logits: head.map(|head| {
                let first = apply(&head.first, states(), Activation::Identity);
                head.scorer.forward(vec![(first, None)], count, mode)
            }),
            as_start: apply(&self.start, states(), Activation::Identity),
            as_end: project(states(), &self.end),
            as_head: head.map(|head| project(words.vectors.clone(), &head.weight)),
            words,
        }
    }

    /// A column with the paper's `s_m` for each span.
    pub(super) fn mention_scores(
        &self,
        encoded: &EncodedWords,
        spans: &[Candidate],
        mode: &mut Mode<'_>,
    ) -> Tensor<2> {
        let device = self.end.device();
        let (starts, ends) = (
            Rows::new(starts(spans), &device),
            Rows::new(ends(spans), &device),
        );
        let head = encoded.attended(encoded.as_head.as_ref(), spans);
        let mut terms = Vec::from_iter(head.map(|head| (head, None)));
        terms.push((encoded.as_start.clone(), Some(starts)));
        terms.push((encoded.as_end.clone(), Some(ends)));
        if let Some(width) = &self.width {
            terms.push((
                width.projected(),
                Some(Rows::new(widths(width, spans), &device)),
            ));
        }
        self.scorer.forward(terms, spans.len(), mode)
    }

    /// The [`mention_scores`](Self::mention_scores) of inference, on the host.
    pub(super) fn inferred_scores(&self, encoded: &EncodedWords, spans: &[Candidate]) -> Vec<f32> {
        self.fused_scores(encoded, spans).unwrap_or_else(|| {
            let pass = |spans: &[Candidate]| {
                let mut scores = values(self.mention_scores(encoded, spans, &mut Mode::Inference));
                scores.truncate(spans.len());
                scores
            };
            spans.chunks(SPANS_PER_PASS).flat_map(pass).collect()
        })
    }

    /// `None` unless this is the usual scorer, on the CPU.
    pub(super) fn fused_scores(
        &self,
        encoded: &EncodedWords,
        spans: &[Candidate],
    ) -> Option<Vec<f32>> {
        let ([output], Engine::Cpu) = (&self.scorer.layers[..], Engine::of(&self.end.device()))
        else {
            return None;
        };
        let bias = values(output.bias.as_ref()?.val())[0];
        let scorer = SpanScorer {
            heads: &values(encoded.as_head.clone()?),
            head_logits: &values(encoded.attention_logits.clone()?),
            most_attended: MAX_SPAN_WORDS,
            widths: &values(self.width.as_ref()?.projected()),
            starts: &values(encoded.as_start.clone()),
            ends: &values(encoded.as_end.clone()),
            output_weights: &values(output.weight.val()),
        };
        // Backwards, each span extends the one before it.
        let scores = scorer.scores(spans.iter().rev().map(|span| span.rows.range()));
        Some(scores.into_iter().rev().map(|score| score + bias).collect())
    }

    pub(super) fn represent(&self, encoded: &EncodedWords, spans: &[Candidate]) -> Spans {
        let words = &encoded.words;
        let mut parts = vec![
            rows(words.states.clone(), starts(spans)),
            rows(words.states.clone(), ends(spans)),
        ];
        parts.extend(encoded.attended(Some(&words.vectors), spans));
        parts.extend((self.width.iter()).map(|w| rows(w.embeddings.val(), widths(w, spans))));
        Spans {
            representations: Tensor::cat(parts, 1),
            heads: encoded.attended(words.fixed.as_ref(), spans),
        }
    }
}

impl EncodedWords {
    fn attended(&self, table: Option<&Tensor<2>>, spans: &[Candidate]) -> Option<Tensor<2>> {
        let (table, attention_logits) = (table?.clone(), self.attention_logits.clone()?);
        let groups: Vec<_> = spans.iter().map(attended_rows).collect();
        Some(attend(table, attention_logits, &groups))
    }
}

pub(super) fn attended_rows(Candidate { rows, .. }: &Candidate) -> Range<usize> {
    rows.start()..rows.end().min(rows.start() + MAX_SPAN_WORDS)
}

fn starts(spans: &[Candidate]) -> impl Iterator<Item = usize> {
    spans.iter().map(|span| span.rows.start())
}

fn ends(spans: &[Candidate]) -> impl Iterator<Item = usize> {
    spans.iter().map(|span| span.rows.last())
}

/// A given span may be wider than any that is enumerated, and then counts as the widest.
fn widths(feature: &Feature, spans: &[Candidate]) -> impl Iterator<Item = usize> {
    let [widest, _] = feature.embeddings.dims();
    (spans.iter()).map(move |span| span.rows.len().min(widest) - 1)
}
