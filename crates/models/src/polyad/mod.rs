//! The dyad and triad networks of Meng and Rumshisky (COLING 2018), and their ranking forms.
//!
//! They link given mentions. [`member`] shows a forward pass: the mention encoder, the pair
//! encoder, and a head that scores pairs, triads or tetrads.

mod batch;
mod chunk;
mod config;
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
use self::chunk::Chunk;
pub use self::config::PolyadConfig;
pub(crate) use self::features::StoredVocabulary;
pub use self::features::{PolyadInput, Vocabulary};
use self::member::{EnsembleMember, Scores};
use self::pair_encoder::pair_features;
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
    pub(crate) members: Vec<EnsembleMember>,
    #[module(skip)]
    pub(crate) config: PolyadConfig,
    #[module(skip)]
    vocabulary: u64,
}

impl PolyadNetwork {
    /// Changes whenever the same config and seed would give another result, so that a cache of
    /// runs can tell that it is stale.
    pub const VERSION: u32 = 1;

    /// A network whose initial weights depend on the `seed` alone. To train it, give a device with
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
                .map(|_| EnsembleMember::new(config, vocabulary, init))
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
    pub fn steps(&self, input: &PolyadInput<'_>) -> usize {
        self.members.len() * self.step_targets(input).count()
    }

    /// The loss, with dropout, on one of the [`steps`](Self::steps) of `input`, or `None` if
    /// that has nothing to link.
    pub fn loss(
        &self,
        input: &PolyadInput<'_>,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(&[input], step, rng)
    }

    /// The [`loss`](Self::loss) on several documents in one pass, which keeps a GPU busy. It is the
    /// mean over all their links or mentions. Documents that take fewer steps are left out.
    pub fn batch_loss(
        &self,
        inputs: &[&PolyadInput<'_>],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        inputs
            .iter()
            .try_for_each(|input| self.check_vocabulary(input))?;
        let (chunk_index, member) = (step / self.members.len(), step % self.members.len());
        let batch = Batch::new(inputs.iter().filter_map(|&input| {
            let targets = self.step_targets(input).nth(chunk_index)?;
            Some((input, self.chunk(input, targets, self.config.window.get())))
        }));
        if batch.parts.is_empty() {
            return Ok(None);
        }
        let member = &self.members[member];
        let features = pair_features(&self.config, &batch, &member.pairs.cues.device());
        let scores = member.forward(&self.config, &batch, features, &mut Mode::Training(rng));
        Ok(match (scores, self.config.negatives_per_link) {
            (Some(Scores::Links(links)), Some(per_link)) => links
                .sample_negatives(&batch, per_link.get(), rng)
                .map(|links| links.loss(&batch)),
            (scores, _) => scores.map(|scores| scores.loss(&batch)),
        })
    }

    /// Scores every pair of mentions that are at most `window` apart.
    ///
    /// A network that classifies links gives their probabilities, and one that ranks gives the
    /// log odds of each link against a new entity. `pooling` combines the scores that a pair gets
    /// from the paper's triads, and from several members.
    pub fn affinities(
        &self,
        input: &PolyadInput<'_>,
        window: usize,
        pooling: Pooling,
    ) -> Result<Affinities, Error> {
        self.affinities_in_passes(input, window, pooling, TARGETS_PER_PASS)
    }

    pub(crate) fn affinities_in_passes(
        &self,
        input: &PolyadInput<'_>,
        window: usize,
        pooling: Pooling,
        targets_per_pass: usize,
    ) -> Result<Affinities, Error> {
        self.check_vocabulary(input)?;
        let members = self.members.valid();
        let mut pool = Pool::new(input.spans.len(), window, pooling);
        for targets in even_ranges(input.spans.len(), targets_per_pass) {
            let batch = Batch::new([(input, self.chunk(input, targets, window))]);
            let Some(part) = batch.parts.first() else {
                continue;
            };
            let features = pair_features(&self.config, &batch, &members[0].pairs.cues.device());
            let score = |member: &EnsembleMember| {
                member.forward(&self.config, &batch, features.clone(), &mut Mode::Inference)
            };
            // Every member's work is queued on the device before the first result is waited for.
            for scores in members.iter().filter_map(score).collect::<Vec<_>>() {
                let (pairs, scores) = scores.by_pair(&batch);
                for (pair, score) in pairs.into_iter().zip(scores) {
                    let [earlier, later] = part.chunk.pairs[pair];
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

    /// The mentions that each of a member's training steps resolves.
    fn step_targets(&self, input: &PolyadInput<'_>) -> impl Iterator<Item = Range<usize>> + use<> {
        let most = self
            .config
            .mentions_per_step
            .map_or(usize::MAX, usize::from);
        even_ranges(input.spans.len(), most.min(TARGETS_PER_PASS))
    }

    fn check_vocabulary(&self, input: &PolyadInput<'_>) -> Result<(), Error> {
        (input.vocabulary == self.vocabulary)
            .then_some(())
            .ok_or(Error::OtherVocabulary)
    }

    fn chunk(&self, input: &PolyadInput<'_>, targets: Range<usize>, window: usize) -> Chunk {
        let mut chunk = Chunk::new(targets, window.min(input.spans.len()));
        // In a document too short for one triad, the last mention stands in for those that it
        // lacks.
        let size = self.config.triad.as_ref().map_or(0, |triad| triad.size);
        let count = input.spans.len();
        if !self.config.ranks() && count < size && !chunk.pairs.is_empty() {
            chunk.pairs.push([count - 1; 2]);
        }
        chunk
    }
}
