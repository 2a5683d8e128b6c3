//! `triad train`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::stored;
use crate::support::{Sandbox, TRIAD};

fn train(sandbox: &Sandbox, config: &Path, arguments: &str) -> Command {
    let mut command = Command::new(TRIAD);
    command
        .args(["train", "--config"])
        .arg(config)
        .args(arguments.split(' '));
    command.current_dir(sandbox.path(""));
    command
}

fn dev_scores(sandbox: &Sandbox, model: &str) -> Vec<f64> {
    let model: Value = serde_json::from_str(&sandbox.read(&format!("{model}/model.json"))).unwrap();
    let epochs = model["training"]["curve"]["epochs"]
        .as_array()
        .unwrap()
        .iter();
    epochs.map(|epoch| epoch["dev"].as_f64().unwrap()).collect()
}

/// That of the tiny transformer model, for any folder.
fn movable_config() -> String {
    let config = fs::read_to_string(stored("encoder.toml")).unwrap();
    let folder = Value::from(super::tiny_encoder().to_str()).to_string();
    config.replace("\"../../../models/tests/encoders/bert\"", &folder)
}

/// Documents in which the boat, and not the seller, is "she".
fn write_corpus(sandbox: &Sandbox) {
    let line = |at| json!({"id": at, "text": "Bo sold a boat. She sank.", "clusters": [[[8, 14], [16, 19]]]});
    sandbox.write(
        "boat.jsonl",
        String::from_iter((0..30).map(|at| format!("{}\n", line(at)))),
    );
}

#[test]
fn a_killed_run_resumes_and_ends_with_the_same_files_on_any_number_of_threads() {
    let (sandbox, config) = (Sandbox::with_model(), stored("encoder.toml"));
    let arguments = |out: &str| format!("--corpus sample --epochs 5 --out {out}");
    sandbox
        .execute(&mut train(
            &sandbox,
            &config,
            &arguments("whole --threads 1"),
        ))
        .ok();
    let mut child = train(&sandbox, &config, &arguments("cut"))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("epoch 1/5"));
    child.kill().unwrap();
    // On a busy machine it may have finished first.
    if !child.wait().unwrap().success() && !sandbox.path("cut/model.json").exists() {
        let resumed = sandbox.execute(&mut train(&sandbox, &config, &arguments("cut")));
        assert!(!resumed.err.contains("epoch 1/5") && !resumed.err.contains('\x1b'));
        resumed.ok();
    }
    for name in ["model.json", "weights.safetensors"] {
        let [whole, cut] =
            ["whole", "cut"].map(|out| fs::read(sandbox.path(out).join(name)).unwrap());
        assert!(whole == cut, "{name}");
    }
    assert_eq!(fs::read_dir(sandbox.path("whole")).unwrap().count(), 2);
    sandbox.run("resolve --model whole story.txt").ok();
    (sandbox.execute(&mut train(&sandbox, &config, &arguments("whole"))))
        .refused("already holds a model");
}

#[test]
fn every_tuning_can_overfit_one_document() {
    let sandbox = Sandbox::new();
    write_corpus(&sandbox);
    let config = movable_config();
    for (out, tuning) in [
        ("frozen", "tuning = 'frozen'"),
        ("top", "tuning.top = { layers = 1, scale = 0.3 }"),
        ("whole", "tuning.whole = { scale = 0.3 }"),
    ] {
        sandbox.write(
            "c.toml",
            config.replace("tuning.lora = { rank = 4, scale = 1.0 }", tuning),
        );
        sandbox
            .run(&format!(
                "train --corpus boat.jsonl --config c.toml --epochs 4 --out {out}"
            ))
            .ok();
        let rewritten = sandbox
            .run(&format!("rewrite boat.jsonl --model {out}"))
            .ok();
        assert!(
            rewritten.starts_with("Bo sold a boat. The boat sank.\n"),
            "{out}: {rewritten}"
        );
    }
}

#[test]
fn fine_tuning_starts_from_a_model_and_learns_a_users_file() {
    let sandbox = Sandbox::with_model();
    write_corpus(&sandbox);
    let outcome = sandbox.run("train --corpus boat.jsonl --init m --epochs 30 --out tuned");
    assert!(
        outcome
            .saying("Held out 3")
            .ok()
            .contains(": 100.00, from 0.00 before")
    );
    assert_eq!(dev_scores(&sandbox, "tuned").len(), 30);
    assert!(
        sandbox
            .run("rewrite boat.jsonl --model tuned")
            .ok()
            .contains("The boat sank")
    );
}

/// Under this threshold nothing is linked, so any search would leave it.
#[test]
fn fine_tuning_on_a_handful_of_documents_keeps_the_threshold_and_says_so() {
    let sandbox = Sandbox::with_model();
    sandbox.edit_model(|model| model["decoding"]["threshold"] = 50.0.into());
    sandbox
        .run("train --corpus sample --init m --epochs 1 --out tuned")
        .saying("so the model keeps its threshold")
        .ok();
    let model: Value = serde_json::from_str(&sandbox.read("tuned/model.json")).unwrap();
    assert_eq!(model["decoding"]["threshold"], 50.0);
}

