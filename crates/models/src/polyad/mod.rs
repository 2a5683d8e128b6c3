//! The dyad and triad networks of Meng and Rumshisky (COLING 2018), and their ranking forms.
//!
//! They link given mentions. [`member`] shows a forward pass: the mention encoder, the pair
//! encoder, and a head that scores pairs, triads or tetrads.

mod batch;
mod config;
mod excerpt;
mod features;
mod links;
mod member;
mod mention_encoder;
mod pair_encoder;
mod polyads;
mod ranking;
mod shortlist;
#[cfg(test)]
mod tests;
mod windows;

use std::ops::Range;

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use triad_clustering::{Affinities, Pool, Pooling};

use self::batch::Batch;
pub use self::config::PolyadConfig;
use self::excerpt::Excerpt;
pub(crate) use self::features::StoredVocabulary;
pub use self::features::{PolyadInput, Vocabulary};
use self::member::Member;
use self::pair_encoder::cues;
use crate::nn::even_ranges;
use crate::nn::layers::Init;
use crate::nn::parameters;
use crate::nn::rng::{Mode, SeededRng};
use crate::{Error, Parameter};

/// The most mentions that one pass resolves, which bounds its memory.
const TARGETS_PER_PASS: usize = 320;

/// A dyad or triad network over given mentions.
#[derive(Module, Debug)]
pub struct PolyadNetwork {
    pub(crate) members: Vec<Member>,
    #[module(skip)]
    pub(crate) config: PolyadConfig,
    #[module(skip)]
    vocabulary: u64,
}

impl PolyadNetwork {
    /// Changes whenever the same config and seed would give another result, so that a cache of
    /// runs can tell that it is stale.
    pub const VERSION: u32 = 1;

    /// A network whose first weights depend on the `seed` alone. To train it, give a device with
    /// autodiff.
    pub fn new(
        config: &PolyadConfig,
        vocabulary: &Vocabulary,
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        config.validate()?;
        let rng = SeededRng::new(&[seed]);
        let init = &mut Init { rng, device };
        Ok(Self {
            members: (0..config.members)
                .map(|_| Member::new(config, vocabulary, init))
                .collect(),
            config: config.clone(),
            vocabulary: vocabulary.identity,
        })
    }

    /// What it is made of.
    pub fn config(&self) -> &PolyadConfig {
        &self.config
    }

    /// The number of training steps that a document takes: one for each member of the network,
    /// and more if it is long.
    pub fn steps(&self, example: &PolyadInput<'_>) -> usize {
        self.members.len() * even_ranges(example.spans.len(), TARGETS_PER_PASS).count()
    }

    /// The loss, with dropout, on one of the [`steps`](Self::steps) of `example`, or `None` if
    /// that has nothing to link.
    pub fn loss(
        &self,
        example: &PolyadInput<'_>,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(&[example], step, rng)
    }

    /// The [`loss`](Self::loss) on several examples in one pass, which keeps a GPU busy. It is the
    /// mean over all their links or mentions. Examples that take fewer steps are left out.
    pub fn batch_loss(
        &self,
        examples: &[&PolyadInput<'_>],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        examples
            .iter()
            .try_for_each(|example| self.admit(example))?;
        let (run, member) = (step / self.members.len(), step % self.members.len());
        let batch = Batch::new(examples.iter().filter_map(|&example| {
            let targets = even_ranges(example.spans.len(), TARGETS_PER_PASS).nth(run)?;
            Some((
                example,
                self.excerpt(example, targets, self.config.window.get()),
            ))
        }));
        if batch.parts.is_empty() {
            return Ok(None);
        }
        let member = &self.members[member];
        let cues = cues(&self.config, &batch, &member.pairs.cues.device());
        let scores = member.forward(&self.config, &batch, cues, &mut Mode::Training(rng));
        Ok(scores.map(|scores| scores.loss(&batch)))
    }

    /// Scores every pair of mentions that are at most `window` apart.
    ///
    /// A network that classifies links gives their probabilities, and one that ranks gives the
    /// log odds of each link against a new entity. `pooling` combines the scores that a pair gets
    /// from the paper's triads, and from several members.
    pub fn affinities(
        &self,
        example: &PolyadInput<'_>,
        window: usize,
        pooling: Pooling,
    ) -> Result<Affinities, Error> {
        self.affinities_in_passes(example, window, pooling, TARGETS_PER_PASS)
    }

    pub(crate) fn affinities_in_passes(
        &self,
        example: &PolyadInput<'_>,
        window: usize,
        pooling: Pooling,
        targets_per_pass: usize,
    ) -> Result<Affinities, Error> {
        self.admit(example)?;
        let members = self.members.valid();
        let mut pool = Pool::new(example.spans.len(), window, pooling);
        for targets in even_ranges(example.spans.len(), targets_per_pass) {
            let batch = Batch::new([(example, self.excerpt(example, targets, window))]);
            let Some(part) = batch.parts.first() else {
                continue;
            };
            let cues = cues(&self.config, &batch, &members[0].pairs.cues.device());
            let score = |member: &Member| {
                member.forward(&self.config, &batch, cues.clone(), &mut Mode::Inference)
            };
            // Every member's work is queued on the device before the first result is waited for.
            for scores in members.iter().filter_map(score).collect::<Vec<_>>() {
                let (pairs, scores) = scores.by_pair(&batch);
                for (pair, score) in pairs.into_iter().zip(scores) {
                    let [earlier, later] = part.excerpt.pairs[pair];
                    if earlier != later {
                        pool.add(earlier, later, score)?;
                    }
                }
            }
        }
        Ok(pool.finish())
    }

    /// Every weight.
    pub fn weights(&self) -> Vec<Parameter> {
        parameters::weights(self)
    }

    /// The gradient of a [`loss`](Self::loss), for the weights that it depends on.
    pub fn gradients(&self, loss: Tensor<1>) -> Vec<Parameter> {
        parameters::gradients(self, loss)
    }

    fn admit(&self, example: &PolyadInput<'_>) -> Result<(), Error> {
        (example.vocabulary == self.vocabulary)
            .then_some(())
            .ok_or(Error::OtherVocabulary)
    }

    fn excerpt(&self, example: &PolyadInput<'_>, targets: Range<usize>, window: usize) -> Excerpt {
        let mut excerpt = Excerpt::new(targets, window.min(example.spans.len()));
        // In a document too short for one triad, the last mention stands in for those that it lacks.
        let size = self.config.triad.as_ref().map_or(0, |triad| triad.size);
        let count = example.spans.len();
        if !self.config.ranks() && count < size && !excerpt.pairs.is_empty() {
            excerpt.pairs.push([count - 1; 2]);
        }
        excerpt
    }
}
