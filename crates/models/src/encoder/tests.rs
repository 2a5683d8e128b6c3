//! Encoders against `transformers`, whose outputs for the tiny ones are stored beside them.

use std::path::PathBuf;
use std::process::Command;

use burn::module::Module;
use serde::Deserialize;
use triad_fetch::Fetcher;

use super::int8::Instructions;
use super::int8::tests::error;
use super::*;
use crate::SeededRng;
use crate::nn::layers::{Init, assert_close, values};
use crate::nn::parameters::perturbed;
use crate::nn::parameters::{gradients, weights};

pub(crate) const TUNINGS: [Tuning; 5] = [
    Tuning::Frozen,
    Tuning::Lora {
        rank: 3,
        scale: 0.5,
        layers: None,
    },
    Tuning::Top {
        layers: 1,
        scale: 0.5,
    },
    Tuning::Whole { scale: 0.5 },
    Tuning::Lora {
        rank: 3,
        scale: 0.5,
        layers: Some(1),
    },
];

#[derive(Deserialize)]
struct Reference {
    words: Vec<String>,
    #[serde(rename = "pieces")]
    subwords: Vec<u32>,
    states: Vec<f32>,
}

pub(crate) fn tiny(family: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/encoders")
        .join(family)
}

pub(crate) fn read(folder: &Path, layers: Option<usize>) -> Result<Pretrained, Error> {
    let files = FILES.map(|name| folder.join(name));
    Pretrained::read(files.each_ref().map(AsRef::as_ref), layers, &Device::flex())
}

fn stored_references(family: &str) -> Vec<Reference> {
    serde_json::from_slice(&std::fs::read(tiny(family).join("states.json")).unwrap()).unwrap()
}

/// All the segments in one batch, where `transformers` encoded each alone.
fn segments(encoder: &Pretrained, references: &[Reference]) -> Segments {
    let (mut segments, [open, close]) = (Segments::default(), encoder.tokenizer.special_tokens);
    for reference in references {
        let words = reference
            .words
            .iter()
            .flat_map(|word| encoder.tokenizer.encode(word));
        let subwords = Vec::from_iter([open].into_iter().chain(words).chain([close]));
        assert_eq!(subwords, reference.subwords);
        let start = segments.subwords.len();
        segments.rows.push(start..start + subwords.len());
        segments.subwords.extend(subwords);
    }
    segments.feature_ids = (0..segments.subwords.len())
        .map(|at| at % AdaptedEncoder::WORD_FEATURES)
        .collect();
    segments
}

fn tuned(encoder: &Pretrained, tuning: Tuning) -> AdaptedEncoder {
    let (rng, device) = (SeededRng::new(&[1]), &Device::flex().autodiff());
    AdaptedEncoder::new(encoder, tuning, &mut Init { rng, device }).unwrap()
}

#[track_caller]
fn assert_matches(folder: &Path, references: &[Reference], tunings: &[Tuning]) {
    let encoder = read(folder, None).unwrap();
    let expected = Vec::from_iter(
        references
            .iter()
            .flat_map(|reference| reference.states.clone()),
    );
    for &tuning in tunings {
        let states = tuned(&encoder, tuning).forward(&segments(&encoder, references));
        assert_close(&values(states), &expected, 1e-4);
    }
}

#[test]
fn before_training_every_tuning_gives_the_states_that_transformers_gives() {
    for family in ["bert", "roberta", "xlm-roberta"] {
        assert_matches(&tiny(family), &stored_references(family), &TUNINGS);
    }
}

