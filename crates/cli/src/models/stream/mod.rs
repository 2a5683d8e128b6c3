//! Documents in, results out: in order, as soon as they are ready, and in bounded memory.

mod folder;
mod reading;
mod tally;

use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow, ensure};
use triad_data::{Format, Input, InputFile};
use triad_resolver::{Backend, Pool, Resolution};

use self::folder::Folder;
use self::reading::{Event, Reading};
pub(crate) use self::tally::Tally;
use super::arguments::InputArguments;
use crate::console;

/// Reading pauses at a document of more words until it has started, so that a folder of books does
/// not pile up in memory.
const MAX_QUEUED_WORDS: usize = 2048;

pub(crate) struct Stream {
    reading: Reading,
    folder: Option<Folder>,
}

/// What a command writes for each file and document.
pub(crate) trait Render {
    fn start(&mut self, _file: &InputFile, _format: Format) {}

    fn document(&mut self, input: &Input, resolution: &Resolution) -> Result<Vec<u8>>;

    /// `rest` is what the input has after its last document.
    fn end(&mut self, rest: Vec<u8>) -> Vec<u8>;

    /// That of the current file under `--out`, or `None` to keep its name.
    fn extension(&self) -> Option<&'static str>;
}

type Answer = (Input, Result<Resolution, triad_resolver::Error>);

/// A document's length in words, and a call that waits for its answer.
type Pending = (usize, Box<dyn FnOnce() -> Answer + Send>);

impl Stream {
    /// Refuses a missing file now, before any model is loaded or downloaded.
    pub fn new(input: &InputArguments, keeps_mentions: bool) -> Result<Self> {
        let reading = Reading::new(input, keeps_mentions)?;
        let folder = input.folder().map(|path| Folder::new(path, &reading.files));
        let folder = folder.transpose()?;
        Ok(Self { reading, folder })
    }

    /// A file for whose format `refusal` gives a reason is not resolved.
    pub fn refuse(&mut self, refusal: impl Fn(Format) -> Option<&'static str> + Send + 'static) {
        self.reading.refusal = Box::new(refusal);
    }

    /// Whether one output holds the documents of several files.
    pub fn joins_files(&self) -> bool {
        self.folder.is_none() && self.reading.files.len() > 1
    }

    /// Writes what `render` makes of each document, as it is. A bad one is reported, and stops
    /// nothing but its own file under `--out`.
    pub fn run(
        self,
        backend: Backend,
        resolve: impl Fn(&Input) -> Result<Resolution, triad_resolver::Error> + Send + Sync + 'static,
        render: &mut impl Render,
    ) -> Result<Tally> {
        let pool = Pool::new(rayon::current_num_threads(), rayon::spawn_fifo)?;
        // A file's start and end wait in the queue too.
        let files = self.reading.files.len().min(pool.read_ahead());
        let (sender, events) = mpsc::sync_channel(pool.read_ahead() + 2 * files);
        let (resolve, Self { reading, folder }) = (Arc::new(resolve), self);
        let start = move |input: Input| -> Pending {
            let (resolve, words) = (resolve.clone(), input.document().words().len());
            let work = move || {
                let result = resolve(&input);
                (input, result)
            };
            match backend.is_parallel_over_documents() {
                true => (words, Box::new(submit(&pool, words, work))),
                false => (words, Box::new(work)),
            }
        };
        // An early return leaves it behind, since it may be waiting for a line that never comes.
        let reader = std::thread::spawn(move || {
            let send = |event| sender.send(event).ok();
            (reading.files.iter()).try_for_each(|file| reading.read(file, &start, send))
        });

        let tally = Tally::default();
        let mut sink = Sink { folder, tally };
        while let Ok(event) = events.try_recv().or_else(|_| {
            // Someone may be typing.
            sink.tally.spinner = None;
            events.recv()
        }) {
            sink.take(event, render)?;
        }
        sink.tally.spinner = None;
        ensure!(reader.join().is_ok(), "the input was not read to its end");
        sink.folder.iter().for_each(Folder::report);
        Ok(sink.tally)
    }
}

/// Standard output, or the folder of `--out`.
struct Sink {
    folder: Option<Folder>,
    tally: Tally,
}

impl Sink {
    fn take(&mut self, event: Event<Pending>, render: &mut impl Render) -> Result<()> {
        match event {
            Event::Start(file, format) => {
                render.start(&file, format);
                if let Some(folder) = &mut self.folder {
                    folder.start(file);
                }
            }
            Event::Document((words, answer)) => {
                self.tally.show(words);
                let (input, resolution) = answer();
                let resolution = resolution.map_err(|error| anyhow!("{}: {error}", input.place()));
                match resolution.and_then(|resolution| render.document(&input, &resolution)) {
                    Ok(bytes) => {
                        let is_written = self.write(&bytes, render)?;
                        self.tally.answered += usize::from(is_written);
                        self.tally.words += words;
                    }
                    Err(error) => self.fail(error),
                }
            }
            Event::End(rest) => {
                let ending = render.end(rest);
                self.write(&ending, render)?;
                if let Some(Err(error)) = self.folder.as_mut().map(Folder::finish) {
                    self.fail(error);
                }
            }
            Event::Failed(message) => self.fail(anyhow!(message)),
            Event::Note(note) => self.tally.aside(|| console::note(note)),
        }
        Ok(())
    }

    /// Returns whether it was written. Only a failure of standard output ends the command.
    fn write(&mut self, bytes: &[u8], render: &impl Render) -> Result<bool> {
        match &mut self.folder {
            None => self.tally.aside(|| console::print_bytes(bytes))?,
            Some(folder) => {
                if let Err(error) = folder.write(bytes, render.extension()) {
                    self.fail(error);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn fail(&mut self, error: anyhow::Error) {
        self.tally.fail(format_args!("{error:#}"));
        if let Some(file) = self.folder.as_mut().and_then(Folder::abandon) {
            (self.tally).aside(|| console::note(format_args!("{file}: no output is written")));
        }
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
