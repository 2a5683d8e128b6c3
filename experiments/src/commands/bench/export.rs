//! What the PyTorch twin reads: the documents as they were loaded, and our answers on them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use triad_clustering::Affinities;
use triad_data::vectors::WordVectors;
use triad_data::{Document, Span, Split};
use triad_models::{Model, Parameter, Scores, SeededRng};

use super::Bench;
use crate::run::encode;

/// The documents on which weights are briefly trained, and on which answers are compared.
const DOCUMENTS: usize = 4;

pub(super) fn write(bench: &Bench<'_>, folder: &Path) -> Result<()> {
    fs_err::create_dir_all(folder)?;
    write_inputs(bench, folder)?;
    let (inputs, train) = (bench.inputs, bench.inputs.corpus.split(Split::Train));
    let few = &train[..DOCUMENTS.min(train.len())];
    let mut config = serde_json::to_value(bench.config)?;
    stop_dropout(&mut config);
    let first = inputs.new_model(&serde_json::from_value(config)?, 1)?;
    let (loss, gradients) = gradients(&first, few)?;
    let first_segments = first_segments(bench, few.len());
    let answers = json!({ "documents": few.len(), "loss": loss, "first_segments": first_segments });
    fs_err::write(folder.join("answers.json"), answers.to_string())?;
    save_parameters(&folder.join("first.safetensors"), first.weights())?;
    save_parameters(&folder.join("gradients.safetensors"), gradients)?;

    let (trained, _) = bench.train(few)?;
    save_parameters(&folder.join("trained.safetensors"), trained.weights())?;
    let scores = inputs.score(&[trained], inputs.corpus.split(Split::Test), &bench.system)?;
    let tensors = |(document, scores): (usize, &Scores)| {
        let pairs = scores.affinities().into_iter().flat_map(Affinities::pairs);
        let pairs = Vec::from_iter(pairs.flat_map(|(i, j, score)| [i as f32, j as f32, score]));
        let spans = Vec::from_iter(scores.spans().iter().flat_map(bounds).map(|at| at as f32));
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
    let inputs = bench.inputs;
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
    let (second_words, second) = second
        .map(|vectors| table("second_vectors", vectors))
        .unzip();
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
        serde_json::to_string(bench.config)?,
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

/// The lengths that a transformer draws for its first segments in [`gradients`], which makes no other
/// draws.
fn first_segments(bench: &Bench<'_>, documents: usize) -> Option<Vec<usize>> {
    let segment = bench
        .config
        .setting(&["encoder", "transformer", "segment"])?;
    let (subwords, mut rng) = (segment.as_integer()? as usize - 2, SeededRng::new(&[]));
    Some((0..documents).map(|_| rng.below(subwords)).collect())
}

/// The loss of the documents' first step together, and its gradient.
fn gradients(model: &Model, documents: &[Document]) -> Result<(f32, Vec<Parameter>)> {
    let tables = model.tables(documents)?;
    let encoded = encode(model, documents, &tables)?;
    let loss = model.batch_loss(&Vec::from_iter(&encoded), 0, &mut SeededRng::new(&[]))?;
    let loss = loss.context("the first documents have no links")?;
    Ok((loss.clone().into_scalar(), model.gradients(loss)))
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

/// The twin names a tensor by its path in the network, after the model's `network.FAMILY.`.
fn save_parameters(path: &Path, parameters: Vec<Parameter>) -> Result<()> {
    let named = |tensor: Parameter| {
        let name = tensor.name.splitn(3, '.').last().unwrap_or_default();
        (name.to_owned(), tensor.shape, tensor.values)
    };
    save(path, parameters.into_iter().map(named))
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
