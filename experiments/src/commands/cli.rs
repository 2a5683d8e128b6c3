//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::{bench, calibrate, cards, search, speakers, types};
use crate::config::{Setup, Target};

/// Trains the dyad, triad and span-ranking networks, scores them, and writes the papers' tables
/// and figures.
///
/// Finished runs are reused from the cache, and an interrupted one resumes.
#[derive(Debug, Parser)]
#[command(name = "experiments", version)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(disable_help_subcommand = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// What to make
    #[arg(required = true)]
    pub(crate) targets: Vec<Target>,

    #[command(flatten)]
    pub(crate) setup: Setup,

    /// Train each network with the seeds 1 to N, and add the mean and standard deviation
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100))]
    pub(crate) seeds: u64,

    /// Add a row to each table: a TOML file of differences from a named base. May be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) variant: Vec<PathBuf>,

    /// Where to write [default: results for a named real corpus with every other setting at its
    /// default, and out otherwise]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,

    /// Let a record in the output folder or in results stand in for its run, if its key matches
    #[arg(long)]
    pub(crate) keep: bool,

    /// Train nothing, and report as much of the study as the kept records allow
    #[arg(long, requires = "keep")]
    pub(crate) partial: bool,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// List the back ends and their devices, and try a small network on each
    Backends {
        /// Print a JSON object for each line of the list
        #[arg(long)]
        json: bool,
    },
    /// Train the trials of the model search, and compare them on dev
    Search(search::Search),
    /// The earlier name of `search`, which also writes the table under its earlier name
    #[command(hide = true)]
    Ideas(search::Search),
    /// Fit the calibration of the shipped models, or of your own, on the dev splits
    Calibrate(calibrate::Calibrate),
    /// Train the entity type head of the shipped models, or of your own
    Types(types::Types),
    /// Fit the ranker of quotations' speakers on LitBank, and score it
    Speakers(speakers::Speakers),
    /// Score the shipped models, or your own, on OntoGUM, LitBank and GAP
    Cards(cards::Cards),
    /// This program's side of `just bench`, which is its only stable interface
    #[command(hide = true)]
    Bench(bench::Request),
}

impl Arguments {
    pub(crate) fn wants(&self, target: Target) -> bool {
        let has = |target| self.targets.contains(&target);
        has(target)
            || (target != Target::Study && has(Target::All))
            || (target == Target::Figures && has(Target::Ablation))
    }
}
