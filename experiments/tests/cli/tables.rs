use std::fs;

use triad_data::{Corpus, Locations, Span, Split};
use triad_scoring::{Counts, score};

use crate::sandbox::{QUICK, Sandbox, assert_has, assert_same_files, number};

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
            "### Table 2",
            "### Table 3",
            "Corpus: sample",
            "Back end: cpu",
            "OntoGUM could not be had",
            "the triad's gain over the dyad",
            "Published, on OntoNotes",
            "](sample/figures/dendrograms.svg)",
        ],
    );
    assert_has(&sandbox.read("out/sample/table3.tex"), &["triad-15 & "]);
    for figure in ["dendrograms", "entity-sizes", "learning-curves"] {
        let path = format!("out/sample/figures/{figure}");
        assert_has(
            &sandbox.read(&format!("{path}.svg")),
            &["triad-40", "</svg>"],
        );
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
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    let rescore = |system: &str, split: Split| {
        let lines = sandbox.read(&format!("out/sample/predictions/{split}/{system}.jsonl"));
        assert_eq!(lines.lines().count(), corpus.split(split).len());
        let counts = corpus
            .split(split)
            .iter()
            .zip(lines.lines())
            .map(|(document, line)| {
                let mut line: serde_json::Value = serde_json::from_str(line).unwrap();
                assert_eq!(line["doc_key"], document.id());
                let clusters: Vec<Vec<[usize; 2]>> =
                    serde_json::from_value(line["predicted_clusters"].take()).unwrap();
                let spans = |cluster: Vec<[usize; 2]>| {
                    cluster
                        .iter()
                        .map(|&[a, b]| Span::inclusive(a, b))
                        .collect()
                };
                score(
                    &document.clusters(),
                    &clusters.into_iter().map(spans).collect::<Vec<_>>(),
                )
            });
        counts.sum::<Counts>()
    };
    for (table, measured, published) in [("table2", 7, 6), ("table3", 10, 4)] {
        let rows = sandbox.rows(&format!("out/sample/{table}.csv"));
        assert_eq!(rows.len(), measured + published);
        assert!(
            rows[measured..]
                .iter()
                .all(|row| row["source"] == "published" && !row["citation"].is_empty())
        );
        for row in &rows[..measured] {
            let (system, test) = (&row["system"], rescore(&row["system"], Split::Test));
            assert_eq!(row["conll"], format!("{:.2}", test.conll()));
            assert_eq!(row["b3_recall"], format!("{:.2}", test.bcub.score().recall));
            assert_eq!(row["entities"], test.response_entities().to_string());
            assert_eq!(row["mention_f1"], "100.00");
            assert_eq!(
                row["dev_conll"],
                format!("{:.2}", rescore(system, Split::Dev).conll())
            );
            if !row["baseline"].is_empty() {
                let expected = test.conll() - rescore(&row["baseline"], Split::Test).conll();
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
    assert!(deviation > 0.0 && ((first - mean).abs() * 2.0_f64.sqrt() - deviation).abs() < 0.03);
}

#[test]
fn a_kept_record_stands_in_for_its_run_only_while_it_matches() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("all {QUICK} --out results"));
    let original = sandbox.tree("results");
    fs::remove_dir_all(sandbox.path("cache")).unwrap();
    let said = sandbox.run(&format!("all {QUICK} --keep"));
    assert_eq!(said.matches(": kept from results").count(), 4, "{said}");
    assert!(!said.contains("epoch"), "{said}");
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
    let said = sandbox.run(&format!("all {QUICK} --keep --out results"));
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
}
