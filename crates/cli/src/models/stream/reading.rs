//! The files of a command line, and the documents, failures and notes that they yield.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, ensure};
use same_file::Handle;
use triad_data::{Cause, Error, Format, Input, InputFile, InputReader, Inputs};

use crate::arguments::is_standard_stream;
use crate::console;
use crate::models::arguments::InputArguments;
use crate::output::list_inputs;

/// Why a command cannot take a file in some format.
pub(crate) type Refusal = Box<dyn Fn(Format) -> Option<&'static str> + Send>;

pub(super) struct Reading {
    pub files: Vec<InputFile>,
    pub refusal: Refusal,
    reader: InputReader,
    field: Option<String>,
    guesses_encoding: bool,
}

pub(super) enum Event<T> {
    /// A file is open. Its documents follow, and then its end.
    Start(InputFile, Format),
    Document(T),
    /// With what the file has after its last document.
    End(Vec<u8>),
    Failed(String),
    Note(String),
}

impl Reading {
    pub fn new(input: &InputArguments, keeps_mentions: bool) -> Result<Self> {
        let mut files = Vec::new();
        for path in &input.paths {
            ensure!(
                is_standard_stream(path) || path.exists(),
                "{}: there is no such file or folder{}",
                path.display(),
                hint(path)
            );
            files.extend(list_inputs(path, input.folder())?);
        }
        for file in files.extract_if(.., |file| is_output(&file.path)) {
            console::note(skipped(&file, "it is the output"));
        }
        ensure!(
            !files.is_empty(),
            "the output must go to another file than the input"
        );
        let (reader, encoding) = (InputReader::default(), input.encoding.name);
        let reader = input.from.map_or(reader, |format| reader.expecting(format));
        let reader = encoding.map_or(reader, |encoding| reader.with_encoding(encoding));
        Ok(Self {
            files,
            refusal: Box::new(|_| None),
            reader: match keeps_mentions {
                true => reader.keeping_mentions(),
                false => reader,
            },
            field: input.field.clone(),
            guesses_encoding: encoding.is_none(),
        })
    }

    /// Sends a file's events, each document as `start` makes it, until `send` gives `None`.
    pub fn read<T>(
        &self,
        file: &InputFile,
        start: impl Fn(Input) -> T,
        send: impl Fn(Event<T>) -> Option<()>,
    ) -> Option<()> {
        let mut inputs = match self.open(file) {
            Ok(inputs) => inputs,
            Err(event) => return send(event),
        };
        send(Event::Start(file.clone(), inputs.format()))?;
        let (mut is_empty, mut notes_guess) = (true, self.guesses_encoding);
        for input in &mut inputs {
            let input = match input {
                Err(Error::Content {
                    cause: Cause::NoDocuments,
                    ..
                }) => continue,
                input => input,
            };
            is_empty = false;
            let encoding = input.as_ref().map(Input::encoding).ok();
            if let Some(guess) = encoding.filter(|encoding| notes_guess && !encoding.is_unicode()) {
                notes_guess = false;
                send(Event::Note(format!(
                    "{}: it is not UTF-8, and is read as {guess}. --encoding names another",
                    name(file)
                )))?;
            }
            send(input.map_or_else(
                |error| Event::Failed(error.to_string()),
                |input| Event::Document(start(input)),
            ))?;
        }
        if is_empty {
            send(Event::Note(format!(
                "{}: it holds no documents",
                name(file)
            )))?;
        }
        send(Event::End(inputs.ending()))
    }

    fn open<T>(&self, file: &InputFile) -> Result<Inputs, Event<T>> {
        let is_lock = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b"~$");
        if file.is_doubtful && file.path.file_name().is_some_and(is_lock) {
            return Err(Event::Note(skipped(file, "it is Office's lock on a file")));
        }
        let inputs = self.open_path(&file.path).map_err(|error| match error {
            Error::Content {
                cause: Cause::Encoding(reason),
                line: None,
                ..
            } if file.is_doubtful => Event::Note(skipped(file, &reason)),
            _ => Event::Failed(error.to_string()),
        })?;
        // A table in a pipe would otherwise be rewritten as prose.
        let lacks_fields =
            self.field.is_some() && self.files.len() == 1 && inputs.format() == Format::Text;
        let hint = "this is read as plain text, which has no fields: add --from csv, tsv or json";
        match (lacks_fields.then_some(hint)).or_else(|| (self.refusal)(inputs.format())) {
            Some(reason) => Err(Event::Failed(format!("{}: {reason}", name(file)))),
            None => Ok(self.field.iter().fold(inputs, Inputs::with_field)),
        }
    }

    fn open_path(&self, path: &Path) -> Result<Inputs, Error> {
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

pub(super) fn name(file: &InputFile) -> String {
    match is_standard_stream(&file.path) {
        true => "stdin".into(),
        false => file.path.display().to_string(),
    }
}

fn skipped(file: &InputFile, reason: &str) -> String {
    format!("{}: skipped, since {reason}", name(file))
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
