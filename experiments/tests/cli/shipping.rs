//! `search` and `cards`.

use std::path::Path;

use serde_json::Value;
use toml::Table;
use triad_resolver::ModelSource;
use triad_training::TrainingConfig;

use crate::real_data::command;
use crate::sandbox::{Sandbox, assert_has, ends_with};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn committed(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// Two trials on an encoder that trains in seconds.
fn tiny_trials() -> String {
    let folder = Value::from(format!("{ROOT}/crates/models/tests/encoders/bert"));
    format!(
        "format = 1
        [[trial]]
        name = 'tiny'
        text = 'A | tiny one'
        [trial.recipe]
        schedule = {{ epochs = 1, documents_per_epoch = 4, learning_rates = [1e-3], warmup_steps = 2 }}
        model.encoder.folder = {folder}
        [trial.recipe.model.network]
        encoder.transformer = {{ segment = 60, tuning = 'frozen' }}
        spans = {{ candidates = 'all', max_width = 2, per_word = 0.2, layers = [8], mention_loss = 1.0 }}
        pairs = {{ antecedents = 8, layers = [8] }}
        feature_embedding = 2
        dropout = 0.1
        training_sentences = 50

        [[trial]]
        name = 'cold'
        text = 'No warm-up'
        base = 'tiny'
        seeds = 2
        without = ['schedule.warmup_steps']"
    )
}

#[test]
fn a_bad_file_of_trials_is_refused_with_its_place_before_anything_is_loaded() {
    let sandbox = Sandbox::new();
    for (from, to, message) in [
        (
            "base = 'tiny'",
            "base = 'tin'",
            "in the trial `cold`: no earlier trial is called `tin`",
        ),
        (
            "name = 'cold'",
            "name = 'tiny'",
            "an earlier trial has this name",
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
            "in the trial `tiny`: in the model, `dropout`",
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
        sandbox.write("i.toml", tiny_trials().replace(from, to));
        assert_has(
            &ends_with(1, &mut sandbox.command("search --file i.toml")),
            &[message],
        );
        assert!(!sandbox.path("results").exists());
    }
}

fn committed_record(trial: &str) -> Value {
    committed(&format!("results/models/runs/{trial}-seed1.json"))
        .parse()
        .unwrap()
}

#[test]
fn the_recipe_of_accurate_is_that_of_its_trial() {
    let record = committed_record("accurate");
    let mut recipe: Table = committed("crates/model-accurate/recipe.toml")
        .parse()
        .unwrap();
    TrainingConfig::normalise_keys(&mut recipe);
    assert_eq!(serde_json::to_value(recipe).unwrap(), record["recipe"]);
}

#[test]
fn the_shipped_models_were_trained_further_from_runs_of_the_search() {
    for name in ["fast", "accurate"] {
        let files = ModelSource::named(name).files().unwrap();
        let mut first = &files.training()["fine_tuned_from"];
        while let Some(earlier) = first["training"].get("fine_tuned_from") {
            first = earlier;
        }
        assert_eq!(first["sha256"], committed_record(name)["model"]);
    }
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn trials_are_trained_once_and_compared_with_their_bases() {
    let sandbox = Sandbox::new();
    sandbox.write("i.toml", tiny_trials());
    let run = |flags: &str| {
        ends_with(
            0,
            &mut command(&sandbox, &format!("search --file i.toml {flags}")),
        )
    };
    assert_has(&run("tiny"), &["Runs to train: 1."]);
    assert!(!sandbox.read("results/models/search.md").contains("cold"));
    assert_has(
        &run("--keep --at-once 2"),
        &["Runs to train: 2.", "cold-seed2: epoch 1/1"],
    );
    assert!(!run("--keep").contains("to train"));
    assert_has(
        &sandbox.read("results/models/search.md"),
        &["A \\| tiny one", "| tiny |     2 |", " to "],
    );

    sandbox.write(
        "i.toml",
        tiny_trials().replace("warmup_steps = 2", "warmup_steps = 3"),
    );
    assert_has(&run("--keep"), &["Runs to train: 1."]);

    sandbox.write(
        "i.toml",
        tiny_trials().replace("seeds = 2", "continues = true"),
    );
    let said = run("cold --keep");
    assert_has(
        &said,
        &["tiny-seed1: the model is in", "cold-seed1: epoch 1/1"],
    );
    assert!(!said.contains("tiny-seed1: epoch"));
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn an_edited_corpus_makes_a_trial_stale_and_a_released_model_is_not_trained_again() {
    let sandbox = Sandbox::new();
    let write_corpus = |name: &str| {
        let sentences = format!(r#"[["{name}", "sold", "her", "kayak"]]"#);
        let line = format!(
            r#"{{"doc_key": "a", "sentences": {sentences}, "clusters": [[[0, 0], [2, 2]]]}}"#
        );
        sandbox.write("search/mine.jsonl", line);
    };
    let auxiliary = "data.auxiliary.mine = { corpus = 'mine.jsonl', steps_per_epoch = 1 }";
    let trials = tiny_trials().replace("[trial.recipe]", &format!("[trial.recipe]\n{auxiliary}"));
    sandbox.write("search/i.toml", trials);
    let run = || {
        ends_with(
            0,
            &mut command(&sandbox, "search tiny --keep --file search/i.toml"),
        )
    };
    let trained = "tiny-seed1: epoch 1/1";
    write_corpus("Ilse");
    assert_has(&run(), &[trained]);

    // Release 0.1.0 named a cached model by the record's key alone.
    let record = "results/models/runs/tiny-seed1.json";
    let key = sandbox.read(record).parse::<Value>().unwrap()["key"].take();
    let released = format!(
        "cache/triad/ideas/tiny-seed1-cpu-{}-1",
        key.as_str().unwrap()
    );
    let cached = std::fs::read_dir(sandbox.path("cache/triad/search")).unwrap();
    let model = cached
        .map(|entry| entry.unwrap().path())
        .find(|path| path.is_dir())
        .unwrap();
    let move_to_released = || {
        std::fs::create_dir_all(sandbox.path("cache/triad/ideas")).unwrap();
        std::fs::rename(&model, sandbox.path(&released)).unwrap();
    };
    move_to_released();
    std::fs::remove_file(sandbox.path(record)).unwrap();
    assert!(!run().contains(trained));

    move_to_released();
    write_corpus("Noor");
    assert_has(&run(), &["the corpus `mine.jsonl` has changed", trained]);
}

/// The committed record of `minilm` as release 0.1.0 wrote it, and a file of trials in its words.
fn released_search() -> (Sandbox, Value) {
    let (sandbox, record) = (Sandbox::new(), "results/models/runs/minilm-seed1.json");
    let trials = committed("experiments/search.toml");
    sandbox.write("i.toml", trials.replace("[trial", "[idea"));
    let current = committed_record("minilm");
    let mut released = current.clone();
    released.as_object_mut().unwrap().remove("corpora").unwrap();
    sandbox.write(record, released.to_string());
    (sandbox, current)
}

#[test]
fn a_released_record_is_kept_without_its_corpora() {
    let (sandbox, _) = released_search();
    let said = sandbox.run("ideas minilm --keep --offline --file i.toml");
    assert_has(&said, &["minilm-seed1: kept from"]);
    for page in ["results/models/search.md", "results/models/ideas.md"] {
        assert_has(
            &sandbox.read(page),
            &[" 64.34 |", "only with each other: minilm."],
        );
    }
    assert_has(&sandbox.read("results/README.md"), &["](models/search.md)"]);
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn a_released_record_gains_the_fingerprints_of_its_corpora() {
    let (sandbox, current) = released_search();
    let said = ends_with(
        0,
        &mut command(&sandbox, "ideas minilm --keep --file i.toml"),
    );
    assert_has(&said, &["minilm-seed1: kept from", "now has the current"]);
    let migrated = sandbox.read("results/models/runs/minilm-seed1.json");
    assert_eq!(migrated.parse::<Value>().unwrap(), current);
}
