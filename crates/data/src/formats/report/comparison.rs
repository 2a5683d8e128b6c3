//! A page of tables, and of keys and responses side by side.

use std::collections::HashMap;

use super::markup::{Appearance, Escaped, Marks};
use super::passages::Passages;
use super::{ENDING, opening};
use crate::{Document, Entity};

/// In short passages, a mention stays level with its counterpart.
const PASSAGE_WORDS: usize = 80;
const COLOURS: usize = 8;

/// Builds one self-contained HTML page. Everything that it is given is shown as text.
#[derive(Clone, Debug)]
pub struct Report {
    page: String,
}

/// A mention, by the index of its entity and its index in that entity.
type MentionIndex = (usize, usize);

/// The key's or the response's side of a comparison.
#[derive(Clone, Debug)]
pub struct ReportSide<'a> {
    entities: &'a [Entity],
    counterparts: HashMap<MentionIndex, usize>,
    labels: HashMap<MentionIndex, String>,
}

impl<'a> ReportSide<'a> {
    /// A side with these entities.
    pub fn new(entities: &'a [Entity]) -> Self {
        Self {
            entities,
            counterparts: HashMap::new(),
            labels: HashMap::new(),
        }
    }

    /// Makes a mention highlight an entity of the other side. The mention is given as the index of
    /// its entity and its index in that entity.
    pub fn connect(&mut self, mention: (usize, usize), other_entity: usize) {
        self.counterparts.insert(mention, other_entity);
    }

    /// Shows a word beside a mention.
    pub fn label(&mut self, mention: (usize, usize), label: &str) {
        self.labels.insert(mention, label.to_owned());
    }

    fn marks(&self, side: &str, other_side: &str) -> Marks {
        Marks::new(self.entities, side, |entity, mention| Appearance {
            class: class(entity + 1),
            counterpart: (self.counterparts.get(&(entity, mention)))
                .map(|other| format!("{other_side}{}", other + 1)),
            label: self.labels.get(&(entity, mention)).cloned(),
        })
    }
}

impl Report {
    /// Starts a page with this title.
    pub fn new(title: &str) -> Self {
        let page = format!("{}<h1>{}</h1>\n", opening(title), Escaped(title));
        Self { page }
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) {
        self.page += &format!("<p>{}</p>\n", Escaped(text));
    }

    /// Adds a table under a heading. The first row is its header, and the first `text_columns`
    /// columns are not numbers. A first cell that is the id of a comparison leads to it.
    pub fn table(&mut self, heading: &str, rows: &[Vec<String>], text_columns: usize) {
        self.page += &format!(
            "<h2>{}</h2>\n<div class=\"table\"><table>\n",
            Escaped(heading)
        );
        for (number, row) in rows.iter().enumerate() {
            let tag = if number == 0 { "th" } else { "td" };
            self.page += "<tr>";
            for (column, cell) in row.iter().enumerate() {
                let class = if column < text_columns {
                    " class=\"text\""
                } else {
                    ""
                };
                self.page += &format!("<{tag}{class}>{}</{tag}>", Escaped(cell));
            }
            self.page += "</tr>\n";
        }
        self.page += "</table></div>\n";
    }

    /// Adds a document's text twice, passage beside passage.
    ///
    /// # Panics
    ///
    /// If a mention lies outside the document.
    pub fn comparison(
        &mut self,
        document: &Document,
        summary: &str,
        key: &ReportSide,
        response: &ReportSide,
    ) {
        self.page += &format!(
            "<article>\n<h2>{}</h2>\n<p>{}</p>\n<div class=\"sides\">{}{}</div>\n",
            Escaped(document.id()),
            Escaped(summary),
            index(document, key.entities, "k", "Key entities"),
            index(document, response.entities, "r", "Response entities"),
        );
        let (mut left, mut right) = (key.marks("k", "r"), response.marks("r", "k"));
        for passage in Passages::new(document, PASSAGE_WORDS).iter() {
            let (left, right) = (left.passage(&passage), right.passage(&passage));
            self.page += &format!("<div class=\"sides\">{left}{right}</div>\n");
        }
        let hidden = left.hidden() + right.hidden();
        if hidden > 0 {
            self.paragraph(&format!(
                "Not drawn, having no words or lying too deep: {hidden}."
            ));
        }
        self.page += "</article>\n";
    }

    /// The page.
    pub fn finish(self) -> String {
        self.page + ENDING
    }
}

fn class(entity_number: usize) -> String {
    format!("c{}", entity_number % COLOURS)
}

/// The entities by size, each a button that leads to its first mention.
fn index(document: &Document, entities: &[Entity], side: &str, title: &str) -> String {
    let mut numbered: Vec<(usize, &Entity)> = (1..).zip(entities).collect();
    numbered.sort_by_key(|(_, entity)| std::cmp::Reverse(entity.mentions().len()));
    let count = entities.len();
    let mut out = format!("<details><summary>{title}: {count}</summary><div class=\"index\">");
    for (number, entity) in numbered {
        let name = crate::error::excerpt(&document.name_of(entity));
        let (name, size) = (Escaped(&name), entity.mentions().len());
        out += &format!(
            "<button data-entity=\"{side}{number}\" class=\"{}\"><b>{name}</b> <small>×{size}</small></button>",
            class(number),
        );
    }
    out + "</div></details>\n"
}
