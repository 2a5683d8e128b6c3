//! What the PyTorch twin reads: the documents as they were loaded, and our answers on them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use triad_data::{Document, Split};
use triad_models::{Network, Noise, Parameter};

use super::{Bench, WINDOW};

/// The documents on which weights are briefly trained, and on which answers are compared.
const DOCUMENTS: usize = 4;

pub(super) fn write(bench: &Bench<'_>, folder: &Path) -> Result<()> {
    let Bench {
        model,
        prepared,
        inputs,
        ..
    } = bench;
    let [train, test] = [Split::Train, Split::Test].map(|split| inputs.corpus.split(split));
    let documents = Split::ALL
        .iter()
        .flat_map(|&split| inputs.corpus.split(split));
    let words: BTreeSet<&String> = documents.flat_map(Document::words).collect();
    let (words, vectors): (Vec<&String>, Vec<&[f32]>) = (words.into_iter())
        .filter_map(|word| Some((word, inputs.vectors.get(word)?)))
        .unzip();
    let corpus = json!({
        "words": words,
        "train": Vec::from_iter(train.iter().map(describe)),
        "test": Vec::from_iter(test.iter().map(describe)),
    });
    fs_err::create_dir_all(folder)?;
    fs_err::write(folder.join("corpus.json"), corpus.to_string())?;
    fs_err::write(folder.join("model.json"), serde_json::to_string(model)?)?;
    let shape = vec![words.len(), inputs.vectors.width()];
    save(
        &folder.join("vectors.safetensors"),
        [("vectors".into(), shape, vectors.concat())],
    )?;

    // Dropout's masks are the one thing that the twin cannot reproduce.
    let mut config = serde_json::to_value(&model.network)?;
    config["mention"]["input_dropout"] = 0.into();
    config["pair"]["dropout"] = 0.into();
    let (config, device) = (serde_json::from_value(config)?, inputs.device()?.autodiff());
    let first = Network::new(&config, &prepared.vocabulary, 1, &device)?;
    let examples = &prepared.train[..DOCUMENTS.min(train.len())];
    let loss = first.batch_loss(&Vec::from_iter(examples), 0, &mut Noise::new(&[]))?;
    let loss = loss.context("the first documents have no links")?;
    let answers = json!({ "documents": examples.len(), "loss": loss.clone().into_scalar::<f32>() });
    fs_err::write(folder.join("answers.json"), answers.to_string())?;
    save_parameters(&folder.join("first.safetensors"), first.weights())?;
    save_parameters(&folder.join("gradients.safetensors"), first.gradients(loss))?;

    let (trained, _) = bench.train(examples)?;
    save_parameters(&folder.join("trained.safetensors"), trained.weights())?;
    let affinities = prepared.affinities(&trained, &prepared.test, WINDOW)?;
    let scores = affinities.iter().enumerate().map(|(document, affinities)| {
        let pairs =
            (affinities.pairs()).flat_map(|(one, other, score)| [one as f32, other as f32, score]);
        let pairs: Vec<f32> = pairs.collect();
        (document.to_string(), vec![pairs.len() / 3, 3], pairs)
    });
    save(&folder.join("scores.safetensors"), scores)
}

fn describe(document: &Document) -> Value {
    let bounds = |spans: Vec<_>| {
        spans
            .into_iter()
            .map(|span: triad_data::Span| [span.start(), span.end()])
            .collect()
    };
    let clusters: Vec<Vec<_>> = document.clusters().into_iter().map(bounds).collect();
    json!({
        "words": document.words(),
        "tags": document.tags(),
        "speakers": document.speakers(),
        "clusters": clusters,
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
