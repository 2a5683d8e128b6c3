//! Self-contained pages that show mentions in their text.

mod cast;
mod comparison;
mod markup;
mod passages;

pub use comparison::{Report, ReportSide};

use self::cast::Cast;
use self::markup::{Appearance, Escaped, Marks};
use self::passages::Passages;
use super::Losses;
use crate::{Document, Quotation};

pub(crate) const ENDING: &str = "</main>\n</body>\n</html>\n";

/// Few paragraphs of a book are longer.
const PASSAGE_WORDS: usize = 400;
/// With more entities, the numbers on their mentions are too long to help.
const MAX_NUMBERED: usize = 99;

/// The page loads nothing, and its policy tells the browser so.
pub(crate) fn opening(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{}{}</style>\n<script>\n{}{}</script>\n</head>\n<body>\n{}<main>\n",
        Escaped(title),
        include_str!("page.css"),
        include_str!("cast.css"),
        include_str!("page.js"),
        include_str!("cast.js"),
        include_str!("footer.html"),
    )
}

pub(crate) fn document(document: &Document, losses: &mut Losses) -> String {
    let (entities, cast) = (document.entities(), Cast::new(document));
    let mut out = format!(
        "<article class=\"{}\" data-words=\"{}\">\n<h2>{}</h2>\n{}<div class=\"prose\">\n",
        if entities.len() > MAX_NUMBERED {
            "book crowded"
        } else {
            "book"
        },
        document.words().len(),
        Escaped(document.id()),
        cast.panel(),
    );
    let marks = Marks::new(entities, "e", |entity, _| Appearance {
        class: cast.class(entity),
        ..Appearance::default()
    });
    let quotations = document.quotations().into_iter().flatten();
    let mut marks = marks.with_quotations(quotations.map(|one| (one.span, speaker(one, &cast))));
    for passage in Passages::new(document, PASSAGE_WORDS).iter() {
        out.extend([&marks.passage(&passage), "\n"]);
    }
    marks.record_hidden(losses);
    out + "</div></article>\n"
}

/// The attributes that say whose a quotation is.
fn speaker(quotation: &Quotation, cast: &Cast) -> String {
    match quotation.speaker.and_then(|at| Some((at, cast.name(at)?))) {
        Some((at, name)) => format!(
            "class=\"{}\" data-by=\"e{}\" data-who=\"{}\"",
            cast.class(at),
            at + 1,
            Escaped(name)
        ),
        None => "class=\"quiet\" data-who=\"?\"".into(),
    }
}
