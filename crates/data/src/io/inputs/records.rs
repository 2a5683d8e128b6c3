//! The documents of a stream of JSON, each as soon as its lines have arrived.

use std::ops::Range;
use std::vec;

use super::edit::{Original, Saved};
use super::lines::LineGroups;
use super::sniff::Stream;
use super::{Context, Input};
use crate::error::ContentError;
use crate::formats::annotated::json::Reading;
use crate::formats::annotated::{lists, parse_record};
use crate::io::text;
use crate::limits::LINE_BYTES;
use crate::{Cause, Encoding, Error, SourceDocument};

type Place = Result<(usize, Range<usize>), ContentError>;

pub(super) struct Records {
    groups: LineGroups,
    /// The file's encoding, if the stream is its text in UTF-8.
    transcoded: Option<Encoding>,
    group: Option<Group>,
    /// The file's bytes since the last record, such as blank lines.
    pub unclaimed: Vec<u8>,
}

/// Some lines, and the records that are still to be read from them.
struct Group {
    line: usize,
    text: String,
    /// The same number of bytes, with what JSON does not allow between values made blank.
    clean: String,
    encoding: Encoding,
    places: vec::IntoIter<Place>,
    claimed: usize,
    /// The line of the last record, and how many have started there.
    last: (usize, usize),
}

impl Records {
    pub fn new(stream: Stream, transcoded: Option<Saved>) -> Self {
        Self {
            groups: LineGroups::new(stream),
            transcoded: transcoded.as_ref().map(|saved| saved.encoding),
            group: None,
            unclaimed: transcoded.map(|saved| saved.before).unwrap_or_default(),
        }
    }

    pub fn next(&mut self, context: &Context) -> Option<Result<Input, Error>> {
        let name = &context.origin.name;
        loop {
            if let Some(group) = &mut self.group
                && let Some(place) = group.places.next()
            {
                let before = std::mem::take(&mut self.unclaimed);
                return Some(group.input(place, before, context));
            }
            let (line, bytes) = self.groups.next()?;
            if let Err(error) = bytes.and_then(|bytes| self.start(line, &bytes, context)) {
                return Some(Err(moved(error, line).in_file(name)));
            }
        }
    }

    fn start(&mut self, line: usize, bytes: &[u8], context: &Context) -> Result<(), ContentError> {
        let named = (self.transcoded.map(|_| Encoding::UTF_8)).or(context.settings.encoding);
        let (text, encoding) = text::decode(bytes, named)?;
        let (clean, encoding) = (cleaned(&text), self.transcoded.unwrap_or(encoding));
        let places = lists::records(&clean, context.field.as_deref());
        if places.is_empty() {
            self.unclaimed
                .extend(encoding.encode(&text).unwrap_or_default());
            if let Err(cause) = LINE_BYTES.check(self.unclaimed.len()) {
                self.unclaimed.clear();
                return Err(cause.into());
            }
        }
        self.group = Some(Group {
            line,
            text,
            clean,
            encoding,
            places: places.into_iter(),
            claimed: 0,
            last: (0, 0),
        });
        Ok(())
    }
}

impl Group {
    fn input(&mut self, place: Place, before: Vec<u8>, context: &Context) -> Result<Input, Error> {
        let name = &context.origin.name;
        let (line, bytes) = place.map_err(|error| moved(error, self.line).in_file(name))?;
        let line = self.line + line - 1;
        // The records of a list may share a line, which then does not tell them apart.
        self.last = (
            line,
            if self.last.0 == line {
                self.last.1 + 1
            } else {
                1
            },
        );
        let id = match (context.origin.id(Some(line)), self.last) {
            (id, (_, 1)) => id,
            (id, (_, number)) => format!("{id}.{number}"),
        };
        let end = match self.places.len() {
            0 => self.text.len(),
            _ => bytes.end,
        };
        let start = std::mem::replace(&mut self.claimed, end);
        let reading = Reading {
            field: context.field.as_deref(),
            ignores_entities: !context.settings.keeps_mentions,
            id: &id,
        };
        let in_file = |cause: Cause| cause.at(line).in_file(name);
        let source = &self.clean[bytes.clone()];
        let mut record = parse_record(source, context.settings.format, reading).map_err(in_file)?;
        record.parsed.line = line;
        let original = record.literals.map_or(Original::Tokenised, |mut literals| {
            let shift = bytes.start - start;
            for literal in &mut literals {
                literal.bytes = literal.bytes.start + shift..literal.bytes.end + shift;
            }
            Original::Record(self.text[start..end].to_owned(), literals)
        });
        let (document, encoding) = (SourceDocument::new(name, record.parsed)?, self.encoding);
        Ok(Input {
            members: record.members,
            original,
            ..Input::annotated(document, record.format, Saved { encoding, before })
        })
    }
}

/// An error in the lines that start at `line`, with its line in the file.
fn moved(error: ContentError, line: usize) -> ContentError {
    error.cause.at(line + error.line.unwrap_or(1) - 1)
}

/// Joining files leaves their byte order marks at the starts of lines, and DOS tools end a file
/// with Ctrl-Z.
fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let body = line.trim_start_matches('\u{feff}');
        clean.extend(std::iter::repeat_n(' ', line.len() - body.len()));
        clean += body;
    }
    let end = clean.trim_end_matches('\u{1a}').len();
    clean.replace_range(end.., &" ".repeat(clean.len() - end));
    match clean.contains('\n') {
        true => clean,
        false => clean.replace('\r', "\n"),
    }
}
