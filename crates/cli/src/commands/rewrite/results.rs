//! What `triad rewrite` writes: a file in its own format, its texts, or JSON with the edits.

use anyhow::Result;
use triad_data::{Format, Input, InputFile};
use triad_resolver::{Resolution, RewriteOptions, records};

use super::Arguments;
use crate::arguments::is_standard_stream;
use crate::console;
use crate::models::stream::Render;

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Folder,
    Pipe,
    Terminal,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The input's own format and encoding.
    Original,
    /// The text of each document, in UTF-8.
    Text,
    Json,
}

pub(super) struct Results {
    options: RewriteOptions,
    destination: Destination,
    joins_files: bool,
    /// That of the current file.
    form: Form,
    is_first: bool,
    /// Standard input has no name to keep, so it takes its format's extension.
    extension: Option<&'static str>,
}

impl Results {
    pub fn new(arguments: &Arguments, options: RewriteOptions, joins_files: bool) -> Self {
        Self {
            options,
            destination: match arguments.input.folder() {
                Some(_) => Destination::Folder,
                None if arguments.input.writes_to_terminal() => Destination::Terminal,
                None => Destination::Pipe,
            },
            joins_files,
            form: match arguments.to {
                Format::Json => Form::Json,
                _ => Form::Text,
            },
            is_first: true,
            extension: None,
        }
    }

    /// Why a file of some format cannot be given back where the output goes.
    pub fn refusal(&self) -> impl Fn(Format) -> Option<&'static str> + use<> {
        let (form, destination, joins_files) = (self.form, self.destination, self.joins_files);
        move |format| match format {
            _ if form == Form::Json => None,
            Format::Csv | Format::Tsv | Format::Docx if joins_files => {
                Some("it cannot share an output with other files: add --out DIR, or --to json")
            }
            Format::Docx if destination == Destination::Terminal => {
                Some("a terminal cannot show a .docx: add > NEW.docx, --out DIR, or --to json")
            }
            _ => None,
        }
    }

    fn shown(&self, text: &str) -> Vec<u8> {
        match self.destination {
            Destination::Terminal => console::for_stdout(text).into(),
            _ => text.into(),
        }
    }
}

impl Render for Results {
    fn start(&mut self, file: &InputFile, format: Format) {
        let is_original = match format {
            _ if self.destination == Destination::Folder => true,
            Format::Csv | Format::Tsv | Format::Docx => true,
            Format::Markdown | Format::Html | Format::Srt | Format::Vtt => {
                self.destination == Destination::Pipe && !self.joins_files
            }
            _ => false,
        };
        self.form = match self.form {
            Form::Json => Form::Json,
            _ if is_original => Form::Original,
            _ => Form::Text,
        };
        self.is_first = true;
        self.extension = is_standard_stream(&file.path).then(|| format.extension());
    }

    fn document(&mut self, input: &Input, resolution: &Resolution) -> Result<Vec<u8>> {
        if std::mem::take(&mut self.is_first) && self.form == Form::Original && !input.is_editable()
        {
            self.form = Form::Text;
        }
        Ok(match self.form {
            Form::Original => {
                let edits = resolution.rewrite_with(&self.options).edits.into_iter();
                let bytes = input.edited(edits.map(|edit| (edit.bytes, edit.replacement)))?;
                match self.destination {
                    Destination::Terminal => self.shown(&input.encoding().decode(&bytes)),
                    _ => bytes,
                }
            }
            Form::Text => {
                let new = resolution.rewrite_with(&self.options);
                // One text in a pipe keeps every byte, and so may end without a newline.
                let is_exact = self.destination == Destination::Pipe
                    && !self.joins_files
                    && input.format() == Format::Text;
                match is_exact || new.text.ends_with('\n') {
                    true => self.shown(&new.text),
                    false => self.shown(&(new.text + "\n")),
                }
            }
            Form::Json => self.shown(&records::rewrite(input, resolution, &self.options)?),
        })
    }

    fn end(&mut self, rest: Vec<u8>) -> Vec<u8> {
        match (self.form, self.destination) {
            (Form::Original, Destination::Terminal) => self.shown(&String::from_utf8_lossy(&rest)),
            (Form::Original, _) => rest,
            _ => Vec::new(),
        }
    }

    fn extension(&self) -> Option<&'static str> {
        match self.form {
            Form::Original => self.extension,
            Form::Text => Some(Format::Text.extension()),
            Form::Json => Some(Format::Json.extension()),
        }
    }
}
