//! Where each pair of nearby mentions lives in a flat array.

use crate::Error;

/// A row of `window` cells for each mention: its antecedents, nearest first.
///
/// The first rows have fewer antecedents than cells, and leave the rest unused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Band {
    pub mentions: usize,
    pub window: usize,
}

impl Band {
    pub fn new(mentions: usize, window: usize) -> Self {
        let window = window.min(mentions.saturating_sub(1));
        Self { mentions, window }
    }

    pub fn cells(self) -> usize {
        self.mentions.saturating_mul(self.window)
    }

    #[inline]
    pub fn cell(self, i: usize, j: usize) -> Option<usize> {
        let (later, gap) = (i.max(j), i.abs_diff(j));
        (later < self.mentions && (1..=self.window).contains(&gap))
            .then(|| later * self.window + gap - 1)
    }

    /// The cell that `score` goes to, if both the pair and the score are acceptable.
    #[inline]
    pub fn admit(self, i: usize, j: usize, score: f32) -> Result<usize, Error> {
        if !score.is_finite() {
            return Err(Error::NotFinite { i, j, score });
        }
        self.cell(i, j).ok_or(Error::OutOfBand {
            i,
            j,
            mentions: self.mentions,
            window: self.window,
        })
    }
}
