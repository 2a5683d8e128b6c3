//! Trains the models, scores them, and writes the papers' tables and figures.

mod backends;
mod bench;
mod catalogue;
mod cli;
mod console;
mod decoding;
mod evaluation;
mod figures;
mod guard;
mod inputs;
mod output;
mod page;
mod plot;
mod predictions;
mod record;
mod runner;
mod runs;
mod tables;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::catalogue::Catalogue;
use crate::cli::{Arguments, Command, Target};
use crate::console::Console;
use crate::guard::guarded;
use crate::inputs::Inputs;
use crate::output::{Files, Output};
use crate::tables::Table;

/// Tensors are large and short-lived. The system's allocator hands their pages back to the
/// kernel and faults them in again at every step.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let console = Console::new();
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        Some(Command::Backends { json }) => backends::list(*json, &console),
        // Inside the pool of threads, as a run is.
        Some(Command::Bench(request)) => rayon::scope(|_| bench::answer(request, &console)),
        None => run(&arguments, &console),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console.error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let catalogue = Catalogue::load(arguments.setup.profile)?.with_batch(arguments.setup.batch);
    let inputs = Inputs::load(&arguments.setup, console)?;
    let output = Output::open(arguments, &inputs)?;
    let train = || runner::run_all(arguments, &catalogue, &inputs, &output, console);
    let runs = guarded(inputs.backend, train)?;

    // Every target shares the runs, so one that is already in the folder is made again rather
    // than left beside predictions that it does not describe.
    let lock = output.lock(|| console.say("Waiting for another process to write its results."))?;
    let is_due = |target| arguments.wants(target) || output.has(target);
    let mut files = Files::new();
    runs.add_files(&mut files)?;
    let setup = inputs.describe(&catalogue);
    let mut printed = Vec::new();
    for definition in tables::ALL.iter().filter(|table| is_due(table.target)) {
        let markdown = Table::new(definition, &runs, &inputs, &setup)?.add_files(&mut files)?;
        printed.extend(arguments.wants(definition.target).then_some(markdown));
    }
    if is_due(Target::Figures) {
        figures::add_files(&runs, &inputs, &setup, &mut files)?;
    }
    output.write(&files, lock)?;

    console.print(&printed.join("\n"))?;
    for fallback in &inputs.fallbacks {
        console.note(fallback);
    }
    console.say(format!(
        "Wrote {}. Start at {}.",
        output.folder.display(),
        output.index().display()
    ));
    Ok(())
}
