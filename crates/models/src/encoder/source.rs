//! Where an encoder's files are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use triad_fetch::{Fetcher, HubFile};

use super::FILES;
use super::bert::config::BertConfig;
use crate::Error;

/// A BERT or RoBERTa encoder on the Hugging Face hub, or in a folder. Read one from TOML or JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EncoderSource {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hub: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    revision: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<PathBuf>,
    /// By file name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sha256: BTreeMap<String, String>,
}

impl EncoderSource {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let is_known = |name: &String| FILES.contains(&name.as_str());
        let (key, rule) = if self.hub.is_some() == self.folder.is_some() {
            ("encoder", "given either a `hub` name or a `folder`".into())
        } else if self.folder.is_some() && self.revision.is_some() {
            ("encoder.revision", "left out for a `folder`".into())
        } else if !self.sha256.keys().all(is_known) {
            ("encoder.sha256", format!("of {}", FILES.join(", ")))
        } else {
            return Ok(());
        };
        Err(Error::Config { key, rule })
    }

    /// Resolves a relative folder against `base`.
    pub fn anchor(&mut self, base: &Path) {
        self.folder = self.folder.take().map(|folder| base.join(folder));
    }

    /// A model that is saved elsewhere must still find the folder.
    pub(crate) fn make_absolute(&mut self) -> Result<(), Error> {
        if let Some(folder) = &mut self.folder {
            *folder = (folder.canonicalize()).map_err(|cause| Error::file(folder, cause))?;
        }
        Ok(())
    }

    /// The paths of its files, which are downloaded if need be and checked.
    pub(crate) fn locate(&self, fetcher: &Fetcher) -> Result<[PathBuf; 3], Error> {
        let [config, tokenizer, weights] = FILES;
        let config = self.file(config, self.revision.as_deref().unwrap_or("main"), fetcher)?;
        // An encoder that cannot be used is refused before its weights are downloaded.
        BertConfig::read(&config)?;
        // All three come from one commit, even if a branch moves meanwhile.
        let commit = commit_of(&config);
        let file = |name: &str| {
            let file = self.file(name, &commit, fetcher);
            let is_absent = match &file {
                Ok(path) => !path.exists(),
                Err(Error::Fetch(triad_fetch::Error::Refused { status, .. })) => *status == 404,
                Err(_) => false,
            };
            // A pinned file was once there, so no conversion would bring it back.
            if is_absent && !self.sha256.contains_key(name) {
                return Err(self.lacks(name));
            }
            file
        };
        Ok([config, file(tokenizer)?, file(weights)?])
    }

    /// Copies an encoder that is in a folder to `encoder` in a model's folder, and points there.
    pub(crate) fn copy_into(&mut self, model: &Path) -> Result<(), Error> {
        let Some(folder) = &mut self.folder else {
            return Ok(());
        };
        let original = std::mem::replace(folder, "encoder".into());
        for name in FILES {
            let path = original.join(name);
            let content = std::fs::read(&path).map_err(|cause| Error::file(&path, cause))?;
            triad_fetch::write_atomically(model.join(&folder).join(name), &content)?;
        }
        Ok(())
    }

    /// The source that will always mean these very files, which are downloaded if need be.
    pub fn pinned(&self, fetcher: &Fetcher) -> Result<Self, Error> {
        let (mut pinned, files) = (self.clone(), &self.locate(fetcher)?);
        for (name, path) in FILES.into_iter().zip(files) {
            pinned.sha256.insert(name.into(), fetcher.checksum(path)?);
        }
        pinned.make_absolute()?;
        if pinned.hub.is_some() {
            pinned.revision = Some(commit_of(&files[0]));
        }
        Ok(pinned)
    }

    /// Whether it means the same files as a source that is pinned, wherever they lie.
    pub(crate) fn has_files_of(&self, pinned: &Self, fetcher: &Fetcher) -> Result<bool, Error> {
        Ok(self == pinned || self.pinned(fetcher)?.sha256 == pinned.sha256)
    }

    /// Its folder, or its name on the hub with any revision.
    pub(crate) fn name(&self) -> String {
        let folder = self
            .folder
            .iter()
            .map(|folder| folder.display().to_string());
        Vec::from_iter(folder.chain(self.hub.clone()).chain(self.revision.clone())).join(" at ")
    }

    fn file(&self, name: &str, revision: &str, fetcher: &Fetcher) -> Result<PathBuf, Error> {
        let sha256 = self.sha256.get(name).map(String::as_str);
        let Some(folder) = &self.folder else {
            let repository = self.hub.as_deref().unwrap_or_default();
            return Ok(fetcher.hub_file(&HubFile::new(repository, revision, name, sha256))?);
        };
        let path = folder.join(name);
        match sha256 {
            Some(expected) if !fetcher.checksum(&path)?.eq_ignore_ascii_case(expected) => {
                Err(Error::file(
                    &path,
                    "its checksum is not that of the file that the model needs",
                ))
            }
            _ => Ok(path),
        }
    }

    /// `transformers` also reads older formats, and can convert them.
    fn lacks(&self, file: &str) -> Error {
        let (others, class) = match file {
            "tokenizer.json" => ("`vocab.txt` and SentencePiece models", "AutoTokenizer"),
            _ => ("`pytorch_model.bin` and shards", "AutoModel"),
        };
        let mut advice = format!(
            "{others} are not read. Convert it with `transformers`, by \
             `{class}.from_pretrained(NAME).save_pretrained(FOLDER)`, and give a `folder` with {}",
            FILES.join(", ")
        );
        if self.hub.is_some() {
            advice +=
                ". If a pull request on the hub adds the file, set `revision = \"refs/pr/N\"`";
        }
        Error::MissingEncoderFile {
            encoder: self.name(),
            file: file.into(),
            advice,
        }
    }
}

/// The hub's cache keeps a file in a folder that is named after its commit.
fn commit_of(file: &Path) -> String {
    let folder = file.parent().and_then(Path::file_name);
    folder.unwrap_or_default().to_string_lossy().into_owned()
}
