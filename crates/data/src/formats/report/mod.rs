//! Self-contained pages that show mentions in their text.

mod comparison;
mod markup;

pub use comparison::{Report, ReportSide};

use self::markup::{Escaped, Marks, Passages};
use super::Losses;
use crate::{Document, Entity};

pub(crate) const ENDING: &str = "</main>\n</body>\n</html>\n";

/// The page loads nothing, and its policy tells the browser so.
pub(crate) fn opening(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{}</style>\n<script>\n{}</script>\n</head>\n<body>\n\
         <footer><span id=\"status\" role=\"status\"></span> <span class=\"help\">Point at a \
         mention to see its entity, and click to keep it. <kbd>→</kbd> and <kbd>←</kbd> go \
         through its mentions, and <kbd>Esc</kbd> lets go.</span></footer>\n<main>\n",
        Escaped(title),
        include_str!("page.css"),
        include_str!("page.js"),
    )
}

pub(crate) fn document(document: &Document, losses: &mut Losses) -> String {
    let entities = document.entities();
    let mut out = format!("<article>\n<h2>{}</h2>\n", Escaped(document.id()));
    let mut marks = Marks::new(entities, "e", |_, _| Default::default());
    out += &index(document, entities, "e", "Entities");
    for passage in Passages::new(document).iter() {
        out.extend([&marks.passage(&passage), "\n"]);
    }
    marks.record_hidden(losses);
    out + "</article>\n"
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
            "<button data-entity=\"{side}{number}\" class=\"c{}\">{name} <small>×{size}</small></button>",
            markup::colour(number),
        );
    }
    out + "</div></details>\n"
}
