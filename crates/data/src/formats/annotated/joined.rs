//! Files that were joined although one lacks its last line break.

use crate::formats::numbered_lines;

/// The numbered lines of `text`. A line that runs into the first of the next file is given as two,
/// with one number. `next_file` finds where that starts in a line.
pub(super) fn lines(
    text: &str,
    next_file: fn(&str) -> Option<usize>,
) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text).flat_map(move |(number, line)| {
        let (first, second) = match next_file(line).map(|at| line.split_at(at)) {
            Some((first, second)) => (first.trim_end_matches('\u{feff}'), Some(second)),
            None => (line, None),
        };
        (std::iter::once(first).chain(second)).map(move |line| (number, line))
    })
}
