//! The tables of a model card: its scores on every benchmark, and by genre.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use triad_data::{Corpus, Locations, Split};
use triad_fetch::write_atomically;
use triad_models::ModelFiles;
use triad_scoring::Counts;

use super::page::{Align, Grid};
use crate::run::{Evaluator, TYPED_CORPORA};
use crate::store::Measures;

const MARKS: [&str; 2] = [
    "<!-- `experiments cards` writes these tables. -->\n",
    "<!-- End of the tables. -->\n",
];
const SPLITS: [Split; 2] = [Split::Dev, Split::Test];

/// A row of the first table.
struct Benchmark {
    label: &'static str,
    score: fn(&Measures) -> f64,
    /// Room for another processor's int8 rounding, which changes a few links. Between `avx512-vnni`
    /// and `avx2`, our models have moved by up to 0.17, 0.32, 0.83, 0.62 and 0.02 in these rows.
    tolerance: f64,
}

const BENCHMARKS: [Benchmark; 5] = [
    Benchmark {
        label: "OntoGUM",
        score: |split| split.ontogum.values().sum::<Counts>().conll(),
        tolerance: 0.5,
    },
    Benchmark {
        label: "The same as raw text, without speakers",
        score: |split| split.raw.conll(),
        tolerance: 0.5,
    },
    Benchmark {
        label: "LitBank, fold 0, in its own scheme",
        score: |split| split.litbank.conll(),
        tolerance: 1.2,
    },
    Benchmark {
        label: "GAP from raw text, GAP's F1",
        score: |split| split.gap.f1(),
        tolerance: 1.5,
    },
    Benchmark {
        label: "Feminine over masculine F1 there",
        score: |split| split.gap.feminine.f1() / split.gap.masculine.f1(),
        tolerance: 0.04,
    },
];

pub(crate) fn tables(
    files: &ModelFiles,
    evaluator: &Evaluator,
    locations: &Locations,
) -> Result<String> {
    let [dev, test] = SPLITS.map(|split| evaluator.measure(files, split));
    let measures = [dev?, test?];
    let genres = by_genre(files, &evaluator.benchmarks.ontogum, &measures);
    let [dev, test] = SPLITS.map(|split| evaluator.type_accuracy(files, locations, split));
    let types = dev?.zip(test?).map(|(dev, test)| types(dev, test));
    let grids = [benchmarks(&measures), genres].into_iter().chain(types);
    Ok(Vec::from_iter(grids.map(|grid| grid.markdown())).join("\n"))
}

fn types(dev: [f64; 3], test: [f64; 3]) -> Grid {
    let row = |at: usize| {
        let cells = [dev[at], test[at]].map(|accuracy| format!("{accuracy:.1}%"));
        [TYPED_CORPORA[at].to_owned()]
            .into_iter()
            .chain(cells)
            .collect()
    };
    Grid {
        columns: vec![
            ("Entities with a right type, on gold mentions", Align::Left),
            ("Dev", Align::Right),
            ("Test", Align::Right),
        ],
        rows: (0..TYPED_CORPORA.len()).map(row).collect(),
    }
}

fn benchmarks(measures: &[Measures; 2]) -> Grid {
    let row = |&Benchmark { label, score, .. }: &Benchmark| {
        let scores = measures.iter().map(|split| format!("{:.2}", score(split)));
        [label.to_owned()].into_iter().chain(scores).collect()
    };
    Grid {
        columns: vec![
            ("CoNLL F1, unless marked", Align::Left),
            ("Dev", Align::Right),
            ("Test", Align::Right),
        ],
        rows: BENCHMARKS.iter().map(row).collect(),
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

/// Fails if a benchmark's score in the fresh `tables` is not that in the card.
pub(crate) fn check_tables(card: &Path, tables: &str) -> Result<()> {
    compare(&triad_data::read_text(card)?, tables).with_context(|| card.display().to_string())
}

fn compare(card: &str, tables: &str) -> Result<()> {
    for &Benchmark {
        label, tolerance, ..
    } in &BENCHMARKS
    {
        let [stated, measured] = [card, tables].map(|text| {
            scores(text, label).with_context(|| format!("there are no scores for `{label}`"))
        });
        for ((split, stated), measured) in SPLITS.into_iter().zip(stated?).zip(measured?) {
            ensure!(
                (stated - measured).abs() <= tolerance,
                "`{label}` on {split} is {measured}, and the card says {stated}"
            );
        }
    }
    Ok(())
}

/// The dev and test scores in the first row of a Markdown table that has this label.
fn scores(markdown: &str, label: &str) -> Option<[f64; 2]> {
    markdown.lines().find_map(
        |line| match Vec::from_iter(line.split('|').map(str::trim))[..] {
            ["", first, dev, test, ""] if first == label => {
                Some([dev.parse().ok()?, test.parse().ok()?])
            }
            _ => None,
        },
    )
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
    fn the_table_of_published_systems_has_the_scores_of_the_large_models_card() {
        let card = include_str!("../../../crates/model-large/README.md");
        let [[_, ontogum], [_, litbank]] = ["OntoGUM", "LitBank, fold 0, in its own scheme"]
            .map(|label| scores(card, label).unwrap());
        let row = format!(r#"scores = {{ ontogum = "{ontogum:.2}", litbank = "{litbank:.2}" }}"#);
        assert!(include_str!("../../systems.toml").contains(&row), "{row}");
    }

    #[test]
    fn a_card_must_have_the_measured_scores_within_the_tolerance() {
        let card = include_str!("../../../crates/model-accurate/README.md");
        let [_, test] = scores(card, "OntoGUM").unwrap();
        let moved = |by: f64| card.replacen(&format!("{test:.2}"), &format!("{:.2}", test + by), 1);
        compare(card, &moved(0.3)).unwrap();
        let error = compare(card, &moved(-0.7)).unwrap_err().to_string();
        assert!(error.starts_with("`OntoGUM` on test is"), "{error}");
        assert!(compare("", card).is_err());
    }

    #[test]
    fn only_what_lies_between_a_cards_marks_is_replaced() {
        let [start, end] = MARKS;
        let card = |tables: &str| format!("Before\n{start}\n{tables}\n{end}After\n");
        assert_eq!(splice(&card("old\n"), "new\n"), Some(card("new\n")));
        assert_eq!(splice(&format!("{end}{start}"), "new\n"), None);
    }
}
