//! Trains the runs of the model search, and measures them on dev.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use triad_data::Split;
use triad_fetch::write_atomically;
use triad_models::{Backend, ModelFiles, SpanRanker};
use triad_training::Workshop;

use super::benchmarks::Meter;
use crate::config::trials::Run;
use crate::console::Console;
use crate::store::{CODE, TrialRecord, VERSION, to_json};

pub(crate) fn train_all(
    runs: &[&Run],
    at_once: usize,
    meter: &Meter,
    folder: &Path,
    console: &Console,
) -> Result<()> {
    let advice = match meter.backend {
        Backend::Cpu => " On the CPU, one on a base-size encoder takes an hour or more.",
        _ => "",
    };
    console.say(format!("Runs to train: {}.{advice}", runs.len()));
    let threads = (rayon::current_num_threads() / at_once.min(runs.len())).max(1);
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let train = |run: &Run| {
        let record = train_one(run, meter, console).context(run.name.clone())?;
        anyhow::Ok(write_atomically(
            TrialRecord::path(folder, run),
            to_json(&record)?.as_bytes(),
        )?)
    };
    // A thread that waited on another pool would take up a second run meanwhile.
    let alone = |run: &&Run| {
        let work = || pool(threads)?.install(|| train(run));
        let outcome = std::thread::scope(|scope| scope.spawn(work).join());
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    };
    // One run's failure does not stop the others.
    let outcomes: Vec<_> = pool(at_once)?.install(|| runs.iter().par_bridge().map(alone).collect());
    outcomes.into_iter().collect()
}

fn train_one(run: &Run, meter: &Meter, console: &Console) -> Result<TrialRecord> {
    let files = model_of(run, meter, console)?;
    Ok(TrialRecord {
        version: VERSION,
        key: run.key.clone(),
        code: CODE,
        backend: meter.backend.to_string(),
        recipe: serde_json::to_value(&run.settings)?,
        curve: files.training()["curve"].clone(),
        model: files.fingerprint(),
        dev: meter.measure(&files, Split::Dev)?,
    })
}

/// Trains it unless it is in the cache, where a stopped run also has its checkpoint.
fn model_of(run: &Run, meter: &Meter, console: &Console) -> Result<ModelFiles> {
    let (name, backend, key) = (&run.name, meter.backend, &run.key);
    let folder = format!("ideas/{name}-{backend}-{key}-{}", SpanRanker::VERSION);
    let folder = meter.fetcher.cache_dir().join(folder);
    if !ModelFiles::exist_in(&folder) {
        let mut recipe = run.recipe.clone();
        if let Some(start) = &run.start {
            recipe = recipe.starting_from(model_of(start, meter, console)?);
        }
        let report = console.training(name, recipe.epochs().get());
        let workshop = Workshop::new(meter.fetcher.clone(), meter.device.clone());
        workshop.train(&recipe, &meter.benchmarks.ontogum, &folder, report)?;
    }
    console.say(format!("{name}: the model is in {}.", folder.display()));
    Ok(ModelFiles::read(&folder)?)
}
