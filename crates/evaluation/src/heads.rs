//! The mentions that have no head, where the matching needs one.

use triad_data::{Document, Entity, SourceDocument};
use triad_scoring::Extent;

use crate::{Error, shortened};

/// Gives each mention without a head its first word, as the CorefUD scorer does, and returns the
/// first such mention.
pub(crate) fn supply(
    extents: &mut [Vec<Extent>],
    entities: &[Entity],
    words: &Document,
    source: &SourceDocument,
) -> Option<Headless> {
    let mentions = entities.iter().flat_map(Entity::mentions);
    let mut first = None;
    for (extent, mention) in extents.iter_mut().flatten().zip(mentions) {
        if extent.head().is_none() {
            *extent = extent.clone().with_head(Some(extent.start()));
            first.get_or_insert_with(|| {
                let line = source.line_of(mention.span().map_or(0, |span| span.start()));
                Headless {
                    place: format!("{}:{line}", source.file()),
                    mention: shortened(&words.quote(mention)),
                }
            });
        }
    }
    first
}

/// A mention without a head.
pub(crate) struct Headless {
    place: String,
    mention: String,
}

impl Headless {
    pub fn warning(&self) -> String {
        format!(
            "{}: `{}` has neither a `head` field nor a dependency tree, so first words stand in \
             for heads, as in the CorefUD scorer",
            self.place, self.mention
        )
    }

    pub fn error(self) -> Error {
        let Self { place, mention } = self;
        Error::NoHead { place, mention }
    }
}
