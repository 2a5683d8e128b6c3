//! Gets a record for each run of the model search: from `--keep`, from the cache, or by training.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use triad_data::{Locations, Split};
use triad_models::{Backend, ModelFiles, SpanRanker};
use triad_training::TrainingPipeline;

use super::benchmarks::Evaluator;
use super::corpora::Corpora;
use super::scheduler::{Scheduler, lock_run};
use crate::config::digest;
use crate::config::trials::{GAP, Run};
use crate::console::Console;
use crate::store::{Fingerprints, RunCache, TrialRecord};

pub(crate) struct SearchRunner<'a> {
    /// Where the records are.
    folder: &'a Path,
    corpora: Corpora,
    console: &'a Console,
}

impl<'a> SearchRunner<'a> {
    pub(crate) fn new(folder: &'a Path, locations: Locations, console: &'a Console) -> Self {
        Self {
            folder,
            corpora: Corpora::new(locations),
            console,
        }
    }

    /// A run's record, or the reason why the folder has none that matches.
    pub(crate) fn record(&self, run: &Run) -> Result<TrialRecord> {
        TrialRecord::read(self.folder, run, || self.corpora.of_record(run))
    }

    /// Whether a record stands in for this run. One from release 0.1.0 names no corpora, so it is
    /// given the fingerprints of the current ones, if they can be loaded, and goes stale with them.
    pub(crate) fn keep(&self, run: &Run) -> Result<bool> {
        let cache = RunCache {
            folders: &[self.folder.into()],
            console: self.console,
        };
        let Some(mut record) = cache.find(&run.name, &TrialRecord::path(run), |_| self.record(run))
        else {
            return Ok(false);
        };
        if record.corpora.is_empty()
            && let Ok(corpora) = self.corpora.of_record(run)
        {
            record.corpora = corpora;
            record.write(self.folder, run)?;
            self.console.note(format!(
                "{}: its record had no fingerprints of its corpora, and now has the current \
                 ones. If you have edited one since it was trained, run it without --keep.",
                run.name
            ));
        }
        Ok(true)
    }

    /// Writes each run's record as soon as it has finished.
    pub(crate) fn train_all(
        &self,
        runs: &[&Run],
        at_once: usize,
        evaluator: &Evaluator,
    ) -> Result<()> {
        let advice = match evaluator.backend {
            Backend::Cpu => " On the CPU, one on a base-size encoder takes an hour or more.",
            _ => "",
        };
        (self.console).say(format!("Runs to train: {}.{advice}", runs.len()));
        let scheduler = Scheduler::new(at_once.min(runs.len()), self.console);
        scheduler.run(runs, |run| {
            self.finish(run, evaluator).context(run.name.clone())
        })?;
        Ok(())
    }

    fn finish(&self, run: &Run, evaluator: &Evaluator) -> Result<()> {
        let corpora = self.corpora.of_record(run)?;
        let model = self.model(run, evaluator)?;
        let dev = evaluator.measure(&model, Split::Dev)?;
        TrialRecord::new(run, corpora, evaluator.backend, &model, dev)?.write(self.folder, run)
    }

    /// Trains a run's model unless it is in the cache, where a stopped run also has its checkpoint.
    fn model(&self, run: &Run, evaluator: &Evaluator) -> Result<ModelFiles> {
        let (name, corpora) = (&run.name, self.corpora.of_model(run)?);
        let in_cache = |parent: &str, key: &str| -> PathBuf {
            let (backend, version) = (evaluator.backend, SpanRanker::VERSION);
            (evaluator.fetcher.cache_dir())
                .join(format!("{parent}/{name}-{backend}-{key}-{version}"))
        };
        let folder = in_cache(
            "search",
            &digest(serde_json::to_vec(&(&run.key, &corpora))?),
        );
        let _lock = lock_run(name, &folder, self.console)?;
        adopt_released(&in_cache("ideas", &run.key), &folder, &corpora)?;
        if !ModelFiles::exist_in(&folder) {
            let mut config = run.config.clone();
            if let Some(start) = &run.start {
                config = config.starting_from(self.model(start, evaluator)?);
            }
            let report = self.console.training(name, config.epochs().get());
            let pipeline =
                TrainingPipeline::new(evaluator.fetcher.clone(), evaluator.device.clone());
            pipeline.train(&config, &evaluator.benchmarks.ontogum, &folder, report)?;
        }
        (self.console).say(format!("{name}: the model is in {}.", folder.display()));
        Ok(ModelFiles::read(&folder)?)
    }
}

/// Moves what release 0.1.0 cached, under a key without the corpora, to the run's `folder`, unless
/// it is a model of other corpora. A checkpoint's own name already depends on them. Neither has a
/// fingerprint of GAP.
fn adopt_released(released: &Path, folder: &Path, corpora: &Fingerprints) -> Result<()> {
    if folder.exists() || !released.exists() {
        return Ok(());
    }
    if ModelFiles::exist_in(released) {
        let training = ModelFiles::read(released)?.training().to_string();
        let has_changed = |(name, fingerprint): (&String, &String)| {
            name != GAP && !training.contains(fingerprint)
        };
        if corpora.iter().any(has_changed) {
            return Ok(());
        }
    }
    Ok(fs_err::rename(released, folder)?)
}
