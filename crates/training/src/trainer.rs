//! The loop.

use std::path::Path;
use std::time::{Duration, Instant};

use burn::module::Module;
use burn::optim::{AdamConfig, GradientsParams};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};
use triad_models::Noise;

use crate::checkpoint::{Checkpoint, State};
use crate::weights::{blend, clip};
use crate::{Error, Schedule, Task};

/// The value in Adam's paper. Burn's default is a thousand times larger.
const ADAM_EPSILON: f32 = 1e-8;

/// The outcome of a run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained<M> {
    /// The model after the epoch that was best on dev.
    pub model: M,
    /// How it got there.
    pub curve: Curve,
}

/// A learning curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// Every finished epoch, in order.
    pub epochs: Vec<Epoch>,
    /// The first epoch with the best dev score, counted from 1.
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

/// Where a run stands. It is reported after every document and every epoch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The epoch that is running or has just ended, counted from 1.
    pub epoch: usize,
    /// The share of the run that is done, from 0 to 1.
    pub done: f64,
    /// The time left, at the pace so far.
    pub remaining: Duration,
    /// The epoch's result, once it has ended and is in the checkpoint.
    pub result: Option<Epoch>,
}

/// Trains `model`, which must be on a device with autodiff, and returns its best epoch.
///
/// If the file `checkpoint` exists the run goes on from there, and a finished run returns at
/// once. Give each model and corpus a file of its own.
pub fn train<T: Task>(
    task: &T,
    model: T::Model,
    schedule: &Schedule,
    seed: u64,
    checkpoint: &Path,
    mut report: impl FnMut(Progress),
) -> Result<Trained<T::Model>, Error> {
    schedule.validate()?;
    let checkpoint = Checkpoint {
        path: checkpoint,
        run: serde_json::json!({ "seed": seed, "schedule": schedule }),
    };
    let mut state = checkpoint.load(State::new(model, schedule))?;
    let epochs = schedule.epochs.get();
    let clock = Clock::start(state.curve.epochs.len(), epochs);
    for epoch in state.curve.epochs.len()..epochs {
        let documents = schedule.documents(epoch, task.documents(), seed);
        let mut losses = Vec::new();
        for (index, &document) in documents.iter().enumerate() {
            for step in 0..task.steps(document) {
                let mut noise = Noise::new(&[seed, epoch as u64, index as u64, step as u64]);
                if let Some(loss) = task.loss(&state.model, document, step, &mut noise) {
                    losses.push(loss.clone().inner());
                    state = state.step(loss, schedule, epoch);
                }
            }
            report(clock.progress(epoch, (index + 1) as f64 / documents.len() as f64, None));
        }
        let result = state.end_epoch(task, losses)?;
        if state.steps == 0 && (epoch + 1 == epochs || documents.len() == task.documents()) {
            return Err(Error::NothingToLearn);
        }
        checkpoint.save(&state, epoch + 1 == epochs)?;
        report(clock.progress(epoch, 1.0, Some(result)));
    }
    Ok(Trained {
        model: state.best,
        curve: state.curve,
    })
}

impl<M: Module> State<M> {
    fn new(model: M, schedule: &Schedule) -> Self {
        Self {
            curve: Curve::default(),
            steps: 0,
            best: model.valid(),
            average: schedule.weight_averaging.map(|_| model.valid()),
            optimizer: AdamConfig::new().with_epsilon(ADAM_EPSILON).init(),
            model,
        }
    }

    fn step(mut self, loss: Tensor<1>, schedule: &Schedule, epoch: usize) -> Self {
        let mut grads = GradientsParams::from_grads(loss.backward(), &self.model);
        if let Some(limit) = schedule.max_gradient_norm {
            clip(&self.model, &mut grads, limit);
        }
        self.model = self
            .optimizer
            .step(schedule.learning_rate(epoch), self.model, grads);
        self.steps += 1;
        if let Some(retained) = schedule.weight_averaging {
            // Early on the average forgets faster, or it would still hold the random start.
            let retained = retained.min(self.steps as f32 / (self.steps + 9) as f32);
            self.average = self
                .average
                .map(|average| blend(average, &self.model, retained));
        }
        self
    }

    fn end_epoch<T: Task<Model = M>>(
        &mut self,
        task: &T,
        losses: Vec<Tensor<1>>,
    ) -> Result<Epoch, Error> {
        let number = self.curve.epochs.len() + 1;
        let loss = if losses.is_empty() {
            0.0
        } else {
            Tensor::cat(losses, 0).mean().into_scalar::<f64>()
        };
        if !loss.is_finite() {
            return Err(Error::Diverged(number));
        }
        let model = self.average.clone().unwrap_or_else(|| self.model.valid());
        let dev = task.dev_score(&model)?;
        if self.curve.epochs.iter().all(|earlier| dev > earlier.dev) {
            (self.best, self.curve.chosen) = (model, number);
        }
        self.curve.epochs.push(Epoch { loss, dev });
        Ok(Epoch { loss, dev })
    }
}

/// Estimates the time left from the epochs run since the start or the resumption.
struct Clock {
    started: Instant,
    first_epoch: usize,
    epochs: usize,
}

impl Clock {
    fn start(first_epoch: usize, epochs: usize) -> Self {
        Self {
            started: Instant::now(),
            first_epoch,
            epochs,
        }
    }

    fn progress(&self, epoch: usize, share: f64, result: Option<Epoch>) -> Progress {
        let done = epoch as f64 + share;
        let left = (self.epochs as f64 - done) / (done - self.first_epoch as f64);
        Progress {
            epoch: epoch + 1,
            done: done / self.epochs as f64,
            remaining: self.started.elapsed().mul_f64(left),
            result,
        }
    }
}
