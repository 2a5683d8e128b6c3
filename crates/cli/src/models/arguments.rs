//! The groups of arguments that several subcommands take, and what each group sets up.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use triad_data::{CorpusSource, Format, Input};
use triad_fetch::Fetcher;
use triad_resolver::{Backend, Error, ModelSource, Options, Resolution, Resolver, Scheme};

use super::progress;
use crate::arguments::{EncodingArgument, formats, is_standard_stream, one_of};

const SCHEMES: [(&str, Scheme); 2] = [
    ("ontonotes", Scheme::OntoNotes),
    ("litbank", Scheme::LitBank),
];

#[derive(Args)]
pub(crate) struct InputArguments {
    /// Files, folders, or - for standard input: plain text, JSON, Markdown, HTML, CSV, TSV,
    /// subtitles, .docx, or any tokenised format
    #[arg(value_name = "FILE|DIR", default_value = "-")]
    pub paths: Vec<PathBuf>,
    /// The input format. With text, anything is read as prose [default: by the extension, or else
    /// by the content]
    #[arg(long, value_name = "FORMAT", value_parser = formats(|_| true))]
    pub from: Option<Format>,
    /// The column of a table, or the field of a JSON record, that has the text [default: text]
    #[arg(long, value_name = "NAME")]
    pub field: Option<String>,
    #[command(flatten)]
    pub encoding: EncodingArgument,
    /// Write a file for each input file in this folder, instead of to standard output
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl InputArguments {
    pub fn folder(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| !is_standard_stream(path))
    }

    pub fn writes_to_terminal(&self) -> bool {
        self.folder().is_none() && io::stdout().is_terminal()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelArguments {
    /// `fast`, `accurate`, `large`, or a folder that `triad train` wrote
    #[arg(long, value_name = "MODEL", default_value = "fast")]
    model: PathBuf,
    /// The annotation scheme, which decides what counts as a mention. With litbank, only people,
    /// places, organisations and vehicles do [default: ontonotes, or your own model's first]
    #[arg(long, value_name = "SCHEME", value_parser = one_of(SCHEMES))]
    scheme: Option<Scheme>,
    /// Process a long document in windows of at most this many words. Entities are linked across
    /// windows [default: 2048]
    #[arg(long, value_name = "WORDS")]
    window: Option<NonZeroUsize>,
    /// Turn off int8 quantisation, a GPU's half precision and antecedent pruning: several times
    /// slower, about as accurate
    #[arg(long, alias = "plain")]
    exact: bool,
    /// Use the model's links alone, without the English rules for names, agreement, contrasting
    /// modifiers, defined terms, quotations, and the speakers of a chat
    #[arg(long)]
    no_rules: bool,
}

impl ModelArguments {
    pub fn options(&self, runtime: &RuntimeArguments) -> Result<Options> {
        let mut options = Options::default()
            .model(ModelSource::named(&self.model))
            .exact(self.exact)
            .rules(!self.no_rules)
            .device(runtime.backend, runtime.device)
            .fetcher(runtime.downloads.fetcher()?);
        if let Some(scheme) = self.scheme {
            options = options.scheme(scheme);
        }
        if let Some(words) = self.window {
            options = options.window(words);
        }
        Ok(options)
    }

    /// Opens the model, unless the entities that the input gives are to be used.
    pub fn resolver_unless(
        &self,
        is_given: bool,
        runtime: &RuntimeArguments,
    ) -> Result<impl Fn(&Input) -> Result<Resolution, Error> + use<>> {
        let open = || -> Result<Resolver> {
            let resolver = self.options(runtime)?.open()?;
            resolver.require_mention_detection()?;
            Ok(resolver)
        };
        let resolver = (!is_given).then(open).transpose()?;
        Ok(move |input: &Input| match &resolver {
            Some(resolver) => resolver.resolve_document(input.document().clone()),
            None => Ok(Resolution::of_annotation(input.document().clone())),
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Runtime")]
pub(crate) struct RuntimeArguments {
    /// The number of threads. On the CPU, the results do not depend on it [default: one for each
    /// core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Where the model runs: cpu, wgpu, cuda, torch or torch-cuda. See docs/guide/gpus.md
    #[arg(long, default_value_t)]
    pub backend: Backend,
    /// The index of the back end's device, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub device: usize,
    #[command(flatten)]
    pub downloads: DownloadArguments,
}

impl RuntimeArguments {
    /// Sizes rayon's global pool, and runs `work` with the back end's failures caught as errors.
    pub fn run(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let threads = self.threads.map_or(0, usize::from);
        (rayon::ThreadPoolBuilder::new().num_threads(threads)).build_global()?;
        self.backend.guard(work)?
    }
}

#[derive(Args)]
pub(crate) struct DownloadArguments {
    /// Never download: use only what is in the cache
    #[arg(long)]
    offline: bool,
}

impl DownloadArguments {
    pub fn fetcher(&self) -> Result<Fetcher> {
        Ok((Fetcher::from_env()?.offline(self.offline)).on_progress(progress::downloads()))
    }
}

/// A corpus's name, or else a path.
pub(crate) fn corpus_source(argument: &Path) -> CorpusSource {
    (argument.to_str()).map_or_else(|| argument.into(), CorpusSource::from)
}
