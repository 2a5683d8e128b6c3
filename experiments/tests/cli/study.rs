use std::fs;

use triad_data::Split;

use crate::sandbox::{QUICK, Row, Sandbox, assert_has, assert_same_files, ends_with};

/// A system's score with each seed.
fn scores(rows: &[Row], system: &str, column: &str) -> Vec<f64> {
    let rows = rows.iter().filter(|row| row["system"] == system);
    rows.filter_map(|row| row[column].parse().ok()).collect()
}

/// The number in a Markdown row's last cell, before its interval.
fn last_number(page: &str, row: &str) -> f64 {
    let line = page.lines().find(|line| line.starts_with(row)).unwrap();
    let cell = line.rsplit('|').nth(1).unwrap().trim().replace('−', "-");
    cell.split(' ').next().unwrap().parse().unwrap()
}

fn assert_numbers_agree(sandbox: &Sandbox) {
    let rows = sandbox.rows("out/sample/study.csv");
    let rescored = sandbox.rescore("triad-40-tuned", Split::Test).conll();
    assert!((scores(&rows, "triad-40-tuned", "test_conll")[0] - rescored).abs() < 0.006);
    let page = sandbox.read("out/sample/study.md") + &sandbox.read("out/sample/study/seeds.md");
    for (row, systems) in [
        ("| window 40, linkage", ["dyad-40-tuned", "triad-40-tuned"]),
        ("| each trained as", ["dyad-authors", "triad-authors"]),
    ] {
        let [dyad, triad] = systems.map(|system| scores(&rows, system, "test_conll"));
        assert!(dyad.len() == 2 && dyad != triad);
        let gain = (triad[0] + triad[1] - dyad[0] - dyad[1]) / 2.0;
        assert!((last_number(&page, row) - gain).abs() < 0.016, "{row}");
    }

    // The paper's dyad has fewer entities than its triad, and so does ours when it is cut to match.
    let page = sandbox.read("out/sample/study/merging.md");
    let entities = |network| last_number(&page, &format!("| Here: {network}, each cut"));
    assert!(entities("dyad") < entities("triad"), "{page}");
    let [dyad, triad] = ["dyad-entities-0.76", "triad-entities-1.33"]
        .map(|system| scores(&rows, system, "test_conll").iter().sum::<f64>() / 2.0);
    let shown = last_number(&sandbox.read("out/sample/study.md"), "| each cut");
    assert!((shown - (triad - dyad)).abs() < 0.016);

    // A trial is scored only on dev, and the best there is the one that is scored on test.
    let trials = "base low-dropout low-rate context-0 combined max-states";
    for network in ["dyad", "triad"] {
        let of = |trial: &str, column| scores(&rows, &format!("{network}-{trial}"), column);
        let best = trials.split(' ').map(|trial| of(trial, "dev_conll")[0]);
        assert_eq!(of("best", "dev_conll")[0], best.fold(0.0, f64::max));
        assert_eq!(of("best", "test_conll").len(), 2);
        assert!(of("context-0", "test_conll").is_empty());
    }
}

fn assert_index_is_short_and_its_links_lead_somewhere(sandbox: &Sandbox) {
    let index = sandbox.read("out/README.md");
    let summary = index.split("\n## ").next().unwrap();
    assert!((5..=10).contains(&summary.matches("\n- ").count()));
    assert_eq!(index.matches("![").count(), 1);
    for link in index.split("](").skip(1) {
        let path = link.split(')').next().unwrap();
        assert!(sandbox.path("out").join(path).exists(), "{path}");
    }
    assert_has(&index, &["](sample/study/mechanism.md)"]);
}

#[test]
fn the_pages_agree_with_the_runs_and_a_study_continues_from_its_records() {
    let sandbox = Sandbox::new();
    let said = sandbox.run(&format!("study {QUICK}"));
    assert_has(&said, &["give --silver a file"]);
    assert_numbers_agree(&sandbox);
    assert_index_is_short_and_its_links_lead_somewhere(&sandbox);

    // On another machine, only the run that has no record is trained.
    let before = sandbox.tree("out");
    fs::remove_dir_all(sandbox.path("cache")).unwrap();
    fs::remove_file(sandbox.path("out/sample/study/runs/dyad-eighth-seed1.json")).unwrap();
    let said = sandbox.run(&format!("study {QUICK} --keep"));
    assert_eq!(said.matches("epochs to train").count(), 1, "{said}");
    assert_same_files(&sandbox.tree("out"), &before);

    // Without training, a question that lacks a run is open, and the others are as they were.
    let record = "out/sample/study/runs/triad-low-rate-seed1.json";
    let stored = sandbox.read(record);
    fs::remove_file(sandbox.path(record)).unwrap();
    let said = sandbox.run(&format!("study {QUICK} --keep --partial"));
    assert!(!said.contains("to train") && !sandbox.path(record).exists());
    let index = sandbox.read("out/README.md");
    assert_has(&index, &["Open, for lack of runs: Does the same search"]);
    assert!(!index.contains("after the same search for") && index.contains(" transitivity "));
    sandbox.write(record, stored);

    // The silver point's records stand in without their file too.
    let sentences = r#"[["Ilse", "sold", "her", "kayak", "as", "she", "left"]]"#;
    let clusters = "[[[0, 0], [2, 2], [5, 5]], [[2, 3]]]";
    let line = format!(r#"{{"doc_key": "s", "sentences": {sentences}, "clusters": {clusters}}}"#);
    sandbox.write("silver.jsonl", line);
    sandbox.run(&format!("study {QUICK} --keep --silver silver.jsonl"));
    let words = |run: &str| {
        let record = sandbox.read(&format!("out/sample/study/runs/{run}-seed1.json"));
        let record: serde_json::Value = record.parse().unwrap();
        record["diagnostics"]["training_words"].as_u64().unwrap()
    };
    assert_eq!(words("triad-silver"), words("triad-base") + 7);
    assert!(words("triad-eighth") < words("triad-third"));
    assert_has(
        &sandbox.read("out/sample/study/size.md"),
        &["| the corpus and model-labelled text", "are a model's"],
    );
    let before = sandbox.tree("out");
    sandbox.run(&format!("study {QUICK} --keep"));
    assert_same_files(&sandbox.tree("out"), &before);
}

#[test]
fn silver_text_without_coreference_is_refused_before_training() {
    let sandbox = Sandbox::new();
    let line = r#"{"doc_key": "s", "sentences": [["Hello"]], "clusters": []}"#;
    sandbox.write("silver.jsonl", line);
    let mut command = sandbox.command(&format!("study {QUICK} --silver silver.jsonl"));
    let said = ends_with(1, &mut command);
    assert_has(&said, &["silver.jsonl has no coreference"]);
    assert!(!sandbox.path("out").exists());
}
