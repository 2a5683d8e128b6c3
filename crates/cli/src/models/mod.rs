//! The commands that run a model. They need the Cargo feature `models`.

mod arguments;
mod fetch;
mod pool;
mod progress;
mod resolve;
mod rewrite;
mod stream;
mod train;
mod view;

use std::path::{Path, PathBuf};

use anyhow::Result;
use triad_data::CorpusSource;
use triad_fetch::Fetcher;
use triad_resolver::{ModelSource, Options};

pub(crate) use self::arguments::Command;
use self::arguments::{Machine, Network, Sources};

/// Training frees and asks for large buffers at every step, which the system's allocator returns.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

impl Command {
    pub(crate) fn run(&self) -> Result<()> {
        match self {
            Self::Resolve(own) => own.machine.run(|| resolve::run(own)),
            Self::Rewrite(own) => own.machine.run(|| rewrite::run(own)),
            // From outside the pool, each small step would first have to wake a thread.
            Self::Train(own) => own.machine.run(|| rayon::scope(|_| train::run(own))),
            Self::Fetch(own) => fetch::run(own),
        }
    }

    pub(crate) fn inputs(&self) -> &[PathBuf] {
        match self {
            Self::Resolve(own) => &own.sources.inputs,
            Self::Rewrite(own) => &own.sources.inputs,
            Self::Train(_) | Self::Fetch(_) => &[],
        }
    }
}

impl Machine {
    fn run(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let threads = self.threads.map_or(0, usize::from);
        (rayon::ThreadPoolBuilder::new().num_threads(threads)).build_global()?;
        self.backend.guard(work)?
    }

    fn options(&self, sources: &Sources) -> Result<Options> {
        let mut options = Options::default()
            .model(ModelSource::named(&sources.model))
            .plain(sources.plain);
        if let Some(scheme) = sources.scheme {
            options = options.scheme(scheme);
        }
        if let Some(words) = sources.window {
            options = options.window(words);
        }
        Ok((options.device(self.backend, self.device)).fetcher(self.network.fetcher()?))
    }
}

impl Network {
    fn fetcher(&self) -> Result<Fetcher> {
        Ok((Fetcher::from_env()?.offline(self.offline)).on_progress(progress::downloads()))
    }
}

fn corpus_source(argument: &Path) -> CorpusSource {
    (argument.to_str()).map_or_else(|| argument.into(), CorpusSource::from)
}
