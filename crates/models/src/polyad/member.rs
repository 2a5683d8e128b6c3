//! One forward pass of one ensemble member: mentions, then pairs, then a head.

use burn::module::Module;
use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;

use super::batch::Batch;
use super::features::Vocabulary;
use super::links::{LinkHead, Links};
use super::mention_encoder::MentionEncoder;
use super::pair_encoder::PairEncoder;
use super::ranking::{self, RankingHead};
use crate::PolyadConfig;
use crate::nn::layers::{Init, values};
use crate::nn::rng::Mode;

/// One dyad or triad. A [`PolyadNetwork`](crate::PolyadNetwork) is an ensemble of one or more.
#[derive(Module, Debug)]
pub(crate) struct EnsembleMember {
    pub(crate) mentions: MentionEncoder,
    pub(crate) pairs: PairEncoder,
    pub(crate) head: Head,
}

#[derive(Module, Debug)]
#[expect(clippy::large_enum_variant, reason = "a member has only one")]
pub(crate) enum Head {
    Links(LinkHead),
    Ranking(RankingHead),
}

#[expect(clippy::large_enum_variant, reason = "a pass makes only one")]
pub(crate) enum Scores {
    Links(Links),
    /// One column for each stage of a ranking head.
    Margins(Vec<Tensor<2>>),
}

impl EnsembleMember {
    pub(crate) fn new(config: &PolyadConfig, vocabulary: &Vocabulary, init: &mut Init<'_>) -> Self {
        let (mentions, width) = MentionEncoder::new(config, vocabulary, init);
        Self {
            mentions,
            pairs: PairEncoder::new(config, width, init),
            head: if config.ranks() {
                Head::Ranking(RankingHead::new(config, width, init))
            } else {
                Head::Links(LinkHead::new(config, init))
            },
        }
    }

    /// `None` if the batch has nothing to link. It may not be empty, and `features` are its pairs'.
    pub(crate) fn forward(
        &self,
        config: &PolyadConfig,
        batch: &Batch<'_>,
        features: Tensor<2>,
        mode: &mut Mode<'_>,
    ) -> Option<Scores> {
        let mentions = self.mentions.forward(config, batch, mode);
        let pairs = (self.pairs).forward(config, batch, mentions.clone(), features, mode);
        match &self.head {
            Head::Links(head) => head.forward(config, batch, pairs).map(Scores::Links),
            Head::Ranking(head) => Some(Scores::Margins(
                head.forward(config, batch, mentions, pairs),
            )),
        }
    }
}

impl Scores {
    pub(crate) fn loss(self, batch: &Batch<'_>) -> Tensor<1> {
        match self {
            Self::Links(links) => links.loss(batch),
            Self::Margins(stages) => {
                let losses = stages
                    .into_iter()
                    .map(|margins| ranking::loss(margins, batch));
                Tensor::cat(losses.collect(), 0).mean()
            }
        }
    }

    /// The rows of the pairs that are scored, and their final scores.
    pub(crate) fn by_pair(self, batch: &Batch<'_>) -> (Vec<usize>, Vec<f32>) {
        match self {
            Self::Links(Links { logits, pairs }) => (pairs, values(sigmoid(logits))),
            Self::Margins(mut stages) => {
                let last = stages.pop().map(values).unwrap_or_default();
                batch.target_pairs().map(|pair| (pair, last[pair])).unzip()
            }
        }
    }
}
