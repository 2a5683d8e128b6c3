use std::collections::BTreeMap;
use std::fs;

use triad_data::Split;
use triad_scoring::Counts;

use crate::sandbox::{QUICK, Row, Sandbox, assert_has, assert_same_files, cell, number};

#[test]
fn without_a_corpus_or_vectors_it_falls_back_says_so_and_writes_everything() {
    let sandbox = Sandbox::new();
    let said = sandbox.run("all --profile smoke");
    assert_has(
        &said,
        &[
            "TRIAD_DATA",
            "built-in sample corpus",
            "learns them",
            "epochs to train",
        ],
    );
    assert!(!sandbox.path("results").exists());
    assert_has(
        &sandbox.read("out/README.md"),
        &[
            "[Table 2: Coreference scores](sample/table2.md), [CSV](sample/table2.csv)",
            "](sample/table3.md)",
            "](sample/ablation.md)",
            "](sample/figures.md)",
            "](sample/figures/ablation.svg)",
            "- Span ranking. No difference is clear.",
            "Corpus: sample",
            "Back end: cpu",
            "OntoGUM is unavailable",
            "the triad's gain over the dyad",
        ],
    );
    let (index, rows) = (
        sandbox.read("out/README.md"),
        sandbox.rows("out/sample/table2.csv"),
    );
    let row = index.lines().find(|line| line.starts_with("| triad-plus "));
    assert_has(
        row.unwrap(),
        &["| gold ", cell(&rows, "triad-plus", "conll")],
    );
    assert_has(
        &sandbox.read("out/sample/table2.md"),
        &["Published, on OntoNotes"],
    );
    let pages = sandbox.read("out/sample/figures.md") + &sandbox.read("out/sample/ablation.md");
    assert_has(&sandbox.read("out/sample/table3.tex"), &["triad-15 & "]);
    for (figure, text) in [
        ("dendrograms", "triad-40"),
        ("entity-sizes", "span-ranking, predicted mentions"),
        ("learning-curves", "span-ranking, predicted mentions"),
        ("mention-recall", "Spans kept per word"),
        ("head-attention", "of the attention"),
        ("clustering-cut", "average linkage"),
        ("ablation", "without the character CNN"),
    ] {
        assert_has(&pages, &[&format!("](figures/{figure}.svg)")]);
        let path = format!("out/sample/figures/{figure}");
        assert_has(&sandbox.read(&format!("{path}.svg")), &[text, "</svg>"]);
        assert!(
            fs::read(sandbox.path(&format!("{path}.png")))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }
}

#[test]
fn every_measured_row_is_the_score_of_its_predictions() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("table2 table3 {QUICK}"));
    for (table, measured, published) in [("table2", 13, 8), ("table3", 10, 4)] {
        let rows = sandbox.rows(&format!("out/sample/{table}.csv"));
        assert_eq!(rows.len(), measured + published);
        assert!(
            rows[measured..]
                .iter()
                .all(|row| row["source"] == "published" && !row["citation"].is_empty())
        );
        for row in &rows[..measured] {
            let (system, test) = (&row["system"], sandbox.rescore(&row["system"], Split::Test));
            assert_eq!(row["conll"], format!("{:.2}", test.conll()));
            assert_eq!(row["b3_recall"], format!("{:.2}", test.bcub.score().recall));
            assert_eq!(row["entities"], test.response_entities().to_string());
            assert_eq!(row["mention_f1"] == "100.00", row["mentions"] == "gold");
            assert_eq!(
                row["dev_conll"],
                format!("{:.2}", sandbox.rescore(system, Split::Dev).conll())
            );
            if !row["baseline"].is_empty() {
                let expected =
                    test.conll() - sandbox.rescore(&row["baseline"], Split::Test).conll();
                assert!((number(&rows, system, "difference") - expected).abs() < 0.006);
            }
        }
    }
    let rows = sandbox.rows("out/sample/table3.csv");
    assert!(number(&rows, "triad-40-tuned", "dev_conll") >= number(&rows, "triad-40", "dev_conll"));
}

