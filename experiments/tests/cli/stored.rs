//! What users stored with a release. The first to have format 1 wrote the checkpoints and records
//! in `stored`, with the commands below, and they are never written again.

use serde_json::Value;

use crate::real_data::command;
use crate::sandbox::{Sandbox, assert_has, cell, ends_with, number};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/stored");
const INPUTS: &str = "--vectors vectors.txt --second-vectors vectors.txt --variant averaged.toml";
const TINY_TABLE: &str = "table2 --corpus tiny --variant linked.toml --out out --keep";

fn copy(sandbox: &Sandbox, from: &str, to: &str) {
    for (path, content) in sandbox.tree(from) {
        sandbox.write(&format!("{to}/{}", path.display()), content);
    }
}

/// With a copy of `stored`, and its records in the folder `out`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&sandbox, STORED, ".");
    copy(&sandbox, "records", "out");
    sandbox
}

/// The loss and the dev score in the line of progress that starts with `epoch`.
#[track_caller]
fn progress(said: &str, epoch: &str) -> [f64; 2] {
    assert_has(said, &[epoch]);
    let words = said.split_once(epoch).unwrap().1.split([' ', ',']);
    let mut numbers = words.filter_map(|word| word.parse().ok());
    [numbers.next().unwrap(), numbers.next().unwrap()]
}

#[track_caller]
fn assert_released_scores(sandbox: &Sandbox, systems: &[&str]) {
    let [rows, released] = ["out/tiny/table2.csv", "table2.csv"].map(|file| sandbox.rows(file));
    for system in systems {
        for column in ["muc_f1", "b3_f1", "ceafe_f1", "entities"] {
            let [found, expected] = [&rows, &released].map(|rows| cell(rows, system, column));
            assert_eq!(found, expected, "{column} of {system}");
        }
    }
}

#[test]
fn checkpoints_of_format_1_are_scored_and_resumed() {
    let sandbox = sandbox();
    copy(&sandbox, "checkpoints", "cache/triad/runs");
    let said = sandbox.run(&format!("table2 --corpus sample --profile smoke {INPUTS}"));
    assert_has(
        &said,
        &[
            "dyad: already trained",
            "triad: already trained",
            "span-ranking: already trained",
            "triad-plus: resuming after epoch 1 of 3",
            "averaged: resuming after epoch 50 of 60",
        ],
    );
    // The loss depends on the stored state of Adam, and the dev score on the stored average.
    // Another processor rounds otherwise, which may change a link.
    for (epoch, released) in [
        ("triad-plus: epoch 2/3", [0.7719, 76.71]),
        ("averaged: epoch 51/60", [3.3972, 18.86]),
        ("averaged: epoch 52/60", [3.3763, 19.81]),
    ] {
        let [loss, dev] = progress(&said, epoch);
        assert!((loss / released[0] - 1.0).abs() < 0.005, "{epoch}: {loss}");
        assert!((dev - released[1]).abs() < 2.0, "{epoch}: {dev}");
    }
    let rows = sandbox.rows("out/sample/table2.csv");
    for (system, conll) in [("dyad-40-tuned", 46.80), ("triad-40-tuned", 43.90)] {
        assert_eq!(number(&rows, system, "conll"), conll, "{system}");
    }
    let span_ranking = number(&rows, "span-ranking", "conll");
    assert!((span_ranking - 23.91).abs() < 1.0, "{span_ranking}");
}

#[test]
fn records_of_format_1_stand_in_for_their_runs() {
    let sandbox = sandbox();
    let said = sandbox.run(&format!("{TINY_TABLE} {INPUTS}"));
    assert!(
        !said.contains("to train") && !said.contains("not kept"),
        "{said}"
    );
    assert_released_scores(
        &sandbox,
        &[
            "dyad-40",
            "triad-40-tuned",
            "triad-plus",
            "span-ranking",
            "triad-40-tuned-predicted",
            "averaged",
            "linked",
        ],
    );
}

#[test]
#[ignore = "needs TRIAD_DATA, and downloads two encoders from the hub"]
fn a_shipped_models_record_of_format_1_is_kept_while_that_model_ships() {
    let (sandbox, path) = (sandbox(), "out/tiny/runs/shipped/fast.json");
    let run = || ends_with(0, &mut command(&sandbox, &format!("{TINY_TABLE} {INPUTS}")));
    let read = || sandbox.read(path).parse::<Value>().unwrap();
    let mut released = read();
    released["key"]["model"] = "another".into();
    sandbox.write(path, released.to_string());
    assert_has(&run(), &["fast.json is not kept: its key does not match"]);

    for part in ["model", "model_version"] {
        released["key"][part] = read()["key"][part].take();
    }
    copy(&sandbox, "records", "out");
    sandbox.write(path, released.to_string());
    assert_has(&run(), &["fast: kept from"]);
    assert_released_scores(&sandbox, &["fast"]);
}

#[test]
fn ideas_of_format_1_keep_their_records() {
    let sandbox = sandbox();
    // Without the corpora, a run that began training would fail.
    let mut ideas = sandbox.command("ideas --file ideas.toml --out out --keep");
    let output = ideas.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let page = String::from_utf8(output.stdout).unwrap();
    let cells = |row: &str| Vec::from_iter(row.split('|').map(|cell| cell.trim().to_owned()));
    let rows = Vec::from_iter(page.lines().map(|line| cells(line).join("|")));
    assert_has(
        &rows.join("\n"),
        &[
            "|1|10.70|||10.77|7.06|0.0|",
            "|tiny|1|10.95|+0.25|−0.80 to +1.36|10.90|6.33|0.0|",
        ],
    );
}
