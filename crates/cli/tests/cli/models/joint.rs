//! `triad train` on several corpora, distillation, and `--scheme`.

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
    (mentions.map(|mention| ["start", "end"].map(|key| mention[key].as_u64().unwrap()))).collect()
}

#[track_caller]
fn assert_links(sandbox: &Sandbox, flags: &str, expected: [[usize; 2]; 2]) {
    assert_eq!(json!(linked(sandbox, flags)), json!(expected), "{flags}");
}

#[test]
fn one_model_learns_two_schemes_and_a_student_learns_from_its_labels() {
    let auxiliary =
        "auxiliary.x = { corpus = 'seller.jsonl', scheme = 'litbank', steps_per_epoch = 27";
    let sandbox = sandbox(&format!("{auxiliary} }}"));
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 8 --out both")
        .ok();
    assert_links(&sandbox, "--model both", BOAT);
    assert_links(&sandbox, "--model both --scheme ontonotes", BOAT);
    assert_links(&sandbox, "--model both --scheme litbank", SELLER);

    // Only the teacher says that "she" is the seller.
    let auxiliary = auxiliary.replace("seller", "boat");
    write_config(&sandbox, &format!("{auxiliary}, teacher = 'both' }}"));
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 8 --out student")
        .ok();
    assert_links(&sandbox, "--model student --scheme litbank", SELLER);
    assert!(
        sandbox
            .read("student/model.json")
            .contains("labelled_by_sha256")
    );
}

#[test]
fn what_resolve_writes_is_a_corpus_and_an_auxiliary_corpus_for_a_student() {
    let sandbox = sandbox("");
    let train = |corpus: &str, out: &str| {
        let flags = format!("--corpus {corpus} --config c.toml --epochs 8 --out {out}");
        sandbox.run(&format!("train {flags}"))
    };
    train("seller.jsonl", "teacher").ok();

    // Each input has twelve documents, of which the first has no entities.
    sandbox.write("raw/0.txt", "");
    (1..12).for_each(|number| sandbox.write(&format!("raw/{number}.txt"), TEXT));
    let lines = |empty: Value, line: Value| format!("{empty}\n") + &format!("{line}\n").repeat(11);
    let dialogue = json!({"utterances": [{"speaker": "A", "text": TEXT}]});
    sandbox.write("dialogue", lines(json!({"utterances": []}), dialogue));
    let tokens = json!({"sentences": [["Bo", "sold", "a", "boat", "."], ["She", "sank", "."]]});
    sandbox.write("tokens", lines(json!({"sentences": [[]]}), tokens));

    let mut all_labels = String::new();
    for input in ["raw", "dialogue", "tokens"] {
        let resolve = format!("resolve {input} --model teacher --singletons keep");
        let labels = sandbox.run(&resolve).ok();
        sandbox.write("labels.jsonl", &labels);
        (train("labels.jsonl", &format!("of-{input}")))
            .saying("No mentions are annotated in 1 of 12")
            .ok();
        assert_links(&sandbox, &format!("--model of-{input}"), SELLER);
        all_labels += &labels;
    }

    sandbox.write("labels.jsonl", all_labels);
    write_config(
        &sandbox,
        "auxiliary.x = { corpus = 'labels.jsonl', scheme = 'litbank', steps_per_epoch = 27 }",
    );
    train("boat.jsonl", "student").ok();
    assert_links(&sandbox, "--model student", BOAT);
    assert_links(&sandbox, "--model student --scheme litbank", SELLER);
}

#[test]
fn a_run_that_augments_and_samples_its_documents_does_not_depend_on_the_threads() {
    let sandbox = sandbox(
        "augmentation = { swap_names = 0.5, swap_genders = 0.5, drop_speakers = 0.5, assign_occupations = 0.5 }
         auxiliary.x = { corpus = 'sample', steps_per_epoch = 3, documents_per_step = 2 }",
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

    let unaugmented = sandbox.read("c.toml").replace("= 0.5", "= 0.0");
    sandbox.write("c.toml", unaugmented);
    sandbox
        .run("train --corpus boat.jsonl --config c.toml --epochs 1 --out 0")
        .ok();
    let weights = |name: &str| fs::read(sandbox.path(name).join("weights.safetensors")).unwrap();
    assert!(weights("0") != weights("1"));
}

#[test]
fn an_auxiliary_corpus_is_read_whole_but_for_the_genres_and_documents_that_are_left_out() {
    let sandbox = sandbox(
        "without_genres = ['nw']
         auxiliary.all = { corpus = 'seller.jsonl', steps_per_epoch = 1, without_documents = ['29'] }
         auxiliary.some = { corpus = 'sample', steps_per_epoch = 1 }",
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
fn without_a_number_of_steps_an_epoch_reads_every_chunk_of_every_auxiliary_document() {
    let sandbox = sandbox("auxiliary.x = { corpus = 'long.jsonl', documents_per_step = 2 }");
    let train = |changed: Option<usize>, out: &str| {
        let line = |at| {
            // Only the last chunk differs, and the second document has more chunks than the first.
            let mut sentences = vec![["Rain", "fell"]; 100 + 100 * (at % 2)];
            let last = 2 * sentences.len();
            sentences.push(["she", "her"]);
            let linked = json!([[[last, last], [last + 1, last + 1]]]);
            let clusters = if changed == Some(at) {
                json!([[[last, last]]])
            } else {
                linked
            };
            format!(
                "{}\n",
                json!({"doc_key": at.to_string(), "sentences": sentences, "clusters": clusters})
            )
        };
        sandbox.write("long.jsonl", String::from_iter((0..3).map(line)));
        let flags = format!("--config c.toml --epochs 1 --out {out}");
        sandbox
            .run(&format!("train --corpus boat.jsonl {flags}"))
            .ok();
        fs::read(sandbox.path(out).join("weights.safetensors")).unwrap()
    };
    let unchanged = train(None, "first");
    assert!(train(None, "second") == unchanged);
    for at in 0..3 {
        assert!(train(Some(at), &at.to_string()) != unchanged, "{at}");
    }
}

#[test]
fn a_scheme_that_a_model_has_not_learned_is_refused() {
    let sandbox = Sandbox::with_model();
    (sandbox.run("resolve --model m story.txt --scheme litbank"))
        .refused("has not learned the scheme `litbank`");
}

#[test]
fn bad_data_settings_are_refused_and_write_nothing() {
    let auxiliary = |more: &str| format!("auxiliary.x = {{ steps_per_epoch = 1, {more} }}");
    for (data, message) in [
        (
            "augmentation.swap_names = 1.5".into(),
            "each setting of `augmentation` must be from 0 to 1",
        ),
        (
            "augmentation.swap_name = 1.0".into(),
            "unknown field `swap_name`",
        ),
        (auxiliary("corpus = 'none.jsonl'"), "none.jsonl"),
        (
            auxiliary("corpus = 'sample', scheme = 'gum'"),
            "unknown variant `gum`",
        ),
        (
            auxiliary("corpus = 'sample', without_documents = ['x']"),
            "names `x`, which is no",
        ),
        (
            auxiliary("corpus = 'sample', teacher = 'none'"),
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
