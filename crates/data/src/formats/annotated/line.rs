//! One line of a stream of JSON objects, in either of their formats.

use super::members::Members;
use super::records::{self, Fields, Object};
use super::{ClusterChoice, ClusterField, ParsedDocument, e2e, json};
use crate::error::ContentError;
use crate::{Cause, Format};

/// Each object of `text`, with its format and its source. `id` is for one that has none. Nothing
/// follows an error.
pub(crate) fn parse_line<'a>(
    text: &'a str,
    expected: Option<Format>,
    keeps_mentions: bool,
    id: &'a str,
) -> impl Iterator<Item = Result<(Format, ParsedDocument, String), ContentError>> + 'a {
    records::objects(text).map(move |object| {
        let Object::<Fields> {
            source,
            value,
            line,
        } = object?;
        let members = Members::of(source);
        let unrelated = unrelated_fields(&members);
        let readable = |members: &Members| members.clone().without(&unrelated).line();
        let has_words = members.has("sentences") || members.has("doc_key");
        let format = expected.unwrap_or(if has_words {
            Format::of_json(&readable(&members))
        } else {
            Format::Json
        });
        let (members, result) = if format == Format::E2e {
            let field = ClusterField::Gold.or_other(&value.into_keys().collect());
            let members = members.or_with("doc_key", &id);
            let result = e2e::parse(&members.line(), ClusterChoice::Only(field));
            (members, result)
        } else {
            let unread = if keeps_mentions {
                &[][..]
            } else {
                &json::ANNOTATION
            };
            let members = members.without(unread).or_with("id", &id);
            let result = json::parse(&readable(&members));
            (members, result)
        };
        let parsed = result
            .map_err(|error| without_column(error.cause).at(line))?
            .pop();
        Ok((format, parsed.ok_or(Cause::NoDocuments)?, members.line()))
    })
}

/// Beside a text these names often mean something else, such as a count.
fn unrelated_fields(members: &Members) -> Vec<&'static str> {
    let has_text = members.has("text") || members.has("utterances");
    let shapes = [("sentences", ["[[\"", "[[]"]), ("words", ["[[[", "[[]"])];
    let unrelated = shapes
        .into_iter()
        .filter(|(name, openings)| has_text && !members.opens_with(name, openings));
    let mut names = Vec::from_iter(unrelated.map(|(name, _)| name));
    if names.contains(&"sentences") {
        names.push("tokens");
    }
    names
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
