//! `triad completions`.

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::console;

/// Print a tab-completion script for a shell
///
/// For bash, add `source <(triad completions bash)` to ~/.bashrc.
#[derive(Args)]
pub(crate) struct Arguments {
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, mut command: clap::Command) -> Result<()> {
    // Clap panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "triad", &mut script);
    Ok(console::print(&String::from_utf8_lossy(&script))?)
}
