//! Where a model's files come from.

use std::path::{Path, PathBuf};

use triad_models::ModelFiles;

use crate::Error;

/// A shipped model, or one in a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelSource {
    /// `fast`, the default.
    #[default]
    Fast,
    /// What `triad train` wrote.
    Folder(PathBuf),
    /// `accurate`, which is slower and has a larger encoder.
    Accurate,
    /// `large`, which is best on GAP's ambiguous pronouns and is the slowest.
    Large,
}

impl ModelSource {
    /// A shipped model's name, or else a folder. For a folder with such a name, give `./fast`.
    ///
    /// Only a model's folder called `large` comes before the shipped model, which is newer than
    /// some such folders.
    pub fn named(name: impl AsRef<Path>) -> Self {
        match name.as_ref() {
            name if name.as_os_str() == "fast" => Self::Fast,
            name if name.as_os_str() == "accurate" => Self::Accurate,
            name if name.as_os_str() == "large" && !ModelFiles::exist_in(name) => Self::Large,
            folder => Self::Folder(folder.to_owned()),
        }
    }

    /// Reads and checks its files, without its encoder.
    pub fn files(&self) -> Result<ModelFiles, Error> {
        use {
            triad_model_accurate as accurate, triad_model_fast as fast, triad_model_large as large,
        };
        Ok(match self {
            Self::Fast => ModelFiles::embedded("fast", fast::MANIFEST, fast::WEIGHTS)?,
            Self::Accurate => {
                ModelFiles::embedded("accurate", accurate::MANIFEST, accurate::WEIGHTS)?
            }
            Self::Large => ModelFiles::embedded("large", large::MANIFEST, large::WEIGHTS)?,
            Self::Folder(path) if !path.exists() => return Err(Error::UnknownModel(path.clone())),
            Self::Folder(path) => ModelFiles::read(path)?,
        })
    }
}
