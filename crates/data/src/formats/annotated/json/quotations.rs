//! The quotations that a record gives, as offsets into its text.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{CodePoint, Offsets, WrittenEntity};
use crate::Quotation;
use crate::document::Layout;

/// A list of anything else is the user's own field.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenQuotation {
    pub(super) start: CodePoint,
    pub(super) end: CodePoint,
    /// An entity's id. It may be null, but not missing.
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) speaker: Option<usize>,
}

/// The index of each quotation's speaker. It is `None` if one is no entity's id, since the numbers
/// then mean something else.
pub(crate) fn speakers(
    quotations: &[WrittenQuotation],
    entities: &[WrittenEntity],
) -> Option<Vec<Option<usize>>> {
    let ids = entities.iter().enumerate().rev();
    let indices: HashMap<_, _> = (ids.filter_map(|(at, one)| Some((one.id()?, at)))).collect();
    let speaker = |quotation: &WrittenQuotation| match quotation.speaker {
        Some(id) => indices.get(&id).copied().map(Some),
        None => Some(None),
    };
    quotations.iter().map(speaker).collect()
}

/// The bytes of a quotation, and the index of its speaker.
pub(super) type Placed = (Range<usize>, Option<usize>);

/// It is `None` unless every quotation fits the text and the entities.
pub(super) fn placed(
    quotations: &[WrittenQuotation],
    entities: &[WrittenEntity],
    offsets: &Offsets,
) -> Option<Vec<Placed>> {
    let place = |(quotation, speaker): (&WrittenQuotation, Option<usize>)| {
        let bytes = offsets.bytes([quotation.start, quotation.end]).ok()?;
        Some((bytes, speaker))
    };
    let speakers = speakers(quotations, entities)?;
    quotations.iter().zip(speakers).map(place).collect()
}

/// Each is the words that it touches. It is `None` if one is blank.
pub(super) fn of_words(placed: &[Placed], layout: &Layout) -> Option<Vec<Quotation>> {
    let quotation =
        |(bytes, speaker): &Placed| Some(Quotation::new(layout.touched(bytes)?, *speaker));
    let mut quotations: Vec<_> = placed.iter().map(quotation).collect::<Option<_>>()?;
    quotations.sort_by_key(|quotation| quotation.span.outer_first());
    Some(quotations)
}
