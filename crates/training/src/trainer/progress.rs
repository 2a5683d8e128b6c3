//! What a run tells its caller: the learning curve, and the time that is left.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A learning curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearningCurve {
    /// Every finished epoch, in order.
    pub epochs: Vec<Epoch>,
    /// The last epoch with the best dev score, counted from 1.
    pub chosen: usize,
}

/// One point of a learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean training loss over the epoch's steps.
    pub loss: f64,
    /// The score on dev after it.
    pub dev: f64,
}

/// Where a run stands. It is reported after every batch of documents and every epoch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The epoch that is running or has just ended, counted from 1.
    pub epoch: usize,
    /// The fraction of the run that is done, from 0 to 1.
    pub done: f64,
    /// The time left, at the pace so far.
    pub remaining: Duration,
    /// The epoch's result, once it has ended and is in the checkpoint.
    pub result: Option<Epoch>,
}

/// Estimates the time left from the epochs run since the start or the resumption.
pub(crate) struct Clock {
    started: Instant,
    first_epoch: usize,
    epochs: usize,
}

impl Clock {
    pub(crate) fn start(first_epoch: usize, epochs: usize) -> Self {
        Self {
            started: Instant::now(),
            first_epoch,
            epochs,
        }
    }

    pub(crate) fn progress(&self, epoch: usize, fraction: f64, result: Option<Epoch>) -> Progress {
        let done = epoch as f64 + fraction;
        let left = (self.epochs as f64 - done) / (done - self.first_epoch as f64);
        Progress {
            epoch: epoch + 1,
            done: done / self.epochs as f64,
            remaining: self.started.elapsed().mul_f64(left),
            result,
        }
    }
}
