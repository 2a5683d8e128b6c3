//! What the PyTorch twin reads: the documents as they were loaded, and our answers on them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use triad_data::vectors::WordVectors;
use triad_data::{Document, Span, Split};
use triad_models::{Noise, Parameter};

use super::Bench;
use crate::run::{Documents, Scored, Weights};

/// The documents on which weights are briefly trained, and on which answers are compared.
const DOCUMENTS: usize = 4;

pub(super) fn write(bench: &Bench<'_>, folder: &Path) -> Result<()> {
    fs_err::create_dir_all(folder)?;
    write_inputs(bench, folder)?;
    let (prepared, train) = (&bench.prepared, bench.prepared.documents(Split::Train));
    let few = Documents {
        examples: &train.examples[..DOCUMENTS.min(train.examples.len())],
        texts: &train.texts[..DOCUMENTS.min(train.texts.len())],
    };
    let mut config = serde_json::to_value(&bench.model.network)?;
    stop_dropout(&mut config);
    let first = prepared.first_weights(&serde_json::from_value(config)?, 1)?;
    let (loss, gradients) = gradients(&first, few)?;
    let answers = json!({ "documents": few.examples.len(), "loss": loss });
    fs_err::write(folder.join("answers.json"), answers.to_string())?;
    save_parameters(&folder.join("first.safetensors"), parameters(&first))?;
    save_parameters(&folder.join("gradients.safetensors"), gradients)?;

    let (trained, _) = bench.train(few)?;
    save_parameters(&folder.join("trained.safetensors"), parameters(&trained))?;
    let scores = prepared.score(&trained, prepared.documents(Split::Test), &bench.system)?;
    let tensors = |(document, scored): (usize, &Scored)| {
        let pairs = scored.affinities.pairs();
        let pairs = Vec::from_iter(pairs.flat_map(|(i, j, score)| [i as f32, j as f32, score]));
        let spans = Vec::from_iter(scored.mentions.iter().flat_map(bounds).map(|at| at as f32));
        [
            (document.to_string(), vec![pairs.len() / 3, 3], pairs),
            (format!("{document}.spans"), vec![spans.len() / 2, 2], spans),
        ]
    };
    save(
        &folder.join("scores.safetensors"),
        scores.iter().enumerate().flat_map(tensors),
    )
}

fn write_inputs(bench: &Bench<'_>, folder: &Path) -> Result<()> {
    let inputs = bench.prepared.inputs;
    let words: BTreeSet<&String> = inputs.documents().flat_map(Document::words).collect();
    let table = |name: &str, table: &WordVectors| {
        let known = words
            .iter()
            .filter_map(|&word| Some((word, table.get(word)?)));
        let (words, vectors): (Vec<&String>, Vec<&[f32]>) = known.unzip();
        let shape = vec![words.len(), table.width()];
        (words, (name.to_owned(), shape, vectors.concat()))
    };
    let (words, first) = table("vectors", &inputs.vectors);
    let second = inputs.second_vectors.as_ref();
    let (second_words, second) = second.map(|own| table("second_vectors", own)).unzip();
    let described = |split| Vec::from_iter(inputs.corpus.split(split).iter().map(describe));
    let corpus = json!({
        "words": words,
        "second_words": second_words,
        "train": described(Split::Train),
        "test": described(Split::Test),
    });
    fs_err::write(folder.join("corpus.json"), corpus.to_string())?;
    fs_err::write(
        folder.join("model.json"),
        serde_json::to_string(bench.model)?,
    )?;
    save(
        &folder.join("vectors.safetensors"),
        [first].into_iter().chain(second),
    )
}

/// Dropout's masks are the one thing that the twin cannot reproduce.
fn stop_dropout(config: &mut Value) {
    for (key, value) in config.as_object_mut().into_iter().flatten() {
        if key.ends_with("dropout") {
            *value = 0.into();
        }
        stop_dropout(value);
    }
}

fn parameters(weights: &Weights) -> Vec<Parameter> {
    match weights {
        Weights::GivenMentions(network) => network.weights(),
        Weights::SpanRanking(networks) => networks[0].weights(),
    }
}

/// The loss of the documents' first step together, and its gradient.
fn gradients(weights: &Weights, documents: Documents<'_>) -> Result<(f32, Vec<Parameter>)> {
    let noise = &mut Noise::new(&[]);
    let found = match weights {
        Weights::GivenMentions(network) => network
            .batch_loss(&Vec::from_iter(documents.examples), 0, noise)?
            .map(|loss| (loss.clone().into_scalar(), network.gradients(loss))),
        Weights::SpanRanking(networks) => networks[0]
            .batch_loss(&Vec::from_iter(documents.texts), 0, noise)?
            .map(|loss| (loss.clone().into_scalar(), networks[0].gradients(loss))),
    };
    found.context("the first documents have no links")
}

fn bounds(span: &Span) -> [usize; 2] {
    [span.start(), span.end()]
}

fn describe(document: &Document) -> Value {
    let all = |spans: &[Span]| Vec::from_iter(spans.iter().map(bounds));
    json!({
        "words": document.words(),
        "sentences": all(document.sentences()),
        "tags": document.tags(),
        "speakers": document.speakers(),
        "genre": document.genre(),
        "clusters": Vec::from_iter(document.clusters().iter().map(|spans| all(spans))),
    })
}

fn save_parameters(path: &Path, parameters: Vec<Parameter>) -> Result<()> {
    save(
        path,
        (parameters.into_iter()).map(|tensor| (tensor.name, tensor.shape, tensor.values)),
    )
}

fn save(
    path: &Path,
    tensors: impl IntoIterator<Item = (String, Vec<usize>, Vec<f32>)>,
) -> Result<()> {
    let bytes = |values: Vec<f32>| Vec::from_iter(values.into_iter().flat_map(f32::to_le_bytes));
    let tensors = (tensors.into_iter()).map(|(name, shape, values)| (name, shape, bytes(values)));
    let (tensors, mut views) = (Vec::from_iter(tensors), Vec::new());
    for (name, shape, bytes) in &tensors {
        views.push((name, TensorView::new(Dtype::F32, shape.clone(), bytes)?));
    }
    Ok(fs_err::write(path, safetensors::serialize(views, None)?)?)
}
