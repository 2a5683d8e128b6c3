//! A stream of JSON objects, which e2e-coref's lines and those with character offsets share.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::Cause;
use crate::error::ContentError;

/// One object, with its source and the line on which it starts.
pub(crate) struct Object<'a, T> {
    pub line: usize,
    pub source: &'a str,
    pub value: T,
}

/// The names of an object's fields.
pub(crate) type Fields = BTreeMap<String, IgnoredAny>;

/// Each object in turn. Nothing follows an error.
pub(crate) fn objects<T: DeserializeOwned>(
    text: &str,
) -> impl Iterator<Item = Result<Object<'_, T>, ContentError>> {
    values(text, &['{'])
}

/// Each value in turn, which must start with one of `openings`.
pub(super) fn values<'a, T: DeserializeOwned>(
    text: &'a str,
    openings: &'static [char],
) -> impl Iterator<Item = Result<Object<'a, T>, ContentError>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<T>();
    let (mut line, mut counted) = (1, 0);
    std::iter::from_fn(move || {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        Some(match stream.next()? {
            // Serde would take a list for an object's values, in order.
            _ if !text[start..].starts_with(openings) => Err(not_an_object(line)),
            Ok(value) => Ok(Object {
                line,
                source: &text[start..stream.byte_offset()],
                value,
            }),
            Err(error) => Err(explain(&error, text, start, line)),
        })
    })
}

pub(super) fn not_an_object(line: usize) -> ContentError {
    let message = "invalid JSON: expected an object, which starts with `{`";
    ContentError::malformed(line, message)
}

/// The fields of any object before the first error.
pub(crate) fn all_fields(text: &str) -> BTreeSet<String> {
    let objects = objects::<Fields>(text).map_while(Result::ok);
    objects
        .flat_map(|object| object.value.into_keys())
        .collect()
}

impl Object<'_, Fields> {
    /// Writes the object on one line as it came, with those of `additions` that it lacks.
    pub fn echo(&self, additions: &[(&str, &dyn Fn() -> String)], out: &mut String) {
        // A line never breaks inside a string, so only indentation is trimmed.
        out.extend(
            self.source
                .lines()
                .map(|line| line.trim_matches([' ', '\t'])),
        );
        out.pop();
        for (field, value) in additions {
            if !self.value.contains_key(*field) {
                out.push_str(&format!(",\"{field}\":{}", value()));
            }
        }
        out.push_str("}\n");
    }
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("strings, numbers and lists can be written")
}

/// Explains the failure of the record that starts at byte `start`, on `line`.
fn explain(error: &serde_json::Error, text: &str, start: usize, line: usize) -> ContentError {
    // A line that is cut short fails only on the next one, so judge the line by itself if a record
    // or nothing follows it. In an indented value, the error itself is the best guide.
    let mut lines = text[start..].lines().filter(|line| !line.trim().is_empty());
    let first_line = lines.next().unwrap_or_default().trim_end();
    let is_cut = first_line != "["
        && lines.next().is_none_or(|next| next.starts_with('{'))
        && serde_json::from_str::<IgnoredAny>(first_line).is_err_and(|error| error.is_eof());
    if is_cut || error.is_eof() {
        let what = if first_line.starts_with('[') {
            "list"
        } else {
            "object"
        };
        return Cause::Truncated(format!("this JSON {what} is not finished")).at(line);
    }
    let message = format!(
        "invalid JSON at column {}: {}",
        error.column(),
        reason(error)
    );
    ContentError::malformed(error.line().max(line), message)
}

/// An error's message, without its place.
pub(super) fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(message, _)| message);
    message.replace("expected usize", "expected a position, counted from 0")
}