/// `transformers` defines CamemBERT as RoBERTa under another name.
#[test]
fn camembert_gives_the_states_of_roberta() {
    let folder = tempfile::tempdir().unwrap();
    for name in FILES {
        std::fs::copy(tiny("roberta").join(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join("config.json");
    let config = std::fs::read_to_string(&path).unwrap();
    let (before, after) = config.split_once("\"roberta\"").unwrap();
    std::fs::write(path, format!("{before}\"camembert\"{after}")).unwrap();
    assert_matches(
        folder.path(),
        &stored_references("roberta"),
        &[Tuning::Frozen],
    );
}

#[test]
#[ignore = "downloads encoders from the hub, and runs transformers in Python"]
fn real_checkpoints_give_the_states_that_transformers_gives() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for name in [
        "sentence-transformers/all-MiniLM-L12-v2",
        "google-bert/bert-base-cased",
        "distilbert/distilroberta-base",
    ] {
        let source: EncoderSource = toml::from_str(&format!("hub = '{name}'")).unwrap();
        let fetcher = Fetcher::from_env().unwrap();
        let [config, ..] = source.locate(&fetcher).unwrap();
        let mut python = Command::new(root.join("scripts/python"));
        python.args(["cpu", "benches/encoders.py", "states", name]);
        let output = python.current_dir(&root).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let references: Vec<Reference> = serde_json::from_slice(&output.stdout).unwrap();
        assert_matches(config.parent().unwrap(), &references, &[Tuning::Frozen]);
    }
}

#[test]
fn each_tuning_trains_its_own_part_and_merging_changes_nothing() {
    let encoder = read(&tiny("roberta"), None).unwrap();
    let segments = segments(&encoder, &stored_references("roberta"));
    // The word feature embeddings, then two matrices or a matrix and a bias for each linear layer,
    // then the norms.
    for (tuning, tensors) in TUNINGS
        .into_iter()
        .zip([1, 1 + 2 * 8, 1 + 12, 1 + 2 * 12 + 4, 1 + 8])
    {
        let fresh = tuned(&encoder, tuning);
        let mut trained = perturbed(fresh.clone());
        let states = trained.forward(&segments);
        assert_eq!(weights(&fresh).len(), tensors);
        let grads = gradients(&fresh, fresh.forward(&segments).sin().sum());
        assert_eq!(grads.len(), tensors);
        // LoRA's first matrix gets no gradient while its second is zero.
        let is_moved = |tensor: &crate::Parameter| tensor.values.iter().any(|&grad| grad != 0.0);
        assert!(
            grads
                .iter()
                .all(|tensor| is_moved(tensor) != tensor.name.ends_with("down"))
        );
        trained.merge();
        assert!(trained.layers.iter().all(Option::is_none));
        assert_close(
            &values(trained.forward(&segments)),
            &values(states.clone()),
            1e-4,
        );
        assert_ne!(values(states), values(fresh.forward(&segments)));
    }
}

/// XLM-RoBERTa's Unigram model matches `</s>` in a word, as it does in `transformers`.
#[test]
fn any_word_has_a_few_subwords_and_none_is_a_special_token() {
    for family in ["bert", "roberta"] {
        let tokenizer = read(&tiny(family), Some(1)).unwrap().tokenizer;
        for word in ["", "\u{200d}", "[SEP]", "</s>", "🙂", &"ab".repeat(9999)] {
            let subwords = tokenizer.encode(word);
            assert!((1..=12).contains(&subwords.len()), "{word}");
            assert!(
                !subwords
                    .iter()
                    .any(|subword| tokenizer.special_tokens.contains(subword)),
                "{word}"
            );
        }
        assert_eq!(tokenizer.encode("’s"), tokenizer.encode("'s"));
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_cause() {
    let replace = |from: &'static str, to: &'static str| -> Box<dyn Fn(Vec<u8>) -> Vec<u8>> {
        Box::new(move |bytes| String::from_utf8(bytes).unwrap().replace(from, to).into())
    };
    let cut = |length: usize| -> Box<dyn Fn(Vec<u8>) -> Vec<u8>> {
        Box::new(move |bytes| bytes[..length].into())
    };
    let [config, tokenizer, weights] = FILES;
    for (changed, change, message) in [
        (
            config,
            replace("\"bert\"", "\"t5\""),
            "config.json: `model_type` is \"t5\"",
        ),
        (
            config,
            replace("\"gelu\"", "\"relu\""),
            "config.json: `hidden_act` is \"relu\"",
        ),
        (
            config,
            replace("\"model_type\"", "\"is_decoder\": true, \"model_type\""),
            "config.json: `is_decoder` is true",
        ),
        (
            config,
            replace("heads\": 2", "heads\": 0"),
            "config.json: its sizes",
        ),
        (
            config,
            replace("layers\": 2", "layers\": 3"),
            "no tensor `encoder.layer.2.",
        ),
        (
            config,
            replace("size\": 24", "size\": 25"),
            "has the shape [24, 16]",
        ),
        (config, cut(40), "config.json: invalid JSON"),
        (tokenizer, cut(40), "tokenizer.json: EOF"),
        (
            tokenizer,
            replace("\"was\":", "\"new\":999,\"was\":"),
            "more subwords than",
        ),
        (
            weights,
            cut(20_000),
            "model.safetensors: the file is cut short, at 20000 of",
        ),
        (
            weights,
            cut(5),
            "model.safetensors: this is no safetensors file",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for name in FILES {
            let bytes = std::fs::read(tiny("bert").join(name)).unwrap();
            let bytes = if name == changed {
                change(bytes)
            } else {
                bytes
            };
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let error = read(folder.path(), None).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = read(&tiny("bert"), Some(3)).unwrap_err().to_string();
    assert!(error.contains("at most this encoder's 2"), "{error}");
}

#[test]
fn in_int8_every_tuning_gives_nearly_its_float_states_on_every_instruction_set() {
    let (encoder, folder) = (
        read(&tiny("bert"), None).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let segments = segments(&encoder, &stored_references("bert"));
    let cache = Cache {
        folder: Some(folder.path()),
        model: String::new(),
    };
    for tuning in TUNINGS {
        let trained = perturbed(tuned(&encoder, tuning)).valid();
        let expected = values(trained.forward(&segments));
        for instructions in Instructions::available() {
            let mut quantised = trained.clone();
            quantised.quantise(&cache, instructions).unwrap();
            let error = error(&values(quantised.forward(&segments)), &expected);
            assert!(
                error > 0.0 && error < 0.03,
                "{error} for {tuning:?} on {instructions:?}"
            );
        }
    }
}
