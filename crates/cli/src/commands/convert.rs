//! `triad convert`.

use std::collections::{BTreeSet, HashMap};
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use triad_data::{
    ClusterField, Entity, Format, InputFile, Mention, Reader, SourceDocument, SourceFile, Writer,
};
use triad_evaluation::place;

use crate::arguments::{EncodingArgument, formats, is_standard_stream, one_of};
use crate::console::{self, counted};
use crate::output::{Mirror, Originals, Output, list_inputs};

const TOOK_PREDICTION: &str = "converted `predicted_clusters`; `--clusters gold` takes `clusters`";
const SPLIT_BY_RULE: &str = "the input has no words or sentences, so they were split by rule";
const NO_HEADS: &str = "the input has no heads, so give the CorefUD scorer `--match exact`";

/// Convert annotated files to another format, and report what that format cannot hold
#[derive(Args)]
#[command(after_help = "More: docs/reference/formats.md")]
pub(crate) struct Arguments {
    /// Files, folders, or - for standard input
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
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let mut files = Vec::new();
    for path in &arguments.inputs {
        files.extend(list_inputs(path, arguments.out.as_deref())?);
    }
    let out = arguments.out.as_deref().unwrap_or(Path::new("-"));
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

fn is_folder(out: &Path, inputs: &[PathBuf]) -> bool {
    let has_several = inputs.len() > 1 || inputs[0].is_dir();
    let looks_like_one = out.to_string_lossy().ends_with(path::is_separator)
        || has_several && out.extension().is_none() && !out.exists();
    !is_standard_stream(out) && (out.is_dir() || looks_like_one)
}

struct Job {
    format: Format,
    reader: Reader,
    writer: Writer,
    choice: Option<ClusterField>,
    converted: usize,
    failed: usize,
    skipped: Vec<String>,
    warnings: Vec<String>,
    notes: BTreeSet<&'static str>,
}

impl Job {
    fn new(arguments: &Arguments) -> Self {
        let (choice, writer) = (arguments.clusters, Writer::new(arguments.to));
        let reader = Reader::default().preferring(choice.unwrap_or(ClusterField::Predicted));
        Self {
            format: arguments.to,
            reader: (arguments.encoding.name).map_or(reader, |name| reader.with_encoding(name)),
            writer: if choice.is_some() {
                writer.replacing_clusters()
            } else {
                writer
            },
            choice,
            converted: 0,
            failed: 0,
            skipped: Vec::new(),
            warnings: Vec::new(),
            notes: BTreeSet::new(),
        }
    }

    fn write_joined(&mut self, files: &[InputFile], mut output: Output) -> Result<()> {
        if files.len() > 1 {
            self.writer = self.writer.clone().joining();
        }
        let (mut first_files, mut repeats) = (HashMap::new(), Vec::new());
        for file in files {
            let Some((text, documents)) = self.convert(file) else {
                continue;
            };
            output.write(&text)?;
            for source in documents {
                let (id, line) = (source.document().id(), source.line());
                repeats.extend(first_files.insert(id.to_owned(), &file.path).map(|first| {
                    let (file, first) = (source.file(), first.display());
                    format!(
                        "{file}:{line}: `{id}` is also in {first}, so the output has that id twice"
                    )
                }));
            }
        }
        if !matches!(self.format, Format::Text | Format::Html) {
            console::several("warning", repeats);
        }
        if let Output::Replacement(_, path) = &output
            && self.failed > 0
        {
            console::note(format_args!("{} is not written", path.display()));
        } else if self.converted > 0 {
            output.write(self.writer.ending())?;
            output.finish()?;
        }
        Ok(())
    }

    fn write_each(&mut self, files: &[InputFile], mut mirror: Mirror) {
        for file in files {
            self.writer.restart();
            let Some((text, _)) = self.convert(file) else {
                continue;
            };
            let name = file.relative.with_extension(self.format.extension());
            let written = mirror.create(file, &name).and_then(|mut output| {
                output.write(&(text + self.writer.ending()))?;
                output.finish()
            });
            if let Err(error) = written {
                console::error(format_args!("{}: {error:#}", file.path.display()));
                (self.converted, self.failed) = (self.converted - 1, self.failed + 1);
            }
        }
        mirror.report(self.converted);
    }

    /// A broken file is reported, and stops nothing.
    fn convert(&mut self, file: &InputFile) -> Option<(String, Vec<SourceDocument>)> {
        match self.try_convert(file) {
            Ok(Some((text, source))) => {
                self.converted += 1;
                self.collect_notes(&source);
                return Some((text, source.into_documents()));
            }
            Ok(None) => self.skipped.push(file.skipped()),
            Err(error) => {
                console::error(error);
                self.failed += 1;
            }
        }
        None
    }

    fn try_convert(&mut self, file: &InputFile) -> Result<Option<(String, SourceFile)>> {
        let Some(source) = file.read(self.reader)? else {
            return Ok(None);
        };
        if let Some((wanted, _)) = self
            .choice
            .zip(source.cluster_field())
            .filter(|(a, b)| a != b)
        {
            bail!(
                "{}: there is no `{}`",
                place(&source.documents()[0]),
                wanted.name()
            );
        }
        Ok(Some((self.writer.convert(&source)?, source)))
    }

    fn collect_notes(&mut self, source: &SourceFile) {
        self.warnings.extend(source.doubts());
        if self.format == source.format() {
            return;
        }
        let mut note = |holds: bool, note| self.notes.extend(holds.then_some(note));
        let is_prediction = source.cluster_field() == Some(ClusterField::Predicted);
        note(
            is_prediction && source.has_field("clusters") && self.choice.is_none(),
            TOOK_PREDICTION,
        );
        let documents = source.documents();
        let needs_words = matches!(self.format, Format::Conll | Format::Conllu | Format::E2e);
        note(
            needs_words && documents.iter().any(SourceDocument::is_split_by_rule),
            SPLIT_BY_RULE,
        );
        let entities = documents
            .iter()
            .flat_map(|source| source.document().entities());
        let mut spans = entities
            .flat_map(Entity::mentions)
            .filter_map(Mention::span);
        note(
            self.format == Format::Conllu && spans.any(|span| span.len() > 1),
            NO_HEADS,
        );
    }

    fn finish(self) -> Result<()> {
        console::several("note", &self.skipped);
        console::several("warning", &self.warnings);
        self.notes.iter().for_each(console::note);
        let (format, losses) = (self.format.name(), self.writer.losses());
        if !losses.is_empty() {
            console::note(format_args!("the {format} output cannot hold: {losses}"));
        }
        match (self.converted, self.failed) {
            (0, _) => bail!("nothing was converted"),
            (_, 0) => Ok(()),
            (done, failed) => bail!(
                "{failed} of {} could not be converted",
                counted(done + failed, "file")
            ),
        }
    }
}
