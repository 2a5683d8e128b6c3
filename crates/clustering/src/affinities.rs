//! The scores of pairs of nearby mentions.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;
use crate::band::Band;

/// Marks a cell without a score, in half the memory of an `Option<f32>`.
const UNSCORED: f32 = f32::NAN;

/// A finite score for any pair of mentions that are at most a window apart.
///
/// Memory is four bytes times `mentions × window`. The serialised form holds the window and, for
/// each mention, its scores with the mentions before it, nearest first; it is validated on load.
#[derive(Clone, Debug)]
pub struct Affinities {
    band: Band,
    cells: Vec<f32>,
}

impl Affinities {
    /// A band in which no pair is scored yet.
    ///
    /// Neighbouring mentions are 1 apart. The window is clamped to `mentions - 1`, so
    /// `usize::MAX` admits every pair.
    pub fn new(mentions: usize, window: usize) -> Self {
        let band = Band::new(mentions, window);
        Self::from_cells(band, std::iter::repeat_n(None, band.cells()))
    }

    pub(crate) fn from_cells(band: Band, cells: impl Iterator<Item = Option<f32>>) -> Self {
        let cells = cells.map(|score| score.unwrap_or(UNSCORED)).collect();
        Self { band, cells }
    }

    /// Sets or replaces the score of a pair, given in either order.
    ///
    /// # Errors
    ///
    /// [`Error::NotFinite`] or [`Error::OutOfBand`].
    #[inline]
    pub fn set(&mut self, i: usize, j: usize, score: f32) -> Result<(), Error> {
        let cell = self.band.admit(i, j, score)?;
        self.cells[cell] = score;
        Ok(())
    }

    /// The score of a pair, given in either order; `None` if it is unscored or outside the band.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> Option<f32> {
        let score = self.cells[self.band.cell(i, j)?];
        (!score.is_nan()).then_some(score)
    }

    /// The number of mentions.
    pub fn mentions(&self) -> usize {
        self.band.mentions
    }

    /// The greatest distance between the mentions of a pair, after clamping.
    pub fn window(&self) -> usize {
        self.band.window
    }

    /// The scored pairs as `(earlier, later, score)`, by later mention and then nearest first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        (0..self.mentions()).flat_map(move |later| {
            self.antecedents(later)
                .map(move |(earlier, score)| (earlier, later, score))
        })
    }

    /// The scored mentions before `later`, nearest first.
    pub(crate) fn antecedents(&self, later: usize) -> impl Iterator<Item = (usize, f32)> {
        self.candidates(later)
            .filter_map(move |earlier| Some((earlier, self.get(earlier, later)?)))
    }

    fn candidates(&self, later: usize) -> impl Iterator<Item = usize> + use<> {
        (later.saturating_sub(self.window())..later).rev()
    }
}

impl PartialEq for Affinities {
    fn eq(&self, other: &Self) -> bool {
        self.band == other.band && self.pairs().eq(other.pairs())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    window: usize,
    rows: Vec<Vec<Option<f32>>>,
}

impl Serialize for Affinities {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |later| self.candidates(later).map(|i| self.get(i, later)).collect();
        let stored = Stored {
            window: self.window(),
            rows: (0..self.mentions()).map(row).collect(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Affinities {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { window, rows } = Stored::deserialize(deserializer)?;
        // Checked first, so that a damaged window cannot allocate more than the input justifies.
        for (later, row) in rows.iter().enumerate() {
            let (found, expected) = (row.len(), later.min(window));
            if found != expected {
                return Err(de::Error::custom(format_args!(
                    "mention {later} has {found} scores, but a window of {window} needs {expected}"
                )));
            }
        }
        let mut affinities = Self::new(rows.len(), window);
        for (later, row) in rows.into_iter().enumerate() {
            for (earlier, score) in affinities.candidates(later).zip(row) {
                if let Some(score) = score {
                    affinities
                        .set(earlier, later, score)
                        .map_err(de::Error::custom)?;
                }
            }
        }
        Ok(affinities)
    }
}
