//! Trains runs side by side, after saying how long that will take.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use triad_models::Model;
use triad_training::Trained;

use super::diagnostics::diagnose;
use super::evaluation::evaluate;
use super::inputs::Inputs;
use super::jobs::Job;
use super::scheduler::{Scheduler, lock_run};
use crate::console::{Console, roughly};
use crate::store::Record;

/// Each run takes a few hundred megabytes, so more cores than this are shared within runs.
const MAX_RUNS_AT_ONCE: usize = 8;

/// Each job's record, with its model if it `is_used_again`.
pub(super) fn train_all(
    jobs: Vec<Job>,
    inputs: &Inputs,
    console: &Console,
    is_used_again: impl Fn(&Job) -> bool + Sync,
) -> Result<Vec<(Record, Option<Model>)>> {
    // Runs side by side use the cores far better than one run's small matrix products can.
    let at_once = (jobs.len().min(rayon::current_num_threads())).min(MAX_RUNS_AT_ONCE);
    let runner = Runner {
        scheduler: Scheduler::new(at_once, console),
        inputs,
        console,
    };
    runner.scheduler.run(&runner.plan(jobs)?, |job| {
        let (record, model) = runner.finish(job).context(job.name.clone())?;
        Ok((record, is_used_again(job).then_some(model)))
    })
}

struct Runner<'a> {
    inputs: &'a Inputs,
    scheduler: Scheduler<'a>,
    console: &'a Console,
}

impl Runner<'_> {
    /// Says what will be trained and for how long, and puts the longest first.
    fn plan(&self, jobs: Vec<Job>) -> Result<Vec<Job>> {
        let mut planned: Vec<(Duration, Job)> = Vec::new();
        let threads = self.scheduler.thread_pool()?;
        let mut epoch_times: BTreeMap<String, Duration> = BTreeMap::new();
        for job in jobs {
            let epochs = job.spec.config.schedule.epochs.get();
            let epoch_time = epoch_times
                .entry(job.spec.chooser.model.clone())
                .or_default();
            let done = threads.install(|| {
                self.inputs
                    .with_trainer(&job.spec, &job.checkpoint, |trainer| {
                        let done = trainer.epochs_done();
                        if done < epochs && epoch_time.is_zero() {
                            *epoch_time = trainer.time_an_epoch()?;
                        }
                        Ok(done)
                    })
            });
            let done = done.context(job.name.clone())?;
            let time = epoch_time.mul_f64(epochs.saturating_sub(done) as f64);
            let about = roughly(time);
            self.console.say(match done {
                0 => format!("{}: {epochs} epochs to train, about {about}.", job.name),
                _ if done == epochs => format!("{}: already trained.", job.name),
                _ => format!(
                    "{}: resuming after epoch {done} of {epochs}, about {about}.",
                    job.name
                ),
            });
            planned.push((time, job));
        }
        planned.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
        let total: Duration = planned.iter().map(|(time, _)| *time).sum();
        let total = (total / self.scheduler.at_once as u32).max(planned[0].0);
        if total.as_secs() > 0 {
            let (about, at_once) = (roughly(total), self.scheduler.at_once);
            self.console
                .say(format!("About {about} in all, {at_once} at a time."));
        }
        Ok(planned.into_iter().map(|(_, job)| job).collect())
    }

    fn finish(&self, job: &Job) -> Result<(Record, Model)> {
        let _lock = lock_run(&job.name, &job.checkpoint, self.console)?;
        let epochs = job.spec.config.schedule.epochs.get();
        let report = &mut self.console.training(&job.name, epochs);
        let Trained { model, curve, .. } =
            (self.inputs).with_trainer(&job.spec, &job.checkpoint, |run| run.train(report))?;
        let outcomes = evaluate(self.inputs, &model, &job.systems)?;
        let mut record = Record::new(job.spec.clone(), curve, job.systems.clone(), outcomes)?;
        if job.is_diagnosed {
            record.diagnostics = Some(diagnose(self.inputs, &model, &job.spec)?);
        }
        if let Some(folder) = &job.record_folder {
            record.write(folder)?;
        }
        Ok((record, model))
    }
}
