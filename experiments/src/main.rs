//! Trains the models, scores them, and writes the papers' tables and figures.

mod backends;
mod bench;
mod catalogue;
mod cli;
mod console;
mod evaluation;
mod families;
mod figures;
mod inputs;
mod outcome;
mod output;
mod page;
mod pages;
mod plot;
mod predictions;
mod record;
mod runner;
mod runs;
mod shipped;
mod shipping;
mod tables;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use triad_data::Split;

use crate::backends::guarded;
use crate::catalogue::Catalogue;
use crate::cli::{Arguments, Command, Target};
use crate::console::Console;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::pages::Pages;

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
        Some(Command::Ideas(request)) => shipping::search(request, &console),
        Some(Command::Cards(request)) => shipping::cards(request, &console),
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
    let setup = &arguments.setup;
    let shows_test = arguments.wants(Target::Table2) || arguments.wants(Target::Table3);
    let last_split = if shows_test { Split::Test } else { Split::Dev };
    let catalogue =
        Catalogue::load(setup.profile)?.with_variants(&arguments.variant, last_split)?;
    let mut catalogue = catalogue.with_batch(setup.batch);
    let mut inputs = Inputs::load(setup, console)?;
    if inputs.documents().all(|document| document.tags().is_none()) {
        catalogue.merge_untagged_models();
    }
    let shipped = match arguments.wants(Target::Table2) {
        true => shipped::open(&mut inputs, &catalogue, console)?,
        false => Vec::new(),
    };
    let pages = Pages::new(arguments, &catalogue, &inputs)?;
    let needs = pages.needs();
    if catalogue.any_span_ranker(&needs) {
        inputs.load_second_vectors(setup, console)?;
    }
    let output = Output::open(arguments, &inputs)?;
    let kept = output.record_folders();
    let kept = if arguments.keep { &kept[..] } else { &[] };
    let train = || runner::run_all(&needs, shipped, kept, &catalogue, &inputs, console);
    let runs = guarded(inputs.backend, train)?;

    let lock = output.lock(|| console.say("Waiting for another process to write its results."))?;
    let made = pages.make(&runs, &inputs, &output)?;
    output.write(&made.files, lock)?;

    console.print(&made.printed.join("\n"))?;
    for note in inputs.fallbacks.iter().chain(&made.notes) {
        console.note(note);
    }
    console.say(format!(
        "Wrote {}. Start at {}.",
        output.folder.display(),
        output.index().display()
    ));
    Ok(())
}
