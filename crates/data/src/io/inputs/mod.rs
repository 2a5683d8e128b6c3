//! The documents that a user wants resolved: raw text, or any format, one at a time.

mod detect;
mod edit;
mod files;
mod input;
mod lines;
mod records;
mod rows;
mod sniff;
mod whole;

pub use files::InputFile;
pub use input::Input;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use self::records::Records;
use self::rows::Rows;
use self::sniff::{Start, Stream};
use crate::{Encoding, Error, Format};

/// Reads documents to be resolved. Unlike a [`Reader`](crate::Reader) it takes plain text, markup,
/// tables, subtitles and Word documents, and gives each JSON record as soon as it arrives, whatever
/// was wrong with those before it. [`Input::edited`] writes them back.
///
/// ```
/// use triad_data::InputReader;
///
/// let lines = "{\"text\": \"Ilse left.\"}\n{\"text\": 7}\n{\"id\": \"c\", \"text\": \"\"}\n";
/// let inputs: Vec<_> = InputReader::default().read(lines.as_bytes(), "stdin")?.collect();
/// assert!(inputs[1].as_ref().is_err_and(|error| error.to_string().starts_with("stdin:2: ")));
/// assert!(inputs[2].as_ref().is_ok_and(|input| input.document().id() == "c"));
/// # Ok::<(), triad_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct InputReader {
    format: Option<Format>,
    encoding: Option<Encoding>,
    keeps_mentions: bool,
}

/// The documents of one file, and an error in place of each bad line.
pub struct Inputs {
    format: Format,
    source: Source,
    context: Context,
}

enum Source {
    Ready(std::vec::IntoIter<Input>),
    Records(Box<Records>),
    Rows(Rows),
}

struct Context {
    settings: InputReader,
    origin: Origin,
    field: Option<String>,
}

/// What a file is called in errors, and what its documents are called if it does not name them.
struct Origin {
    name: String,
    is_file: bool,
    /// `None` for a pipe, whose end may be a long time coming.
    size: Option<usize>,
}

impl InputReader {
    /// Reads this format, instead of telling it from the file's extension or content.
    pub fn expecting(self, format: Format) -> Self {
        let format = Some(format);
        Self { format, ..self }
    }

    /// Reads a file without a byte order mark in this encoding, instead of guessing one.
    pub fn with_encoding(self, encoding: Encoding) -> Self {
        let encoding = Some(encoding);
        Self { encoding, ..self }
    }

    /// Reads the mentions that JSON lines give as offsets, and splits words at their ends. Without
    /// this, those fields are not looked at.
    pub fn keeping_mentions(self) -> Self {
        Self {
            keeps_mentions: true,
            ..self
        }
    }

    /// Reads a file. A text's id is its path, and that of a record or row without one is
    /// `PATH:LINE`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Inputs, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file());
        let origin = Origin {
            name: path.display().to_string(),
            is_file: true,
            size: metadata.map(|metadata| metadata.len().try_into().unwrap_or(usize::MAX)),
        };
        self.start(Box::new(BufReader::new(file)), origin)
    }

    /// Reads a stream, for which `name` stands in errors. A document without an id is known by the
    /// number of its line. An empty stream has no documents, unless a format is expected.
    pub fn read(&self, reader: impl Read + Send + 'static, name: &str) -> Result<Inputs, Error> {
        let origin = Origin {
            name: name.to_owned(),
            is_file: false,
            size: None,
        };
        self.start(Box::new(BufReader::new(reader)), origin)
    }

    fn start(&self, stream: Stream, origin: Origin) -> Result<Inputs, Error> {
        let start = sniff::start(stream, *self, &origin);
        let start = start.map_err(|cause| Error::io(origin.name.as_ref(), cause))?;
        let context = Context {
            settings: *self,
            origin,
            field: None,
        };
        let (format, source) = match start {
            Start::Json(stream) => (
                self.format.unwrap_or(Format::Json),
                Source::Records(Box::new(Records::new(stream, None))),
            ),
            Start::Other(stream) => whole::read(stream, &context)?,
        };
        Ok(Inputs {
            format,
            source,
            context,
        })
    }
}

impl Origin {
    fn id(&self, line: Option<usize>) -> String {
        match (self.is_file, line) {
            (true, Some(line)) => format!("{}:{line}", self.name),
            (true, None) => self.name.clone(),
            (false, _) => line.unwrap_or(1).to_string(),
        }
    }
}

impl Inputs {
    /// Takes the text from this column of a table, or this field of each JSON record. Call it
    /// before reading a document. Other formats ignore it.
    #[must_use]
    pub fn with_field(mut self, name: impl Into<String>) -> Self {
        self.context.field = Some(name.into());
        self
    }

    /// The file's format. In JSON, each record has [its own](Input::format) too.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Once all documents are read, what the file has after the last one's
    /// [part](Input::edited), such as blank lines.
    pub fn ending(&self) -> Vec<u8> {
        match &self.source {
            Source::Ready(_) => Vec::new(),
            Source::Records(records) => records.unclaimed.clone(),
            Source::Rows(rows) => rows.ending(),
        }
    }
}

impl Iterator for Inputs {
    type Item = Result<Input, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.source {
            Source::Ready(inputs) => inputs.next().map(Ok),
            Source::Records(records) => records.next(&self.context),
            Source::Rows(rows) => rows.next(&self.context),
        }
    }
}
