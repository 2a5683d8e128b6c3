//! Training a model's entity type head, and measuring it on gold mentions.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Result;
use triad_data::labels::{self, Typed};
use triad_data::{Document, Locations, Split};
use triad_models::{ModelFiles, Scheme, TypeHead};
use triad_training::{TypedEntity, train_type_head};

use super::Evaluator;

/// GUM's texts of these genres may not be used commercially.
const NON_COMMERCIAL: [&str; 6] = ["essay", "fiction", "letter", "podcast", "reddit", "whow"];
/// Whole books are tested on these two.
const HELD_OUT_BOOKS: [&str; 2] = ["11_alices_", "1342_pride_"];

/// What the rows of [`Evaluator::typed`] hold.
pub(crate) const TYPED_CORPORA: [&str; 3] = ["GUM", "LitBank", "LitBank, in its own scheme"];

impl Evaluator {
    /// The head that one document in `every` trains, and its accuracy on each corpus's dev split.
    pub(crate) fn type_head(
        &self,
        files: &ModelFiles,
        locations: &Locations,
        every: NonZeroUsize,
        checkpoint: &Path,
    ) -> Result<(TypeHead, [f64; 3])> {
        let train = self.typed(files, locations, Split::Train, every.get())?;
        let train = Vec::from_iter(train.into_iter().flatten());
        let dev = self.typed(files, locations, Split::Dev, 1)?;
        let head = train_type_head(&train, &dev, &self.device, checkpoint)?;
        let accuracies = dev.map(|entities| TypedEntity::accuracy(&entities, &head));
        Ok((head, accuracies))
    }

    /// The percentage of each corpus's entities that get a right type, if the model gives any.
    pub(crate) fn type_accuracy(
        &self,
        files: &ModelFiles,
        locations: &Locations,
        split: Split,
    ) -> Result<Option<[f64; 3]>> {
        let Some(head) = files.type_head(&self.device)? else {
            return Ok(None);
        };
        let corpora = self.typed(files, locations, split, 1)?;
        Ok(Some(
            corpora.map(|entities| TypedEntity::accuracy(&entities, &head)),
        ))
    }

    fn typed(
        &self,
        files: &ModelFiles,
        locations: &Locations,
        split: Split,
        every: usize,
    ) -> Result<[Vec<TypedEntity>; 3]> {
        let mut gum = labels::gum(locations, split)?;
        let mut litbank = Vec::from_iter(labels::litbank(locations, split)?.into_iter().map(typed));
        if split == Split::Train {
            gum.retain(|(text, _)| !NON_COMMERCIAL.contains(&text.genre().unwrap_or_default()));
            litbank.retain(|(book, _)| !HELD_OUT_BOOKS.iter().any(|id| book.id().starts_with(id)));
        }
        let [gum, litbank] =
            [gum, litbank].map(|all| Vec::from_iter(all.into_iter().step_by(every)));
        // Encoding takes most of the time, so training reads only half of the books twice.
        let twice = &litbank[..litbank.len() / if split == Split::Train { 2 } else { 1 }];
        let own_scheme = Some(Scheme::LitBank).filter(|one| files.config().schemes().contains(one));
        let encode = |documents: &[Typed], scheme| {
            anyhow::Ok(TypedEntity::all(
                &self.predictor(files, scheme)?,
                documents,
                &self.device,
            )?)
        };
        Ok([
            encode(&gum, None)?,
            encode(twice, None)?,
            encode(&litbank, own_scheme)?,
        ])
    }
}

fn typed(document: Document) -> Typed {
    let types = document
        .entities()
        .iter()
        .map(|entity| Vec::from_iter(entity.entity_type()));
    let types = types.collect();
    (document, types)
}
