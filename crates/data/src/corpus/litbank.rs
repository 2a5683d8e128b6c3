//! LitBank: a CoNLL file for each excerpt, and the splits in another repository.

use std::path::Path;

use super::credit::Origin;
use super::locations::Pin;
use super::split_files::SplitFiles;
use super::{Locations, Split};
use crate::{Error, read_text};

const DOCUMENTS: &str = "coref/conll";
pub(super) const LABELS: [&str; 2] = ["coref/tsv", "quotations/tsv"];
const FIRST_FOLD: &str = "data/litbank_tenfold_splits/0";

pub(super) fn texts_pin() -> Pin {
    Pin {
        owner: "dbamman",
        name: "litbank",
        commit: "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
        marker_folder: DOCUMENTS,
        paths: vec![DOCUMENTS.into()],
        checksum: "97971fab982305603b9f49513e4724dd114147feaf7a5f255191e33aa9abb8a7",
        former: None,
    }
}

pub(super) fn labels_pin() -> Pin {
    Pin {
        marker_folder: LABELS[1],
        paths: LABELS.map(String::from).into(),
        checksum: "1cdf52d88a7f80683c2cf8ce97f9d07b2eed16cb6d6c1f27918d2f46e662382d",
        ..texts_pin()
    }
}

pub(super) fn folds_pin() -> Pin {
    Pin {
        owner: "dbamman",
        name: "lrec2020-coref",
        commit: "e30de53743d36d1ea2c9e7292c69477fa332713c",
        marker_folder: FIRST_FOLD,
        paths: Split::ALL.map(list_of).into(),
        checksum: "508ad15434054e95edcfd7f3d649c63d87257874a4fae9f0d219906a2d8918be",
        former: None,
    }
}

fn list_of(split: Split) -> String {
    format!("{FIRST_FOLD}/{split}.ids")
}

pub(super) fn split_files(checkout: &Path, folds: &Path) -> Result<SplitFiles, Error> {
    let folder = checkout.join(DOCUMENTS);
    let mut listing = SplitFiles::new(&folder, Origin::LitBank);
    for split in Split::ALL {
        let list = folds.join(list_of(split));
        for name in read_text(&list)?.split_whitespace() {
            // The lists name the same documents in another format.
            listing.add_listed(split, folder.join(name).with_extension("conll"), &list)?;
        }
    }
    listing
        .notes
        .push("The splits are fold 0 of LitBank's ten".into());
    Ok(listing)
}

/// The files for a path that is a checkout, or a folder on the way from one to its files.
pub(super) fn checkout_files(
    path: &Path,
    locations: &Locations,
) -> Option<Result<SplitFiles, Error>> {
    let checkout = path.ancestors().take(3).find(|checkout| {
        let folder = checkout.join(DOCUMENTS);
        folder.starts_with(path) && holds_excerpts(&folder)
    })?;
    let beside = checkout.with_file_name(folds_pin().name);
    let folds = match beside.join(FIRST_FOLD).is_dir() {
        true => Ok(beside),
        false => locations.find("litbank", &folds_pin()),
    };
    Some(folds.and_then(|folds| split_files(checkout, &folds)))
}

fn holds_excerpts(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().ends_with("_brat.conll"))
}
