//! `ideas`: trains each recipe of the search, and measures it on dev.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::machine::Machine;
use crate::config::trials::{self, Idea};
use crate::console::Console;
use crate::report::output::{IDEAS_PAGE, Output};
use crate::report::search;
use crate::run::guarded;
use crate::run::search::train_all;
use crate::store::TrialRecord;

/// Among the results, beside those of the corpora.
const FOLDER: &str = "models";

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

pub(crate) fn search(request: &Search, console: &Console) -> Result<()> {
    let ideas = trials::read(&request.file)?;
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
    let runs = runs.filter(|run| !request.keep || TrialRecord::read(folder, run).is_none());
    let runs = Vec::from_iter(runs);
    if !runs.is_empty() {
        let meter = request.machine.meter(console)?;
        let train = || train_all(&runs, request.at_once.into(), &meter, folder, console);
        guarded(meter.backend, train)?;
    }

    let lock = output.lock(|| console.say("Waiting for another process to write its results."))?;
    let records = |idea: &Idea| {
        (idea
            .runs
            .iter()
            .filter_map(|run| TrialRecord::read(folder, run)))
        .collect()
    };
    let page = search::page(&ideas, &Vec::from_iter(ideas.iter().map(records)))?.markdown();
    output.write(&[(IDEAS_PAGE.into(), page.clone().into())].into(), lock)?;
    console.print(&page)?;
    console.say(format!("Wrote {}.", folder.join(IDEAS_PAGE).display()));
    Ok(())
}
