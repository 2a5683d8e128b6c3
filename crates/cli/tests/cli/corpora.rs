//! A corpus in place of a key or an input file.

use std::path::Path;
use std::process::Command;

use crate::support::{KEY, Sandbox, TRIAD, conll};

#[test]
fn a_corpuss_name_stands_for_its_test_split_or_the_one_chosen() {
    let sandbox = Sandbox::new();
    sandbox.run("convert sample --to e2e --out test").ok();
    sandbox
        .run("convert sample --split dev --to conllu --out dev")
        .ok();
    for arguments in ["test", "test --split test", "dev --split dev"] {
        let scores = sandbox.run(&format!("score sample {arguments} --json"));
        assert_eq!(scores.json()["conll"], 100.0);
    }
    let totals = sandbox.run("muc sample dev none --split dev").ok();
    assert!(totals.contains("F1: 100%"), "{totals}");
    sandbox
        .run("score sample dev")
        .refused("the key is sample (test), and `--split` chooses another split");
    sandbox
        .run("convert sample dev --to e2e")
        .refused("converted by itself");
}

#[test]
fn a_file_of_that_name_is_still_the_key() {
    let sandbox = Sandbox::with_pair();
    let expected = sandbox.run("score key response").ok();
    sandbox.write("gum", conll("d", KEY));
    assert_eq!(sandbox.run("score gum response").ok(), expected);
}

#[test]
fn a_folder_with_splits_is_a_corpus_too() {
    let sandbox = Sandbox::with_pair();
    let expected = sandbox.run("score key response").ok();
    sandbox.write("own/train/a.gold_conll", "damaged, and never read");
    sandbox.write(
        "own/development/d.gold_conll",
        conll("d", KEY) + &conll("e", "no mentions"),
    );
    let scored = sandbox.run("score own response --split dev");
    assert_eq!(
        scored.saying("Left out 1 of 2 dev documents").ok(),
        expected
    );
    let converted = sandbox.run("convert own --split dev --to conll").ok();
    assert_eq!(converted.matches("#begin document").count(), 1);
    sandbox
        .run("convert own --split dev --to conll --out own/development/d.gold_conll")
        .refused("one of the inputs");
    sandbox
        .run("score own response --split test")
        .refused("the test split has no documents");
    sandbox
        .run("score key response --split test")
        .refused("key: cannot tell the splits");
}

#[test]
#[ignore = "needs GUM in $TRIAD_DATA"]
fn ontogum_gives_a_committed_prediction_the_score_in_its_table() {
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results/ontogum");
    let mut command = Command::new(TRIAD);
    command.args(["score", "ontogum", "--json"]);
    command.arg(results.join("predictions/test/string-match.jsonl"));
    let found = Sandbox::new().execute(&mut command).json()["conll"].as_f64();
    let table = std::fs::read_to_string(results.join("table2.md")).unwrap();
    let cell = format!(" {:.2} |", found.unwrap());
    let is_its_row = |row: &str| row.starts_with("| string-match") && row.contains(&cell);
    assert!(table.lines().any(is_its_row), "{found:?}");
}
