//! The shipped models beside published systems, and the published rows that cannot be produced.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::page::Align::{Left, Right};
use super::page::Block::{self, Heading, Paragraph};
use super::page::{Grid, Page};

pub(super) const PAGE: &str = "published-systems.md";
/// Each corpus's folder and title.
const CORPORA: [(&str, &str); 3] = [
    ("ontonotes", "OntoNotes"),
    ("ontogum", "OntoGUM"),
    ("litbank", "LitBank"),
];
const CAPTION: &str = "CoNLL F1 on test. Only the first rows were measured here, and no published \
    score is strictly comparable with them: the last column says why. † marks a score that is \
    quoted second-hand. A size is the encoder's, in parameters. The shipped models' cards list the \
    licences of their training data.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    system: Vec<System>,
    missing: Vec<Missing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct System {
    name: String,
    #[serde(default)]
    shipped: bool,
    training: String,
    size: String,
    licence: String,
    #[serde(default)]
    scores: BTreeMap<String, String>,
    caveat: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Missing {
    rows: String,
    reason: String,
}

/// `None` if no shipped model has a score. `measured` gives a system's on a corpus.
pub(super) fn page(measured: impl Fn(&str, &str) -> Option<String>) -> Result<Option<Page>> {
    let file: File = toml::from_str(include_str!("../../systems.toml"))?;
    let (mut rows, mut is_measured) = (Vec::new(), false);
    for system in file.system {
        let scores = CORPORA.map(|(corpus, _)| match system.shipped {
            true => measured(&system.name, corpus),
            false => system.scores.get(corpus).cloned(),
        });
        is_measured |= system.shipped && scores.iter().any(Option::is_some);
        let mut row = vec![system.name];
        row.extend(scores.map(Option::unwrap_or_default));
        row.extend([system.training, system.size, system.licence, system.caveat]);
        rows.push(row);
    }
    let mut columns = vec![("System", Left)];
    columns.extend(CORPORA.map(|(_, title)| (title, Right)));
    columns
        .extend(["Training data", "Size", "Licence", "Not comparable"].map(|title| (title, Left)));
    let missing = Grid {
        columns: vec![("Rows", Left), ("Reason", Left)],
        rows: Vec::from_iter(
            file.missing
                .into_iter()
                .map(|row| vec![row.rows, row.reason]),
        ),
    };
    Ok(is_measured.then(|| Page {
        label: "Published systems".into(),
        title: "The shipped models beside them".into(),
        blocks: vec![
            Paragraph(CAPTION.into()),
            Block::Grid(Grid { columns, rows }),
            Heading("Published rows that Triad cannot produce".into()),
            Block::Grid(missing),
        ],
    }))
}
