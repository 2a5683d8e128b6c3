use std::fs;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use super::{assert_close, words};
use crate::vectors::{Error, WordVectors, embedding};

const TENSOR: &str = "embeddings.word_embeddings.weight";
/// `[UNK]`, `[unused0]`, `kayak`, `##s` and `her`. The last three have the mean (1, 1).
const TABLE: [[f32; 2]; 5] = [
    [50.0, 0.0],
    [0.0, 70.0],
    [4.0, 5.0],
    [-2.0, 1.0],
    [1.0, -3.0],
];

/// With stored padding and truncation, as the real one has.
fn tokenizer() -> String {
    let tokenizer = json!({
        "truncation": {"max_length": 1, "strategy": "LongestFirst", "stride": 0},
        "padding": {
            "strategy": {"Fixed": 8}, "direction": "Right",
            "pad_id": 4, "pad_type_id": 0, "pad_token": "her",
        },
        "added_tokens": [{
            "id": 0, "content": "[UNK]", "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        }],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]",
            "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            "vocab": {"[UNK]": 0, "[unused0]": 1, "kayak": 2, "##s": 3, "her": 4},
        },
    });
    tokenizer.to_string()
}

fn weights(name: &str, rows: &[[f32; 2]]) -> Vec<u8> {
    let bytes: Vec<u8> = rows
        .iter()
        .flatten()
        .flat_map(|value| value.to_le_bytes())
        .collect();
    let table = TensorView::new(Dtype::F32, vec![rows.len(), 2], &bytes).unwrap();
    let earlier = TensorView::new(Dtype::I64, vec![1], &[9; 8]).unwrap();
    safetensors::serialize([("a", earlier), (name, table)], None).unwrap()
}

fn read(weights: &[u8], wanted: &[&str]) -> Result<WordVectors, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("tokenizer"), tokenizer()).unwrap();
    fs::write(path("weights"), weights).unwrap();
    embedding::EmbeddingTable::read(
        "tiny",
        embedding::Layout::BERT,
        &path("tokenizer"),
        &path("weights"),
    )?
    .vectors(&words(wanted))
}

#[test]
fn a_word_is_the_centred_and_normalised_mean_of_its_ordinary_subwords() {
    let vectors = read(
        &weights(TENSOR, &TABLE),
        &["Kayak", "kayaks", "her!", "🙂", ""],
    )
    .unwrap();
    assert_eq!(
        (vectors.len(), vectors.description()),
        (3, "embedding table of tiny, 2 wide")
    );
    assert_close(vectors.get("Kayak").unwrap(), &[0.6, 0.8]);
    assert_close(vectors.get("kayaks").unwrap(), &[0.0, 1.0]);
    assert_close(vectors.get("her!").unwrap(), &[0.0, -1.0]);

    let alone = read(&weights(TENSOR, &TABLE), &["Kayak"]).unwrap();
    assert_eq!(alone.get("Kayak"), vectors.get("Kayak"));
}

#[test]
fn broken_weights_are_named() {
    let whole = weights(TENSOR, &TABLE);
    for (content, cause) in [
        (&weights("other", &TABLE)[..], "weights: no tensor is named"),
        (&weights(TENSOR, &TABLE[..4]), "has 4 rows, too few"),
        (&whole[..whole.len() - 1], "weights: "),
        (b"<html>Please sign in</html>", "weights: "),
    ] {
        let error = read(content, &["her"]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
