//! One line of a text file of vectors: a word, which may contain spaces, and then numbers.

use super::Problem;

const BLANKS: [char; 2] = [' ', '\t'];

/// The width of a file's vectors, and the line that settled it.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub(super) numbers: usize,
    pub(super) set_on_line: u64,
}

/// The count and the width in the first line of a word2vec or fastText file.
pub(super) fn parse_header(line: &str) -> Option<(usize, usize)> {
    let mut fields = line.split_ascii_whitespace();
    let header = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    fields.next().is_none().then_some(header)
}

/// Returns the row's word and leaves its numbers in `values`. The first row has no `width` yet.
pub(super) fn parse<'a>(
    line: &'a str,
    width: Option<Width>,
    values: &mut Vec<f32>,
) -> Result<&'a str, Problem> {
    let expected = width.map(|width| width.numbers);
    let (word, numbers) = split(line, expected);
    values.clear();
    for field in numbers.split_ascii_whitespace() {
        match field.parse::<f32>() {
            Ok(value) if value.is_finite() => values.push(value),
            Ok(_) => return Err(Problem::NotFinite(excerpt(field))),
            Err(_) => return Err(Problem::NotANumber(excerpt(field))),
        }
    }
    match width {
        _ if values.is_empty() => Err(Problem::NoNumbers(excerpt(line))),
        Some(width) if width.numbers != values.len() => Err(Problem::MixedWidths {
            word: excerpt(word),
            found: values.len(),
            expected: width.numbers,
            set_on_line: width.set_on_line,
        }),
        _ => Ok(word),
    }
}

/// Finds where the word ends and the numbers begin.
fn split(line: &str, width: Option<usize>) -> (&str, &str) {
    let count = |text: &str| text.split_ascii_whitespace().count();
    let trimmed = line.trim_matches(BLANKS);
    let after_first_field = trimmed.split_once(BLANKS).unwrap_or((trimmed, ""));
    let fields = count(trimmed);
    if let Some(width) = width {
        // The word is itself a space, as in the vectors of some tokenizers.
        if fields == width && line.starts_with(BLANKS) && is_number(after_first_field.0) {
            return ("", trimmed);
        }
        if fields <= width + 1 {
            return after_first_field;
        }
    }
    if let Some((word, numbers)) = trimmed.split_once('\t')
        && width.is_none_or(|width| count(numbers) == width)
    {
        return (word.trim_end_matches(BLANKS), numbers);
    }
    // The word runs up to the first number, so that a surplus number is never taken as part of it.
    let mut rest = after_first_field.1;
    while width.is_none_or(|width| count(rest) > width) {
        let (field, after) = rest
            .trim_start_matches(BLANKS)
            .split_once(BLANKS)
            .unwrap_or_default();
        if field.is_empty() || is_number(field) {
            break;
        }
        rest = after;
    }
    (
        trimmed[..trimmed.len() - rest.len()].trim_end_matches(BLANKS),
        rest,
    )
}

/// Includes numbers with commas, which are then refused as numbers instead of joining the word.
fn is_number(field: &str) -> bool {
    field
        .trim_end_matches(',')
        .replace(',', ".")
        .parse::<f32>()
        .is_ok()
}

/// Enough of `text` to recognise it in a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
