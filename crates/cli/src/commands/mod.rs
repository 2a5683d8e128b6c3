//! The subcommands. Each module has its `Arguments`, whose doc comments are its `--help`, and `run`.

#[cfg(feature = "models")]
mod cast;
#[cfg(feature = "models")]
mod chunk;
mod completions;
mod conll_scorer;
mod convert;
#[cfg(feature = "models")]
mod fetch;
#[cfg(feature = "models")]
mod resolve;
#[cfg(feature = "models")]
mod rewrite;
mod score;
#[cfg(feature = "serve")]
mod serve;
#[cfg(feature = "models")]
mod train;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::arguments::is_standard_stream;

/// Coreference resolution for English: resolve text, train models, score and convert files
///
/// The formats are plain text, JSON lines with character offsets, CoNLL-2012, CoNLL-U and
/// e2e-coref's JSON lines. `resolve`, `rewrite`, `chunk` and `cast` also read Markdown, HTML, CSV,
/// TSV, subtitles and .docx. The exit code is 1 for bad input and 2 for bad usage.
#[derive(Parser)]
#[command(name = "triad", version)]
pub(crate) enum Command {
    #[cfg(feature = "models")]
    Resolve(resolve::Arguments),
    #[cfg(feature = "models")]
    Rewrite(rewrite::Arguments),
    #[cfg(feature = "models")]
    Chunk(chunk::Arguments),
    #[cfg(feature = "models")]
    Cast(cast::Arguments),
    #[cfg(feature = "serve")]
    Serve(serve::Arguments),
    #[cfg(feature = "models")]
    Train(train::Arguments),
    #[cfg(feature = "models")]
    Fetch(fetch::Arguments),
    Score(score::Arguments),
    ConllScorer(conll_scorer::Arguments),
    Convert(convert::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(&self) -> Result<()> {
        match self {
            #[cfg(feature = "models")]
            Self::Resolve(arguments) => arguments.runtime.run(|| resolve::run(arguments)),
            #[cfg(feature = "models")]
            Self::Rewrite(arguments) => arguments.runtime.run(|| rewrite::run(arguments)),
            #[cfg(feature = "models")]
            Self::Chunk(arguments) => arguments.runtime.run(|| chunk::run(arguments)),
            #[cfg(feature = "models")]
            Self::Cast(arguments) => arguments.runtime.run(|| cast::run(arguments)),
            #[cfg(feature = "serve")]
            Self::Serve(arguments) => arguments.runtime.run(|| serve::run(arguments)),
            // From outside rayon's pool, each small step would first have to wake a thread.
            #[cfg(feature = "models")]
            Self::Train(arguments) => {
                (arguments.runtime).run(|| rayon::scope(|_| train::run(arguments)))
            }
            #[cfg(feature = "models")]
            Self::Fetch(arguments) => fetch::run(arguments),
            Self::Score(arguments) => score::run(arguments),
            Self::ConllScorer(arguments) => conll_scorer::run(arguments),
            Self::Convert(arguments) => convert::run(arguments),
            Self::Completions(arguments) => completions::run(arguments, Self::command()),
        }
    }

    /// The paths for which `-` means standard input.
    fn inputs(&self) -> Vec<&PathBuf> {
        match self {
            #[cfg(feature = "models")]
            Self::Resolve(resolve::Arguments { input, .. })
            | Self::Rewrite(rewrite::Arguments { input, .. })
            | Self::Chunk(chunk::Arguments { input, .. })
            | Self::Cast(cast::Arguments { input, .. }) => input.paths.iter().collect(),
            #[cfg(feature = "models")]
            Self::Train(_) | Self::Fetch(_) => Vec::new(),
            #[cfg(feature = "serve")]
            Self::Serve(_) => Vec::new(),
            Self::Score(score) => [&score.key, &score.response]
                .into_iter()
                .chain(&score.compare)
                .collect(),
            Self::ConllScorer(scorer) => vec![&scorer.key, &scorer.response],
            Self::Convert(convert) => convert.inputs.iter().collect(),
            Self::Completions(_) => Vec::new(),
        }
    }
}

/// Reads the command line, and exits on bad usage.
pub(crate) fn parse() -> Command {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let first = words.get(1).and_then(|word| word.to_str());
    if first.is_some_and(conll_scorer::is_metric) {
        words.insert(1, "conll-scorer".into());
    }
    let command = Command::parse_from(words);
    let inputs = command.inputs().into_iter();
    if inputs.filter(|path| is_standard_stream(path)).count() > 1 {
        refuse("standard input, `-`, can be read only once");
    }
    #[cfg(feature = "models")]
    if let Command::Chunk(arguments) = &command
        && let Err(error) = arguments.size()
    {
        refuse(error);
    }
    command
}

fn refuse(message: impl std::fmt::Display) -> ! {
    (Command::command().error(ErrorKind::ArgumentConflict, message)).exit()
}
