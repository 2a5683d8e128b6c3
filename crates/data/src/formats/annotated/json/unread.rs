//! What JSON lines hold beyond their documents, which a conversion loses.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::formats::Losses;
use crate::formats::annotated::records::{self, Fields};
use crate::{Document, Entity, Format, Mention};

const READ: &str = "id text utterances messages speaker role content entities clusters \
                    clusters_strings words speakers start end";

type Values = BTreeMap<String, Value>;

#[derive(Deserialize)]
struct Line {
    entities: Option<Vec<LineEntity>>,
    #[serde(alias = "messages")]
    utterances: Option<Vec<Fields>>,
}

#[derive(Deserialize)]
struct LineEntity {
    mentions: Vec<Values>,
    #[serde(flatten)]
    others: Values,
}

/// `documents` are those of the lines of `text`, which is converted to `format`.
pub fn record_losses<'a>(
    text: &str,
    documents: impl Iterator<Item = &'a Document>,
    format: Format,
    losses: &mut Losses,
) {
    let mut fields = BTreeSet::new();
    let objects = records::objects::<Fields>(text).map_while(Result::ok);
    for (object, document) in objects.zip(documents) {
        let is_unread = |name: &String| name != "quotations" || document.quotations().is_none();
        fields.extend(object.value.into_keys().filter(is_unread));
        let Ok(line) = serde_json::from_str::<Line>(object.source) else {
            continue;
        };
        let turns = line.utterances.into_iter().flatten();
        fields.extend(turns.flat_map(Fields::into_keys));
        let entities = line.entities.into_iter().flatten();
        let entities = entities.filter(|entity| !entity.mentions.is_empty());
        for (written, entity) in entities.zip(document.entities()) {
            for (values, mention) in written.mentions.into_iter().zip(entity.mentions()) {
                fields.extend(of_mention(values, document, mention));
            }
            fields.extend(of_entity(written.others, document, entity, format));
        }
    }
    losses.add_fields(fields, READ);
}

/// A field that says only what the words do is not lost. Types are counted among the layers.
fn of_entity(values: Values, document: &Document, entity: &Entity, format: Format) -> Vec<String> {
    let is_kept = |name: &str, value: &Value| match name {
        "name" => format == Format::Html && value.is_string(),
        "type" => entity.entity_type().is_some() || value.is_null(),
        "aliases" => *value == json!(document.aliases(entity)),
        "pronouns" => value.as_str() == document.pronouns(entity),
        _ => false,
    };
    let lost = (values.into_iter()).filter(|(name, value)| !is_kept(name, value));
    lost.map(|(name, _)| name).collect()
}

fn of_mention(mut values: Values, document: &Document, mention: &Mention) -> Vec<String> {
    values.retain(|name, value| name != "kind" || *value != document.kind(mention).label());
    values.into_keys().collect()
}
