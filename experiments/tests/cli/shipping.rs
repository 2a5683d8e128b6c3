//! `ideas` and `cards`.

use std::path::Path;

use serde_json::Value;
use toml::Table;
use triad_resolver::ModelSource;

use crate::real_data::command;
use crate::sandbox::{Sandbox, assert_has, ends_with};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Two ideas on an encoder that trains in seconds.
fn tiny_ideas() -> String {
    let folder = Value::from(format!("{ROOT}/crates/models/tests/encoders/bert"));
    format!(
        "format = 1
        [[idea]]
        name = 'tiny'
        text = 'A | tiny one'
        [idea.recipe]
        schedule = {{ epochs = 1, documents_per_epoch = 4, learning_rates = [1e-3], warmup_steps = 2 }}
        model.encoder.folder = {folder}
        [idea.recipe.model.network]
        encoder.transformer = {{ segment = 60, tuning = 'frozen' }}
        spans = {{ candidates = 'all', max_width = 2, per_word = 0.2, layers = [8], mention_loss = 1.0 }}
        pairs = {{ antecedents = 8, layers = [8] }}
        feature_embedding = 2
        dropout = 0.1
        training_sentences = 50

        [[idea]]
        name = 'cold'
        text = 'No warm-up'
        base = 'tiny'
        seeds = 2
        without = ['schedule.warmup_steps']"
    )
}

#[test]
fn a_bad_file_of_ideas_is_refused_with_its_place_before_anything_is_loaded() {
    let sandbox = Sandbox::new();
    for (from, to, message) in [
        (
            "base = 'tiny'",
            "base = 'tin'",
            "in the idea `cold`: no earlier idea is called `tin`",
        ),
        (
            "name = 'cold'",
            "name = 'tiny'",
            "an earlier idea has this name",
        ),
        ("name = 'cold'", "name = '../x'", "only small letters"),
        (
            "warmup_steps']",
            "warmup']",
            "its base has no `schedule.warmup`",
        ),
        ("seeds = 2", "seeds = 0", "i.toml:20: "),
        (
            "dropout = 0.1",
            "dropout = 2.0",
            "in the idea `tiny`: in the model, `dropout`",
        ),
        (
            "base = 'tiny'",
            "base = 'tiny'\ncontinues = true",
            "more seeds than the base",
        ),
        (
            "name = 'tiny'",
            "name = 'tiny'\ncontinues = true",
            "`continues` needs a `base`",
        ),
        ("format = 1", "format = 2", "it has format 2"),
    ] {
        sandbox.write("i.toml", tiny_ideas().replace(from, to));
        assert_has(
            &ends_with(1, &mut sandbox.command("ideas --file i.toml")),
            &[message],
        );
        assert!(!sandbox.path("results").exists());
    }
}

#[test]
fn each_shipped_model_is_a_run_of_the_search_and_has_its_recipe() {
    let read = |path: String| std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap();
    for name in ["fast", "accurate"] {
        let record: Value = read(format!("results/models/runs/{name}-seed1.json"))
            .parse()
            .unwrap();
        let files = ModelSource::named(name).files().unwrap();
        assert_eq!(record["model"], files.fingerprint());
        let recipe = read(format!("crates/model-{name}/recipe.toml"));
        let recipe: Table = recipe
            .replace("../model-", "../crates/model-")
            .parse()
            .unwrap();
        assert_eq!(serde_json::to_value(recipe).unwrap(), record["recipe"]);
    }
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn ideas_are_trained_once_and_compared_with_their_bases() {
    let sandbox = Sandbox::new();
    sandbox.write("i.toml", tiny_ideas());
    let run = |flags: &str| {
        ends_with(
            0,
            &mut command(&sandbox, &format!("ideas --file i.toml {flags}")),
        )
    };
    assert_has(&run("tiny"), &["Runs to train: 1."]);
    assert!(!sandbox.read("results/models/ideas.md").contains("cold"));
    assert_has(
        &run("--keep --at-once 2"),
        &["Runs to train: 2.", "cold-seed2: epoch 1/1"],
    );
    assert!(!run("--keep").contains("to train"));
    assert_has(
        &sandbox.read("results/README.md"),
        &["A \\| tiny one", "| tiny |     2 |", " to "],
    );

    sandbox.write(
        "i.toml",
        tiny_ideas().replace("warmup_steps = 2", "warmup_steps = 3"),
    );
    assert_has(&run("--keep"), &["Runs to train: 1."]);

    sandbox.write(
        "i.toml",
        tiny_ideas().replace("seeds = 2", "continues = true"),
    );
    let said = run("cold --keep");
    assert_has(
        &said,
        &["tiny-seed1: the model is in", "cold-seed1: epoch 1/1"],
    );
    assert!(!said.contains("tiny-seed1: epoch"));
}

/// Another processor changes a few links, so the scores need only be near.
#[test]
#[ignore = "needs the real corpora in TRIAD_DATA, and downloads two encoders from the hub"]
fn the_cards_give_the_scores_that_the_shipped_models_get() {
    let sandbox = Sandbox::new();
    let cards = ["fast", "accurate"].map(|name| format!("crates/model-{name}/README.md"));
    let committed = |card: &String| std::fs::read_to_string(Path::new(ROOT).join(card)).unwrap();
    cards
        .iter()
        .for_each(|card| sandbox.write(card, committed(card).replace("| OntoGUM ", "| old ")));
    ends_with(0, &mut command(&sandbox, "cards"));
    let scores = |card: &str| -> Vec<f64> {
        let rows = card
            .lines()
            .skip_while(|line| !line.starts_with("| OntoGUM "));
        let cells = rows.take(5).flat_map(|row| row.split('|'));
        cells.filter_map(|cell| cell.trim().parse().ok()).collect()
    };
    for card in &cards {
        let (made, committed) = (scores(&sandbox.read(card)), scores(&committed(card)));
        assert_eq!(made.len(), 10);
        for (made, committed) in made.iter().zip(committed) {
            assert!(
                (made / committed - 1.0).abs() < 0.025,
                "{card}: {made}, not {committed}"
            );
        }
    }
}
