//! The training loop.

mod checkpoint;
mod coref_task;
mod progress;
mod task;
mod weights;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use burn::module::Module;
use burn::optim::GradientsParams;
use burn::tensor::{Device, Tensor};
use triad_models::{Adam, SeededRng};

use self::checkpoint::{Checkpoint, State};
pub use self::coref_task::CorefTask;
use self::progress::Clock;
pub use self::progress::{Epoch, LearningCurve, Progress};
pub use self::task::Task;
use self::weights::{clip, update_average};
use crate::{Error, Schedule};

/// An estimate times one batch in this many, up to a time limit.
const ESTIMATE_STRIDE: usize = 8;
const ESTIMATE_LIMIT: Duration = Duration::from_secs(3);

/// The outcome of a run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained<M> {
    /// The model after the epoch that was best on dev.
    pub model: M,
    /// How it got there.
    pub curve: LearningCurve,
}

/// A run that is about to start or to go on.
pub struct Trainer<'a, T: Task> {
    task: &'a T,
    schedule: &'a Schedule,
    seed: u64,
    checkpoint: Checkpoint<'a>,
    state: State<T::Model>,
}

impl<'a, T: Task> Trainer<'a, T> {
    /// Prepares to train `model`, which must be on a device with autodiff.
    ///
    /// If the file `checkpoint` exists, the run stands where that left it. Give each model and
    /// corpus a file of its own.
    pub fn new(
        task: &'a T,
        model: T::Model,
        schedule: &'a Schedule,
        seed: u64,
        checkpoint: &'a Path,
    ) -> Result<Self, Error> {
        schedule.validate()?;
        let checkpoint = Checkpoint {
            path: checkpoint,
            run: serde_json::json!({ "seed": seed, "schedule": schedule }),
        };
        Ok(Self {
            task,
            schedule,
            seed,
            state: checkpoint.load(State::new(model, schedule), T::restore)?,
            checkpoint,
        })
    }

    /// The number of epochs that are already in the checkpoint.
    pub fn epochs_done(&self) -> usize {
        self.state.curve.epochs.len()
    }

    /// Roughly how long an epoch takes, from timing a few documents and a score on dev. Nothing
    /// is saved.
    pub fn time_an_epoch(mut self) -> Result<Duration, T::Error> {
        let documents = self.schedule.documents(0, self.task.documents(), self.seed);
        let batches = documents.chunks(self.schedule.batch_size());
        // A GPU compiles kernels the first time that it does something, so the second is timed.
        let is_cpu = |device: &Device| *device == Device::flex();
        let tries = if self.state.best.devices().iter().all(is_cpu) {
            1
        } else {
            2
        };
        let (mut times, mut time) = (Vec::new(), Duration::ZERO);
        for (index, batch) in batches.clone().enumerate().step_by(ESTIMATE_STRIDE) {
            for _ in 0..tries {
                let (started, mut losses) = (Instant::now(), Vec::new());
                self = self.train_batch(batch, 0, index, &mut losses)?;
                // Work may only have been queued until something is read back.
                losses.pop().map(Tensor::into_data);
                time = started.elapsed();
            }
            times.push(time);
            if times.iter().sum::<Duration>() > ESTIMATE_LIMIT {
                break;
            }
        }
        // The first step also pays for fresh memory.
        let warm = &times[usize::from(times.len() > 1)..];
        let scale = batches.len() as f64 / warm.len().max(1) as f64;
        let steps = warm.iter().sum::<Duration>().mul_f64(scale);
        for _ in 0..tries {
            let started = Instant::now();
            self.task.dev_score(&self.state.model.valid())?;
            time = started.elapsed();
        }
        Ok(steps + time)
    }