#[test]
fn more_seeds_add_a_mean_and_leave_the_first_seeds_scores() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("table2 {QUICK} --out one"));
    let said = sandbox.run(&format!("table2 {QUICK} --out two --seeds 2"));
    assert_has(
        &said,
        &[
            "triad (seed 1): already trained",
            "triad (seed 2): 6 epochs to train",
        ],
    );
    let [one, two] = ["one", "two"].map(|out| sandbox.rows(&format!("{out}/sample/table2.csv")));
    let [first, mean, deviation] =
        ["conll", "conll_mean", "conll_sd"].map(|c| number(&two, "triad-plus", c));
    assert_eq!(number(&one, "triad-plus", "conll"), first);
    let has_ensemble = |rows: &[Row]| rows.iter().any(|r| r["system"] == "span-ranking-ensemble");
    assert_eq!([has_ensemble(&one), has_ensemble(&two)], [false, true]);
    assert_has(
        &sandbox.read("two/sample/table2.md"),
        &["networks of 2 seeds"],
    );
    let [one_seed, other_seed] = [1, 2].map(|seed| {
        let record = format!("two/sample/runs/joint/dyad-40-tuned-predicted-seed{seed}.json");
        let mut record: serde_json::Value = sandbox.read(&record).parse().unwrap();
        let counts: BTreeMap<String, Counts> =
            serde_json::from_value(record["outcome"]["test"].take()).unwrap();
        counts.values().sum::<Counts>().conll()
    });
    assert_ne!(one_seed, other_seed);
    assert_eq!(
        cell(&two, "dyad-40-tuned-predicted", "conll_mean"),
        format!("{:.2}", one_seed.midpoint(other_seed))
    );
    assert!(deviation > 0.0 && ((first - mean).abs() * 2.0_f64.sqrt() - deviation).abs() < 0.03);
}

#[test]
fn a_kept_record_stands_in_for_its_run_only_while_it_matches() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("table2 table3 figures {QUICK} --out results"));
    let original = sandbox.tree("results");
    fs::remove_dir_all(sandbox.path("cache")).unwrap();
    let said = sandbox.run(&format!("table2 table3 figures {QUICK} --keep"));
    assert_eq!(said.matches(": kept from results").count(), 12, "{said}");
    assert!(!said.contains("epoch"), "{said}");
    // Only the index in `results` ends with links to the docs.
    let (index, committed) = (
        sandbox.read("out/README.md"),
        sandbox.read("results/README.md"),
    );
    let links = committed.strip_prefix(&index).unwrap();
    assert!(links.starts_with("\n## Methods and sources"), "{links}");
    sandbox.write("out/README.md", committed);
    assert_same_files(&sandbox.tree("out"), &original);

    let record = "results/sample/runs/dyad-seed1.json";
    sandbox.write(
        record,
        sandbox.read(record).replace("\"key\": \"", "\"key\": \"0"),
    );
    sandbox.write("results/sample/predictions/test/triad-15.jsonl", "");
    let record = "results/sample/runs/triad-plus-seed1.json";
    sandbox.write(
        record,
        sandbox
            .read(record)
            .replace("\"chosen\": ", "\"chosen\": 9"),
    );
    let said = sandbox.run(&format!(
        "table2 table3 figures {QUICK} --keep --out results"
    ));
    assert_has(
        &said,
        &[
            "its key does not match",
            "predictions of triad-15",
            "curve is damaged",
            "dyad-plus: kept",
        ],
    );
    assert_same_files(&sandbox.tree("results"), &original);
}

#[test]
fn other_vectors_train_anew_and_a_table_already_in_the_folder_is_made_again() {
    let sandbox = Sandbox::new();
    let table = |name: &str| format!("{name} --corpus sample --profile smoke --vectors v.txt");
    sandbox.write("v.txt", "the 1 0\nshe 0 1\n");
    sandbox.run(&table("table3"));
    sandbox.write("v.txt", "the 1 0 0\nshe 0 1 1\n");
    let said = sandbox.run(&table("table2"));
    assert_has(&said, &["triad: 6 epochs to train"]);
    assert_has(&sandbox.read("out/sample/table3.md"), &["3 wide"]);
    assert!(!sandbox.path("out/sample/figures").exists());

    // Table 3 does not take every run of table 2, which it must not leave looking current.
    let before = sandbox.read("out/sample/table2.md");
    assert!(!sandbox.run(&table("table3")).contains("earlier runs"));
    sandbox.write("v.txt", "the 1\n");
    assert_has(
        &sandbox.run(&table("table3")),
        &["table2.md describes earlier runs"],
    );
    assert_eq!(sandbox.read("out/sample/table2.md"), before);
}

#[test]
fn the_predicted_rows_link_span_rankings_mentions_and_drop_singletons() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("table2 {QUICK}"));
    let found = sandbox.predictions("span-ranking", Split::Test);
    assert!(found.iter().any(|entities| !entities.is_empty()));
    for system in [
        "span-ranking",
        "dyad-40-predicted",
        "triad-40-tuned-predicted",
    ] {
        for (entities, found) in sandbox.predictions(system, Split::Test).iter().zip(&found) {
            assert!(entities.iter().all(|entity| entity.len() > 1), "{system}");
            assert!(
                entities
                    .concat()
                    .iter()
                    .all(|span| found.concat().contains(span)),
                "{system}"
            );
        }
    }
}
