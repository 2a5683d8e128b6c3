//! The lines of a stream of JSON, grouped so that no value is divided and a bad line spoils no other.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::sniff::Stream;
use crate::Cause;
use crate::error::ContentError;
use crate::limits::{FILE_BYTES, LINE_BYTES};

/// Some lines with their endings, and the number of the first.
pub(super) type Lines = (usize, Result<Vec<u8>, ContentError>);

pub(super) struct LineGroups {
    /// `None` once it has ended or failed.
    reader: Option<Stream>,
    pending: VecDeque<Lines>,
    lines_read: usize,
}

impl Iterator for LineGroups {
    type Item = Lines;

    fn next(&mut self) -> Option<Lines> {
        self.peek();
        let (line, first) = self.pending.pop_front()?;
        Some((line, first.and_then(|first| self.complete(first))))
    }
}

impl LineGroups {
    pub fn new(reader: Stream) -> Self {
        Self {
            reader: Some(reader),
            pending: VecDeque::new(),
            lines_read: 0,
        }
    }

    /// Adds the lines that close what `group` opens.
    fn complete(&mut self, mut group: Vec<u8>) -> Result<Vec<u8>, ContentError> {
        let start = (group.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&group)).trim_ascii();
        let limit = match start {
            [b'{', ..] => LINE_BYTES,
            [b'[', rest @ ..] if matches!(rest.trim_ascii(), [] | [b'{' | b'[', ..]) => FILE_BYTES,
            _ => return Ok(group),
        };
        let (mut brackets, is_lone) = (Brackets::default(), start.len() == 1);
        if !brackets.read(start) {
            return Ok(group);
        }
        let (first_length, mut added) = (group.len(), Vec::new());
        while !brackets.open.is_empty()
            && self.peek().is_some_and(|next| brackets.go_on_with(next))
            && let Some((line, Ok(next))) = self.pending.pop_front()
        {
            limit.check(group.len() + next.len())?;
            brackets.read(&next);
            group.extend(next);
            added.extend((added.len() < 2).then_some(line));
        }
        // A record that is cut inside a list took the next record for an item.
        if let [line] = added[..]
            && !(brackets.open.is_empty() || is_lone)
            && matches!(group[first_length], b'{' | b'[')
        {
            (self.pending).push_front((line, Ok(group.split_off(first_length))));
        }
        Ok(group)
    }

    /// The next line, unless there is none or it cannot be read.
    fn peek(&mut self) -> Option<&[u8]> {
        while self.pending.is_empty() && self.reader.is_some() {
            let lines = match self.read_line() {
                Ok(line) => split_at_carriage_returns(line)
                    .into_iter()
                    .map(Ok)
                    .collect(),
                Err(error) => vec![Err(error)],
            };
            for line in lines {
                self.lines_read += 1;
                self.pending.push_back((self.lines_read, line));
            }
        }
        self.pending.front()?.1.as_deref().ok()
    }

    fn read_line(&mut self) -> Result<Vec<u8>, ContentError> {
        let Some(mut reader) = self.reader.take() else {
            return Ok(Vec::new());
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
        self.reader = (is_too_long || bytes.ends_with(b"\n")).then_some(reader);
        LINE_BYTES.check(if is_too_long { length } else { 0 })?;
        Ok(bytes)
    }
}

/// Old Macs end lines with CR alone, so what was read as one line may be several.
fn split_at_carriage_returns(line: Vec<u8>) -> Vec<Vec<u8>> {
    let ending = line.iter().rev().take_while(|byte| b"\r\n".contains(byte));
    let (body, ending) = line.split_at(line.len() - ending.count());
    if !body.contains(&b'\r') {
        return Vec::from_iter((!line.is_empty()).then_some(line));
    }
    let mut lines = Vec::from_iter(body.split_inclusive(|&byte| byte == b'\r').map(Vec::from));
    lines
        .last_mut()
        .into_iter()
        .for_each(|last| last.extend(ending));
    lines
}

/// The brackets that are open after some lines of JSON, which may be invalid.
#[derive(Default)]
struct Brackets {
    open: Vec<u8>,
    /// The last byte that is not white space.
    last: u8,
}

impl Brackets {
    /// Returns whether the line ends outside a string.
    fn read(&mut self, line: &[u8]) -> bool {
        let (mut bytes, mut in_string) = (line.iter(), false);
        while let Some(&byte) = bytes.next() {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => drop(bytes.next()),
                b'{' | b'[' if !in_string => self.open.push(byte),
                b'}' | b']' if !in_string => drop(self.open.pop()),
                _ => {}
            }
        }
        self.last = line.trim_ascii_end().last().map_or(self.last, |&last| last);
        !in_string
    }

    /// A bracket in the first column starts the next record, unless a list's item is due.
    fn go_on_with(&self, line: &[u8]) -> bool {
        let is_item_due = self.open.last() == Some(&b'[') && matches!(self.last, b'[' | b',');
        match line.first() {
            Some(b'{') => is_item_due,
            Some(b'[') => is_item_due || self.last == b':',
            _ => true,
        }
    }
}

impl From<io::Error> for ContentError {
    fn from(cause: io::Error) -> Self {
        Cause::Truncated(format!("it cannot be read to its end ({cause})")).into()
    }
}
