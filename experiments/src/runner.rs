//! Gets a record for every run: from `--keep`, from the cache, or by training.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use triad_fetch::FileLock;
use triad_models::Network;
use triad_training::{GivenMentions, Task, Trainer};

use crate::catalogue::{Catalogue, System};
use crate::cli::Arguments;
use crate::console::{Console, roughly};
use crate::evaluation::{self, Prepared, evaluate_string_match};
use crate::inputs::Inputs;
use crate::output::Output;
use crate::record::{Recipe, Record};
use crate::runs::Runs;

/// Each run takes a few hundred megabytes, so more cores than this are shared within runs.
const MAX_RUNS_AT_ONCE: usize = 8;

struct Job {
    name: String,
    recipe: Recipe,
    systems: BTreeMap<String, System>,
    checkpoint: PathBuf,
}

pub(crate) fn run_all(
    arguments: &Arguments,
    catalogue: &Catalogue,
    inputs: &Inputs,
    output: &Output,
    console: &Console,
) -> Result<Runs> {
    let (mut records, mut to_run) = (Vec::new(), Vec::new());
    for job in jobs(catalogue, inputs, arguments.seeds)? {
        match arguments
            .keep
            .then(|| job.kept(inputs, output, console))
            .flatten()
        {
            Some(record) => records.push(record),
            None => to_run.push(job),
        }
    }
    if !to_run.is_empty() {
        let runner = Runner {
            prepared: Prepared::new(inputs)?,
            at_once: to_run
                .len()
                .min(rayon::current_num_threads())
                .min(MAX_RUNS_AT_ONCE),
            inputs,
            console,
        };
        records.extend(runner.run(&runner.plan(to_run)?)?);
    }
    records.sort_by_key(|record| (record.recipe.chooser.model.clone(), record.recipe.seed));
    Ok(Runs {
        records,
        string_match: evaluate_string_match(&inputs.corpus),
    })
}

fn jobs(catalogue: &Catalogue, inputs: &Inputs, seeds: u64) -> Result<Vec<Job>> {
    let (corpus, vectors) = (inputs.corpus.fingerprint(), inputs.vectors.fingerprint());
    let mut jobs = Vec::new();
    for (name, model) in &catalogue.models {
        for seed in 1..=seeds {
            let recipe = Recipe {
                config: model.clone(),
                chooser: catalogue.systems[&model.choose_epoch_by].clone(),
                seed,
                corpus: corpus.clone(),
                vectors: vectors.clone(),
                backend: inputs.backend.to_string(),
                model_version: Network::VERSION,
                evaluation_version: evaluation::VERSION,
            };
            let file = format!("runs/{name}-{}.checkpoint", recipe.key()?);
            jobs.push(Job {
                name: if seeds > 1 {
                    format!("{name} (seed {seed})")
                } else {
                    name.clone()
                },
                recipe,
                systems: catalogue.systems_of(name),
                checkpoint: inputs.fetcher.cache_dir().join(file),
            });
        }
    }
    Ok(jobs)
}

impl Job {
    fn kept(&self, inputs: &Inputs, output: &Output, console: &Console) -> Option<Record> {
        output.record_folders().iter().find_map(|folder| {
            let path =
                Some(folder.join(Record::path(&self.recipe))).filter(|path| path.exists())?;
            let record = Record::read(folder, &self.recipe, &self.systems, &inputs.corpus);
            match &record {
                Ok(_) => console.say(format!("{}: kept from {}.", self.name, path.display())),
                Err(why) => console.note(format!("{} is not kept: {why:#}", path.display())),
            }
            record.ok()
        })
    }
}

struct Runner<'a> {
    prepared: Prepared<'a>,
    /// Runs side by side use the cores far better than one run's small products can.
    at_once: usize,
    inputs: &'a Inputs,
    console: &'a Console,
}

impl Runner<'_> {
    /// Says what will be trained and for how long, and puts the longest first.
    fn plan(&self, jobs: Vec<Job>) -> Result<Vec<Job>> {
        let mut planned: Vec<(Duration, Job)> = Vec::new();
        let threads = self.threads()?;
        let mut epoch_times: BTreeMap<String, Duration> = BTreeMap::new();
        for job in jobs {
            let epochs = job.recipe.config.schedule.epochs.get();
            let epoch_time = epoch_times
                .entry(job.recipe.chooser.model.clone())
                .or_default();
            let done = threads.install(|| {
                let task = self.task(&job);
                let trainer = self.trainer(&job, &task)?;
                let done = trainer.epochs_done();
                if done < epochs && epoch_time.is_zero() {
                    *epoch_time = trainer.time_an_epoch()?;
                }
                anyhow::Ok(done)
            })?;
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
        let total = (total / self.at_once as u32).max(planned[0].0);
        if total.as_secs() > 0 {
            let (about, at_once) = (roughly(total), self.at_once);
            self.console
                .say(format!("About {about} in all, {at_once} at a time."));
        }
        Ok(planned.into_iter().map(|(_, job)| job).collect())
    }

    fn run(&self, jobs: &[Job]) -> Result<Vec<Record>> {
        let next = AtomicUsize::new(0);
        let work = || -> Result<Vec<Record>> {
            let threads = self.threads()?;
            let claimed = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)));
            let finish = |job: &Job| {
                threads
                    .install(|| self.finish(job))
                    .context(job.name.clone())
            };
            // After a failure no more runs start, but those under way are worth finishing.
            let records = catch_unwind(AssertUnwindSafe(|| claimed.map(finish).collect()));
            if !matches!(records, Ok(Ok(_))) {
                next.store(jobs.len(), Ordering::Relaxed);
            }
            records.unwrap_or_else(|panic| resume_unwind(panic))
        };
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.at_once).map(|_| scope.spawn(work)).collect();
            let mut records = Vec::new();
            for worker in workers {
                records.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?);
            }
            Ok(records)
        })
    }

    fn finish(&self, job: &Job) -> Result<Record> {
        let _lock = FileLock::acquire(job.checkpoint.with_extension("lock"), || {
            self.console.say(format!(
                "{}: waiting for another process to train it.",
                job.name
            ));
        })?;
        let task = self.task(job);
        let report = self
            .console
            .training(&job.name, job.recipe.config.schedule.epochs.get());
        let trained = self.trainer(job, &task)?.train(report)?;
        let outcomes = self.prepared.evaluate(&trained.model, &job.systems)?;
        Record::new(
            job.recipe.clone(),
            trained.curve,
            job.systems.clone(),
            outcomes,
        )
    }

    fn task(&self, job: &Job) -> impl Task<Model = Network, Error = triad_training::Error> {
        let dev_score = |network: &Network| self.prepared.dev_score(network, &job.recipe.chooser);
        GivenMentions::new(&self.prepared.train, dev_score)
    }

    fn trainer<'a, T: Task<Model = Network>>(
        &self,
        job: &'a Job,
        task: &'a T,
    ) -> Result<Trainer<'a, T>> {
        let Recipe { config, seed, .. } = &job.recipe;
        let device = self.inputs.device()?.autodiff();
        let network = Network::new(&config.network, &self.prepared.vocabulary, *seed, &device)?;
        Ok(Trainer::new(
            task,
            network,
            &config.schedule,
            *seed,
            &job.checkpoint,
        )?)
    }

    /// One run's share of the cores.
    fn threads(&self) -> Result<rayon::ThreadPool> {
        let share = rayon::current_num_threads() / self.at_once;
        Ok(rayon::ThreadPoolBuilder::new().num_threads(share).build()?)
    }
}
