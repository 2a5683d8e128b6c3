//! The options that decide what is trained and reported.

use std::fmt;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use triad_models::Backend;

/// What is trained, on what, and where.
#[derive(Debug, Args)]
pub(crate) struct Setup {
    /// ontogum, gum, litbank, sample, or a folder [default: ontogum, or sample if that is
    /// unavailable]
    #[arg(long, value_name = "NAME|PATH")]
    pub(crate) corpus: Option<PathBuf>,

    /// How large the networks are and how long they train
    #[arg(long, default_value_t)]
    pub(crate) profile: Profile,

    /// Where the networks run: cpu, wgpu, cuda, torch or torch-cuda
    #[arg(long, default_value_t)]
    pub(crate) backend: Backend,

    /// Which of the back end's devices, by its number in the list that `backends` prints
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) device: usize,

    /// Batch size, in documents. A larger one keeps a GPU busier, and makes fewer steps [default: 1,
    /// or what a variant sets]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=64))]
    pub(crate) batch: Option<u16>,

    /// minilm, t5, glove, learned, or a GloVe or word2vec text file [default: minilm, or learned if
    /// that is unavailable]
    #[arg(long, value_name = "NAME|PATH")]
    pub(crate) vectors: Option<PathBuf>,

    /// Span ranking's second word vectors, named in the same way [default: t5, or learned if
    /// that is unavailable or --vectors is learned]
    #[arg(long, value_name = "NAME|PATH")]
    pub(crate) second_vectors: Option<PathBuf>,

    /// Model-labelled text for the largest point of the study's size curve: a CoNLL, CoNLL-U or
    /// JSON lines file, such as `triad resolve --to e2e` writes
    #[arg(long, value_name = "FILE")]
    pub(crate) silver: Option<PathBuf>,

    /// Do not touch the network
    #[arg(long)]
    pub(crate) offline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Target {
    /// Our systems beside the published rows
    Table2,
    /// The dyad against the triad, with intervals
    Table3,
    /// The effect of each component of span ranking and of the triad, on dev, and every figure
    Ablation,
    /// Mention recall, head attention, cuts, dendrograms, entity sizes and learning curves
    Figures,
    /// All of the above
    All,
    /// Why the triad's gain does not show: seeds, a search, training size, the authors' baseline
    /// and transitivity
    Study,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Profile {
    /// Tiny networks, for a first look
    Smoke,
    /// The committed results, in minutes on a laptop
    #[default]
    Cpu,
    /// The published sizes and schedules, for a GPU
    Paper,
}

impl Target {
    /// Those of `all`, in the order of the index.
    pub(crate) const PAGES: [Self; 4] = [Self::Table2, Self::Table3, Self::Ablation, Self::Figures];
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}

fn write_name(value: &impl ValueEnum, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str(value.to_possible_value().ok_or(fmt::Error)?.get_name())
}
