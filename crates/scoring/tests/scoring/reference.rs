//! The reference scorer's own test cases, with its answers in `scorer/expected.tsv`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use triad_data::{Document, Mention};
use triad_scoring::{Counts, Metric, Tally, score};

fn entities(document: &Document) -> Vec<Vec<&Mention>> {
    let entities = document.entities().iter();
    entities
        .map(|entity| entity.mentions().iter().collect())
        .collect()
}

fn score_files(key: &Path, response: &Path) -> Counts {
    let [key, response] = [key, response].map(|path| triad_data::read_file(path).unwrap());
    assert_eq!(key.len(), response.len());
    let documents = key.iter().zip(&response);
    documents
        .map(|(key, response)| score(&entities(key), &entities(response)))
        .sum()
}

/// Recall's numerator and denominator, precision's, and F1, as the reference scorer gives them.
fn answer(counts: &Counts, name: &str) -> [f64; 5] {
    let tally = match name {
        "mentions" => counts.mentions,
        "muc" => counts.muc,
        "bcub" => counts.bcub,
        "ceafm" => counts.ceafm,
        "ceafe" => counts.ceafe,
        "blanc_coref" => counts.blanc_coref,
        "blanc_noncoref" => counts.blanc_noncoref,
        "blanc" => {
            let blanc = counts.score(Metric::Blanc);
            return [
                blanc.recall / 100.0,
                1.0,
                blanc.precision / 100.0,
                1.0,
                blanc.f1,
            ];
        }
        _ => panic!("unknown metric {name}"),
    };
    let Tally {
        recall: r,
        precision: p,
    } = tally;
    [
        r.numerator,
        r.denominator,
        p.numerator,
        p.denominator,
        tally.score().f1,
    ]
}

#[test]
#[ignore = "needs the public test cases in TRIAD_CASES"]
fn every_case_has_the_reference_answer() {
    let cases = PathBuf::from(env::var_os("TRIAD_CASES").expect("TRIAD_CASES is not set"));
    let cases = cases.join("scorer");
    let table = fs::read_to_string(cases.join("expected.tsv")).unwrap();
    let mut checked = BTreeSet::new();
    for row in table.lines().skip(1) {
        let fields = Vec::from_iter(row.split('\t'));
        let counts = score_files(&cases.join(fields[0]), &cases.join(fields[1]));
        let found = answer(&counts, fields[2]);
        let excess = |column: usize| found[column] - fields[3 + column].parse::<f64>().unwrap();
        assert!(
            (0..4).all(|column| excess(column).abs() < 1e-9),
            "{row}: {found:?}"
        );
        // The printed F1 is truncated to two places.
        assert!(
            (-1e-9..0.01 + 1e-9).contains(&excess(4)),
            "{row}: {found:?}"
        );
        checked.insert((fields[1], fields[2]));
    }
    assert_eq!(checked.len(), 36 * 8, "36 responses, each with 8 rows");
}
