//! A model's folder.
//!
//! It holds `model.json`, which is a [`Manifest`], and `weights.safetensors`, which has what was
//! trained and any word vectors that cannot be had again. Format 2 adds the calibration and the type
//! head. A model with neither is written in format 1, which every release reads.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use burn::tensor::Device;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use triad_clustering::Decoding;
use triad_data::vectors::EmbeddingTable;
use triad_fetch::Fetcher;

use super::ModelConfig;
use super::preprocessing::StoredVocabularies;
use super::weights::{self, Tensors};
use crate::nn::parameters;
use crate::{Calibration, Error, TypeHead};

const UNCALIBRATED_FORMAT: u64 = 1;
const FORMAT: u64 = 2;
const MANIFEST: &str = "model.json";
const WEIGHTS: &str = "weights.safetensors";
/// The first part of the names of its tensors.
const TYPE_HEAD: &str = "type_head";
const REMEDY: &str = "copy the model again, or train it again";

/// The checked contents of a model's folder.
#[derive(Clone)]
pub struct ModelFiles {
    folder: PathBuf,
    manifest: Manifest,
    weights: Cow<'static, [u8]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    format: u64,
    pub(super) config: ModelConfig,
    decoding: Decoding,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    calibration: Vec<Calibration>,
    /// How it was made, for people to read.
    training: Value,
    weights_bytes: usize,
    weights_sha256: String,
    #[serde(default, skip_serializing_if = "StoredVocabularies::is_empty")]
    /// Stored under this name in `model.json`.
    pub(super) known: StoredVocabularies,
}

impl Manifest {
    pub(super) fn new(
        config: ModelConfig,
        vocabularies: StoredVocabularies,
        decoding: Decoding,
        training: Value,
        weights: &[u8],
    ) -> Self {
        Self {
            format: UNCALIBRATED_FORMAT,
            config,
            decoding,
            calibration: Vec::new(),
            training,
            weights_bytes: weights.len(),
            weights_sha256: checksum(weights),
            known: vocabularies,
        }
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let damaged = |cause: &dyn ToString| format!("{}: {REMEDY}", cause.to_string());
        let Versioned { format } = serde_json::from_slice(bytes).map_err(|e| damaged(&e))?;
        if !(UNCALIBRATED_FORMAT..=FORMAT).contains(&format) {
            return Err(format!(
                "the model has format {format}, and this release reads formats up to {FORMAT}: \
                 install a newer Triad"
            ));
        }
        let manifest: Self = serde_json::from_slice(bytes).map_err(|e| damaged(&e))?;
        manifest.config.validate().map_err(|e| damaged(&e))?;
        if !manifest.decoding.is_finite() {
            return Err(damaged(&"`decoding` has a number that is not finite"));
        }
        Ok(manifest)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let text = serde_json::to_string_pretty(self).expect("a manifest is plain data");
        (text + "\n").into_bytes()
    }
}

impl ModelFiles {
    pub(super) fn new(manifest: Manifest, weights: Vec<u8>) -> Self {
        Self {
            folder: PathBuf::new(),
            manifest,
            weights: weights.into(),
        }
    }

