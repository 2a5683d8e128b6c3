//! Converting one file after another, and what there is to say at the end.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use triad_data::{
    ClusterField, Entity, Format, InputFile, Mention, Reader, SourceDocument, SourceFile, Writer,
};
use triad_evaluation::place;

use super::Arguments;
use crate::console::{self, counted};
use crate::output::{Mirror, Output};

const TOOK_PREDICTION: &str = "converted `predicted_clusters`; `--clusters gold` takes `clusters`";
const SPLIT_BY_RULE: &str = "the input has no words or sentences, so they were split by rule";
const NO_HEADS: &str = "the input has no heads, so give the CorefUD scorer `--match exact`";

pub(super) struct Job {
    format: Format,
    pub reader: Reader,
    pub writer: Writer,
    choice: Option<ClusterField>,
    converted: usize,
    failed: usize,
    skipped: Vec<String>,
    warnings: Vec<String>,
    notes: BTreeSet<&'static str>,
}

impl Job {
    pub fn new(arguments: &Arguments) -> Self {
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

    pub fn write_joined(&mut self, files: &[InputFile], mut output: Output) -> Result<()> {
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

    pub fn write_each(&mut self, files: &[InputFile], mut mirror: Mirror) {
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
            Ok(Some((text, source))) => return Some((text, source.into_documents())),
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
        Ok(Some((self.convert_source(&source)?, source)))
    }

    pub fn convert_source(&mut self, source: &SourceFile) -> Result<String> {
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
        let text = self.writer.convert(source)?;
        self.converted += 1;
        self.collect_notes(source);
        Ok(text)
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

    pub fn finish(self) -> Result<()> {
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
