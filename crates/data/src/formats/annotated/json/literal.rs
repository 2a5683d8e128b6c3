//! Editing a document's text where a record has it, so that every other byte stays.

use std::fmt::Write;
use std::ops::Range;

use crate::formats::annotated::raw;
use crate::formats::annotated::records::to_json;

type Edit = (Range<usize>, String);

/// A string of a record that holds some of the document's text.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    /// Where it is written, inside its quotation marks.
    pub bytes: Range<usize>,
    /// Where its value starts in the document's text.
    start: usize,
}

impl Literal {
    /// `written` is a slice of `record`.
    pub fn new(record: &str, written: &str, start: usize) -> Self {
        let quoted = raw::place(record, written);
        let bytes = quoted.start + 1..quoted.end - 1;
        Self { bytes, start }
    }

    /// Those of the sorted `edits` of the document's text that lie in this string, as edits of the
    /// record.
    fn edits(&self, record: &str, edits: &[Edit], is_ascii: bool) -> Vec<Edit> {
        let (mut written, mut read) = (self.bytes.start, self.start);
        let mut advance = |place: usize| {
            while read < place && written < self.bytes.end {
                let (written_length, length) = first_character(&record[written..]);
                (written, read) = (written + written_length, read + length);
            }
            (read == place).then_some(written)
        };
        let first = edits.partition_point(|(bytes, _)| bytes.start < self.start);
        let moved = edits[first..].iter().map_while(|(bytes, new)| {
            let bytes = advance(bytes.start)?..advance(bytes.end)?;
            Some((bytes, escaped(new, is_ascii)))
        });
        moved.collect()
    }
}

/// Edits of a document's text as edits of its record, in order. With `is_ascii`, other characters
/// are escaped. It is `None` if an edit lies in no one string.
pub(crate) fn record_edits(
    record: &str,
    literals: &[Literal],
    edits: &[Edit],
    is_ascii: bool,
) -> Option<Vec<Edit>> {
    let (mut all, mut placed) = (Vec::new(), 0);
    for (at, literal) in literals.iter().enumerate() {
        let moved = literal.edits(record, edits, is_ascii);
        // A later string that starts the text again is a copy of it.
        placed += if at > 0 && literal.start == 0 {
            0
        } else {
            moved.len()
        };
        all.extend(moved);
    }
    all.sort_by_key(|(bytes, _)| bytes.start);
    (placed == edits.len()).then_some(all)
}

/// The bytes of the first character of a valid string: as it is written, and once it is read.
fn first_character(written: &str) -> (usize, usize) {
    match written.as_bytes() {
        [b'\\', b'u', ..] => {
            let unit = u32::from_str_radix(&written[2..6], 16).ok();
            // Half of a surrogate pair is no character.
            (unit.and_then(char::from_u32)).map_or((12, 4), |character| (6, character.len_utf8()))
        }
        [b'\\', ..] => (2, 1),
        _ => {
            let length = written.chars().next().map_or(1, char::len_utf8);
            (length, length)
        }
    }
}

fn escaped(text: &str, is_ascii: bool) -> String {
    let (quoted, mut out) = (to_json(&text), String::new());
    for character in quoted[1..quoted.len() - 1].chars() {
        if character.is_ascii() || !is_ascii {
            out.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            let _ = write!(out, "\\u{unit:04x}");
        }
    }
    out
}
