//! GUM and OntoGUM: a CoNLL-U file for each document, and the splits in `splits.md`.

mod pin;

use std::path::Path;

pub(super) use pin::pin;

use super::Split;
use super::credit::Origin;
use super::plan::Plan;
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
    fn folder(self) -> &'static str {
        match self {
            Self::Full => "dep",
            Self::OntoGum => "coref/ontogum/conllu",
        }
    }
}

pub(super) fn plan(checkout: &Path, layer: Layer) -> Result<Plan, Error> {
    let (list, folder) = (checkout.join(SPLITS), checkout.join(layer.folder()));
    let mut plan = Plan::new(&folder, Origin::Gum(layer));
    let mut split = None;
    for line in read_text(&list)?.lines().map(str::trim) {
        if line.starts_with('#') {
            // `test2` is no split of ours, so its documents are never read.
            split = Split::named(line.trim_start_matches(['#', ' ']));
        } else if let (Some(split), Some(id)) = (split, line.strip_prefix("* ")) {
            plan.add_listed(split, folder.join(format!("{}.conllu", id.trim())), &list)?;
        }
    }
    Ok(plan)
}

/// The plan for a path that is a checkout, or a folder on the way from one to a layer's files.
pub(super) fn plan_checkout(path: &Path) -> Option<Result<Plan, Error>> {
    let checkout = path
        .ancestors()
        .take(4)
        .find(|folder| folder.join(SPLITS).is_file())?;
    let layer = [Layer::Full, Layer::OntoGum].into_iter().find(|layer| {
        let folder = checkout.join(layer.folder());
        folder.starts_with(path) && folder.is_dir()
    })?;
    Some(plan(checkout, layer).map(|mut plan| {
        plan.notes
            .push(format!("Read `{}` of a GUM checkout", layer.folder()));
        plan
    }))
}
