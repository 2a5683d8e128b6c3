//! Counts that equal the CoNLL reference scorer's to the last digit.
//!
//! It prints 15 digits and truncates its percentages, so the order of a sum shows in its output.

use crate::comparison::Comparison;
use crate::tally::total;
use crate::{Counts, ceaf};

pub(crate) fn counts(comparison: &Comparison) -> Counts {
    let mut counts = crate::counts_of(comparison);
    (
        counts.bcub.recall.numerator,
        counts.bcub.precision.numerator,
    ) = bcub(comparison);
    let mut aligned = ceaf::aligned_entities(comparison);
    aligned.sort_by_key(|edge| edge.row);
    // It turns each similarity into a cost and back.
    let similarity = total(aligned.iter().map(|edge| 1.0 - (1.0 - edge.weight)));
    counts.ceafe.recall.numerator = similarity;
    counts.ceafe.precision.numerator = similarity;
    counts
}

/// The credit for recall and for precision, added mention by mention through the response.
fn bcub(comparison: &Comparison) -> (f64, f64) {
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
    (recall, precision)
}
