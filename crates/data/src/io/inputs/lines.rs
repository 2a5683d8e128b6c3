//! A stream of JSON lines, in which a bad line does not affect the others.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::{Input, InputReader, Origin};
use crate::error::ContentError;
use crate::formats::annotated::{ParsedDocument, parse_line};
use crate::io::text;
use crate::limits::LINE_BYTES;
use crate::{Cause, Error, SourceDocument};

pub(super) struct JsonLines {
    /// `None` once it has ended or failed.
    reader: Option<Box<dyn BufRead + Send>>,
    settings: InputReader,
    origin: Origin,
    /// Lines that are read and decoded, each with its number.
    pending: VecDeque<(usize, Result<String, ContentError>)>,
    lines_read: usize,
}

impl JsonLines {
    pub fn new(reader: Box<dyn BufRead + Send>, settings: InputReader, origin: Origin) -> Self {
        Self {
            reader: Some(reader),
            settings,
            origin,
            pending: VecDeque::new(),
            lines_read: 0,
        }
    }

    /// What the next line holds, which may be nothing.
    pub fn next_line(&mut self) -> Option<VecDeque<Result<Input, Error>>> {
        self.peek()?;
        let (line, content) = self.pending.pop_front()?;
        let inputs = match content.and_then(|content| self.whole_object(content)) {
            Ok(content) => self.parse(&content, line),
            Err(error) => [Err(error.cause.at(line).in_file(&self.origin.name))].into(),
        };
        Some(inputs)
    }

    fn parse(&self, content: &str, line: usize) -> VecDeque<Result<Input, Error>> {
        let (
            name,
            InputReader {
                format,
                keeps_mentions,
            },
        ) = (&self.origin.name, self.settings);
        let id = self.origin.id(Some(line));
        let input = |result: Result<_, ContentError>| {
            let (format, mut parsed, source): (_, ParsedDocument, _) = result.map_err(|error| {
                error
                    .cause
                    .at(line + error.line.unwrap_or(1) - 1)
                    .in_file(name)
            })?;
            parsed.line = line;
            Ok(Input::new(
                SourceDocument::new(name, parsed)?,
                format,
                source,
            ))
        };
        parse_line(content, format, keeps_mentions, &id)
            .map(input)
            .collect()
    }

    /// An indented object runs from a lone brace to the next brace in the first column.
    fn whole_object(&mut self, mut content: String) -> Result<String, ContentError> {
        let mut is_open = content.trim_end() == "{";
        while is_open
            && self
                .peek()
                .is_some_and(|next| !next.as_ref().is_ok_and(|line| line.starts_with('{')))
        {
            let Some((_, next)) = self.pending.pop_front() else {
                break;
            };
            let next = next?;
            is_open = !next.starts_with('}');
            content.extend(["\n", &next]);
            LINE_BYTES.check(content.len())?;
        }
        Ok(content)
    }

    fn peek(&mut self) -> Option<&Result<String, ContentError>> {
        while self.pending.is_empty() && self.reader.is_some() {
            // Old Macs end lines with CR alone, so what was read as one may be several.
            let lines = match self
                .read_line()
                .and_then(|line| text::normalise_lines(&line))
            {
                Ok(lines) => lines.lines().map(|line| Ok(line.to_owned())).collect(),
                Err(error) => vec![Err(error)],
            };
            for line in lines {
                self.lines_read += 1;
                self.pending.push_back((self.lines_read, line));
            }
        }
        self.pending.front().map(|(_, line)| line)
    }

    fn read_line(&mut self) -> Result<String, ContentError> {
        let Some(mut reader) = self.reader.take() else {
            return Ok(String::new());
        };
        let (mut bytes, max_bytes) = (Vec::new(), LINE_BYTES.max as u64 + 2);
        let length = reader
            .by_ref()
            .take(max_bytes)
            .read_until(b'\n', &mut bytes)?;
        let is_too_long = length as u64 == max_bytes && !bytes.ends_with(b"\n");
        if is_too_long {
            reader.skip_until(b'\n')?;
        }
        self.reader = (length > 0).then_some(reader);
        LINE_BYTES.check(if is_too_long { length } else { 0 })?;
        text::decode_ascii_compatible(bytes)
    }
}

impl From<io::Error> for ContentError {
    fn from(cause: io::Error) -> Self {
        Cause::Truncated(format!("it cannot be read to its end ({cause})")).into()
    }
}
