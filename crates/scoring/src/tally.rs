//! The numerators and denominators behind one recall and one precision.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Recall, precision and F1, in percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// How much of the key the response has.
    pub recall: f64,
    /// How much of the response the key has.
    pub precision: f64,
    /// The harmonic mean of the two; for BLANC, the mean of the F1 of links and of non-links.
    pub f1: f64,
}

/// A fraction that is not yet divided, so that it can be added up over documents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ratio {
    /// The credit earned.
    pub numerator: f64,
    /// The credit available.
    pub denominator: f64,
}

impl Ratio {
    /// The quotient, or 0 if the denominator is 0.
    pub fn value(self) -> f64 {
        if self.denominator == 0.0 {
            0.0
        } else {
            self.numerator / self.denominator
        }
    }
}

/// The ratios of a recall and a precision.
///
/// It is serialised as four numbers: recall's numerator and denominator, then precision's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Tally {
    /// Credit out of what the key holds.
    pub recall: Ratio,
    /// Credit out of what the response holds.
    pub precision: Ratio,
}

impl Tally {
    pub(crate) fn new(recall: (f64, u64), precision: (f64, u64)) -> Self {
        let ratio = |(numerator, denominator)| Ratio {
            numerator,
            denominator: denominator as f64,
        };
        Self {
            recall: ratio(recall),
            precision: ratio(precision),
        }
    }

    /// For a metric that gives recall and precision the same credit.
    pub(crate) fn symmetric(credit: f64, key: u64, response: u64) -> Self {
        Self::new((credit, key), (credit, response))
    }

    /// Divides the ratios.
    pub fn score(self) -> Score {
        let (recall, precision) = (self.recall.value(), self.precision.value());
        let f1 = Ratio {
            numerator: 2.0 * precision * recall,
            denominator: precision + recall,
        };
        Score {
            recall: 100.0 * recall,
            precision: 100.0 * precision,
            f1: 100.0 * f1.value(),
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.recall.numerator += other.recall.numerator;
        self.recall.denominator += other.recall.denominator;
        self.precision.numerator += other.precision.numerator;
        self.precision.denominator += other.precision.denominator;
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Stored([f64; 4]);

impl From<Tally> for Stored {
    fn from(Tally { recall, precision }: Tally) -> Self {
        Self([
            recall.numerator,
            recall.denominator,
            precision.numerator,
            precision.denominator,
        ])
    }
}

impl TryFrom<Stored> for Tally {
    type Error = &'static str;

    fn try_from(Stored(numbers): Stored) -> Result<Self, Self::Error> {
        if !numbers
            .iter()
            .all(|number| (0.0..f64::INFINITY).contains(number))
        {
            return Err("a count is negative or not finite");
        }
        let ratio = |start: usize| Ratio {
            numerator: numbers[start],
            denominator: numbers[start + 1],
        };
        Ok(Self {
            recall: ratio(0),
            precision: ratio(2),
        })
    }
}

/// Adds in order. `Iterator::sum` starts from -0.0, which would print as a score of "-0".
pub(crate) fn total(terms: impl IntoIterator<Item = f64>) -> f64 {
    terms.into_iter().fold(0.0, |sum, term| sum + term)
}
