//! The whole network: mentions, then pairs, then a head.

use std::ops::Range;

use burn::module::Module;
use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Tensor};
use triad_clustering::{Affinities, Pool, Pooling};

use crate::excerpt::{Excerpt, runs};
use crate::features::{Example, Vocabulary};
use crate::layers::{Init, values};
use crate::links::{LinkHead, Links};
use crate::mention_encoder::MentionEncoder;
use crate::noise::{Noise, Pass};
use crate::pair_encoder::PairEncoder;
use crate::ranking::{self, RankingHead};
use crate::{Error, NetworkConfig};

/// The most mentions that one pass resolves, which bounds its memory.
pub(crate) const TARGETS_PER_PASS: usize = 320;

/// A dyad or triad network over given mentions.
#[derive(Module, Debug)]
pub struct Network {
    pub(crate) mentions: MentionEncoder,
    pub(crate) pairs: PairEncoder,
    pub(crate) head: Head,
    #[module(skip)]
    pub(crate) config: NetworkConfig,
}

#[derive(Module, Debug)]
pub(crate) enum Head {
    Links(LinkHead),
    Ranking(RankingHead),
}

enum Scores {
    Links(Links),
    /// One column for each stage of a ranking head.
    Margins(Vec<Tensor<2>>),
}

impl Network {
    /// Changes whenever the same config and seed would give another result, so that a cache of
    /// runs can tell that it is stale.
    pub const VERSION: u32 = 1;

    /// A network whose first weights depend on the `seed` alone. To train it, give a device with
    /// autodiff.
    pub fn new(
        config: &NetworkConfig,
        vocabulary: &Vocabulary,
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        config.validate()?;
        let noise = Noise::new(&[seed]);
        let init = &mut Init { noise, device };
        let (mentions, width) = MentionEncoder::new(config, vocabulary, init);
        Ok(Self {
            mentions,
            pairs: PairEncoder::new(config, width, init),
            head: if config.ranks() {
                Head::Ranking(RankingHead::new(config, width, init))
            } else {
                Head::Links(LinkHead::new(config, init))
            },
            config: config.clone(),
        })
    }

    /// The runs of mentions that make up a document's training steps. Most documents are one.
    pub fn steps(example: &Example<'_>) -> Vec<Range<usize>> {
        runs(example.spans.len(), TARGETS_PER_PASS).collect()
    }

    /// The loss, with dropout, on one of the [`steps`](Self::steps) of `example`, or `None` if
    /// that has nothing to link.
    pub fn loss(
        &self,
        example: &Example<'_>,
        step: Range<usize>,
        noise: &mut Noise,
    ) -> Option<Tensor<1>> {
        let excerpt = self.excerpt(example, step, self.config.window.get());
        match self.forward(example, &excerpt, &mut Pass::Training(noise))? {
            Scores::Links(links) => Some(links.loss(example, &excerpt)),
            Scores::Margins(stages) => {
                let share = 1.0 / stages.len() as f32;
                let losses = stages
                    .into_iter()
                    .map(|m| ranking::loss(m, example, &excerpt));
                losses.reduce(|sum, loss| sum + loss).map(|sum| sum * share)
            }
        }
    }

    /// Scores every pair of mentions that are at most `window` apart.
    ///
    /// A network that classifies links gives their probabilities, and a triad's are combined by
    /// `pooling`. One that ranks gives the log odds of each link against a new entity.
    pub fn affinities(
        &self,
        example: &Example<'_>,
        window: usize,
        pooling: Pooling,
    ) -> Result<Affinities, Error> {
        self.affinities_in_passes(example, window, pooling, TARGETS_PER_PASS)
    }

    pub(crate) fn affinities_in_passes(
        &self,
        example: &Example<'_>,
        window: usize,
        pooling: Pooling,
        targets_per_pass: usize,
    ) -> Result<Affinities, Error> {
        let network = self.valid();
        let mut pool = Pool::new(example.spans.len(), window, pooling);
        for targets in runs(example.spans.len(), targets_per_pass) {
            let excerpt = self.excerpt(example, targets, window.min(example.spans.len()));
            let scored: Vec<(usize, f32)> =
                match network.forward(example, &excerpt, &mut Pass::Inference) {
                    Some(Scores::Links(Links { logits, pairs })) => {
                        pairs.into_iter().zip(values(sigmoid(logits))).collect()
                    }
                    Some(Scores::Margins(mut stages)) => {
                        let last = stages.pop().into_iter().flat_map(values);
                        last.enumerate()
                            .skip(excerpt.target_pairs().start)
                            .collect()
                    }
                    None => continue,
                };
            for (pair, score) in scored {
                let [earlier, later] = excerpt.pairs[pair];
                if earlier != later {
                    pool.add(earlier, later, score)?;
                }
            }
        }
        Ok(pool.finish())
    }

    fn excerpt(&self, example: &Example<'_>, targets: Range<usize>, window: usize) -> Excerpt {
        let mut excerpt = Excerpt::new(targets, window);
        // Two mentions make no triad, so the second also stands in as the third.
        let needs_three = matches!(self.head, Head::Links(LinkHead::Triad(_)));
        if needs_three && example.spans.len() == 2 && !excerpt.pairs.is_empty() {
            excerpt.pairs.push([1, 1]);
        }
        excerpt
    }

    fn forward(
        &self,
        example: &Example<'_>,
        excerpt: &Excerpt,
        pass: &mut Pass<'_>,
    ) -> Option<Scores> {
        if excerpt.pairs.is_empty() {
            return None;
        }
        let config = &self.config;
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
