//! The documents that a user wants resolved: raw text, or any format, one at a time.

mod files;
mod lines;
mod sniff;

pub use files::InputFile;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use self::lines::JsonLines;
use self::sniff::Content;
use crate::formats::annotated::{ClusterChoice, DocumentParser};
use crate::formats::numbered_lines;
use crate::{Document, Error, Format, SourceDocument};

/// Reads documents to be resolved. Unlike a [`Reader`](crate::Reader) it takes plain text, and
/// gives each JSON line as soon as it arrives, whatever was wrong with those before it.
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
    keeps_mentions: bool,
}

/// One document, with the lines that it came from.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) document: Document,
    pub(crate) format: Format,
    /// Empty for plain text.
    pub(crate) source: String,
    pub(crate) is_named: bool,
    place: String,
}

/// The documents of one file, and an error in place of each bad line.
pub struct Inputs {
    ready: VecDeque<Result<Input, Error>>,
    lines: Option<JsonLines>,
}

/// What a file is called in errors, and what its documents are called if it does not name them.
#[derive(Clone)]
struct Origin {
    name: String,
    is_file: bool,
}

impl InputReader {
    /// Reads this format instead of detecting one from the content. HTML is read as text.
    pub fn expecting(self, format: Format) -> Self {
        let format = Some(format);
        Self { format, ..self }
    }

    /// Reads the mentions that JSON lines give as offsets, and splits words at their ends. Without
    /// this, those fields are not looked at.
    pub fn keeping_mentions(self) -> Self {
        Self {
            keeps_mentions: true,
            ..self
        }
    }

    /// Reads a file. A text's id is its path, and that of a JSON line without one is `PATH:LINE`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Inputs, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        let (name, is_file) = (path.display().to_string(), true);
        self.start(Box::new(BufReader::new(file)), Origin { name, is_file })
    }

    /// Reads a stream, for which `name` stands in errors. A document without an id is known by the
    /// number of its line.
    pub fn read(&self, reader: impl Read + Send + 'static, name: &str) -> Result<Inputs, Error> {
        let (name, is_file) = (name.to_owned(), false);
        self.start(Box::new(BufReader::new(reader)), Origin { name, is_file })
    }

    fn start(&self, reader: Box<dyn BufRead + Send>, origin: Origin) -> Result<Inputs, Error> {
        let (mut ready, mut lines) = (VecDeque::new(), None);
        match sniff::content(reader, self.format, &origin)? {
            Content::JsonLines(reader) => lines = Some(JsonLines::new(reader, *self, origin)),
            Content::Text(text) => ready.push_back(Ok(Input {
                document: Document::from_text(origin.id(None), text),
                format: Format::Text,
                source: String::new(),
                is_named: false,
                place: origin.name,
            })),
            Content::Table(format, text) => {
                ready.extend(tables(format, &text, &origin.name)?.into_iter().map(Ok));
            }
        }
        Ok(Inputs { ready, lines })
    }
}

/// Each document of CoNLL-2012 or CoNLL-U has the lines up to the next.
fn tables(format: Format, text: &str, name: &str) -> Result<Vec<Input>, Error> {
    let parsed =
        DocumentParser::default().parse_as(format, ClusterChoice::default(), text, name)?;
    let ends: Vec<usize> = parsed.iter().skip(1).map(|next| next.line).collect();
    let (mut lines, mut ends) = (numbered_lines(text).peekable(), ends.into_iter());
    let input = |parsed| {
        let (document, end) = (SourceDocument::new(name, parsed)?, ends.next());
        let is_inside = |&(line, _): &(usize, &str)| end.is_none_or(|end| line < end);
        let source =
            std::iter::from_fn(|| lines.next_if(is_inside)).flat_map(|(_, line)| [line, "\n"]);
        Ok(Input::new(document, format, source.collect()))
    };
    parsed.into_iter().map(input).collect()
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

impl Input {
    fn new(document: SourceDocument, format: Format, source: String) -> Self {
        Self {
            place: format!("{}:{}", document.file(), document.line()),
            is_named: document.is_named(),
            document: document.into_document(),
            format,
            source,
        }
    }

    /// The document.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The format that it was in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its file, and its first line unless it is the whole file.
    pub fn place(&self) -> &str {
        &self.place
    }
}

impl Iterator for Inputs {
    type Item = Result<Input, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            self.ready = self.lines.as_mut()?.next_line()?;
        }
        self.ready.pop_front()
    }
}

fn in_memory(bytes: impl Into<Vec<u8>>) -> Box<dyn BufRead + Send> {
    Box::new(Cursor::new(bytes.into()))
}
