//! A network, and its trainer, without the type of its family.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use triad_models::{Network, SpanRanker};
use triad_training::{Curve, Progress, Task, Trainer};

/// A trained model of any family.
#[derive(Debug)]
pub(crate) enum Weights {
    GivenMentions(Network),
    /// One network, or those of an ensemble.
    SpanRanking(Vec<SpanRanker>),
}

pub(crate) type Report<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// A [`Trainer`] of any family.
pub(crate) trait Training {
    fn epochs_done(&self) -> usize;
    fn time_an_epoch(self: Box<Self>) -> Result<Duration>;
    fn train(self: Box<Self>, report: Report<'_>) -> Result<(Weights, Curve)>;
}

impl Weights {
    /// The ensemble of these, or the only one.
    pub(crate) fn together<'a>(members: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut rankers = Vec::new();
        for member in members {
            match member {
                Self::GivenMentions(network) => return network.clone().into(),
                Self::SpanRanking(networks) => rankers.extend(networks.iter().cloned()),
            }
        }
        Self::SpanRanking(rankers)
    }
}

impl From<Network> for Weights {
    fn from(network: Network) -> Self {
        Self::GivenMentions(network)
    }
}

impl From<SpanRanker> for Weights {
    fn from(network: SpanRanker) -> Self {
        Self::SpanRanking(vec![network])
    }
}

impl<T> Training for Trainer<'_, T>
where
    T: Task<Model: Into<Weights>, Error = triad_training::Error>,
{
    fn epochs_done(&self) -> usize {
        Trainer::epochs_done(self)
    }

    fn time_an_epoch(self: Box<Self>) -> Result<Duration> {
        Ok(Trainer::time_an_epoch(*self)?)
    }

    fn train(self: Box<Self>, report: Report<'_>) -> Result<(Weights, Curve)> {
        let trained = Trainer::train(*self, report)?;
        Ok((trained.model.into(), trained.curve))
    }
}
