//! The `triad` command.

mod arguments;
mod conll_scorer;
mod console;
mod convert;
#[cfg(feature = "models")]
mod models;
mod output;
mod score;

use std::io;
use std::process::ExitCode;

use crate::arguments::Command;

fn main() -> ExitCode {
    let outcome = match arguments::parse() {
        #[cfg(feature = "models")]
        Command::Model(command) => command.run(),
        Command::Score(arguments) => score::run(&arguments),
        Command::ConllScorer(arguments) => conll_scorer::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Completions { shell } => arguments::print_completions(shell),
    };
    let reader_left = |error: &anyhow::Error| {
        (error.downcast_ref::<io::Error>()).is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
    };
    match outcome {
        Err(error) if !reader_left(&error) => {
            console::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
