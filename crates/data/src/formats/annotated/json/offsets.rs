//! Converting between code point offsets, which files use, and byte offsets.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Cause;

/// The number of code points before a place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(transparent)]
pub struct CodePoint(pub usize);

impl fmt::Display for CodePoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Turns places in one text from bytes into code points, which JSON lines and Python count.
#[derive(Debug)]
pub struct Offsets<'a> {
    pub(super) text: &'a str,
    /// The byte at which each code point starts, and the text's length.
    starts: Vec<usize>,
}

impl<'a> Offsets<'a> {
    /// Indexes the text.
    pub fn new(text: &'a str) -> Self {
        let starts = text.char_indices().map(|(byte, _)| byte);
        let starts = starts.chain([text.len()]).collect();
        Self { text, starts }
    }

    pub(super) fn bytes(&self, [start, end]: [CodePoint; 2]) -> Result<Range<usize>, Cause> {
        match self.starts.get(end.0) {
            Some(&last) if start <= end => Ok(self.starts[start.0]..last),
            _ => Err(Cause::Malformed(format!(
                "the offsets {start} to {end} are out of range for a text of {} code points",
                self.starts.len() - 1
            ))),
        }
    }

    /// The start and the end of some bytes.
    pub fn code_points(&self, bytes: &Range<usize>) -> [CodePoint; 2] {
        [bytes.start, bytes.end]
            .map(|byte| CodePoint(self.starts.partition_point(|&start| start < byte)))
    }
}