    /// Runs the remaining epochs, if any, and returns the best. If `report` breaks, the run ends
    /// with [`Error::Stopped`] and can be resumed.
    pub fn train(
        mut self,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Trained<T::Model>, T::Error> {
        let mut report = |progress| report(progress).continue_value().ok_or(Error::Stopped);
        let epochs = self.schedule.epochs.get();
        let clock = Clock::start(self.epochs_done(), epochs);
        for epoch in self.epochs_done()..epochs {
            let documents = self
                .schedule
                .documents(epoch, self.task.documents(), self.seed);
            let mut losses = Vec::new();
            let batches = documents.chunks(self.schedule.batch_size());
            for (index, batch) in batches.clone().enumerate() {
                self = self.train_batch(batch, epoch, index, &mut losses)?;
                report(clock.progress(epoch, (index + 1) as f64 / batches.len() as f64, None))?;
            }
            let is_last = epoch + 1 == epochs;
            if self.state.steps == 0 && (is_last || documents.len() == self.task.documents()) {
                return Err(Error::NothingToLearn.into());
            }
            let result = self.state.end_epoch(self.task, self.schedule, losses)?;
            self.checkpoint.save(&self.state, is_last)?;
            report(clock.progress(epoch, 1.0, Some(result)))?;
        }
        Ok(Trained {
            model: self.state.best,
            curve: self.state.curve,
        })
    }

    /// Takes the steps of the batch at `index` in an epoch, and appends their losses.
    ///
    /// Nothing is read back, so a GPU works on one step while the host prepares the next.
    fn train_batch(
        mut self,
        documents: &[usize],
        epoch: usize,
        index: usize,
        losses: &mut Vec<Tensor<1>>,
    ) -> Result<Self, T::Error> {
        let steps = |&document| self.task.steps(&self.state.model, document);
        for step in 0..documents.iter().map(steps).max().unwrap_or(0) {
            let rng = &mut SeededRng::new(&[self.seed, epoch as u64, index as u64, step as u64]);
            if let Some(loss) = self
                .task
                .batch_loss(&self.state.model, documents, step, rng)?
            {
                losses.push(loss.clone().inner());
                self.state = self.state.step(loss, self.schedule, epoch);
            }
        }
        Ok(self)
    }
}

impl<M: Module> State<M> {
    fn new(model: M, schedule: &Schedule) -> Self {
        Self {
            curve: LearningCurve::default(),
            steps: 0,
            best: model.valid(),
            average: schedule.weight_averaging.map(|_| model.valid()),
            optimizer: Adam::default().into(),
            model,
        }
    }

    fn step(mut self, loss: Tensor<1>, schedule: &Schedule, epoch: usize) -> Self {
        let mut grads = GradientsParams::from_grads(loss.backward(), &self.model);
        if let Some(limit) = schedule.max_gradient_norm {
            clip(&self.model, &mut grads, limit);
        }
        self.model =
            self.optimizer
                .step(schedule.learning_rate(epoch, self.steps), self.model, grads);
        self.steps += 1;
        if let Some(decay) = schedule.weight_averaging {
            // Early on the decay is lower, or the average would still hold the initial weights.
            let decay = decay.min(self.steps as f32 / (self.steps + 9) as f32);
            self.average = self
                .average
                .map(|average| update_average(average, &self.model, decay));
        }
        self
    }

    fn end_epoch<T: Task<Model = M>>(
        &mut self,
        task: &T,
        schedule: &Schedule,
        losses: Vec<Tensor<1>>,
    ) -> Result<Epoch, T::Error> {
        let number = self.curve.epochs.len() + 1;
        let loss = if losses.is_empty() {
            0.0
        } else {
            Tensor::cat(losses, 0).mean().into_scalar::<f64>()
        };
        if !loss.is_finite() {
            return Err(Error::Diverged(number).into());
        }
        let model = self.average.clone().unwrap_or_else(|| self.model.valid());
        let dev = task.dev_score(&model)?;
        if schedule.keep_last_epoch || self.curve.epochs.iter().all(|earlier| dev >= earlier.dev) {
            (self.best, self.curve.chosen) = (model, number);
        }
        self.curve.epochs.push(Epoch { loss, dev });
        Ok(Epoch { loss, dev })
    }
}
