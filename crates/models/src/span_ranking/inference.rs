//! A trained span ranker, or an ensemble of them, over a whole text.

use burn::module::Module;
use burn::tensor::Tensor;
use triad_clustering::Affinities;
use triad_data::Span;

use super::pairs::Block;
use super::passage::{Candidate, Passage};
use super::spans::{Reading, attended_rows};
use super::{Candidates, SpanRanker, Text};
use crate::Error;
use crate::layers::{matrix, values};
use crate::noise::Pass;

/// The most spans whose hidden layers exist at once.
pub(super) const SPANS_PER_PASS: usize = 4096;
/// A sentence or two can have far more than λ mentions a word, as "He met his tutor" has.
pub(super) const FEWEST_KEPT: usize = 32;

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

/// A network without autodiff, and what it has read.
struct Member {
    network: SpanRanker,
    reading: Reading,
}

impl SpanRanker {
    /// Finds a text's mentions and scores their links. Memory grows linearly with the text.
    pub fn rank(&self, text: &Text<'_>) -> Result<Ranking, Error> {
        Self::rank_together(std::slice::from_ref(self), text)
    }

    /// The paper's ensemble: mention scores are averaged before pruning, and antecedent scores
    /// after it. Networks that draw up shortlists cannot join one.
    pub fn rank_together(networks: &[Self], text: &Text<'_>) -> Result<Ranking, Error> {
        let is_like_all = |first: &&Self| networks.iter().all(|other| other.config == first.config);
        let first = networks
            .first()
            .filter(is_like_all)
            .filter(|first| networks.len() == 1 || first.antecedents.coarse.is_none())
            .ok_or(Error::Ensemble)?;
        Self::rank_among(networks, text, (first.config.candidates(), 0))
    }

    /// As [`rank`](Self::rank), for a text that may be as short as users' are.
    pub(crate) fn rank_any_length(&self, text: &Text<'_>) -> Result<Ranking, Error> {
        let kept = (self.config.candidates(), FEWEST_KEPT);
        Self::rank_among(std::slice::from_ref(self), text, kept)
    }

    fn rank_among(
        networks: &[Self],
        text: &Text<'_>,
        (kind, at_least): (Candidates, usize),
    ) -> Result<Ranking, Error> {
        let first = &networks[0];
        networks
            .iter()
            .try_for_each(|network| network.admit(text))?;
        let passage = Passage::whole(text);
        let candidates = passage.candidates(kind, first.config.max_width())?;
        let members = Member::all(networks, &passage);
        let scores = mention_scores(&members, &candidates);
        let kept = first.keep((kind, at_least), &passage, &candidates, || scores.clone());
        let spans: Vec<Candidate> = kept.iter().map(|&at| candidates[at]).collect();
        let mention_scores: Vec<f32> = kept.iter().map(|&at| scores[at]).collect();

        let mut affinities = Affinities::new(spans.len(), first.config.pairs.antecedents);
        for block in Block::all(&spans, first.config.pairs.antecedents) {
            let (own, scores) = (&spans[block.spans()], &mention_scores[block.spans()]);
            let mut pairs = Vec::new();
            let margins = mean(&members, |Member { network, reading }| {
                let links = network.antecedents.forward(
                    (&passage, own, &[block.alone()]),
                    network
                        .antecedents
                        .project(network.spans.represent(reading, own)),
                    matrix(scores.to_vec(), 1, &network.spans.end.device()),
                    &mut Pass::Inference,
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
    pub fn best_spans(&self, text: &Text<'_>, max_width: usize) -> Result<Vec<Span>, Error> {
        self.admit(text)?;
        let passage = Passage::whole(text);
        let mut candidates =
            passage.candidates(self.config.candidates(), self.config.max_width())?;
        candidates.retain(|candidate| candidate.span.len() <= max_width);
        let members = Member::all(std::slice::from_ref(self), &passage);
        let scores = mention_scores(&members, &candidates);
        let spans: Vec<Span> = candidates.iter().map(|candidate| candidate.span).collect();
        let best = super::prune::best_without_crossing(&spans, &scores, usize::MAX);
        Ok(best.into_iter().map(|at| spans[at]).collect())
    }

    /// For each span, the share of its head attention that each of its words gets, or `None` if
    /// the network has none. Only the first 64 words of a span get any.
    pub fn head_attention(
        &self,
        text: &Text<'_>,
        spans: &[Span],
    ) -> Result<Option<Vec<Vec<f32>>>, Error> {
        self.admit(text)?;
        if self.spans.head.is_none() {
            return Ok(None);
        }
        let passage = Passage::whole(text);
        let member = Member::all(std::slice::from_ref(self), &passage).pop();
        let claims = member.and_then(|member| member.reading.claims);
        let claims = claims.map(values).unwrap_or_default();
        let shares = |&span: &Span| {
            let candidate = passage.candidate(0, span).ok_or(Error::Outside(span))?;
            let mut shares = softmax(&claims[attended_rows(&candidate)]);
            shares.resize(span.len(), 0.0);
            Ok(shares)
        };
        spans.iter().map(shares).collect::<Result<_, _>>().map(Some)
    }
}

impl Member {
    /// An empty passage has none.
    fn all(networks: &[SpanRanker], passage: &Passage<'_>) -> Vec<Self> {
        let member = |network: SpanRanker| Self {
            reading: network.read(passage, &mut Pass::Inference),
            network,
        };
        let networks = networks.iter().filter(|_| passage.words > 0);
        networks.map(Module::valid).map(member).collect()
    }
}

fn mention_scores(members: &[Member], candidates: &[Candidate]) -> Vec<f32> {
    let score = |spans: &[Candidate]| {
        let mut scores = mean(members, |Member { network, reading }| {
            Some((network.spans).mention_scores(reading, spans, &mut Pass::Inference))
        });
        scores.truncate(spans.len());
        scores
    };
    candidates.chunks(SPANS_PER_PASS).flat_map(score).collect()
}

/// The mean of the members' columns, on the host and with any padding.
fn mean(members: &[Member], column: impl FnMut(&Member) -> Option<Tensor<2>>) -> Vec<f32> {
    let total = (members.iter().filter_map(column)).reduce(|one, other| one + other);
    total.map_or(Vec::new(), |total| values(total / members.len() as f32))
}

fn softmax(logits: &[f32]) -> Vec<f32> {
    let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let weights = logits.iter().map(|logit| (logit - largest).exp());
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}
