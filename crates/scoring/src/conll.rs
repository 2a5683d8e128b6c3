//! Counts that equal the CoNLL reference scorer's to the last digit.
//!
//! It prints 15 digits and truncates its percentages, so the order of a sum shows in its output.

use crate::assignment::Edge;
use crate::comparison::Comparison;
use crate::tally::total;
use crate::{Counts, Tally, ceaf};

pub(crate) fn counts(comparison: &Comparison) -> Counts {
    let ceafe = ceaf::by_entities_with(comparison, in_key_order);
    crate::counts_of(comparison, bcub(comparison), ceafe)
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
        let owners = mentions.iter().map(|&m| &comparison.key.memberships[m]);
        for &key in owners.filter_map(|entities| entities.last()) {
            let overlaps = &comparison.overlaps;
            let overlap =
                &overlaps[overlaps.partition_point(|o| (o.key, o.response) < (key, response))];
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
