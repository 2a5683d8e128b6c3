//! The command line, and a module for each command.

mod backends;
mod bench;
mod calibrate;
mod cards;
mod cli;
mod machine;
mod pages;
mod reproduce;
mod search;
mod speakers;
mod types;

use anyhow::Result;
use clap::Parser;

use self::cli::{Arguments, Command};
use crate::console::Console;

/// Runs the command that the process's arguments name.
pub(crate) fn run(console: &Console) -> Result<()> {
    let arguments = Arguments::parse();
    match &arguments.command {
        Some(Command::Backends { json }) => backends::list(*json, console),
        // Inside the thread pool, as a run is.
        Some(Command::Bench(request)) => rayon::scope(|_| bench::answer(request, console)),
        Some(Command::Search(request)) => search::search(request, None, console),
        Some(Command::Ideas(request)) => search::search(request, Some("ideas.md"), console),
        Some(Command::Calibrate(request)) => calibrate::calibrate(request, console),
        Some(Command::Types(request)) => types::types(request, console),
        Some(Command::Cards(request)) => cards::cards(request, console),
        Some(Command::Speakers(request)) => speakers::speakers(request, console),
        None => reproduce::run(&arguments, console),
    }
}
