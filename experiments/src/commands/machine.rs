//! The options that `search` and `cards` share.

use anyhow::Result;
use clap::Args;
use triad_data::Locations;
use triad_fetch::Fetcher;
use triad_models::Backend;

use crate::console::Console;
use crate::run::{Benchmarks, Meter};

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
    pub(super) fn meter(&self, console: &Console) -> Result<Meter> {
        let device = self.backend.processor(self.device)?.device;
        let fetcher = (Fetcher::from_env()?.offline(self.offline)).on_progress(console.downloads());
        let locations = Locations::from_env().with_fetcher(fetcher.clone());
        Ok(Meter {
            benchmarks: Benchmarks::load(&locations)?,
            backend: self.backend,
            device,
            fetcher,
        })
    }
}
