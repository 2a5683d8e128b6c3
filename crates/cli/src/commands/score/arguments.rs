//! The arguments of `triad score`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use triad_evaluation::Zeros;
use triad_scoring::{Matching, Rules, Singletons};

use crate::arguments::one_of;
use crate::corpus::CorpusArguments;

/// Score predicted entities against gold ones: MUC, B³, CEAF, BLANC, LEA and CoNLL F1
#[derive(Args)]
#[command(after_help = "More: docs/guide/scoring.md")]
pub(crate) struct Arguments {
    /// The gold annotation: a file, a folder, - for standard input, or one of the corpora ontogum, gum,
    /// litbank and sample
    pub key: PathBuf,
    /// The system's output, in any format. In e2e-coref's, `predicted_clusters` is read if present
    pub response: PathBuf,
    #[command(flatten)]
    pub corpus: CorpusArguments,
    /// Print one JSON object instead of tables
    #[arg(long)]
    pub json: bool,
    /// Whether to score singletons (entities of one mention)
    #[arg(long, default_value = "keep",
          value_parser = one_of([("keep", Singletons::Keep), ("drop", Singletons::Drop)]))]
    pub singletons: Singletons,
    /// How mentions are matched: by the exact span, by a part of the key's span that includes its
    /// head, or by the head alone
    #[arg(long = "match", value_name = "MATCH", default_value = "exact", value_parser = one_of(MATCHINGS))]
    pub matching: Matching,
    /// How zero mentions match between two CoNLL-U files: by their dependencies, or by position
    #[arg(long, value_name = "METHOD", default_value = "dependent",
          value_parser = one_of([("dependent", Zeros::Dependent), ("linear", Zeros::Linear)]))]
    pub zeros: Zeros,
    /// The official scorer to follow where the two differ: on repeated mentions, and on BLANC with
    /// only one kind of link [default: corefud for a key in CoNLL-U, otherwise conll]
    #[arg(long, value_parser = one_of(RULES))]
    pub rules: Option<Rules>,
    /// Also give the scores of each document or genre. May be repeated
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    pub by: Vec<Grouping>,
    /// Compare the response with another, by a paired bootstrap over the documents
    #[arg(long, value_name = "OTHER")]
    pub compare: Option<PathBuf>,
    /// The number of bootstrap resamples
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "compare",
          value_parser = clap::value_parser!(u32).range(100..=1_000_000))]
    pub resamples: u32,
    /// Error analysis: count the mistakes by kind, and show the commonest. With --json, list all
    #[arg(long)]
    pub explain: bool,
    /// Write an HTML report with the scores, the mistakes, and the key and response side by side
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// What to do about a document that only the key or only the response has
    #[arg(long, value_name = "ACTION", default_value = "error")]
    pub unpaired: Unpaired,
}

pub(super) const MATCHINGS: [(&str, Matching); 3] = [
    ("exact", Matching::Exact),
    ("partial", Matching::Partial),
    ("head", Matching::Head),
];
pub(super) const RULES: [(&str, Rules); 2] = [("conll", Rules::Conll), ("corefud", Rules::Corefud)];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Grouping {
    Document,
    Genre,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Unpaired {
    /// Fail, and give no score
    Error,
    /// Leave it out, with a warning
    Skip,
    /// Score a key's document against an empty response, and leave a response's out, with a warning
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

pub(super) fn name_in<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    let named = choices.iter().find(|(_, choice)| *choice == value);
    named.map_or("other", |&(name, _)| name)
}
