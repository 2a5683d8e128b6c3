//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, ValueEnum};
use clap_complete::Shell;
use triad_data::{ClusterField, Format};
use triad_scoring::{Matching, Rules, Singletons};

/// Finds who is who in English text, and scores and converts coreference files.
///
/// The formats are plain text, JSON lines with offsets, CoNLL-2012, CoNLL-U and e2e-coref's. A
/// file's format is told from its content. The exit code is 1 for bad input and 2 for bad usage.
#[derive(Parser)]
#[command(name = "triad", version)]
pub(crate) enum Command {
    #[cfg(feature = "models")]
    #[command(flatten)]
    Model(crate::models::Command),
    /// Score a response against a key, and explain the score
    Score(Score),
    /// Take the arguments of the CoNLL reference scorer, scorer.pl, and print its results
    ///
    /// The word `conll-scorer` may be left out, so that a script needs only its path changed.
    ConllScorer(ConllScorer),
    /// Convert files to another format, and say what that cannot hold
    Convert(Convert),
    /// Print a script that lets a shell complete these commands
    ///
    /// For bash, add `source <(triad completions bash)` to ~/.bashrc.
    Completions { shell: Shell },
}

#[derive(Args)]
pub(crate) struct Score {
    /// The true entities: a file, a folder, or - for standard input
    pub key: PathBuf,
    /// The system's entities, in any format. Of e2e lines, `predicted_clusters` is read if present
    pub response: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Whether entities of one mention are scored
    #[arg(long, default_value = "keep",
          value_parser = one_of([("keep", Singletons::Keep), ("drop", Singletons::Drop)]))]
    pub singletons: Singletons,
    /// A mention matches with the same words, with a part of them that holds the head, or with the
    /// same head
    #[arg(long = "match", value_name = "MATCH", default_value = "exact", value_parser = one_of(MATCHINGS))]
    pub matching: Matching,
    /// Whose answers to give for repeated mentions and for BLANC with one kind of pair [default:
    /// corefud for a key in CoNLL-U, and otherwise conll]
    #[arg(long, value_parser = one_of(RULES))]
    pub rules: Option<Rules>,
    /// Add the scores of each document or genre. May be repeated
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    pub by: Vec<Grouping>,
    /// Compare the response with another, by a paired bootstrap over the documents
    #[arg(long, value_name = "OTHER")]
    pub compare: Option<PathBuf>,
    /// The bootstrap's draws
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "compare",
          value_parser = clap::value_parser!(u32).range(100..=1_000_000))]
    pub resamples: u32,
    /// Count the mistakes by kind, and show the commonest. With --json, list them all
    #[arg(long)]
    pub explain: bool,
    /// Write a page with the scores, the mistakes, and the key and response side by side
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// What to do about a document that only one side has
    #[arg(long, value_name = "ACTION", default_value = "error")]
    pub unpaired: Unpaired,
}

pub(crate) const MATCHINGS: [(&str, Matching); 3] = [
    ("exact", Matching::Exact),
    ("partial", Matching::Partial),
    ("head", Matching::Head),
];
pub(crate) const RULES: [(&str, Rules); 2] = [("conll", Rules::Conll), ("corefud", Rules::Corefud)];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Grouping {
    Document,
    Genre,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Unpaired {
    /// Give no score
    Error,
    /// Leave it out, and say so
    Skip,
    /// Score a key's document against no entities, leave a response's out, and say so
    Empty,
}

impl From<Unpaired> for triad_evaluation::Unpaired {
    fn from(choice: Unpaired) -> Self {
        match choice {
            Unpaired::Error => Self::Error,
            Unpaired::Skip => Self::Skip,
            Unpaired::Empty => Self::Empty,
        }
    }
}

#[derive(Args)]
pub(crate) struct ConllScorer {
    /// `all` is every one but LEA, as in the original
    #[arg(ignore_case = true)]
    pub metric: ConllMetric,
    /// The true entities
    pub key: PathBuf,
    /// The system's entities
    pub response: PathBuf,
    /// One document to score, or `none` for just the totals [default: show every document]
    #[arg(allow_hyphen_values = true)]
    pub name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ConllMetric {
    Muc,
    Bcub,
    Ceafm,
    Ceafe,
    Blanc,
    Lea,
    All,
}

#[derive(Args)]
pub(crate) struct Convert {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT",
          value_parser = formats(|_| true))]
    pub to: Format,
    /// Write here, not to standard output. A folder gets a file for each input file: one that
    /// exists, ends in /, or has no extension when there are several inputs or a folder
    #[arg(long, short, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Which entities of e2e lines to convert [default: predicted, if there are any]
    #[arg(long, value_parser = one_of([("gold", ClusterField::Gold), ("predicted", ClusterField::Predicted)]))]
    pub clusters: Option<ClusterField>,
}

pub(crate) fn parse() -> Command {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let first = words.get(1).and_then(|word| word.to_str());
    if first.is_some_and(|word| ConllMetric::from_str(word, true).is_ok()) {
        words.insert(1, "conll-scorer".into());
    }
    let command = Command::parse_from(words);
    let inputs: Vec<&PathBuf> = match &command {
        Command::Score(score) => [&score.key, &score.response]
            .into_iter()
            .chain(&score.compare)
            .collect(),
        Command::ConllScorer(scorer) => vec![&scorer.key, &scorer.response],
        Command::Convert(convert) => convert.inputs.iter().collect(),
        #[cfg(feature = "models")]
        Command::Model(command) => command.inputs().iter().collect(),
        Command::Completions { .. } => Vec::new(),
    };
    if inputs
        .iter()
        .filter(|path| is_standard_stream(path))
        .count()
        > 1
    {
        let message = "standard input, `-`, can be read only once";
        Command::command()
            .error(ErrorKind::ArgumentConflict, message)
            .exit();
    }
    command
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // Clap panics if it cannot write, as when a reader has left.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "triad", &mut script);
    Ok(crate::console::print(&String::from_utf8_lossy(&script))?)
}

pub(crate) fn name_in<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    let named = choices.iter().find(|(_, choice)| *choice == value);
    named.map_or("other", |&(name, _)| name)
}

pub(crate) fn formats(is_offered: fn(Format) -> bool) -> impl TypedValueParser<Value = Format> {
    let offered = Format::ALL.iter().filter(|&&format| is_offered(format));
    one_of(Vec::from_iter(
        offered.map(|&format| (format.name(), format)),
    ))
}

/// For the libraries' enums, which know nothing of Clap.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| *name == given);
        chosen.map(|&(_, value)| value).ok_or("not a choice")
    })
}
