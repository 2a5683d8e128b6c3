//! A network over whole documents.

use std::ops::Range;

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use triad_clustering::{Affinities, Pool, Pooling};

use crate::batch::Batch;
use crate::excerpt::{Excerpt, runs};
use crate::features::{Example, Vocabulary};
use crate::layers::Init;
use crate::member::Member;
use crate::noise::{Noise, Pass};
use crate::pair_encoder::cues;
use crate::{Error, NetworkConfig};

/// The most mentions that one pass resolves, which bounds its memory.
const TARGETS_PER_PASS: usize = 320;

/// A dyad or triad network over given mentions.
#[derive(Module, Debug)]
pub struct Network {
    pub(crate) members: Vec<Member>,
    #[module(skip)]
    pub(crate) config: NetworkConfig,
    #[module(skip)]
    vocabulary: u64,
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
        Ok(Self {
            members: (0..config.members)
                .map(|_| Member::new(config, vocabulary, init))
                .collect(),
            config: config.clone(),
            vocabulary: vocabulary.identity,
        })
    }

    /// What it is made of.
    pub fn config(&self) -> &NetworkConfig {
        &self.config
    }

    /// The number of training steps that a document takes: one for each member of the network,
    /// and more if it is long.
    pub fn steps(&self, example: &Example<'_>) -> usize {
        self.members.len() * runs(example.spans.len(), TARGETS_PER_PASS).count()
    }

    /// The loss, with dropout, on one of the [`steps`](Self::steps) of `example`, or `None` if
    /// that has nothing to link.
    pub fn loss(
        &self,
        example: &Example<'_>,
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(&[example], step, noise)
    }

    /// The [`loss`](Self::loss) on several examples in one pass, which keeps a GPU busy. It is the
    /// mean over all their links or mentions. Examples that take fewer steps are left out.
    pub fn batch_loss(
        &self,
        examples: &[&Example<'_>],
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        examples
            .iter()
            .try_for_each(|example| self.admit(example))?;
        let (run, member) = (step / self.members.len(), step % self.members.len());
        let batch = Batch::new(examples.iter().filter_map(|&example| {
            let targets = runs(example.spans.len(), TARGETS_PER_PASS).nth(run)?;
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
        let scores = member.forward(&self.config, &batch, cues, &mut Pass::Training(noise));
        Ok(scores.map(|scores| scores.loss(&batch)))
    }

    /// Scores every pair of mentions that are at most `window` apart.
    ///
    /// A network that classifies links gives their probabilities, and one that ranks gives the
    /// log odds of each link against a new entity. `pooling` combines the scores that a pair gets
    /// from the paper's triads, and from several members.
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
        self.admit(example)?;
        let members = self.members.valid();
        let mut pool = Pool::new(example.spans.len(), window, pooling);
        for targets in runs(example.spans.len(), targets_per_pass) {
            let batch = Batch::new([(example, self.excerpt(example, targets, window))]);
            let Some(part) = batch.parts.first() else {
                continue;
            };
            let cues = cues(&self.config, &batch, &members[0].pairs.cues.device());
            let score = |member: &Member| {
                member.forward(&self.config, &batch, cues.clone(), &mut Pass::Inference)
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

    fn admit(&self, example: &Example<'_>) -> Result<(), Error> {
        (example.vocabulary == self.vocabulary)
            .then_some(())
            .ok_or(Error::OtherVocabulary)
    }

    fn excerpt(&self, example: &Example<'_>, targets: Range<usize>, window: usize) -> Excerpt {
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
