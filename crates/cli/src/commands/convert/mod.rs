//! `triad convert`.

mod job;

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use triad_data::{ClusterField, CorpusSplit, Format};

use self::job::Job;
use crate::arguments::{EncodingArgument, formats, is_standard_stream, one_of};
use crate::console;
use crate::corpus::CorpusArguments;
use crate::output::{Mirror, Originals, Output, list_inputs};

/// Convert annotated files to another format, and report what that format cannot hold
#[derive(Args)]
#[command(after_help = "More: docs/reference/formats.md")]
pub(crate) struct Arguments {
    /// Files, folders, - for standard input, or one of the corpora ontogum, gum, litbank and sample
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The output format
    #[arg(long, value_name = "FORMAT", value_parser = formats(Format::is_written))]
    to: Format,
    /// Write here instead of to standard output. A folder gets a file for each input file. PATH is
    /// a folder if it exists as one, ends in /, or has no extension while the input is several
    /// files or a folder
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Which clusters to read from e2e-coref's JSON lines [default: predicted, if there are any]
    #[arg(long, value_parser = one_of([("gold", ClusterField::Gold), ("predicted", ClusterField::Predicted)]))]
    clusters: Option<ClusterField>,
    #[command(flatten)]
    encoding: EncodingArgument,
    #[command(flatten)]
    corpus: CorpusArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let out = arguments.out.as_deref().unwrap_or(Path::new("-"));
    let mut inputs = arguments.inputs.iter();
    if let Some(corpus) = inputs.find_map(|input| arguments.corpus.meant_by(input)) {
        return convert_corpus(&corpus, out, arguments);
    }
    let mut files = Vec::new();
    for path in &arguments.inputs {
        files.extend(list_inputs(path, arguments.out.as_deref())?);
    }
    let mut job = Job::new(arguments);
    if is_folder(out, &arguments.inputs) {
        job.write_each(&files, Mirror::new(out, &files)?);
    } else {
        let originals = Originals::new(files.iter().map(|file| file.path.as_path()));
        originals.protect(out)?;
        job.write_joined(&files, Output::create(out)?)?;
    }
    job.finish()
}

fn convert_corpus(corpus: &CorpusSplit, out: &Path, arguments: &Arguments) -> Result<()> {
    ensure!(
        arguments.inputs.len() == 1 && !names_folder(out),
        "{corpus} is a corpus, which is converted by itself, and into one file"
    );
    let mut job = Job::new(arguments);
    job.writer = job.writer.joining();
    let (files, notes) = corpus.read(&arguments.corpus.locations()?, job.reader)?;
    notes.iter().for_each(console::note);
    Originals::new(files.iter().map(|file| file.documents()[0].file().as_ref())).protect(out)?;
    let mut output = Output::create(out)?;
    for file in &files {
        output.write(&job.convert_source(file)?)?;
    }
    output.write(job.writer.ending())?;
    output.finish()?;
    job.finish()
}

fn names_folder(out: &Path) -> bool {
    !is_standard_stream(out)
        && (out.is_dir() || out.to_string_lossy().ends_with(path::is_separator))
}

fn is_folder(out: &Path, inputs: &[PathBuf]) -> bool {
    let has_several = inputs.len() > 1 || inputs[0].is_dir();
    let looks_like_one = has_several && out.extension().is_none() && !out.exists();
    names_folder(out) || !is_standard_stream(out) && looks_like_one
}
