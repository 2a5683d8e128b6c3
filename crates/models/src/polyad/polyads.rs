//! Which triads, or tetrads, of mentions are scored.

use super::batch::{Batch, Part};

/// The sides of a polyad, as places among its mentions in text order.
pub(crate) const TRIAD: [[usize; 2]; 3] = [[0, 1], [1, 2], [0, 2]];
pub(crate) const TETRAD: [[usize; 2]; 6] = [[0, 1], [1, 2], [2, 3], [0, 2], [1, 3], [0, 3]];

/// The rows of the `sides` of every polyad that ends in a target, spans at most the window, and
/// has at most one gap between neighbours that is wider than `nearest`.
pub(crate) fn polyads<const SIDES: usize>(
    batch: &Batch<'_>,
    nearest: usize,
    sides: [[usize; 2]; SIDES],
) -> Vec<[usize; SIDES]> {
    let mut polyads = Vec::new();
    for part in &batch.parts {
        if let Some(only) = padded_polyad(part, sides) {
            polyads.push(only);
            continue;
        }
        let mut add = |mentions: &[usize]| {
            polyads.push(sides.map(|[one, other]| part.pair_row(mentions[one], mentions[other])));
        };
        let wide = |from: usize, to: usize| usize::from(to - from > nearest);
        for last in part.chunk.targets.clone() {
            for first in part.chunk.antecedents(last) {
                if SIDES == TRIAD.len() {
                    let near_first = first + 1..last.min(first + 1 + nearest);
                    let near_last = near_first.end.max(last.saturating_sub(nearest))..last;
                    (near_first.chain(near_last)).for_each(|middle| add(&[first, middle, last]));
                    continue;
                }
                for second in first + 1..last {
                    for third in second + 1..last {
                        if wide(first, second) + wide(second, third) + wide(third, last) <= 1 {
                            add(&[first, second, third, last]);
                        }
                    }
                }
            }
        }
    }
    polyads
}

/// The one polyad of a document whose last mention stands in for those that it lacks. A side
/// that is beyond the window is left out, with that mention's pair with itself in its place.
fn padded_polyad<const SIDES: usize>(
    part: &Part<'_>,
    sides: [[usize; 2]; SIDES],
) -> Option<[usize; SIDES]> {
    let chunk = &part.chunk;
    let &[last, _] = chunk.pairs.last().filter(|[one, other]| one == other)?;
    Some(sides.map(|side| match side.map(|place| place.min(last)) {
        [one, other] if chunk.antecedents(other).contains(&one) => part.pair_row(one, other),
        _ => part.first_pair + chunk.pairs.len() - 1,
    }))
}
