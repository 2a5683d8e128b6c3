//! From the scores of a pair in all its triads to one affinity: the paper's equation 8.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::band::Band;
use crate::{Affinities, Error};

/// How the scores of one pair become its affinity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pooling {
    /// The mean of all scores, which is the paper's choice.
    #[default]
    Mean,
    /// The highest score.
    Max,
    /// The mean of the `k` highest scores, or of all if there are fewer.
    TopK(NonZeroUsize),
}

/// Pools scores as they arrive, keeping a running state for each pair and nothing for each triad.
#[derive(Clone, Debug)]
pub struct Pool {
    band: Band,
    state: State,
}

#[derive(Clone, Debug)]
enum State {
    Mean(Vec<Mean>),
    Max(Vec<f32>),
    /// Each pair's best scores, highest first. They grow on demand, since `k` may be huge.
    TopK(usize, Vec<Vec<f32>>),
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Pool {
    /// An empty pool over the same band as [`Affinities::new`].
    pub fn new(mentions: usize, window: usize, pooling: Pooling) -> Self {
        let band = Band::new(mentions, window);
        let cells = band.cells();
        let state = match pooling {
            Pooling::Mean => State::Mean(vec![Mean::default(); cells]),
            Pooling::Max => State::Max(vec![f32::NEG_INFINITY; cells]),
            Pooling::TopK(k) => State::TopK(k.get(), vec![Vec::new(); cells]),
        };
        Self { band, state }
    }

    /// Adds one more score for a pair, given in either order.
    ///
    /// # Errors
    ///
    /// [`Error::NotFinite`] or [`Error::OutOfBand`]; the pool is then unchanged.
    #[inline]
    pub fn add(&mut self, i: usize, j: usize, score: f32) -> Result<(), Error> {
        let cell = self.band.admit(i, j, score)?;
        match &mut self.state {
            State::Mean(means) => means[cell] = means[cell].with(score),
            State::Max(maxima) => maxima[cell] = maxima[cell].max(score),
            State::TopK(k, best) => keep_highest(&mut best[cell], *k, score),
        }
        Ok(())
    }

    /// The pooled affinities. A pair that received no score is unscored.
    pub fn finish(self) -> Affinities {
        match self.state {
            State::Mean(means) => {
                Affinities::from_cells(self.band, means.into_iter().map(Mean::value))
            }
            State::Max(maxima) => {
                let scored = |max: f32| max.is_finite().then_some(max);
                Affinities::from_cells(self.band, maxima.into_iter().map(scored))
            }
            State::TopK(_, best) => {
                let mean = |top: Vec<f32>| top.into_iter().fold(Mean::default(), Mean::with);
                Affinities::from_cells(self.band, best.into_iter().map(mean).map(Mean::value))
            }
        }
    }
}

impl Mean {
    #[inline]
    fn with(self, score: f32) -> Self {
        Self {
            sum: self.sum + f64::from(score),
            count: self.count + 1,
        }
    }

    fn value(self) -> Option<f32> {
        (self.count > 0).then(|| (self.sum / self.count as f64) as f32)
    }
}

fn keep_highest(best: &mut Vec<f32>, k: usize, score: f32) {
    if best.len() == k {
        if score <= best[k - 1] {
            return;
        }
        best.pop();
    }
    best.insert(best.partition_point(|&kept| kept >= score), score);
}
