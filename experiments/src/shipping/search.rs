//! `ideas`: trains each recipe of the search, and measures it on dev.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use triad_data::Split;
use triad_fetch::write_atomically;
use triad_models::{Backend, ModelFiles, Predictor, SpanRanker};
use triad_training::Workshop;

use super::ideas::{self, Idea, Run};
use super::measure::{Measures, Meter};
use super::{Machine, gains};
use crate::backends::guarded;
use crate::console::Console;
use crate::output::{IDEAS_PAGE, Output};
use crate::record::{VERSION, read_json, to_json};

/// Among the results, beside those of the corpora.
const FOLDER: &str = "models";

/// The versions of the code that trains a model, and of that which runs it.
const CODE: [u32; 2] = [SpanRanker::VERSION, Predictor::VERSION];

#[derive(Debug, Args)]
pub(crate) struct Search {
    /// The ideas to train. The others are shown if they have a record [default: all]
    #[arg(value_name = "IDEA")]
    names: Vec<String>,

    /// The file of ideas
    #[arg(long, value_name = "FILE", default_value = "experiments/ideas.toml")]
    file: PathBuf,

    /// Where to write
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,

    /// Let a record in the output folder stand in for its run, if its key matches
    #[arg(long)]
    keep: bool,

    /// How many runs train side by side. Each takes several gigabytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    at_once: u8,

    #[command(flatten)]
    machine: Machine,
}

/// What a finished run leaves behind.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    key: String,
    code: [u32; 2],
    pub(super) backend: String,
    recipe: serde_json::Value,
    curve: serde_json::Value,
    /// The fingerprint of the model that came out.
    model: String,
    pub(super) dev: Measures,
}

pub(crate) fn search(request: &Search, console: &Console) -> Result<()> {
    let ideas = ideas::read(&request.file)?;
    for name in &request.names {
        let is_known = ideas.iter().any(|own| own.name == *name);
        ensure!(is_known, "{} has no idea `{name}`", request.file.display());
    }
    let output = Output::within(request.out.clone(), FOLDER)?;
    output.prepare()?;
    let folder = &output.folder;
    let is_wanted = |name: &String| request.names.is_empty() || request.names.contains(name);
    let wanted = ideas.iter().filter(|own| is_wanted(&own.name));
    let runs = wanted.flat_map(|own| &own.runs);
    let runs = runs.filter(|run| !request.keep || Record::read(folder, run).is_none());
    let runs = Vec::from_iter(runs);
    if !runs.is_empty() {
        let meter = request.machine.meter(console)?;
        let train = || train_all(&runs, request.at_once.into(), &meter, folder, console);
        guarded(meter.backend, train)?;
    }

    let lock = output.lock(|| console.say("Waiting for another process to write its results."))?;
    let records =
        |idea: &Idea| (idea.runs.iter().filter_map(|run| Record::read(folder, run))).collect();
    let page = gains::page(&ideas, &Vec::from_iter(ideas.iter().map(records)))?.markdown();
    output.write(&[(IDEAS_PAGE.into(), page.clone().into())].into(), lock)?;
    console.print(&page)?;
    console.say(format!("Wrote {}.", folder.join(IDEAS_PAGE).display()));
    Ok(())
}

fn train_all(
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
        let record = Record::train(run, meter, console).context(run.name.clone())?;
        anyhow::Ok(write_atomically(
            Record::path(folder, run),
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

impl Record {
    fn path(folder: &Path, run: &Run) -> PathBuf {
        folder.join(format!("runs/{}.json", run.name))
    }

    /// `None` unless there is one of this very run.
    fn read(folder: &Path, run: &Run) -> Option<Self> {
        (read_json(&Self::path(folder, run)).ok())
            .filter(|own: &Self| own.key == run.key && own.code == CODE)
    }

    fn train(run: &Run, meter: &Meter, console: &Console) -> Result<Self> {
        let files = model_of(run, meter, console)?;
        Ok(Self {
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