    /// Reads a model's folder. A relative path to its encoder starts there.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let read = |name: &str| {
            std::fs::read(folder.join(name)).map_err(|cause| match cause.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Error::file(
                    folder,
                    format!("there is no {name} here: give a folder that `triad train` wrote"),
                ),
                _ => Error::file(&folder.join(name), cause),
            })
        };
        let mut files = Self::check(folder, &read(MANIFEST)?, || Ok(read(WEIGHTS)?.into()))?;
        (files.manifest.config.encoder.iter_mut()).for_each(|encoder| encoder.anchor(folder));
        Ok(files)
    }

    /// The two files of a model that is compiled into the program. `name` stands for their folder.
    pub fn embedded(name: &str, manifest: &[u8], weights: &'static [u8]) -> Result<Self, Error> {
        Self::check(name.as_ref(), manifest, || Ok(weights.into()))
    }

    /// The weights are asked for last, since a newer format may keep them elsewhere.
    fn check(
        folder: &Path,
        manifest: &[u8],
        weights: impl FnOnce() -> Result<Cow<'static, [u8]>, Error>,
    ) -> Result<Self, Error> {
        let manifest = Manifest::parse(manifest)
            .map_err(|cause| Error::file(&folder.join(MANIFEST), cause))?;
        let weights = weights()?;
        let (found, expected) = (weights.len(), manifest.weights_bytes);
        let cause = if found < expected {
            format!("the file is cut short, at {found} of {expected} bytes")
        } else if checksum(&weights) != manifest.weights_sha256 {
            format!("its checksum is not the one in {MANIFEST}")
        } else {
            return Ok(Self {
                folder: folder.to_owned(),
                manifest,
                weights,
            });
        };
        Err(Error::file(
            &folder.join(WEIGHTS),
            format!("{cause}: {REMEDY}"),
        ))
    }

    /// Whether a folder holds a model, sound or not.
    pub fn exist_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    /// Writes the folder. It holds a model only once both files are whole.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        triad_fetch::write_atomically(folder.join(WEIGHTS), &self.weights)?;
        triad_fetch::write_atomically(folder.join(MANIFEST), &self.manifest.to_bytes())?;
        Ok(())
    }

    /// Writes a folder that can be moved to another machine: an encoder that is not on the hub is
    /// copied into it.
    pub fn export(&self, folder: &Path) -> Result<(), Error> {
        let mut files = self.clone();
        if let Some(encoder) = &mut files.manifest.config.encoder {
            encoder.copy_into(folder)?;
        }
        files.write(folder)
    }

    /// The SHA-256, in hex, of all that the model consists of.
    pub fn fingerprint(&self) -> String {
        checksum(&self.manifest.to_bytes())
    }

    /// The folders of the hub's cache without which it cannot run offline.
    pub fn downloads(&self, fetcher: &Fetcher) -> Vec<PathBuf> {
        let ModelConfig {
            encoder, vectors, ..
        } = &self.manifest.config;
        let table = |name: &String| EmbeddingTable::repository(&name.as_str().into());
        let encoder = encoder.iter().filter_map(|encoder| encoder.hub.as_deref());
        let mut folders = Vec::from_iter(encoder.map(|name| fetcher.hub_folder(name)));
        folders.extend(
            vectors
                .iter()
                .filter_map(table)
                .map(|name| fetcher.hub_folder(name)),
        );
        folders
    }

    /// What the model is made of.
    pub fn config(&self) -> &ModelConfig {
        &self.manifest.config
    }

    /// How its scores become entities, as it was chosen on dev.
    pub fn decoding(&self) -> Decoding {
        self.manifest.decoding
    }

    /// How its scores become probabilities, for each of its [`schemes`](ModelConfig::schemes) in
    /// turn. The first also serves those that lack their own.
    pub fn calibrations(&self) -> &[Calibration] {
        &self.manifest.calibration
    }

    /// Replaces its [`calibrations`](Self::calibrations).
    #[must_use]
    pub fn with_calibrations(mut self, calibrations: Vec<Calibration>) -> Self {
        self.manifest.format = FORMAT;
        self.manifest.calibration = calibrations;
        self
    }

    /// Its entity type head, if it has one.
    #[doc(hidden)]
    pub fn type_head(&self, device: &Device) -> Result<Option<TypeHead>, Error> {
        let tensors = self.decode(|name| name.starts_with(TYPE_HEAD))?;
        let Some(&[width @ (1..), hidden @ (1..)]) =
            tensors.shape(&format!("{TYPE_HEAD}.hidden.weight"))
        else {
            return Ok(None);
        };
        let head = TypeHead::with_sizes(width, hidden, 0, device);
        tensors.fill_under(&[TYPE_HEAD], head).map(Some)
    }

    /// Adds or replaces its [`type_head`](Self::type_head).
    #[doc(hidden)]
    pub fn with_type_head(mut self, head: &TypeHead) -> Result<Self, Error> {
        let mut tensors = self.tensors()?.into_parameters();
        for mut tensor in parameters::weights(head) {
            tensor.name = format!("{TYPE_HEAD}.{}", tensor.name);
            tensors.push(tensor);
        }
        self.weights = weights::encode(&tensors)?.into();
        self.manifest.format = FORMAT;
        self.manifest.weights_bytes = self.weights.len();
        self.manifest.weights_sha256 = checksum(&self.weights);
        Ok(self)
    }

    /// What its trainer recorded about how it was made.
    pub fn training(&self) -> &Value {
        &self.manifest.training
    }

    pub(super) fn with_network_of(&self, config: &ModelConfig) -> Self {
        let mut files = self.clone();
        files.manifest.config.network = config.network.clone();
        files
    }

    pub(super) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Those of the network and its word vectors.
    pub(super) fn tensors(&self) -> Result<Tensors, Error> {
        self.decode(|name| !name.starts_with(TYPE_HEAD))
    }

    fn decode(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Tensors, Error> {
        Tensors::decode(&self.weights, self.folder.join(WEIGHTS), is_wanted)
    }
}

impl std::fmt::Debug for ModelFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ModelFiles({})", self.folder.display())
    }
}

fn checksum(bytes: &[u8]) -> String {
    (Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}")))
    .collect()
}