#[test]
fn a_config_trains_a_model_further_unless_it_would_change_what_the_weights_mean() {
    let (sandbox, config) = (Sandbox::with_model(), movable_config());
    let run = |from: &str, to: &str| {
        sandbox.write("c.toml", config.replace(from, to));
        sandbox.run("train --corpus sample --config c.toml --init m --epochs 1 --out further")
    };
    run("/bert\"", "/roberta\"").refused("`encoder` must be as in the model that is trained");
    run("dropout = 0.0", "dropout = 0.0\nschemes = ['litbank']").refused("`network.schemes` must");
    for (from, to) in [
        ("rank = 4", "rank = 5"),
        ("scale = 1.0", "scale = 0.5"),
        ("segment = 64", "segment = 64, layers = 1"),
    ] {
        run(from, to).refused("`network.encoder.transformer` must be as in the model");
    }
    run("layers = [24]", "layers = [25]").refused("the weights do not fit the config");
    assert!(!sandbox.path("further").exists());

    assert!(
        run("dropout = 0.0", "dropout = 0.25")
            .ok()
            .contains(" before")
    );
    let model: Value = serde_json::from_str(&sandbox.read("further/model.json")).unwrap();
    assert_eq!(model["config"]["network"]["dropout"], 0.25);
    let afresh = "train --corpus sample --config c.toml --epochs 1 --out afresh";
    sandbox.run(afresh).ok();
    assert!(dev_scores(&sandbox, "further")[0] > dev_scores(&sandbox, "afresh")[0]);
}

#[test]
fn a_model_is_trained_further_on_its_vectors_by_any_path() {
    let sandbox = Sandbox::new();
    let run = |config: &str, arguments: &str| {
        let arguments = format!("--corpus sample --epochs 1 {arguments}");
        sandbox.execute(&mut train(&sandbox, &stored(config), &arguments))
    };
    run("triad.toml", "--out t").ok();
    run("1/../triad.toml", "--init t --out further").ok();

    sandbox.write("c.toml", fs::read(stored("triad.toml")).unwrap());
    sandbox.write("vectors.txt", fs::read(stored("vectors.txt")).unwrap());
    sandbox
        .run("train --corpus sample --config c.toml --init t --out other")
        .refused("`vectors` must be as in the model");
}

#[test]
fn a_triad_links_given_mentions_and_says_that_it_needs_them() {
    let sandbox = Sandbox::with_model();
    sandbox
        .execute(&mut train(
            &sandbox,
            &stored("triad.toml"),
            "--corpus sample --epochs 2 --out t",
        ))
        .ok();
    assert!(dev_scores(&sandbox, "t")[1] > 30.0);
    sandbox
        .run("resolve --model t story.txt")
        .refused("--given-mentions");
    sandbox
        .run("rewrite --model t story.txt")
        .refused("--given-mentions");
    sandbox.write("in", fs::read(stored("input.jsonl")).unwrap());
    sandbox.write(
        "out",
        sandbox
            .run("resolve --model t in --given-mentions --singletons keep")
            .ok(),
    );
    assert_eq!(
        sandbox.run("score in out --json").json()["mentions"]["f1"],
        100.0
    );
}

#[test]
fn a_bad_config_is_refused_with_its_place_and_writes_nothing() {
    let (sandbox, config) = (
        Sandbox::new(),
        fs::read_to_string(stored("triad.toml")).unwrap(),
    );
    for (from, to, message) in [
        (
            "epochs = 8",
            "epocs = 8",
            "c.toml:19: unknown field `epocs`",
        ),
        ("window = 10", "window = ", "c.toml:5: "),
        (
            "word_lstm = 8",
            "word_lstm = 0",
            "c.toml: in the model, `mention.word_lstm` must be",
        ),
        ("[model]", "format = 2\n[model]", "c.toml: it has format 2"),
        (
            "[model]",
            "[model]\nencoder.hub = 'a/b'",
            "`encoder` must be given exactly if",
        ),
        ("[\"vectors.txt\"]", "[]", "`vectors` must be a list of one"),
        ("[model]", "[model]", "vectors.txt"),
    ] {
        sandbox.write("c.toml", config.replace(from, to));
        sandbox
            .run("train --corpus sample --config c.toml --out m")
            .refused(message);
        assert!(!sandbox.path("m").exists());
    }
}

/// Each gets as far as its download.
#[test]
fn the_committed_configs_are_valid() {
    let (sandbox, root) = (Sandbox::new(), stored("../../../.."));
    let configs = fs::read_dir(root.join("configs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let shipped = ["fast", "accurate", "large"].into_iter().flat_map(|name| {
        ["recipe", "last-stage"].map(|file| root.join(format!("crates/model-{name}/{file}.toml")))
    });
    for config in configs.chain(shipped) {
        let mut command = train(&sandbox, &config, "--corpus sample --out m --offline");
        sandbox
            .execute(command.env("HF_HUB_CACHE", sandbox.path("hub")))
            .refused("offline mode is on");
    }
}
