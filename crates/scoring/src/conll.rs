//! The CoNLL reference scorer's counts.

use std::hash::Hash;

use crate::assignment::Edge;
use crate::comparison::Comparison;
use crate::tally::total;
use crate::{Counts, Tally, blanc, ceaf, metrics};

/// Compares a response with the key for one document. Each is a list of entities, and an entity
/// is a list of mentions.
///
/// Mentions match when they are equal. Singletons count like any other entity, and empty entities
/// are ignored.
///
/// # Repeated mentions
///
/// These are treated as the reference scorer treats them, and only they make the order of entities
/// matter. A response mention that is in the key counts where it first appears. Any other repeat,
/// on either side, adds to the size of its entity each time. A key with repeats therefore does not
/// score 100 against itself.
pub fn score<M: Eq + Hash>(key: &[Vec<M>], response: &[Vec<M>]) -> Counts {
    let comparison = Comparison::new(key, response);
    counts_of(
        &comparison,
        metrics::bcub(&comparison),
        ceaf::by_entities(&comparison),
    )
}

/// The caller gives the two tallies whose last digits depend on the order of their sums.
fn counts_of(comparison: &Comparison, bcub: Tally, ceafe: Tally) -> Counts {
    let (blanc_coref, blanc_noncoref) = blanc::links(comparison);
    Counts {
        mentions: metrics::mentions(comparison),
        muc: metrics::muc(comparison),
        bcub,
        ceafm: ceaf::by_mentions(comparison),
        ceafe,
        blanc_coref,
        blanc_noncoref,
        lea: metrics::lea(comparison),
    }
}

/// Adds in the reference scorer's order, to equal its output to the last digit. It prints 15 digits
/// and truncates its percentages, so the order of a sum shows.
pub(crate) fn counts(comparison: &Comparison) -> Counts {
    let ceafe = ceaf::by_entities_with(comparison, in_key_order);
    counts_of(comparison, bcub(comparison), ceafe)
}

fn in_key_order(components: Vec<Vec<Edge>>) -> f64 {
    let mut aligned = components.concat();
    aligned.sort_by_key(|edge| edge.row);
    // It turns each similarity into a cost and back.
    total(aligned.iter().map(|edge| 1.0 - (1.0 - edge.weight)))
}

/// The credit for recall and for precision, added mention by mention through the response.
fn bcub(comparison: &Comparison) -> Tally {
    let (mut recall, mut precision) = (0.0, 0.0);
    for (response, mentions) in comparison.matched.iter().enumerate() {
        let owners = mentions
            .iter()
            .map(|&mention| &comparison.key.memberships[mention]);
        for &key in owners.filter_map(|entities| entities.last()) {
            let overlaps = &comparison.overlaps;
            let overlap = &overlaps[overlaps
                .partition_point(|overlap| (overlap.key, overlap.response) < (key, response))];
            let (key_size, response_size) = comparison.sizes(overlap);
            recall += overlap.distinct as f64 / key_size as f64;
            precision += overlap.distinct as f64 / response_size as f64;
        }
    }
    Tally::new(
        (recall, comparison.key.written_mentions()),
        (precision, comparison.response.written_mentions()),
    )
}
