//! What a user means by `--corpus NAME|PATH`.

use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::gum::{self, Layer};
use super::split_files::{Purpose, SplitFiles};
use super::{Corpus, Locations, folder, litbank};
use crate::{Error, LayoutCause};

/// A corpus by name (`ontogum`, `gum`, `litbank`, `sample`) or by path.
///
/// A folder that is called like a named corpus needs a separator: `./gum`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CorpusSource(Source);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Source {
    Gum(Layer),
    LitBank,
    Sample,
    Path(PathBuf),
}

impl CorpusSource {
    /// Whether it is one of the named corpora, and not a path.
    pub fn is_named(&self) -> bool {
        !matches!(self.0, Source::Path(_))
    }

    pub(super) fn load(&self, locations: &Locations, purpose: Purpose) -> Result<Corpus, Error> {
        match self.list(locations, purpose)? {
            Some((name, listing)) => listing.read(name, purpose),
            None => Corpus::sample(),
        }
    }

    /// Its name and its files, or `None` for the sample, which is built in.
    pub(super) fn list(
        &self,
        locations: &Locations,
        purpose: Purpose,
    ) -> Result<Option<(String, SplitFiles)>, Error> {
        let name = self.to_string();
        let listing = match &self.0 {
            Source::Sample => return Ok(None),
            Source::Gum(layer) => {
                gum::split_files(&locations.find(&name, &gum::pin(*layer))?, *layer)?
            }
            Source::LitBank => {
                let checkout = locations.find(&name, &litbank::texts_pin())?;
                let folds = locations.find(&name, &litbank::folds_pin())?;
                litbank::split_files(&checkout, &folds)?
            }
            Source::Path(path) => return list_path(path, locations, purpose).map(Some),
        };
        Ok(Some((name, listing)))
    }
}

fn list_path(
    path: &Path,
    locations: &Locations,
    purpose: Purpose,
) -> Result<(String, SplitFiles), Error> {
    let text = path.to_string_lossy();
    if !path.exists() && !text.contains(std::path::is_separator) {
        return Err(Error::UnknownCorpus {
            name: text.into_owned(),
        });
    }
    let resolved = path
        .canonicalize()
        .map_err(|cause| Error::io(path, cause))?;
    if !resolved.is_dir() && purpose == Purpose::Evaluation {
        return Err(Error::layout(path, LayoutCause::NoSplits));
    }
    // `.` and `..` have no name of their own.
    let name = path
        .file_name()
        .or(resolved.file_name())
        .unwrap_or("corpus".as_ref());
    let name = name.to_string_lossy().into_owned();
    Ok((name, files_at(path, &resolved, locations, purpose)?))
}

fn files_at(
    path: &Path,
    resolved: &Path,
    locations: &Locations,
    purpose: Purpose,
) -> Result<SplitFiles, Error> {
    if !resolved.is_dir() {
        Ok(SplitFiles::of_file(path))
    } else if let Some(listing) = gum::checkout_files(resolved) {
        listing
    } else if let Some(listing) = litbank::checkout_files(resolved, locations) {
        listing
    } else {
        folder::split_files(path, purpose)
    }
}

impl From<&str> for CorpusSource {
    fn from(text: &str) -> Self {
        Self(match text {
            "ontogum" => Source::Gum(Layer::OntoGum),
            "gum" => Source::Gum(Layer::Full),
            "litbank" => Source::LitBank,
            "sample" => Source::Sample,
            path => Source::Path(path.into()),
        })
    }
}

/// Always a path, whatever it is called.
impl From<&Path> for CorpusSource {
    fn from(path: &Path) -> Self {
        Self(Source::Path(path.to_owned()))
    }
}

impl FromStr for CorpusSource {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

impl fmt::Display for CorpusSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Gum(Layer::OntoGum) => formatter.pad("ontogum"),
            Source::Gum(Layer::Full) => formatter.pad("gum"),
            Source::LitBank => formatter.pad("litbank"),
            Source::Sample => formatter.pad("sample"),
            Source::Path(path) => path.display().fmt(formatter),
        }
    }
}
