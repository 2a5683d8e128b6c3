//! GUM and OntoGUM: a CoNLL-U file for each document, and the splits in `splits.md`.

mod pin;

use std::path::Path;

pub(super) use pin::pin;

use super::Split;
use super::credit::Origin;
use super::split_files::SplitFiles;
use crate::{Error, read_text};

const SPLITS: &str = "splits.md";

/// One of two annotations of the same texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layer {
    /// GUM's own scheme, with singletons.
    Full,
    /// Its conversion to the scheme of OntoNotes.
    OntoGum,
}

impl Layer {
    pub(super) fn folder(self) -> &'static str {
        match self {
            Self::Full => "dep",
            Self::OntoGum => "coref/ontogum/conllu",
        }
    }
}

pub(super) fn split_files(checkout: &Path, layer: Layer) -> Result<SplitFiles, Error> {
    let (list, folder) = (checkout.join(SPLITS), checkout.join(layer.folder()));
    let mut listing = SplitFiles::new(&folder, Origin::Gum(layer));
    let mut split = None;
    for line in read_text(&list)?.lines().map(str::trim) {
        if line.starts_with('#') {
            // `test2` is no split of ours, so its documents are never read.
            split = Split::named(line.trim_start_matches(['#', ' ']));
        } else if let (Some(split), Some(id)) = (split, line.strip_prefix("* ")) {
            listing.add_listed(split, folder.join(format!("{}.conllu", id.trim())), &list)?;
        }
    }
    Ok(listing)
}

/// The files for a path that is a checkout, or a folder on the way from one to a layer's files.
pub(super) fn checkout_files(path: &Path) -> Option<Result<SplitFiles, Error>> {
    let checkout = path
        .ancestors()
        .take(4)
        .find(|folder| folder.join(SPLITS).is_file())?;
    let layer = [Layer::Full, Layer::OntoGum].into_iter().find(|layer| {
        let folder = checkout.join(layer.folder());
        folder.starts_with(path) && folder.is_dir()
    })?;
    Some(split_files(checkout, layer).map(|mut listing| {
        listing
            .notes
            .push(format!("Read `{}` of a GUM checkout", layer.folder()));
        listing
    }))
}
