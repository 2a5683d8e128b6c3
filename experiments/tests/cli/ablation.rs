use triad_data::Split;

use crate::sandbox::{QUICK, Sandbox, assert_has, assert_same_files, cell, number};

#[test]
fn every_row_is_its_dev_predictions_beside_its_baseline_and_the_slides() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("ablation {QUICK}"));
    let rows = sandbox.rows("out/sample/ablation.csv");
    let (measured, published): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row["source"] == "measured");
    assert_eq!([measured.len(), published.len()], [29, 10]);
    assert!(rows.iter().all(|row| row["split"] == "dev"));
    let conll = |system: &str| sandbox.rescore(system, Split::Dev).conll();
    for row in measured {
        let system = &row["system"];
        assert_eq!(row["conll"], format!("{:.2}", conll(system)));
        if !row["baseline"].is_empty() {
            let [low, difference, high] = ["difference_low", "difference", "difference_high"]
                .map(|column| number(&rows, system, column));
            // A row with several seeds is compared by their means.
            let has_seeds = !row["conll_mean"].is_empty();
            let score = |system: &str| match has_seeds {
                true => number(&rows, system, "conll_mean"),
                false => conll(system),
            };
            let rounding = if has_seeds { 0.016 } else { 0.006 };
            assert!((difference - (score(system) - score(&row["baseline"]))).abs() < rounding);
            assert!(low <= high);
        }
    }
    assert_eq!(
        number(&rows, "span-ranking-no-attention", "published_difference"),
        -1.3
    );
    assert_eq!(cell(&rows, "tetrad-15", "baseline"), "triad-15");
    assert_eq!(cell(&rows, "span-ranking-gold", "mentions"), "gold");
    assert!(number(&rows, "span-ranking", "conll_sd") > 0.0);
    assert_eq!(cell(&rows, "triad-no-tags", "conll_sd"), "");
    assert_has(
        &sandbox.read("out/sample/ablation.md"),
        &[
            "With seeds 1 to 3, span-ranking scores",
            "With seeds 1 to 3, triad-40 scores",
            "an ensemble of 3",
            "without head attention ‡",
            "without the second vectors †",
            "no trees, so span-ranking-rules is left out",
        ],
    );
    assert!(
        !sandbox
            .path("out/sample/predictions/test/triad-no-tags.jsonl")
            .exists()
    );

    // A quicker table leaves the ablations as they are, and trains none of them.
    let before = sandbox.tree("out/sample");
    let said = sandbox.run(&format!("table3 {QUICK}"));
    assert!(
        !said.contains("span-ranking") && !said.contains("earlier runs"),
        "{said}"
    );
    let mut after = sandbox.tree("out/sample");
    after.retain(|path, _| !path.to_string_lossy().starts_with("table3"));
    assert_same_files(&after, &before);

    // Nothing that is tried on dev is scored on test, though table 3 is in the folder.
    sandbox.write("near.toml", "base = 'triad-no-speaker'\nwindow = 5");
    sandbox.run(&format!("ablation {QUICK} --variant near.toml"));
    assert_has(
        &sandbox.read("out/sample/ablation.md"),
        &["## Added variants", "| near "],
    );
    assert!(!sandbox.read("out/sample/table3.csv").contains("\nnear,"));
    for system in ["near", "triad-no-speaker"] {
        assert!(
            !sandbox
                .path(&format!("out/sample/predictions/test/{system}.jsonl"))
                .exists()
        );
    }

    let said = sandbox.run(&format!("table2 {QUICK} --seeds 2"));
    assert_has(&said, &["ablation.md describes earlier runs"]);
}
