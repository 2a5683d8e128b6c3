//! Trains the models, scores them, and writes the papers' tables and figures.
//!
//! Each module imports only those above it in this list:
//!
//! 1. [`console`] prints results, notes and progress.
//! 2. [`config`] says what to run.
//! 3. [`store`] reads and writes the records of finished runs.
//! 4. [`run`] trains and scores whatever has no record.
//! 5. [`report`] turns records into tables and figures.
//! 6. [`commands`] parses the command line and calls the stages.
//!
//! ```text
//! cargo run -p experiments -- table2 --corpus sample --profile smoke
//! ```

mod commands;
mod config;
mod console;
mod report;
mod run;
mod store;

use std::process::ExitCode;

use crate::console::Console;

/// Tensors are large and short-lived. The system's allocator hands their pages back to the
/// kernel and faults them in again at every step.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let console = Console::new();
    match commands::run(&console) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console.error(&error);
            ExitCode::FAILURE
        }
    }
}
