//! One record of a stream of JSON, in either of its formats.

use std::ops::Range;

use super::detect::has_text;
use super::json::{self, Literal, Reading};
use super::members::Members;
use super::raw::RawObject;
use super::records::{self, Fields};
use super::{ClusterChoice, ClusterField, ParsedDocument, e2e, lists};
use crate::document::Layout;
use crate::segment::is_blank;
use crate::{Cause, Document, Format};

/// What e2e-coref's lines say that the JSON output says in its own way.
pub(crate) const E2E_FIELDS: [&str; 8] = [
    "doc_key",
    "sentences",
    "speakers",
    "clusters",
    "predicted_clusters",
    "subtoken_map",
    "sentence_map",
    "tokens",
];

pub(crate) struct Record {
    pub format: Format,
    pub parsed: ParsedDocument,
    pub members: Members,
    /// The strings that hold its text. It is `None` for a record that has only words.
    pub literals: Option<Vec<Literal>>,
}

/// Reads a valid object, or the list of a chat's messages.
pub(crate) fn parse_record(
    source: &str,
    expected: Option<Format>,
    mut reading: Reading,
) -> Result<Record, Cause> {
    let is_chat = source.starts_with('[');
    let source = lists::as_object(source);
    // A name that is no valid string would hide the members after it.
    if let Some(Err(error)) = records::objects::<Fields>(&source).next() {
        return Err(without_column(error.cause));
    }
    let object = RawObject::of(&source);
    let has_flat_words = !has_text(&object) && (object.has("tokens") || object.has("cased_words"));
    let has_words = reading.field.is_none()
        && (object.has("sentences") || object.has("doc_key") || has_flat_words);
    let is_e2e = expected.map_or_else(
        || has_words && Format::of_record(&object) == Format::E2e,
        |format| format == Format::E2e,
    );
    if is_e2e {
        let record = tokenised(&source, &object, reading.id);
        // Tokens that neither spell a record's text nor have an annotation are the user's own.
        let marks = ["doc_key", "predicted_clusters"];
        let needs_tokens = expected.is_some()
            || !object.has("text")
            || marks.into_iter().any(|name| object.has(name))
            || object.has("clusters") && !reading.ignores_entities;
        if needs_tokens || record.as_ref().is_ok_and(|it| it.literals.is_some()) {
            return record;
        }
    }
    reading.field = reading.field.filter(|_| !is_chat);
    let (parsed, mut literals) = json::record(&source, reading)?;
    for Literal { bytes, .. } in literals.iter_mut().filter(|_| is_chat) {
        *bytes = bytes.start - lists::CHAT_OPENING.len()..bytes.end - lists::CHAT_OPENING.len();
    }
    Ok(Record {
        format: Format::Json,
        parsed,
        members: Members::of(&source).or_with("id", &reading.id),
        literals: Some(literals),
    })
}

fn tokenised(source: &str, object: &RawObject, default_id: &str) -> Result<Record, Cause> {
    let own_id = object.label("id").ok().flatten();
    let translated = e2e::dialects::translated(source)?;
    let mut members = translated.unwrap_or_else(|| Members::of(source));
    let named = (members.clone()).or_with("doc_key", &own_id.as_deref().unwrap_or(default_id));
    let field = ClusterField::Gold.or_other(&members.names().map(String::from).collect());
    let parsed = e2e::parse(&named.line(), ClusterChoice::Only(field));
    let parsed = parsed.map_err(|error| without_column(error.cause))?.pop();
    let mut parsed = parsed.ok_or(Cause::NoDocuments)?;
    let own_text = object.shaped::<String>("text");
    let layout = own_text.and_then(|text| aligned(&parsed.document, text));
    let literals = layout.map(|layout| {
        parsed.document.set_layout(layout);
        Vec::from_iter(object.get("text").map(|text| Literal::new(source, text, 0)))
    });
    // A record with a text is the user's own, and comes back as it was written.
    if literals.is_some() {
        members = Members::of(source);
    }
    Ok(Record {
        format: Format::E2e,
        parsed,
        members,
        literals,
    })
}

/// The words in the record's own text, if they spell it.
fn aligned(document: &Document, text: String) -> Option<Layout> {
    let mut end = 0;
    let place = |word: &String| -> Option<Range<usize>> {
        let rest = text[end..]
            .trim_start_matches(is_blank)
            .strip_prefix(word.as_str())?;
        end = text.len() - rest.len();
        Some(end - word.len()..end)
    };
    let words = document.words().iter().map(place).collect::<Option<_>>()?;
    (text[end..].chars().all(is_blank)).then_some(Layout {
        text,
        words,
        source: None,
    })
}

/// The line that was parsed is not spaced as the user's is.
fn without_column(cause: Cause) -> Cause {
    match &cause {
        Cause::Malformed(message) if message.starts_with("invalid JSON at column") => {
            let (_, reason) = message.split_once(": ").unwrap_or_default();
            Cause::Malformed(reason.into())
        }
        _ => cause,
    }
}
