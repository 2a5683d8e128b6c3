//! A cast as a table for reading, as CSV, and as JSON lines.

use triad_data::{EntityType, Format};
use triad_resolver::{Cast, CastMember};

use crate::columns::aligned;

/// A table for reading shows so many characters of a name, and so many items of a list.
const MAX_NAME_CHARACTERS: usize = 40;
const MAX_ITEMS: usize = 4;
/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) fn written(cast: &Cast, format: Format) -> String {
    let members = cast.members();
    match format {
        Format::Json => members.iter().map(json_line).collect(),
        Format::Csv => csv(&members),
        _ if members.is_empty() => "No people or organisations.\n".into(),
        _ => table(&members, cast.documents() > 1),
    }
}

fn json_line(member: &CastMember) -> String {
    serde_json::to_string(member).expect("strings and numbers can be written") + "\n"
}

fn table(members: &[CastMember], has_documents: bool) -> String {
    let header = [
        "Name",
        "Type",
        "Pronouns",
        "Mentions",
        "Quotations",
        "Aliases",
        "Documents",
    ];
    let row = |member: &CastMember| {
        let others = member.aliases.iter().filter(|&alias| *alias != member.name);
        [
            shortened(&member.name),
            member.entity_type.map_or("", EntityType::name).into(),
            member.pronouns.clone().unwrap_or_default(),
            member.mentions.to_string(),
            member.quotations.to_string(),
            first_few(others.map(|alias| shortened(alias))),
            first_few(member.documents.iter().cloned()),
        ]
    };
    let rows = [header.map(String::from)]
        .into_iter()
        .chain(members.iter().map(row));
    let columns = header.len() - usize::from(!has_documents);
    aligned(
        &Vec::from_iter(rows.map(|row| row[..columns].to_vec())),
        3..5,
    )
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(MAX_NAME_CHARACTERS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

fn first_few(mut items: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(items.by_ref().take(MAX_ITEMS)).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} (+{more})"),
    }
}

fn csv(members: &[CastMember]) -> String {
    let row = |member: &CastMember| {
        let cells = [
            cell(&member.name),
            member.entity_type.map_or("", EntityType::name).into(),
            cell(&member.aliases.join("; ")),
            member.pronouns.clone().unwrap_or_default(),
            member.mentions.to_string(),
            member.quotations.to_string(),
            cell(&member.documents.join("; ")),
        ];
        cells.join(",") + "\n"
    };
    let header = "name,type,aliases,pronouns,mentions,quotations,documents\n".to_owned();
    [header]
        .into_iter()
        .chain(members.iter().map(row))
        .collect()
}

/// An apostrophe keeps a formula from running. It also goes after a semicolon, a tab or a line
/// break, where a spreadsheet with other settings starts a new cell.
fn cell(text: &str) -> String {
    let mut cell = String::new();
    for part in text.split_inclusive([';', '\t', '\r', '\n']) {
        let rest = part.trim_start_matches(|sign: char| sign.is_whitespace() || sign == '"');
        let guard = if rest.starts_with(FORMULA_SIGNS) {
            "'"
        } else {
            ""
        };
        let (spaces, part) = part.split_at(part.len() - part.trim_start_matches(' ').len());
        cell.extend([spaces, guard, part]);
    }
    match cell.contains([',', '"', ';', '\t', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    }
}
