//! One pass through one set of weights: mentions, then pairs, then a head.

use burn::module::Module;
use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;

use crate::NetworkConfig;
use crate::excerpt::Excerpt;
use crate::features::{Example, Vocabulary};
use crate::layers::{Init, values};
use crate::links::{LinkHead, Links};
use crate::mention_encoder::MentionEncoder;
use crate::noise::Pass;
use crate::pair_encoder::PairEncoder;
use crate::ranking::{self, RankingHead};

/// A whole dyad or triad. A [`Network`](crate::Network) is one, or the mean of several.
#[derive(Module, Debug)]
pub(crate) struct Member {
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

impl Member {
    pub(crate) fn new(
        config: &NetworkConfig,
        vocabulary: &Vocabulary,
        init: &mut Init<'_>,
    ) -> Self {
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

    /// `None` if the excerpt has nothing to link.
    pub(crate) fn forward(
        &self,
        config: &NetworkConfig,
        example: &Example<'_>,
        excerpt: &Excerpt,
        pass: &mut Pass<'_>,
    ) -> Option<Scores> {
        if excerpt.pairs.is_empty() {
            return None;
        }
        let mentions = self
            .mentions
            .forward(config, example, excerpt.mentions.clone(), pass);
        let encoded = (excerpt.mentions.start, mentions.clone());
        let pairs = self
            .pairs
            .forward(config, example, encoded, &excerpt.pairs, pass);
        match &self.head {
            Head::Links(head) => head.forward(config, excerpt, pairs).map(Scores::Links),
            Head::Ranking(head) => Some(Scores::Margins(
                head.forward(config, excerpt, mentions, pairs),
            )),
        }
    }
}

impl Scores {
    pub(crate) fn loss(self, example: &Example<'_>, excerpt: &Excerpt) -> Tensor<1> {
        match self {
            Self::Links(links) => links.loss(example, excerpt),
            Self::Margins(stages) => {
                let losses = stages
                    .into_iter()
                    .map(|margins| ranking::loss(margins, example, excerpt));
                Tensor::cat(losses.collect(), 0).mean()
            }
        }
    }

    /// Each final score, with the index of its pair.
    pub(crate) fn by_pair(self, excerpt: &Excerpt) -> Vec<(usize, f32)> {
        match self {
            Self::Links(Links { logits, pairs }) => {
                pairs.into_iter().zip(values(sigmoid(logits))).collect()
            }
            Self::Margins(mut stages) => {
                let last = stages.pop().into_iter().flat_map(values);
                last.enumerate()
                    .skip(excerpt.target_pairs().start)
                    .collect()
            }
        }
    }
}
