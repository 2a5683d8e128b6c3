//! The options that `search` and `cards` share.

use anyhow::Result;
use clap::Args;
use triad_data::Locations;
use triad_fetch::Fetcher;
use triad_models::Backend;

use crate::console::Console;
use crate::run::{Benchmarks, Evaluator};

/// Where the models run.
#[derive(Debug, Args)]
pub(crate) struct Machine {
    /// Where the networks run: cpu, wgpu, cuda, torch or torch-cuda
    #[arg(long, default_value_t)]
    backend: Backend,

    /// Which of the back end's devices, by its number in the list that `backends` prints
    #[arg(long, value_name = "N", default_value_t = 0)]
    device: usize,

    /// Do not touch the network
    #[arg(long)]
    offline: bool,
}

impl Machine {
    pub(super) fn evaluator(&self, console: &Console) -> Result<Evaluator> {
        Ok(Evaluator {
            device: self.backend.device(self.device)?.device,
            benchmarks: Benchmarks::load(&self.locations(console)?)?,
            backend: self.backend,
            device_index: self.device,
            fetcher: self.fetcher(console)?,
        })
    }

    pub(super) fn locations(&self, console: &Console) -> Result<Locations> {
        Ok(Locations::from_env().with_fetcher(self.fetcher(console)?))
    }

    fn fetcher(&self, console: &Console) -> Result<Fetcher> {
        Ok((Fetcher::from_env()?.offline(self.offline)).on_progress(console.downloads()))
    }
}
