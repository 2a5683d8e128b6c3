//! Replacing the entities in a document's original lines.

use std::collections::HashMap;

use super::entity_ids::NewIds;
use super::row::{Id, Row, columns};
use super::{comment, is_new_document, source, write};
use crate::formats::annotated::cells::cells;
use crate::formats::{Format, Losses, numbered_lines};
use crate::{Document, Span};

/// The MISC attributes that refer to the entities that are replaced.
const STALE: [&str; 4] = ["Entity=", "SplitAnte=", "Split=", "Bridge="];

/// Entities are numbered after the `earlier` ones of the output. `name` is an id to write out.
pub fn document(
    text: &str,
    document: &Document,
    name: Option<&str>,
    earlier: usize,
    losses: &mut Losses,
) -> String {
    let rows = numbered_lines(text).filter(|(_, content)| comment(content.trim()).is_none());
    let ids = rows.filter_map(|(line, content)| Some(Row::new(line, content.trim()).ok()?.id));
    // A head is counted among a mention's words and empty nodes.
    let nodes = ids
        .filter(|id| !matches!(id, Id::Multiword { .. }))
        .enumerate();
    let words = nodes.filter(|(_, id)| matches!(id, Id::Word(_)));
    let places: Vec<usize> = words.map(|(place, _)| place).collect();
    let head = |span: Span| {
        let head = document.dependencies().and(document.head(&span.into()))?;
        Some(places[head] - places[span.start()] + 1)
    };
    let cells = cells(document, Format::Conllu, losses);
    let entity_ids = NewIds::new(document, earlier);
    let mut brackets = cells
        .iter()
        .map(|cell| write::entity_item(cell, &entity_ids, head));

    let mut patched = String::new();
    let mut opening = name.map(|id| format!("# newdoc id = {}\n", losses.cell(id)));
    for (line, content) in numbered_lines(text) {
        match (comment(content.trim()), Row::new(line, content.trim())) {
            (Some(("global.Entity", _)), _) => {}
            (Some((key, _)), _) if is_new_document(key) => {
                opening.get_or_insert(format!("{}\n", content.trim_start()));
            }
            (None, Ok(row)) => {
                let item = matches!(row.id, Id::Word(_)).then(|| brackets.next());
                patched += &with_entities(content.trim(), item.flatten().flatten());
            }
            _ => patched.extend([content, "\n"]),
        }
    }
    let mut out = String::new();
    let header = opening.unwrap_or_default() + write::ENTITY_FIELDS;
    source::echo(&(header + &patched), &HashMap::new(), &mut out);
    out
}

fn with_entities(row: &str, entities: Option<String>) -> String {
    let mut fields = columns(row);
    let is_kept = |item: &&str| *item != "_" && !STALE.iter().any(|key| item.starts_with(key));
    let kept = fields
        .pop()
        .into_iter()
        .flat_map(|misc| misc.split('|'))
        .filter(is_kept);
    let misc = Vec::from_iter(entities.as_deref().into_iter().chain(kept)).join("|");
    fields.push(write::or_blank(&misc));
    fields.join("\t") + "\n"
}
