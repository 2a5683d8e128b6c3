//! Documents in, results out: in order, as soon as they are ready, and in bounded memory.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use triad_data::{Cause, Error, Input, InputReader, Inputs};
use triad_resolver::{Backend, Resolution};

use super::arguments::Sources;
use super::progress;
use crate::console::{self, counted};
use crate::input::{self, InputFile, is_standard_stream};

/// So many documents for each thread are read ahead, which evens out their lengths.
const DOCUMENTS_PER_THREAD: usize = 8;

pub(super) struct Stream {
    files: Vec<InputFile>,
    reader: InputReader,
}

enum Event {
    Document(Box<Input>),
    Failed(Error),
    Skipped(String),
}

impl Stream {
    /// Refuses a missing file now, before any model is loaded or downloaded.
    pub fn new(sources: &Sources, keeps_mentions: bool) -> Result<Self> {
        let mut files = Vec::new();
        for path in &sources.inputs {
            let exists = is_standard_stream(path) || path.exists();
            ensure!(
                exists,
                "{}: there is no such file or folder{}",
                path.display(),
                hint(path)
            );
            files.extend(input::files(path)?);
        }
        let reader = InputReader::default();
        let reader = sources
            .from
            .map_or(reader, |format| reader.expecting(format));
        let reader = if keeps_mentions {
            reader.keeping_mentions()
        } else {
            reader
        };
        Ok(Self { files, reader })
    }

    pub fn has_several_files(&self) -> bool {
        self.files.len() > 1
    }

    /// Prints what `render` makes of each document, as it is. A bad one is reported and stops
    /// nothing.
    pub fn run(
        self,
        backend: Backend,
        resolve: impl Fn(&Input) -> Result<Resolution, triad_resolver::Error> + Sync,
        mut render: impl FnMut(&Input, &Resolution) -> String,
    ) -> Result<Tally> {
        let at_once = match backend {
            Backend::Cpu => DOCUMENTS_PER_THREAD * rayon::current_num_threads(),
            _ => 1,
        };
        let (events, mut tally) = (self.read_ahead(at_once), Tally::default());
        while let Ok(first) = events.recv() {
            let batch = Vec::from_iter(
                [first]
                    .into_iter()
                    .chain(events.try_iter().take(at_once - 1)),
            );
            let spinner = tally.spinner(&batch);
            let resolve = |event: &Event| match event {
                Event::Document(input) => Some(resolve(input)),
                _ => None,
            };
            let results: Vec<_> = batch.par_iter().with_max_len(1).map(resolve).collect();
            spinner.finish_and_clear();
            for (event, result) in batch.iter().zip(results) {
                match (event, result) {
                    (Event::Document(input), Some(Ok(resolution))) => {
                        console::print_styled(&render(input, &resolution))?;
                        tally.answered += 1;
                        tally.words += input.document().words().len();
                    }
                    (Event::Document(input), Some(Err(error))) => {
                        tally.fail(format_args!("{}: {error}", input.place()));
                    }
                    (Event::Failed(error), _) => tally.fail(error),
                    (Event::Skipped(note), _) => console::note(note),
                    (Event::Document(_), None) => {}
                }
            }
        }
        Ok(tally)
    }

    /// The thread is not joined, since it may be waiting for a line that never comes.
    fn read_ahead(self, documents: usize) -> Receiver<Event> {
        let (sender, receiver) = mpsc::sync_channel(documents);
        std::thread::spawn(move || {
            let mut events = self.files.iter().flat_map(|file| self.events(file));
            events.try_for_each(|event| sender.send(event)).is_ok()
        });
        receiver
    }

    fn events(&self, file: &InputFile) -> impl Iterator<Item = Event> {
        let (inputs, refusal) = match self.open(&file.path) {
            Ok(inputs) => (Some(inputs), None),
            Err(Error::Content {
                cause: Cause::Encoding(_),
                line: None,
                ..
            }) if file.is_doubtful => (
                None,
                Some(Event::Skipped(format!(
                    "{}: skipped, since it is not text",
                    file.path.display()
                ))),
            ),
            Err(error) => (None, Some(Event::Failed(error))),
        };
        let event = |input: Result<Input, _>| {
            input.map_or_else(Event::Failed, |own| Event::Document(own.into()))
        };
        inputs.into_iter().flatten().map(event).chain(refusal)
    }

    fn open(&self, path: &Path) -> Result<Inputs, Error> {
        if !is_standard_stream(path) {
            return self.reader.open(path);
        }
        if io::stdin().is_terminal() {
            let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            console::note(format_args!(
                "type or paste a text, and end it with {key} on a new line"
            ));
        }
        self.reader.read(io::stdin(), "stdin")
    }
}

/// Newcomers try the text itself as the argument.
fn hint(path: &Path) -> &'static str {
    match path.to_string_lossy().contains(' ') && path.parent() == Some("".as_ref()) {
        true => ". To give the text itself, pipe it in",
        false => "",
    }
}

#[derive(Default)]
pub(super) struct Tally {
    answered: usize,
    words: usize,
    failed: usize,
}

impl Tally {
    fn fail(&mut self, error: impl std::fmt::Display) {
        console::error(error);
        self.failed += 1;
    }

    fn spinner(&self, batch: &[Event]) -> ProgressBar {
        let words = batch.iter().map(|event| match event {
            Event::Document(input) => input.document().words().len(),
            _ => 0,
        });
        let spinner = progress::bar(0, "{spinner} {wide_msg}").with_message(format!(
            "{} done ({}), reading {} more",
            counted(self.answered, "document"),
            counted(self.words, "word"),
            counted(words.sum(), "word"),
        ));
        if !spinner.is_hidden() {
            spinner.enable_steady_tick(Duration::from_millis(200));
        }
        spinner
    }

    pub fn finish(self) -> Result<()> {
        match (self.answered, self.failed) {
            (_, 0) => Ok(()),
            (0, 1) => bail!("nothing was resolved"),
            (answered, failed) => bail!(
                "{failed} of {} could not be resolved",
                counted(answered + failed, "input")
            ),
        }
    }
}
