//! `search`: trains each trial of the model search, and measures it on dev.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::machine::Machine;
use crate::config::trials::{self, Trial};
use crate::console::Console;
use crate::report::output::Output;
use crate::report::search;
use crate::run::{SearchRunner, guarded};

/// Among the results, beside those of the corpora.
const FOLDER: &str = "models";

#[derive(Debug, Args)]
pub(crate) struct Search {
    /// The trials to train. The others are shown if they have a record [default: all]
    #[arg(value_name = "TRIAL")]
    names: Vec<String>,

    /// The file of trials
    #[arg(long, value_name = "FILE", default_value = "experiments/search.toml")]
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

/// `copy` names a second file for the table.
pub(crate) fn search(request: &Search, copy: Option<&str>, console: &Console) -> Result<()> {
    let trials = trials::read(&request.file)?;
    for name in &request.names {
        let is_known = trials.iter().any(|trial| trial.name == *name);
        ensure!(is_known, "{} has no trial `{name}`", request.file.display());
    }
    let output = Output::within(request.out.clone(), FOLDER)?;
    output.prepare()?;
    let folder = &output.folder;
    let runner = SearchRunner::new(folder, request.machine.locations(console)?, console);
    let is_wanted =
        |trial: &&Trial| request.names.is_empty() || request.names.contains(&trial.name);
    let mut to_train = Vec::new();
    for run in trials
        .iter()
        .filter(is_wanted)
        .flat_map(|trial| &trial.runs)
    {
        if !(request.keep && runner.keep(run)?) {
            to_train.push(run);
        }
    }
    if !to_train.is_empty() {
        let evaluator = request.machine.evaluator(console)?;
        let train = || runner.train_all(&to_train, request.at_once.into(), &evaluator);
        guarded(evaluator.backend, train)?;
    }

    // The records are read under the lock, since another process may be training other trials.
    let lock = output.lock(|| console.say("Waiting for another process to write its results."))?;
    let records =
        |trial: &Trial| (trial.runs.iter().filter_map(|run| runner.record(run).ok())).collect();
    let page = search::page(&trials, &Vec::from_iter(trials.iter().map(records)))?.markdown();
    let names = [search::PAGE].into_iter().chain(copy);
    let files = names.map(|name| (name.into(), page.clone().into()));
    output.write(&files.collect(), lock)?;
    console.print(&page)?;
    console.say(format!("Wrote {}.", folder.join(search::PAGE).display()));
    Ok(())
}
