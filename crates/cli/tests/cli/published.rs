//! The official scorers' answers, real corpora, and real dialects.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Outcome, Sandbox, TRIAD, outside};

fn run(before: &str, paths: &[&Path], after: &str) -> Outcome {
    let mut command = Command::new(TRIAD);
    Sandbox::new().execute(
        command
            .args(before.split(' '))
            .args(paths)
            .args(after.split(' ')),
    )
}

/// The rows of `expected.tsv`, grouped by their first columns.
fn expected(folder: &Path, grouping: usize) -> BTreeMap<Vec<String>, Vec<Vec<String>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for line in fs::read_to_string(folder.join("expected.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let mut case = Vec::from_iter(line.split('\t').map(String::from));
        let answer = case.split_off(grouping);
        groups.entry(case).or_default().push(answer);
    }
    assert!(groups.len() > 30);
    groups
}

#[test]
#[ignore = "needs the reference scorer's test files in $TRIAD_CASES"]
fn conll_scorer_prints_the_reference_scorers_lines() {
    let folder = outside("TRIAD_CASES", "scorer");
    let all = |key: &str, response: &str| {
        run(
            "conll-scorer all",
            &[&folder.join(key), &folder.join(response)],
            "none",
        )
        .ok()
    };
    let whole = fs::read_to_string(folder.join("TC-A-4.all.stdout")).unwrap();
    assert!(
        all("TC-A.key", "TC-A-4.response")
            .lines()
            .skip(1)
            .eq(whole.lines().skip(1))
    );
    for (case, answers) in expected(&folder, 2) {
        let output = all(&case[0], &case[1]);
        for answer in answers {
            let (section, label) = match answer[0].as_str() {
                "mentions" => ("muc", "Identification of Mentions:"),
                "blanc" => ("blanc", "BLANC:"),
                "blanc_coref" => ("blanc", "Coreference links:"),
                "blanc_noncoref" => ("blanc", "Non-coreference links:"),
                metric => (metric, "Coreference:"),
            };
            let (_, section) = output
                .split_once(&format!("METRIC {section}:"))
                .expect(section);
            let line = section
                .lines()
                .find(|line| line.starts_with(label))
                .unwrap();
            let is_number = |word: &&str| word.parse::<f64>().is_ok();
            let numbers = Vec::from_iter(line.split([' ', '(', ')', '%']).filter(is_number));
            assert_eq!(
                [0, 1, 3, 4, 6].map(|at| numbers[at]),
                answer[1..],
                "{case:?} {line}"
            );
        }
    }
}

#[test]
#[ignore = "needs the CorefUD scorer's test files in $TRIAD_CASES"]
fn score_gives_the_corefud_scorers_answers() {
    let folder = outside("TRIAD_CASES", "corefud");
    for (case, answers) in expected(&folder, 4) {
        let flags = format!("--json --match {} --singletons {}", case[2], case[3]);
        let scores = run(
            "score",
            &[&folder.join(&case[0]), &folder.join(&case[1])],
            &flags,
        )
        .json();
        for answer in answers {
            for (name, expected) in ["recall", "precision", "f1"].iter().zip(&answer[1..]) {
                let found = scores[&answer[0]][name].as_f64().unwrap();
                assert!(
                    (found - expected.parse::<f64>().unwrap()).abs() < 0.00501,
                    "{case:?} {answer:?}: {name} is {found}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs LitBank and GUM in $TRIAD_DATA, and samples of dialects in $TRIAD_CASES"]
fn real_files_come_back_whole_and_keep_their_entities_in_every_format() {
    for (variable, folder, format) in [
        ("TRIAD_DATA", "litbank/coref/conll", "conll"),
        ("TRIAD_DATA", "gum/dep", "conllu"),
        ("TRIAD_DATA", "gum/coref/ontogum/conllu", "conllu"),
        ("TRIAD_CASES", "dialects", "conll"),
    ] {
        let files = triad_data::list_files(outside(variable, folder)).unwrap();
        let sandbox = Sandbox::new();
        for file in files.iter().step_by(files.len().div_ceil(20)) {
            let original = fs::read_to_string(file).unwrap();
            let back = run("convert", &[file], &format!("--to {format}")).ok();
            assert_eq!(back.trim_end(), original.trim_end(), "{file:?}");
            let own_score = run("score", &[file, file], "--json").json();
            for format in ["conll", "conllu", "e2e", "json"] {
                sandbox.write(
                    "converted",
                    run("convert", &[file], &format!("--to {format}")).ok(),
                );
                let scores = run("score", &[file, &sandbox.path("converted")], "--json").json();
                assert_eq!(
                    scores["mentions"], own_score["mentions"],
                    "{file:?} as {format}"
                );
                assert_eq!(scores["ceafm"], own_score["ceafm"], "{file:?} as {format}");
            }
        }
    }
}
