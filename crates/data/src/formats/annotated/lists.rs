//! The records of JSON that may have lists at its top level.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::{json, raw, records};
use crate::error::ContentError;

/// What makes a record of a chat that is only a list of messages. A brace follows the list.
pub(super) const CHAT_OPENING: &str = "{\"messages\":";

/// The line and the bytes of each record: an object, the messages of one chat, or an item of any
/// other list. With a `field` that no chat has, every list is one of records. Nothing follows an
/// error.
pub(crate) fn records(
    text: &str,
    field: Option<&str>,
) -> Vec<Result<(usize, Range<usize>), ContentError>> {
    let (mut found, has_chats) = (Vec::new(), matches!(field, None | Some("content")));
    for value in records::values::<IgnoredAny>(text, &['{', '[']) {
        let (mut line, source) = match value {
            Ok(value) => (value.line, value.source),
            Err(error) => {
                found.push(Err(error));
                break;
            }
        };
        let whole = raw::place(text, source);
        if source.starts_with('{') || has_chats && json::is_chat(source) {
            found.push(Ok((line, whole)));
            continue;
        }
        let mut counted = whole.start;
        for item in raw::items(source) {
            let bytes = raw::place(text, item);
            line += text[counted..bytes.start].matches('\n').count();
            counted = bytes.start;
            if !(item.starts_with('{') || has_chats && json::is_chat(item)) {
                found.push(Err(records::not_an_object(line)));
                return found;
            }
            found.push(Ok((line, bytes)));
        }
    }
    found
}

/// A record as an object.
pub(super) fn as_object(record: &str) -> Cow<'_, str> {
    match record.starts_with('[') {
        true => format!("{CHAT_OPENING}{record}}}").into(),
        false => record.into(),
    }
}

/// Whether JSON with a list of records or messages starts here, and not a text such as `[1] Hi`.
pub(crate) fn opens_list(text: &str) -> bool {
    let inside = text.trim_start_matches(|next: char| next == '[' || next.is_whitespace());
    text.trim_start().starts_with('[') && opens_object(inside)
}

/// A text may start with a brace too, as in `{name} wrote`.
pub(crate) fn opens_object(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '\'', '}']))
}

/// A file that starts with a list as a stream of objects, each on the line where it was.
pub(crate) fn flattened(text: &str) -> Result<Option<String>, ContentError> {
    if !opens_list(text) {
        return Ok(None);
    }
    let (mut objects, mut done) = (String::new(), 0);
    for record in records(text, None) {
        let (_, bytes) = record?;
        objects.extend(text[done..bytes.start].matches('\n'));
        done = bytes.end;
        objects += &as_object(&text[bytes]);
    }
    Ok(Some(objects + "\n"))
}
