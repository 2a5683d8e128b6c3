//! Layers, losses and helpers that both families of networks use.

pub(crate) mod layers;
pub(crate) mod losses;
pub(crate) mod lstm;
pub(crate) mod numbering;
pub(crate) mod parameters;
pub(crate) mod rng;
pub(crate) mod triad;
pub(crate) mod validation;

use std::ops::Range;

/// The root mean square to which the values of any table of word vectors are scaled.
pub(crate) const TARGET_RMS: f64 = 0.3;

/// Cuts `0..count` into the fewest ranges of at most `limit`, of nearly equal length.
pub(crate) fn even_ranges(count: usize, limit: usize) -> impl Iterator<Item = Range<usize>> {
    let parts = count.div_ceil(limit);
    (0..parts).map(move |part| part * count / parts..(part + 1) * count / parts)
}
