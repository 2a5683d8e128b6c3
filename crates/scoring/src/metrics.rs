//! The metrics that are plain sums over overlaps: mention detection, MUC, B³ and LEA.

use crate::Tally;
use crate::comparison::{Comparison, Overlap, Side, pairs};
use crate::tally::total;

pub(crate) fn mentions(comparison: &Comparison) -> Tally {
    Tally::symmetric(
        comparison.shared_mentions as f64,
        comparison.key.distinct_mentions(),
        comparison.response.distinct_mentions(),
    )
}

/// An entity of `n` mentions needs `n - 1` links, and so does an overlap.
pub(crate) fn muc(comparison: &Comparison) -> Tally {
    let needed = |side: &Side| side.written_mentions() - side.entities();
    let links = |overlap: &Overlap| overlap.owned.saturating_sub(1);
    let found: u64 = comparison.overlaps.iter().map(links).sum();
    Tally::symmetric(
        found as f64,
        needed(&comparison.key),
        needed(&comparison.response),
    )
}

/// Each mention of an overlap earns the overlap's share of its entity.
pub(crate) fn bcub(comparison: &Comparison) -> Tally {
    per_mention(comparison, |overlap| {
        let (key, response) = comparison.sizes(overlap);
        let shared = (overlap.owned * overlap.distinct) as f64;
        (shared / key as f64, shared / response as f64)
    })
}

pub(crate) fn lea(comparison: &Comparison) -> Tally {
    per_mention(comparison, |overlap| {
        let (key, response) = comparison.sizes(overlap);
        (
            lea_credit(overlap.written, key, response),
            lea_credit(overlap.owned, response, key),
        )
    })
}

/// An entity earns its size times the share of its pairs that the other side has.
pub(crate) fn lea_credit(shared: u64, size: u64, other_size: u64) -> f64 {
    match size {
        // A singleton's one link is to itself, and only another singleton has it.
        1 => f64::from(shared == 1 && other_size == 1),
        _ => size as f64 * pairs(shared) as f64 / pairs(size) as f64,
    }
}

/// Sums each overlap's credit for recall and for precision, out of one for every mention.
fn per_mention(comparison: &Comparison, credit: impl Fn(&Overlap) -> (f64, f64)) -> Tally {
    let credits = || comparison.overlaps.iter().map(&credit);
    let recall = total(credits().map(|(recall, _)| recall));
    let precision = total(credits().map(|(_, precision)| precision));
    Tally::new(
        (recall, comparison.key.written_mentions()),
        (precision, comparison.response.written_mentions()),
    )
}
