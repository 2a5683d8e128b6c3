//! `triad resolve` and `triad train` on every back end that is compiled in, against `cpu`.
//!
//! `TRIAD_TEST_DEVICE` picks the device. Paths are relative to the package's folder, so that the
//! compiled tests also run on another machine.
#![cfg(any(feature = "cuda", feature = "torch", feature = "wgpu"))]

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};
use triad_data::{Corpus, Locations, Split};

const DOCUMENTS: usize = 8;

fn triad(arguments: &str, backend: &str) -> Command {
    let program = env::var("CARGO_BIN_EXE_triad").unwrap_or(env!("CARGO_BIN_EXE_triad").into());
    let mut command = Command::new(program);
    (command.args(arguments.split_whitespace())).args(["--backend", backend]);
    if let Ok(device) = env::var("TRIAD_TEST_DEVICE")
        && backend != "cpu"
    {
        command.args(["--device", &device]);
    }
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    String::from_utf8(output.stdout).unwrap()
}

/// The score of each mention, by its document, its offsets and those of its entity's first.
fn mentions(arguments: &str, backend: &str, input: &Path) -> BTreeMap<String, f64> {
    let mut command = triad(&format!("resolve --threads 4 {arguments}"), backend);
    let mut scores = BTreeMap::new();
    for (document, line) in printed(command.arg(input)).lines().enumerate() {
        let record: Value = line.parse().unwrap();
        for entity in record["entities"].as_array().unwrap() {
            for mention in entity["mentions"].as_array().unwrap() {
                let [own, first] =
                    [mention, &entity["mentions"][0]].map(|span| [&span["start"], &span["end"]]);
                let key = json!([document, own, first]).to_string();
                scores.insert(key, mention["score"].as_f64().unwrap());
            }
        }
    }
    scores
}

/// Rounding may tip a near tie, so one mention in twenty may differ.
fn resolving_agrees(backend: &str, arguments: &str) {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    let lines = corpus.split(Split::Train)[..DOCUMENTS]
        .iter()
        .map(|document| {
            let sentences = document.sentences().iter();
            let sentences = Vec::from_iter(sentences.map(|span| &document.words()[span.range()]));
            let inclusive = |span: &triad_data::Span| [span.start(), span.last()];
            let clusters = document.clusters().into_iter();
            let clusters =
                Vec::from_iter(clusters.map(|all| Vec::from_iter(all.iter().map(inclusive))));
            let line =
                json!({"doc_key": document.id(), "sentences": sentences, "clusters": clusters});
            format!("{line}\n")
        });
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("input.jsonl");
    fs::write(&input, String::from_iter(lines)).unwrap();

    let exact = format!("{} --exact", arguments.trim_end_matches(" --exact"));
    let (found, expected) = (
        mentions(arguments, backend, &input),
        mentions(&exact, "cpu", &input),
    );
    let agrees = |(key, score): &(&String, &f64)| {
        (expected.get(*key)).is_some_and(|expected| (*score - expected).abs() < 0.02)
    };
    let (same, all) = (
        found.iter().filter(agrees).count(),
        found.len().max(expected.len()),
    );
    assert!(all > 50 && same * 20 >= all * 19, "{same} of {all} agree");
}

/// One epoch gives the loss that it gives on `cpu`, and a model that `cpu` runs.
fn training_agrees(backend: &str) {
    let [found, expected] = [backend, "cpu"].map(|backend| {
        let out = tempfile::tempdir().unwrap();
        let arguments = "train --corpus sample --epochs 1 --config tests/stored/encoder.toml";
        printed(triad(arguments, backend).arg("--out").arg(out.path()));
        let mut resolve = triad("resolve tests/stored/input.jsonl", "cpu");
        printed(resolve.arg("--model").arg(out.path()));
        let model = fs::read(out.path().join("model.json")).unwrap();
        let model: Value = serde_json::from_slice(&model).unwrap();
        model["training"]["curve"]["epochs"][0]["loss"]
            .as_f64()
            .unwrap()
    });
    assert!(
        (found / expected - 1.0).abs() < 0.02,
        "{found}, not {expected}"
    );
}

macro_rules! tests {
    ($feature:literal, $module:ident, $backend:literal) => {
        #[cfg(feature = $feature)]
        mod $module {
            use super::{resolving_agrees as resolving, training_agrees as training};

            tests! {
                a_transformer_resolves: resolving($backend, "--model tests/stored/1/encoder"),
                a_transformer_resolves_exactly:
                    resolving($backend, "--model tests/stored/1/encoder --exact"),
                an_lstm_resolves: resolving($backend, "--model tests/stored/1/lstm"),
                a_triad_links: resolving($backend, "--model tests/stored/1/triad --given-mentions"),
                a_transformer_trains: training($backend),
            }
        }
    };
    ($($name:ident: $body:expr,)*) => {$(
        #[test]
        #[ignore = "needs a device of this back end"]
        fn $name() {
            $body;
        }
    )*};
}

tests!("wgpu", wgpu, "wgpu");
tests!("torch", torch, "torch");
tests!("torch", torch_cuda, "torch-cuda");
tests!("cuda", cuda, "cuda");

#[test]
#[cfg(feature = "cuda")]
fn cuda_starts_and_says_what_it_needs_where_it_finds_no_gpu() {
    let mut command = triad("resolve tests/stored/input.jsonl", "cuda");
    let output = command.env("CUDA_VISIBLE_DEVICES", "").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(
        said.contains("`cuda` finds no device: it needs an NVIDIA GPU"),
        "{said}"
    );
}
