//! Models and checkpoints of every released format work as they did, and broken ones say why.
//! The release wrote the files in `tests/stored/1`, and they are never written again.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{stored, tiny_encoder};
use crate::support::{Sandbox, TRIAD};

/// The release's rules changed none of these answers. Today's keep "it" from "I".
#[test]
fn models_of_format_1_give_the_entities_that_they_gave() {
    let sandbox = Sandbox::new();
    for (name, flags) in [
        ("encoder", &[][..]),
        ("lstm", &[]),
        ("triad", &["--given-mentions"]),
    ] {
        let mut command = Command::new(TRIAD);
        command
            .args(["resolve", "--no-rules", "--to", "e2e", "--model"])
            .arg(stored("1").join(name));
        let found = sandbox
            .execute(command.args(flags).arg(stored("input.jsonl")))
            .json();
        let expected = fs::read_to_string(stored("1").join(name).join("answer.json")).unwrap();
        assert_ne!(found["predicted_clusters"], json!([]));
        assert_eq!(
            found["predicted_clusters"].to_string(),
            expected.trim_end(),
            "{name}"
        );
    }
}

#[test]
fn a_model_without_a_type_head_gives_no_types() {
    let mut command = Command::new(TRIAD);
    command
        .args(["resolve", "--model"])
        .arg(stored("1/lstm"))
        .arg(stored("input.jsonl"));
    let entity = &Sandbox::new().execute(&mut command).json()["entities"][0];
    assert!(
        entity.get("aliases").is_some() && entity.get("type").is_none(),
        "{entity}"
    );
}

/// The checkpoints in `1/unfinished` are those of `triad train` after the first of two epochs.
#[test]
fn unfinished_runs_of_format_1_go_on_as_they_would_have() {
    // Another processor rounds otherwise, and int8 magnifies that.
    for (name, start, losses, tolerance) in [
        ("augmented", "--config config.toml", [5.6326, 3.0533], 0.05),
        ("triad", "--config config.toml", [0.6686, 0.5804], 0.01),
        ("fine-tuned", "--init m --epochs 2", [1.7046, 1.6420], 0.01),
    ] {
        // A checkpoint's name depends on the encoder's, so that is one on the hub, and not a path.
        let (sandbox, revision) = (Sandbox::with_model(), "0".repeat(40));
        let snapshot = format!("hub/models--tiny--bert/snapshots/{revision}");
        copy_files(&tiny_encoder(), &sandbox.path(&snapshot));
        sandbox.edit_model(|model| {
            model["config"]["encoder"] = json!({"hub": "tiny/bert", "revision": revision})
        });
        copy_files(&stored(""), &sandbox.path(""));
        copy_files(&stored("1/unfinished").join(name), &sandbox.path(""));

        let mut command = Command::new(TRIAD);
        (command.args(format!("train --corpus sample --out . {start}").split(' ')))
            .env("XDG_CACHE_HOME", sandbox.path("cache"))
            .env("HF_HUB_CACHE", sandbox.path("hub"))
            .env("HF_HUB_OFFLINE", "1");
        let outcome = sandbox.execute(&mut command).saying("epoch 2/2");
        assert!(!outcome.err.contains("epoch 1/2"), "{name} began again");
        outcome.ok();

        let model: Value = sandbox.read("model.json").parse().unwrap();
        for (epoch, expected) in losses.into_iter().enumerate() {
            let loss = model["training"]["curve"]["epochs"][epoch]["loss"].as_f64();
            let is_near = loss.is_some_and(|loss| (loss / expected - 1.0).abs() < tolerance);
            assert!(is_near, "{name}: {loss:?}, not {expected}");
        }
    }
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn a_broken_model_is_an_error_that_names_the_file_and_says_what_to_do() {
    let refused = |change: &dyn Fn(&Sandbox), file: &str, message: &str| {
        let sandbox = Sandbox::with_model();
        change(&sandbox);
        sandbox
            .run("resolve --model m story.txt")
            .saying(file)
            .refused(message);
    };
    let weights = fs::read(stored("1/encoder/weights.safetensors")).unwrap();
    let (name, reversed) = (
        "m/weights.safetensors",
        Vec::from_iter(weights.iter().rev().copied()),
    );
    refused(
        &|sandbox| sandbox.write(name, &weights[..999]),
        "weights.safetensors: the file is cut short",
        "copy the model again",
    );
    refused(
        &|sandbox| sandbox.write(name, &reversed),
        "weights.safetensors: its checksum",
        "copy the model again",
    );
    refused(
        &|sandbox| fs::remove_file(sandbox.path(name)).unwrap(),
        "no weights.safetensors",
        "`triad train`",
    );
    refused(
        &|sandbox| sandbox.write("m/model.json", "{\"for"),
        "model.json: EOF",
        "copy the model again",
    );
    refused(
        &|sandbox| sandbox.write("m/model.json", r#"{"format": 3}"#),
        "model.json: the model has format 3",
        "install a newer Triad",
    );
    refused(
        &|sandbox| sandbox.edit_model(|model| model["decoding"]["threshold"] = json!(1e39)),
        "model.json: `decoding`",
        "not finite",
    );
    refused(
        &|sandbox| sandbox.edit_model(|model| model["calibration"] = json!([{"luck": 1}])),
        "model.json: the calibration has an unknown feature, `luck`",
        "copy the model again",
    );
    refused(
        &|sandbox| {
            sandbox.edit_model(|model| model["config"]["network"]["feature_embedding"] = json!(5))
        },
        "weights.safetensors: the weights do not fit",
        "has the shape",
    );
    refused(
        &|sandbox| {
            sandbox.edit_model(|model| {
                model["config"]["encoder"]["sha256"]["config.json"] = json!("0")
            })
        },
        "config.json: its checksum",
        "that the model needs",
    );
    Sandbox::with_model()
        .run("resolve --model slow story.txt")
        .refused("no model `slow`: give `fast`, `accurate`");
}

#[test]
fn a_models_folder_called_large_comes_before_the_shipped_model() {
    let sandbox = Sandbox::with_model();
    let expected = sandbox.run("resolve --model m story.txt").ok();
    fs::rename(sandbox.path("m"), sandbox.path("large")).unwrap();
    let large = "resolve --model large --offline story.txt";
    assert_eq!(sandbox.run(large).ok(), expected);

    fs::remove_file(sandbox.path("large/model.json")).unwrap();
    let mut command = Command::new(TRIAD);
    command.args(large.split(' '));
    sandbox
        .execute(command.env("HF_HUB_CACHE", sandbox.path("hub")))
        .refused("roberta-large");
}
