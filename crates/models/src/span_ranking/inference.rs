//! A trained span ranker, or an ensemble of them, over a whole text.

use burn::module::Module;
use burn::tensor::Tensor;
use triad_clustering::Affinities;
use triad_data::Span;

use super::batch::{Candidate, SpanBatch};
use super::pairs::Block;
use super::spans::{EncodedWords, SPANS_PER_PASS, attended_rows};
use super::{SpanRanker, SpanRankerInput};
use crate::Error;
use crate::nn::layers::{matrix, values};
use crate::nn::rng::Mode;

/// A sentence or two can have far more than λ mentions a word, as "He met his tutor" has.
pub(crate) const MIN_SPANS: usize = 32;

/// The spans that survive pruning, and their links.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// In text order. Most are no mentions, and link to nothing.
    pub spans: Vec<Span>,
    /// With a mention loss, each span's log odds of being an annotated mention.
    pub mention_scores: Vec<f32>,
    /// The log odds of each link against no antecedent, by indices into `spans`.
    pub affinities: Affinities,
}

/// A network without autodiff, and its encoding of the words.
struct EnsembleMember {
    network: SpanRanker,
    encoded: EncodedWords,
}

impl SpanRanker {
    /// Finds a text's mentions and scores their links. Memory grows linearly with the text.
    pub fn rank(&self, input: &SpanRankerInput<'_>) -> Result<Ranking, Error> {
        Self::rank_together(std::slice::from_ref(self), input)
    }

    /// The paper's ensemble: mention scores are averaged before pruning, and antecedent scores
    /// after it. Networks with coarse-to-fine pruning cannot join one.
    pub fn rank_together(networks: &[Self], input: &SpanRankerInput<'_>) -> Result<Ranking, Error> {
        Self::rank_keeping(networks, input, 0)
    }

    /// [Ranks together](Self::rank_together), and keeps `at_least` spans of a short text.
    pub(crate) fn rank_keeping(
        networks: &[Self],
        input: &SpanRankerInput<'_>,
        at_least: usize,
    ) -> Result<Ranking, Error> {
        let is_like_all = |first: &&Self| networks.iter().all(|other| other.config == first.config);
        let first = networks
            .first()
            .filter(is_like_all)
            .filter(|first| networks.len() == 1 || first.antecedents.coarse.is_none())
            .ok_or(Error::Ensemble)?;
        let kind = first.config.candidates();
        networks
            .iter()
            .try_for_each(|network| network.check_vocabulary(input))?;
        let batch = SpanBatch::whole(input);
        let candidates = batch.candidates(kind, first.config.max_width())?;
        let members = EnsembleMember::all(networks, &batch);
        let scores = mention_scores(&members, &candidates);
        let kept = first.keep(kind, at_least, &batch, &candidates, || scores.clone());
        let spans: Vec<Candidate> = kept.iter().map(|&at| candidates[at]).collect();
        let mention_scores: Vec<f32> = kept.iter().map(|&at| scores[at]).collect();

        let mut affinities = Affinities::new(spans.len(), first.config.pairs.antecedents);
        for block in Block::all(&spans, first.config.pairs.antecedents) {
            let (block_spans, scores) = (&spans[block.spans()], &mention_scores[block.spans()]);
            let mut pairs = Vec::new();
            let margins = mean(&members, |EnsembleMember { network, encoded }| {
                let links = network.antecedents.forward(
                    &batch,
                    block_spans,
                    &[block.alone()],
                    network
                        .antecedents
                        .project(network.spans.represent(encoded, block_spans)),
                    matrix(scores.to_vec(), 1, &network.spans.end.device()),
                    &mut Mode::Inference,
                )?;
                pairs = links.pairs;
                Some(links.margins)
            });
            for ([earlier, later], margin) in pairs.into_iter().zip(margins) {
                affinities.set(block.first + earlier, block.first + later, margin)?;
            }
        }
        Ok(Ranking {
            spans: spans.iter().map(|candidate| candidate.span).collect(),
            mention_scores,
            affinities,
        })
    }

    /// Every span that pruning would ever keep if none had more than `max_width` words, from the
    /// best. Keeping λ for each word keeps the first of these.
    pub fn best_spans(
        &self,
        input: &SpanRankerInput<'_>,
        max_width: usize,
    ) -> Result<Vec<Span>, Error> {
        self.check_vocabulary(input)?;
        let batch = SpanBatch::whole(input);
        let mut candidates = batch.candidates(self.config.candidates(), self.config.max_width())?;
        candidates.retain(|candidate| candidate.span.len() <= max_width);
        let members = EnsembleMember::all(std::slice::from_ref(self), &batch);
        let scores = mention_scores(&members, &candidates);
        let spans: Vec<Span> = candidates.iter().map(|candidate| candidate.span).collect();
        let best = super::prune::best_without_crossing(&spans, &scores, usize::MAX);
        Ok(best.into_iter().map(|at| spans[at]).collect())
    }

    /// For each span, the head attention weight of each of its words, or `None` if the network has
    /// no head attention. Only the first 64 words of a span get any.
    pub fn head_attention(
        &self,
        input: &SpanRankerInput<'_>,
        spans: &[Span],
    ) -> Result<Option<Vec<Vec<f32>>>, Error> {
        self.check_vocabulary(input)?;
        if self.spans.head.is_none() {
            return Ok(None);
        }
        let batch = SpanBatch::whole(input);
        let member = EnsembleMember::all(std::slice::from_ref(self), &batch).pop();
        let attention_logits = member.and_then(|member| member.encoded.attention_logits);
        let attention_logits = attention_logits.map(values).unwrap_or_default();
        let weights = |&span: &Span| {
            let candidate = batch.candidate(0, span).ok_or(Error::Outside(span))?;
            let mut weights = softmax(&attention_logits[attended_rows(&candidate)]);
            weights.resize(span.len(), 0.0);
            Ok(weights)
        };
        spans
            .iter()
            .map(weights)
            .collect::<Result<_, _>>()
            .map(Some)
    }
}

impl EnsembleMember {
    /// An empty batch has none.
    fn all(networks: &[SpanRanker], batch: &SpanBatch<'_>) -> Vec<Self> {
        let member = |network: SpanRanker| Self {
            encoded: network.encode_words(batch, &mut Mode::Inference),
            network,
        };
        let networks = networks.iter().filter(|_| batch.words > 0);
        networks.map(Module::valid).map(member).collect()
    }
}

fn mention_scores(members: &[EnsembleMember], candidates: &[Candidate]) -> Vec<f32> {
    let score = |spans: &[Candidate]| {
        let mut scores = mean(members, |EnsembleMember { network, encoded }| {
            Some((network.spans).mention_scores(encoded, spans, &mut Mode::Inference))
        });
        scores.truncate(spans.len());
        scores
    };
    candidates.chunks(SPANS_PER_PASS).flat_map(score).collect()
}

/// The mean of the members' columns, on the host and with any padding.
fn mean(
    members: &[EnsembleMember],
    column: impl FnMut(&EnsembleMember) -> Option<Tensor<2>>,
) -> Vec<f32> {
    let total = (members.iter().filter_map(column)).reduce(|one, other| one + other);
    total.map_or(Vec::new(), |total| values(total / members.len() as f32))
}

fn softmax(logits: &[f32]) -> Vec<f32> {
    let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let weights = logits.iter().map(|logit| (logit - largest).exp());
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}
