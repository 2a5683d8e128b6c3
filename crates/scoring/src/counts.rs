//! The counts of every metric, for a document or a corpus.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

use crate::{Score, Tally};

/// A way to compare a response with a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Metric {
    /// Mention detection, whatever the entities.
    Mentions,
    /// The links needed to connect each entity.
    Muc,
    /// B³: for each mention, the share of its entity that the other side puts with it.
    Bcub,
    /// The mentions shared under the best one-to-one alignment of entities.
    Ceafm,
    /// The similarity of entities under their best one-to-one alignment.
    Ceafe,
    /// The mean of the scores on coreferent and on non-coreferent pairs.
    Blanc,
    /// The share of each entity's pairs that is found, weighted by the entity's size.
    Lea,
}

impl Metric {
    /// Every metric, in the order of a report.
    pub const ALL: &[Self] = &[
        Self::Mentions,
        Self::Muc,
        Self::Bcub,
        Self::Ceafm,
        Self::Ceafe,
        Self::Blanc,
        Self::Lea,
    ];

    /// The lower-case name that scorers use, such as `bcub`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mentions => "mentions",
            Self::Muc => "muc",
            Self::Bcub => "bcub",
            Self::Ceafm => "ceafm",
            Self::Ceafe => "ceafe",
            Self::Blanc => "blanc",
            Self::Lea => "lea",
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The numerators and denominators of every metric. Add those of documents to score a corpus.
///
/// Counts are bit-identical across runs and platforms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// For [`Metric::Mentions`].
    pub mentions: Tally,
    /// For [`Metric::Muc`].
    pub muc: Tally,
    /// For [`Metric::Bcub`].
    pub bcub: Tally,
    /// For [`Metric::Ceafm`].
    pub ceafm: Tally,
    /// For [`Metric::Ceafe`].
    pub ceafe: Tally,
    /// The coreferent pairs of [`Metric::Blanc`].
    pub blanc_coref: Tally,
    /// The non-coreferent pairs of [`Metric::Blanc`].
    pub blanc_noncoref: Tally,
    /// For [`Metric::Lea`].
    pub lea: Tally,
}

impl Counts {
    /// A metric's recall, precision and F1, in percent. 0 out of 0 is 0.
    pub fn score(&self, metric: Metric) -> Score {
        match metric {
            Metric::Mentions => self.mentions.score(),
            Metric::Muc => self.muc.score(),
            Metric::Bcub => self.bcub.score(),
            Metric::Ceafm => self.ceafm.score(),
            Metric::Ceafe => self.ceafe.score(),
            // A kind of pair that the key lacks is left out of the mean.
            Metric::Blanc => self.blanc_over(|tally| tally.recall.denominator > 0.0),
            Metric::Lea => self.lea.score(),
        }
    }

    /// The CoNLL score: the mean F1 of MUC, B³ and CEAF-e, in percent.
    pub fn conll(&self) -> f64 {
        (self.muc.score().f1 + self.bcub.score().f1 + self.ceafe.score().f1) / 3.0
    }

    /// The number of entities in the key, singletons included.
    pub fn key_entities(&self) -> usize {
        self.ceafe.recall.denominator as usize
    }

    /// The number of entities in the response, singletons included.
    pub fn response_entities(&self) -> usize {
        self.ceafe.precision.denominator as usize
    }

    /// BLANC, as the mean over the kinds of pair for which `counts` holds.
    pub(crate) fn blanc_over(&self, counts: fn(Tally) -> bool) -> Score {
        let score = |tally: Tally| counts(tally).then(|| tally.score());
        match (score(self.blanc_coref), score(self.blanc_noncoref)) {
            (Some(coref), Some(noncoref)) => Score {
                recall: (coref.recall + noncoref.recall) / 2.0,
                precision: (coref.precision + noncoref.precision) / 2.0,
                f1: (coref.f1 + noncoref.f1) / 2.0,
            },
            (coref, noncoref) => coref.or(noncoref).unwrap_or_default(),
        }
    }
}

impl AddAssign<&Self> for Counts {
    fn add_assign(&mut self, other: &Self) {
        self.mentions += other.mentions;
        self.muc += other.muc;
        self.bcub += other.bcub;
        self.ceafm += other.ceafm;
        self.ceafe += other.ceafe;
        self.blanc_coref += other.blanc_coref;
        self.blanc_noncoref += other.blanc_noncoref;
        self.lea += other.lea;
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        *self += &other;
    }
}

impl Add<&Self> for Counts {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        self += other;
        self
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl<'a> Sum<&'a Self> for Counts {
    fn sum<I: Iterator<Item = &'a Self>>(documents: I) -> Self {
        documents.fold(Self::default(), Add::add)
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(documents: I) -> Self {
        documents.fold(Self::default(), Add::add)
    }
}
