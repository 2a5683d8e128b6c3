//! Pretrained encoders of the sizes at which a GPU's kernels take other paths, and the predictor
//! that offloads them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use tempfile::TempDir;
use triad_clustering::Decoding;
use triad_data::{Corpus, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{Device, InferenceOptions, Model, Predictor, SeededRng};

use crate::fixture::{Subject, cpu};
use crate::parity::{LORA, TINY_ENCODER, on_encoder, transformer_agrees};

/// Half precision has eleven bits, and every layer rounds several times.
const HALF_TOLERANCE: f32 = 1e-2;

/// The tiny RoBERTa at another width, with random weights.
fn encoder(width: usize, heads: usize) -> TempDir {
    let (tiny, folder) = (Path::new(TINY_ENCODER), tempfile::tempdir().unwrap());
    let read = |name| fs::read(tiny.join(name)).unwrap();
    let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let mut config: serde_json::Value = serde_json::from_slice(&read("config.json")).unwrap();
    let old_width = std::mem::replace(&mut config["hidden_size"], width.into());
    config["num_attention_heads"] = heads.into();
    write("config.json", config.to_string().as_bytes());
    write("tokenizer.json", &read("tokenizer.json"));

    let (weights, mut rng) = (read("model.safetensors"), SeededRng::new(&[1]));
    let old = BTreeMap::from_iter(SafeTensors::deserialize(&weights).unwrap().tensors());
    let widened = |&size: &usize| if old_width == size { width } else { size };
    let tensors = Vec::from_iter(old.iter().map(|(name, tensor)| {
        let shape = Vec::from_iter(tensor.shape().iter().map(widened));
        let mean = f32::from(name.ends_with("LayerNorm.weight"));
        let mut draw = || mean + (rng.below(2001) as f32 / 500.0 - 2.0) / (width as f32).sqrt();
        let values = (0..shape.iter().product()).flat_map(|_: usize| draw().to_le_bytes());
        (name, Vec::from_iter(values), shape)
    }));
    let views = tensors.iter().map(|(name, bytes, shape)| {
        let view = TensorView::new(Dtype::F32, shape.clone(), bytes);
        (name, view.unwrap())
    });
    write(
        "model.safetensors",
        &safetensors::serialize(views, None).unwrap(),
    );
    folder
}

/// Heads as wide as RoBERTa's, and heads whose width is no multiple of four.
pub fn wide_and_odd_heads_agree(subject: &Subject) {
    for (width, heads) in [(128, 2), (18, 3)] {
        let folder = encoder(width, heads);
        let config = on_encoder(folder.path(), 128, ".whole = { scale = 1.0 }", "", None);
        transformer_agrees(subject, &config, None);
    }
}

/// Several threads fill the device's batches, and each gets its own document's states.
pub fn batched_documents_agree(subject: &Subject, is_exact: bool) {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    let (documents, fetcher) = (&corpus.split(Split::Train)[..6], Fetcher::new(""));
    let folder = encoder(128, 2);
    let config = on_encoder(folder.path(), 128, LORA, "", None);
    let model = Model::new(&config, (&corpus, documents), 1, &fetcher, &cpu()).unwrap();
    let decoding = Decoding::BestAntecedent { threshold: 0.0 };
    let files = model.files(decoding, Default::default()).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(documents.len());
    let pool = pool.build().unwrap();
    let states = |device: &Device, is_exact| {
        let mut options = InferenceOptions::default();
        options.is_plain = is_exact;
        let predictor = Predictor::open_with(&files, &fetcher, device, options).unwrap();
        let of_mentions = |document| {
            let states = BTreeMap::from_iter(predictor.mention_states(document).unwrap());
            Vec::from_iter(states.into_values().flatten())
        };
        pool.install(|| {
            documents
                .par_iter()
                .flat_map(of_mentions)
                .collect::<Vec<_>>()
        })
    };
    let (found, expected) = (states(&subject.device, is_exact), states(&cpu(), true));
    assert!(expected.len() > 10_000);
    let tolerance = if is_exact { 0.0 } else { HALF_TOLERANCE };
    (subject.tolerating(tolerance)).assert_close("states", &found, &expected);
}
