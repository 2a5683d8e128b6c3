//! Documents in, results out: in order, as soon as they are ready, and in bounded memory.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use same_file::Handle;
use triad_data::{Cause, Error, Input, InputFile, InputReader, Inputs};
use triad_resolver::{Backend, Pool, Resolution};

use super::arguments::InputArguments;
use super::progress;
use crate::arguments::is_standard_stream;
use crate::console::{self, counted};

/// Reading pauses at a document of more words until it has started, so that a folder of books does
/// not pile up in memory.
const MAX_QUEUED_WORDS: usize = 2048;

pub(crate) struct Stream {
    files: Vec<InputFile>,
    reader: InputReader,
}

type Answer = (Input, Result<Resolution, triad_resolver::Error>);

enum Event {
    /// A document's length in words, and a call that waits for its answer.
    Document(usize, Box<dyn FnOnce() -> Answer + Send>),
    Failed(Error),
    Skipped(String),
}

impl Stream {
    /// Refuses a missing file now, before any model is loaded or downloaded.
    pub fn new(input: &InputArguments, keeps_mentions: bool) -> Result<Self> {
        let mut files = Vec::new();
        for path in &input.paths {
            let exists = is_standard_stream(path) || path.exists();
            ensure!(
                exists,
                "{}: there is no such file or folder{}",
                path.display(),
                hint(path)
            );
            files.extend(InputFile::list(path)?);
        }
        for file in files.extract_if(.., |file| is_output(&file.path)) {
            console::note(format_args!(
                "{}: skipped, since it is the output",
                file.path.display()
            ));
        }
        ensure!(
            !files.is_empty(),
            "the output must go to another file than the input"
        );
        let reader = InputReader::default();
        let reader = input.from.map_or(reader, |format| reader.expecting(format));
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
        resolve: impl Fn(&Input) -> Result<Resolution, triad_resolver::Error> + Send + Sync + 'static,
        mut render: impl FnMut(&Input, &Resolution) -> String,
    ) -> Result<Tally> {
        let pool = Pool::new(rayon::current_num_threads(), rayon::spawn_fifo)?;
        let (sender, events) = mpsc::sync_channel(pool.read_ahead());
        let resolve = Arc::new(resolve);
        let start = move |input: Input| {
            let (resolve, words) = (resolve.clone(), input.document().words().len());
            let work = move || {
                let result = resolve(&input);
                (input, result)
            };
            match backend.is_parallel_over_documents() {
                true => Event::Document(words, Box::new(submit(&pool, words, work))),
                false => Event::Document(words, Box::new(work)),
            }
        };
        // An early return leaves it behind, since it may be waiting for a line that never comes.
        let reader = std::thread::spawn(move || {
            let mut events = self.files.iter().flat_map(|file| self.events(file, &start));
            events.try_for_each(|event| sender.send(event)).is_ok()
        });

        let mut tally = Tally::default();
        while let Ok(event) = events.try_recv().or_else(|_| {
            // Someone may be typing.
            tally.spinner = None;
            events.recv()
        }) {
            match event {
                Event::Document(words, answer) => {
                    tally.show(words);
                    match answer() {
                        (input, Ok(resolution)) => {
                            let text = render(&input, &resolution);
                            tally.aside(|| console::print_styled(&text))?;
                            tally.answered += 1;
                            tally.words += words;
                        }
                        (input, Err(error)) => {
                            tally.fail(format_args!("{}: {error}", input.place()))
                        }
                    }
                }
                Event::Failed(error) => tally.fail(error),
                Event::Skipped(note) => tally.aside(|| console::note(note)),
            }
        }
        tally.spinner = None;
        ensure!(reader.join().is_ok(), "the input was not read to its end");
        Ok(tally)
    }

    fn events(
        &self,
        file: &InputFile,
        start: impl Fn(Input) -> Event,
    ) -> impl Iterator<Item = Event> {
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
        let event = move |input: Result<Input, _>| input.map_or_else(Event::Failed, &start);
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

/// Queues `work` on a document of so many `words`, and returns a call that waits for its answer.
fn submit<Work: FnOnce() -> Answer + Send + 'static>(
    pool: &Pool,
    words: usize,
    work: Work,
) -> impl FnOnce() -> Answer + use<Work> {
    let (on_start, started) = mpsc::sync_channel(1);
    let (on_finish, finished) = mpsc::sync_channel(1);
    pool.submit(words, move || {
        let _ = on_start.send(());
        let _ = on_finish.send(work());
    });
    if words > MAX_QUEUED_WORDS {
        let _ = started.recv();
    }
    move || (finished.recv()).expect("a panic in the pool ends the process")
}

/// Whether standard output goes to this file, which would then grow as fast as it is read.
fn is_output(path: &Path) -> bool {
    let is_same = || -> io::Result<bool> {
        let (output, is_input) = (Handle::stdout()?, is_standard_stream(path));
        // Opening a named pipe would wait for its writer.
        if !output.as_file().metadata()?.is_file() || !(is_input || path.is_file()) {
            return Ok(false);
        }
        Ok(output
            == if is_input {
                Handle::stdin()?
            } else {
                Handle::from_path(path)?
            })
    };
    is_same().unwrap_or(false)
}

/// Newcomers try the text itself as the argument.
fn hint(path: &Path) -> &'static str {
    match path.to_string_lossy().contains(' ') && path.parent() == Some("".as_ref()) {
        true => ". To give the text itself, pipe it in",
        false => "",
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    answered: usize,
    words: usize,
    failed: usize,
    /// Clears its line when it is dropped.
    spinner: Option<ProgressBar>,
}

impl Tally {
    fn fail(&mut self, error: impl std::fmt::Display) {
        self.aside(|| console::error(error));
        self.failed += 1;
    }

    /// Prints without the spinner in the way.
    fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.spinner {
            Some(spinner) => spinner.suspend(print),
            None => print(),
        }
    }

    fn show(&mut self, more_words: usize) {
        if !io::stderr().is_terminal() {
            return;
        }
        let spinner = self.spinner.get_or_insert_with(|| {
            let spinner = progress::bar(0, "{spinner} {wide_msg}");
            spinner.enable_steady_tick(Duration::from_millis(200));
            spinner
        });
        spinner.set_message(format!(
            "{} done ({}), reading {} more",
            counted(self.answered, "document"),
            counted(self.words, "word"),
            counted(more_words, "word"),
        ));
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
