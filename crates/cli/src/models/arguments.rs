//! The arguments of the commands that run a model.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgAction, ArgGroup, Args, Subcommand, ValueHint};
use triad_data::Format;
use triad_models::{Backend, Scheme};

use crate::arguments::{formats, one_of};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find who is who in a text
    ///
    /// On a terminal it shows the text with its entities marked, and in a pipe it writes JSON
    /// lines. The first use of a model downloads its encoder.
    #[command(after_help = RESOLVE_EXAMPLES)]
    Resolve(Resolve),
    /// Replace pronouns with the names of their entities
    Rewrite(Rewrite),
    /// Train a model from a config, or fine-tune one on your own corpus
    ///
    /// A run that is stopped goes on from its last epoch when the same command is given again.
    Train(Train),
    /// Download what a model or a corpus needs, for use without a network
    Fetch(Fetch),
}

const SCHEMES: [(&str, Scheme); 2] = [
    ("ontonotes", Scheme::OntoNotes),
    ("litbank", Scheme::LitBank),
];

const RESOLVE_EXAMPLES: &str = r#"Examples:
  echo "Ilse sold her kayak." | triad resolve
  triad resolve notes/ > entities.jsonl
  triad resolve story.txt --model accurate --to html > story.html"#;

#[derive(Args)]
pub(crate) struct Sources {
    /// Files, folders, or - for standard input: plain text, JSON lines, or any tokenised format
    #[arg(value_name = "FILE|DIR", default_value = "-")]
    pub inputs: Vec<PathBuf>,
    /// `fast`, `accurate`, or a folder that `triad train` wrote
    #[arg(long, value_name = "MODEL", default_value = "fast")]
    pub model: PathBuf,
    /// What counts as a mention. With litbank, only people, places, organisations and vehicles do
    /// [default: ontonotes, or your own model's first]
    #[arg(long, value_name = "SCHEME", value_parser = one_of(SCHEMES))]
    pub scheme: Option<Scheme>,
    /// The format to read [default: told from the content]
    #[arg(long, value_name = "FORMAT", value_parser = formats(|format| format != Format::Html))]
    pub from: Option<Format>,
    /// The most words to read at once. Links cross from one window to the next [default: 2048]
    #[arg(long, value_name = "WORDS")]
    pub window: Option<NonZeroUsize>,
    /// Take no short cut, and run the encoder in 32 bits: several times slower
    #[arg(long)]
    pub plain: bool,
}

#[derive(Args)]
pub(crate) struct Resolve {
    #[command(flatten)]
    pub sources: Sources,
    /// The format to write [default: text on a terminal, and otherwise json]
    #[arg(long, value_name = "FORMAT", value_parser = formats(|_| true))]
    pub to: Option<Format>,
    /// Whether a mention that corefers with no other is an entity
    #[arg(long = "singletons", value_name = "SINGLETONS", default_value = "drop",
          action = ArgAction::Set, value_parser = one_of([("keep", true), ("drop", false)]))]
    pub keeps_singletons: bool,
    /// Link the mentions that the input marks, and find no others. A dyad or a triad needs this
    #[arg(long)]
    pub given_mentions: bool,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub(crate) struct Rewrite {
    #[command(flatten)]
    pub sources: Sources,
    /// With json, a line for each document has its old text, its new text and the edits
    #[arg(long, value_name = "FORMAT", default_value = "text",
          value_parser = formats(|format| matches!(format, Format::Text | Format::Json)))]
    pub to: Format,
    /// Use the entities that the input marks, and no model
    #[arg(long, conflicts_with_all = ["model", "scheme"])]
    pub given_entities: bool,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub(crate) struct Fetch {
    /// `fast`, `accurate`, a model's folder, or one of the corpora ontogum, gum, litbank and gap
    #[arg(value_name = "MODEL|CORPUS", default_value = "fast")]
    pub names: Vec<PathBuf>,
    #[command(flatten)]
    pub network: Network,
}

#[derive(Args)]
#[command(group = ArgGroup::new("start").required(true).multiple(true))]
pub(crate) struct Train {
    /// ontogum, gum, litbank, sample, or a folder or file of annotated documents. Without a dev
    /// split, every tenth document is held out
    #[arg(long, value_name = "NAME|PATH")]
    pub corpus: PathBuf,
    /// The folder to write the model to
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    /// Train as this TOML file describes: a new model, or with --init that one further
    #[arg(long, value_name = "FILE", group = "start")]
    pub config: Option<PathBuf>,
    /// Fine-tune `fast`, `accurate`, or the model in a folder
    #[arg(long, value_name = "MODEL", group = "start")]
    pub init: Option<PathBuf>,
    /// Passes over the corpus [default: the config's, or 8 with --init]
    #[arg(long, value_name = "N")]
    pub epochs: Option<NonZeroUsize>,
    /// Decides the first weights, the order of documents and dropout [default: the config's, or 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub(crate) struct Machine {
    /// The most threads to work on. The results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Where the network runs: cpu, wgpu, cuda, torch or torch-cuda
    #[arg(long, default_value_t)]
    pub backend: Backend,
    /// Which of the back end's devices, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub device: usize,
    #[command(flatten)]
    pub network: Network,
}

#[derive(Args)]
pub(crate) struct Network {
    /// Do not touch the network
    #[arg(long)]
    pub offline: bool,
}
