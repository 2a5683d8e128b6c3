//! How long and how fast to train, and on which documents.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use triad_models::SeededRng;

use crate::Error;

/// The settings of a training run. Read one from TOML or JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// The number of epochs. Each ends with a score on dev and a checkpoint.
    pub epochs: NonZeroUsize,
    /// The most documents in an epoch. A larger corpus is read over several, as in the triad
    /// paper's sub-epochs.
    pub documents_per_epoch: NonZeroUsize,
    /// How many documents share a step, if more than one. More give a GPU more work at a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents_per_step: Option<NonZeroUsize>,
    /// Adam's learning rates, each for an equal fraction of the epochs.
    pub learning_rates: Vec<f64>,
    /// If set, the learning rate warms up linearly over this many steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warmup_steps: Option<NonZeroUsize>,
    /// If set, the learning rate is also multiplied by this after every hundred steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decay_per_hundred_steps: Option<f64>,
    /// Whether the last epoch is kept, and not the best on dev. A small dev split chooses by
    /// chance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_last_epoch: bool,
    /// Clips the global gradient norm.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_gradient_norm: Option<f32>,
    /// If set, the model that is scored and kept is an exponential moving average of the weights,
    /// with this decay at each step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight_averaging: Option<f32>,
}

impl Schedule {
    /// Refuses settings that are out of range, as [`Trainer::new`](crate::Trainer::new) would.
    pub fn validate(&self) -> Result<(), Error> {
        let rates = &self.learning_rates;
        let rule = if rates.is_empty() || !rates.iter().all(|&r| r > 0.0 && r.is_finite()) {
            "`learning_rates` must be one or more positive numbers"
        } else if !(self.decay_per_hundred_steps).is_none_or(|by| by > 0.0 && by <= 1.0) {
            "`decay_per_hundred_steps` must be above 0 and at most 1"
        } else if !self.max_gradient_norm.is_none_or(|norm| norm > 0.0) {
            "`max_gradient_norm` must be positive"
        } else if !(self.weight_averaging).is_none_or(|decay| (0.0..1.0).contains(&decay)) {
            "`weight_averaging` must be at least 0 and below 1"
        } else {
            return Ok(());
        };
        Err(Error::Schedule(rule))
    }

    /// The rate in an epoch, after `steps` steps of the whole run.
    pub(crate) fn learning_rate(&self, epoch: usize, steps: usize) -> f64 {
        let decay = self.decay_per_hundred_steps.unwrap_or(1.0);
        let rate = self.learning_rates[epoch * self.learning_rates.len() / self.epochs];
        let warmup = (self.warmup_steps).map_or(1.0, |all| (steps + 1) as f64 / all.get() as f64);
        rate * decay.powi((steps / 100) as i32) * warmup.min(1.0)
    }

    pub(crate) fn batch_size(&self) -> usize {
        self.documents_per_step.map_or(1, NonZeroUsize::get)
    }

    /// The documents of an epoch: the next part of one shuffled pass after another.
    pub(crate) fn documents(&self, epoch: usize, corpus: usize, seed: u64) -> Vec<usize> {
        let count = corpus.min(self.documents_per_epoch.get());
        let Some(first_pass) = (epoch * count).checked_div(corpus) else {
            return Vec::new();
        };
        let passes = (first_pass..)
            .flat_map(|pass| SeededRng::new(&[seed, pass as u64]).permutation(corpus));
        passes.skip(epoch * count % corpus).take(count).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paper() -> Schedule {
        let text = r#"{"epochs": 300, "documents_per_epoch": 50,
                       "learning_rates": [1e-3, 5e-4, 1e-4]}"#;
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn the_rate_falls_after_each_hundred_of_the_papers_sub_epochs() {
        let rates = [0, 99, 100, 199, 200, 299].map(|epoch| paper().learning_rate(epoch, 500));
        assert_eq!(rates, [1e-3, 1e-3, 5e-4, 5e-4, 1e-4, 1e-4]);
    }

    #[test]
    fn a_decay_compounds_at_every_hundredth_step() {
        let mut schedule = paper();
        schedule.decay_per_hundred_steps = Some(0.5);
        let rates = [99, 100, 299].map(|steps| schedule.learning_rate(0, steps));
        assert_eq!(rates, [1e-3, 5e-4, 2.5e-4]);
    }

    #[test]
    fn a_warmup_reaches_the_full_rate_at_its_last_step() {
        let mut schedule = paper();
        schedule.warmup_steps = NonZeroUsize::new(4);
        let rates = [0, 1, 3, 4].map(|steps| schedule.learning_rate(0, steps));
        assert_eq!(rates, [2.5e-4, 5e-4, 1e-3, 1e-3]);
    }

    #[test]
    fn sub_epochs_read_every_document_equally_often() {
        let mut reads = [0; 120];
        for document in (0..12).flat_map(|epoch| paper().documents(epoch, 120, 1)) {
            reads[document] += 1;
        }
        assert_eq!(reads, [5; 120]);
        assert_eq!(paper().documents(3, 7, 1).len(), 7);
        assert_ne!(paper().documents(3, 7, 1), paper().documents(4, 7, 1));
    }
}
