//! `triad train` on several corpora, and `--scheme`.

use std::fs;

use serde_json::{Value, json};

use super::{json_lines, stored, tiny_encoder};
use crate::support::Sandbox;

const TEXT: &str = "Bo sold a boat. She sank.";
const BOAT: [[usize; 2]; 2] = [[8, 14], [16, 19]];
const SELLER: [[usize; 2]; 2] = [[0, 2], [16, 19]];

/// With two corpora that disagree on who "she" is, and a config that ends in `data`.
fn sandbox(data: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, entity) in [("boat.jsonl", BOAT), ("seller.jsonl", SELLER)] {
        let line = |at| {
            format!(
                "{}\n",
                json!({"id": at, "text": TEXT, "clusters": [entity]})
            )
        };
        sandbox.write(name, String::from_iter((0..30).map(line)));
    }
    sandbox.write("text.txt", TEXT);
    write_config(&sandbox, data);
    sandbox
}

fn write_config(sandbox: &Sandbox, data: &str) {
    let folder = Value::from(tiny_encoder().to_str()).to_string();
    let config = (fs::read_to_string(stored("encoder.toml")).unwrap())
        .replace("\"../../../models/tests/encoders/bert\"", &folder)
        .replace("\ndropout", "\nschemes = ['ontonotes', 'litbank']\ndropout");
    let (before, after) = config.split_once("documents_per_epoch").unwrap();
    let after = after.split_once('\n').unwrap().1;
    sandbox.write(
        "c.toml",
        format!("{before}documents_per_epoch = 99\n{after}\n[data]\n{data}"),
    );
}

fn linked(sandbox: &Sandbox, flags: &str) -> Vec<[u64; 2]> {
    let answer = json_lines(&sandbox.run(&format!("resolve text.txt {flags}")).ok());
    let mentions = answer[0]["entities"][0]["mentions"]
        .as_array()
        .unwrap()
        .iter();
    (mentions.map(|own| ["start", "end"].map(|key| own[key].as_u64().unwrap()))).collect()
}

#[track_caller]
fn assert_links(sandbox: &Sandbox, flags: &str, expected: [[usize; 2]; 2]) {
    assert_eq!(json!(linked(sandbox, flags)), json!(expected), "{flags}");
}

#[test]
fn one_model_learns_two_schemes_and_a_pupil_learns_from_its_labels() {
    let addition = "also.x = { corpus = 'seller.jsonl', scheme = 'litbank', steps_per_epoch = 27";
    let sandbox = sandbox(&format!("{addition} }}"));
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 8 --out both")
        .ok();
    assert_links(&sandbox, "--model both", BOAT);
    assert_links(&sandbox, "--model both --scheme ontonotes", BOAT);
    assert_links(&sandbox, "--model both --scheme litbank", SELLER);

    // Only the teacher says that "she" is the seller.
    let addition = addition.replace("seller", "boat");
    write_config(&sandbox, &format!("{addition}, labelled_by = 'both' }}"));
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 8 --out pupil")
        .ok();
    assert_links(&sandbox, "--model pupil --scheme litbank", SELLER);
    assert!(
        sandbox
            .read("pupil/model.json")
            .contains("labelled_by_sha256")
    );
}

#[test]
fn a_run_that_varies_and_draws_its_documents_does_not_depend_on_the_threads() {
    let sandbox = sandbox(
        "vary = { swap_names = 0.5, swap_genders = 0.5, drop_speakers = 0.5 }
         also.x = { corpus = 'sample', steps_per_epoch = 3, documents_per_step = 2 }",
    );
    let [one, two] = [1, 2].map(|threads| {
        let flags = format!("--epochs 1 --threads {threads} --out {threads}");
        sandbox
            .run(&format!(
                "train --corpus boat.jsonl --config c.toml {flags}"
            ))
            .ok();
        sandbox.read(&format!("{threads}/model.json"))
    });
    assert_eq!(one, two);

    let unvaried = sandbox.read("c.toml").replace("= 0.5", "= 0.0");
    sandbox.write("c.toml", unvaried);
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 1 --out 0")
        .ok();
    let weights = |name: &str| fs::read(sandbox.path(name).join("weights.safetensors")).unwrap();
    assert!(weights("0") != weights("1"));
}

#[test]
fn an_addition_is_read_whole_but_for_the_genres_and_documents_that_are_left_out() {
    let sandbox = sandbox(
        "without_genres = ['nw']
         also.all = { corpus = 'seller.jsonl', steps_per_epoch = 1, without_documents = ['29'] }
         also.some = { corpus = 'sample', steps_per_epoch = 1 }",
    );
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 1 --out m")
        .ok();
    let model: Value = sandbox.read("m/model.json").parse().unwrap();
    let documents = |label: &str| model["training"]["data"]["also"][label]["documents"].as_u64();
    assert_eq!(documents("all"), Some(29));
    assert_eq!(documents("some"), Some(11));
}

#[test]
fn a_scheme_that_a_model_has_not_learned_is_refused() {
    let sandbox = Sandbox::with_model();
    (sandbox.run("resolve --model m story.txt --scheme litbank"))
        .refused("has not learned the scheme `litbank`");
}

#[test]
fn bad_data_settings_are_refused_and_write_nothing() {
    let addition = |more: &str| format!("also.x = {{ steps_per_epoch = 1, {more} }}");
    for (data, message) in [
        (
            "vary.swap_names = 1.5".into(),
            "each setting of `vary` must be from 0 to 1",
        ),
        ("vary.swap_name = 1.0".into(), "unknown field `swap_name`"),
        (addition("corpus = 'none.jsonl'"), "none.jsonl"),
        (
            addition("corpus = 'sample', scheme = 'gum'"),
            "unknown variant `gum`",
        ),
        (
            addition("corpus = 'sample', without_documents = ['x']"),
            "names `x`, which is no",
        ),
        (
            addition("corpus = 'sample', labelled_by = 'none'"),
            "there is no model.json here",
        ),
    ] {
        let sandbox = sandbox(&data);
        sandbox
            .run("train --corpus boat.jsonl --config c.toml --out m")
            .refused(message);
        assert!(!sandbox.path("m").exists());
    }
}
