//! Models of every released format open and answer as they did, and broken ones say why.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::stored;
use crate::support::{Sandbox, TRIAD};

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
            .args(["resolve", "--to", "e2e", "--model"])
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
        &|own| own.write(name, &weights[..999]),
        "weights.safetensors: the file is cut short",
        "copy the model again",
    );
    refused(
        &|own| own.write(name, &reversed),
        "weights.safetensors: its checksum",
        "copy the model again",
    );
    refused(
        &|own| fs::remove_file(own.path(name)).unwrap(),
        "no weights.safetensors",
        "`triad train`",
    );
    refused(
        &|own| own.write("m/model.json", "{\"for"),
        "model.json: EOF",
        "copy the model again",
    );
    refused(
        &|own| own.write("m/model.json", r#"{"format": 2}"#),
        "model.json: the model has format 2",
        "install a newer Triad",
    );
    refused(
        &|own| own.edit_model(|model| model["config"]["network"]["feature_embedding"] = json!(5)),
        "weights.safetensors: the weights do not fit",
        "has the shape",
    );
    refused(
        &|own| {
            own.edit_model(|model| model["config"]["encoder"]["sha256"]["config.json"] = json!("0"))
        },
        "config.json: its checksum",
        "that the model needs",
    );
    Sandbox::with_model()
        .run("resolve --model slow story.txt")
        .refused("no model `slow`: give `fast`, `accurate`");
}
