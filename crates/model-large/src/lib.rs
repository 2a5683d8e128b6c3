//! The two files of Triad's `large` model: what was trained, and the pin of the encoder that it was
//! trained on. `triad-resolver` runs it.

/// `model.json`.
pub static MANIFEST: &[u8] = include_bytes!("../model/model.json");

/// `weights.safetensors`.
pub static WEIGHTS: &[u8] = include_bytes!("../model/weights.safetensors");
