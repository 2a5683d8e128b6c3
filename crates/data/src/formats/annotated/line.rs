//! One line of a stream of JSON objects, in either of their formats.

use super::members::Members;
use super::records::{self, Fields, Object};
use super::{ClusterChoice, ClusterField, Located, e2e, json};
use crate::error::Fault;
use crate::{Cause, Format};

/// Each object of `text`, with its format and its source. `id` is for one that has none. Nothing
/// follows a fault.
pub(crate) fn parse_line<'a>(
    text: &'a str,
    expected: Option<Format>,
    keeps_mentions: bool,
    id: &'a str,
) -> impl Iterator<Item = Result<(Format, Located, String), Fault>> + 'a {
    records::objects(text).map(move |object| {
        let Object::<Fields> {
            source,
            value,
            line,
        } = object?;
        let members = Members::of(source);
        let foreign = foreign_fields(&members);
        let readable = |members: &Members| members.clone().without(&foreign).line();
        let has_words = members.has("sentences") || members.has("doc_key");
        let format = expected.unwrap_or(if has_words {
            Format::of_json(&readable(&members))
        } else {
            Format::Json
        });
        let (members, parsed) = if format == Format::E2e {
            let field = ClusterField::Gold.or_other(&value.into_keys().collect());
            let members = members.or_with("doc_key", &id);
            let parsed = e2e::parse(&members.line(), ClusterChoice::Only(field));
            (members, parsed)
        } else {
            let unread = if keeps_mentions {
                &[][..]
            } else {
                &json::ANNOTATION
            };
            let members = members.without(unread).or_with("id", &id);
            let parsed = json::parse(&readable(&members));
            (members, parsed)
        };
        let located = parsed
            .map_err(|fault| without_column(fault.cause).at(line))?
            .pop();
        Ok((format, located.ok_or(Cause::NoDocuments)?, members.line()))
    })
}

/// Beside a text these names often mean something else, such as a count.
fn foreign_fields(members: &Members) -> Vec<&'static str> {
    let has_text = members.has("text") || members.has("utterances");
    let shapes = [("sentences", ["[[\"", "[[]"]), ("words", ["[[[", "[[]"])];
    let foreign = shapes
        .into_iter()
        .filter(|(name, own)| has_text && !members.opens_with(name, own));
    let mut names = Vec::from_iter(foreign.map(|(name, _)| name));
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
