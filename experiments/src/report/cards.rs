//! The tables of a model card: its scores on every benchmark, and by genre.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use triad_data::{Corpus, Split};
use triad_fetch::write_atomically;
use triad_models::ModelFiles;
use triad_scoring::Counts;

use super::page::{Align, Grid};
use crate::run::Evaluator;
use crate::store::Measures;

const MARKS: [&str; 2] = [
    "<!-- `experiments cards` writes these tables. -->\n",
    "<!-- End of the tables. -->\n",
];
const SPLITS: [Split; 2] = [Split::Dev, Split::Test];

pub(crate) fn tables(files: &ModelFiles, evaluator: &Evaluator) -> Result<String> {
    let [dev, test] = SPLITS.map(|split| evaluator.measure(files, split));
    let measures = [dev?, test?];
    let genres = by_genre(files, &evaluator.benchmarks.ontogum, &measures);
    Ok([benchmarks(&measures), genres]
        .map(|grid| grid.markdown())
        .join("\n"))
}

fn benchmarks(measures: &[Measures; 2]) -> Grid {
    let row = |label: &str, score: fn(&Measures) -> f64| {
        let scores = measures.iter().map(|split| format!("{:.2}", score(split)));
        [label.to_owned()].into_iter().chain(scores).collect()
    };
    Grid {
        columns: vec![
            ("CoNLL F1, unless marked", Align::Left),
            ("Dev", Align::Right),
            ("Test", Align::Right),
        ],
        rows: vec![
            row("OntoGUM", |split| {
                split.ontogum.values().sum::<Counts>().conll()
            }),
            row("The same as raw text, without speakers", |split| {
                split.raw.conll()
            }),
            row("LitBank, fold 0, in its split scheme", |split| {
                split.litbank.conll()
            }),
            row("GAP from raw text, GAP's F1", |split| split.gap.f1()),
            row("Feminine over masculine F1 there", |split| {
                split.gap.feminine.f1() / split.gap.masculine.f1()
            }),
        ],
    }
}

fn by_genre(files: &ModelFiles, ontogum: &Corpus, measures: &[Measures; 2]) -> Grid {
    let mut genres: BTreeMap<&str, [Counts; 2]> = BTreeMap::new();
    for (at, split) in SPLITS.into_iter().enumerate() {
        for document in ontogum.split(split) {
            let genre = genres.entry(document.genre().unwrap_or_default());
            genre.or_default()[at] += &measures[at].ontogum[document.id()];
        }
    }
    let left_out = files.training()["data"]["without_genres"].as_array();
    let row = |(genre, [dev, test]): (&str, [Counts; 2])| {
        let is_left_out = left_out.is_some_and(|all| all.contains(&genre.into()));
        let label = format!(
            "{genre}{}",
            if is_left_out { ", not trained on" } else { "" }
        );
        vec![
            label,
            format!("{:.1}", dev.conll()),
            format!("{:.1}", test.conll()),
        ]
    };
    Grid {
        columns: vec![
            ("OntoGUM's genre", Align::Left),
            ("Dev", Align::Right),
            ("Test", Align::Right),
        ],
        rows: genres.into_iter().map(row).collect(),
    }
}

pub(crate) fn replace_tables(card: &Path, tables: &str) -> Result<()> {
    let text = splice(&triad_data::read_text(card)?, tables).with_context(|| {
        format!(
            "{}: the comments around its tables are gone",
            card.display()
        )
    })?;
    Ok(write_atomically(card, text.as_bytes())?)
}

fn splice(card: &str, tables: &str) -> Option<String> {
    let [start, end] = MARKS;
    let (before, rest) = card.split_once(start)?;
    let (_, after) = rest.split_once(end)?;
    Some(format!("{before}{start}\n{tables}\n{end}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_lies_between_a_cards_marks_is_replaced() {
        let [start, end] = MARKS;
        let card = |tables: &str| format!("Before\n{start}\n{tables}\n{end}After\n");
        assert_eq!(splice(&card("old\n"), "new\n"), Some(card("new\n")));
        assert_eq!(splice(&format!("{end}{start}"), "new\n"), None);
    }
}
