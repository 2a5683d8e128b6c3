//! Where a record has its text: in one string, or in the turns of a dialogue.

use crate::Cause;
use crate::error::excerpt;
use crate::formats::annotated::raw::{self, RawObject};
use crate::limits::NAME_BYTES;

/// One string of a record. The document's text is its passages, joined by newlines.
#[derive(Default)]
pub(super) struct Passage<'a> {
    pub speaker: Option<String>,
    pub text: String,
    /// The string as it is written, with its quotation marks. A turn without text has none.
    pub literal: Option<&'a str>,
}

/// The passages of `field`, or else of `utterances`, `messages` or `text`.
pub(super) fn read<'a>(
    record: &RawObject<'a>,
    field: Option<&str>,
) -> Result<Vec<Passage<'a>>, Cause> {
    if let Some(field) = field {
        return match record.has(field) {
            true => of_field(record, field),
            false => Err(missing(record, &format!("no `{}`", excerpt(field)))),
        };
    }
    let turns = ["utterances", "messages"].map(|name| record.get(name).map(|value| (name, value)));
    let turns = (turns.into_iter().flatten()).find(|(_, value)| value.starts_with('['));
    match (turns, record.get("text")) {
        (None, None) if record.has("text") => Err(Cause::Malformed("`text` is null".into())),
        (None, None) => Err(missing(
            record,
            "neither `text` nor `utterances` nor `messages`",
        )),
        (None, Some(_)) => of_field(record, "text"),
        (Some((name, _)), None) => of_field(record, name),
        // Our own output has both. Beside another text, `messages` is the user's own field.
        (Some((name, _)), Some(_)) => {
            let (text, turns) = (of_field(record, "text")?, of_field(record, name));
            match turns {
                Ok(turns) if joined(&turns) == joined(&text) => Ok(turns),
                Ok(_) if name == "utterances" => Err(Cause::Malformed(
                    "`text` is not the `utterances` joined by newlines: keep one of the two".into(),
                )),
                _ => Ok(text),
            }
        }
    }
}

pub(super) fn joined(passages: &[Passage]) -> String {
    Vec::from_iter(passages.iter().map(|passage| passage.text.as_str())).join("\n")
}

/// Whether a list is the messages of one chat, as opposed to several records.
pub(crate) fn is_chat(list: &str) -> bool {
    let messages = || raw::items(list).map(RawObject::of);
    messages().all(|message| message.has("role"))
        && messages().any(|message| message.has("content"))
}

fn missing(record: &RawObject, what: &str) -> Cause {
    let names = excerpt(&Vec::from_iter(record.names()).join(", "));
    Cause::Malformed(format!(
        "there is {what}: choose the text with --field from [{names}]"
    ))
}

fn of_field<'a>(record: &RawObject<'a>, name: &str) -> Result<Vec<Passage<'a>>, Cause> {
    let Some(list) = record.get(name).filter(|value| value.starts_with('[')) else {
        return Ok(vec![string(record, name)?]);
    };
    let mut passages = Vec::new();
    for (number, turn) in (1..).zip(raw::items(list)) {
        passages.extend(of_turn(turn).map_err(|cause| match cause {
            Cause::Malformed(why) => Cause::Malformed(format!("turn {number} of `{name}`: {why}")),
            _ => cause,
        })?);
    }
    Ok(passages)
}

fn string<'a>(object: &RawObject<'a>, name: &str) -> Result<Passage<'a>, Cause> {
    Ok(Passage {
        speaker: None,
        text: object.parse(name)?.unwrap_or_default(),
        literal: object.get(name),
    })
}

fn of_turn(source: &str) -> Result<Vec<Passage<'_>>, Cause> {
    let turn = RawObject::of(source);
    let name = match turn.get("text") {
        Some(_) => "text",
        // A message that only calls a tool has no content.
        None if turn.has("content") || turn.has("tool_calls") => "content",
        None => {
            let message = "expected an object with `speaker` and `text`, or `role` and `content`";
            return Err(Cause::Malformed(message.into()));
        }
    };
    let mut passages = match turn.get(name).filter(|value| value.starts_with('[')) {
        Some(parts) => raw::items(parts).filter_map(of_part).collect(),
        None => string(&turn, name).map(|passage| vec![passage]),
    }?;
    if passages.is_empty() {
        passages.push(Passage::default());
    }
    let speaker = speaker(&turn)?;
    (passages.iter_mut()).for_each(|passage| passage.speaker.clone_from(&speaker));
    Ok(passages)
}

/// A part of a message that is no text, such as an image, gives `None`.
fn of_part(part: &str) -> Option<Result<Passage<'_>, Cause>> {
    if !part.starts_with('"') {
        let part = RawObject::of(part);
        return part.get("text").map(|_| string(&part, "text"));
    }
    Some(raw::parse("content", part).map(|text| Passage {
        speaker: None,
        text,
        literal: Some(part),
    }))
}

/// In a chat, `name` tells apart those who share a role.
fn speaker(turn: &RawObject) -> Result<Option<String>, Cause> {
    let field = match ["speaker", "role", "name"].map(|name| turn.get(name).is_some()) {
        [false, true, true] => "name",
        [false, true, false] => "role",
        _ => "speaker",
    };
    let name = turn.label(field)?;
    NAME_BYTES.check(name.as_ref().map_or(0, String::len))?;
    Ok(name)
}
