//! The `triad` command: arguments and printing, over the library crates.
//!
//! [`commands`] has a module for each subcommand, with its arguments. The other modules hold what
//! several subcommands share. Without the feature `models`, only scoring and converting are built.
//!
//! ```text
//! echo "Ilse sold her kayak." | triad resolve
//! ```

mod arguments;
mod columns;
mod commands;
mod console;
mod corpus;
#[cfg(feature = "models")]
mod models;
mod output;

use std::io;
use std::process::ExitCode;

/// Training frees and reallocates large buffers at every step, and the system's allocator would
/// hand each back to the kernel.
#[cfg(feature = "models")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match commands::parse().run() {
        Err(error) if !is_broken_pipe(&error) => {
            console::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    (error.downcast_ref::<io::Error>())
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
