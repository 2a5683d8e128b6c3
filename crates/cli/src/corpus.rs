//! A corpus in place of a key or an input file.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use triad_data::{CorpusSplit, Locations, Split};
use triad_evaluation::Side;

use crate::arguments::one_of;
use crate::console;
#[cfg(feature = "models")]
use crate::models::arguments::DownloadArguments;

#[derive(Args)]
pub(crate) struct CorpusArguments {
    /// The split of a corpus, which is given by its name or its folder [default: test, for a name]
    #[arg(long, value_parser = one_of([("train", Split::Train), ("dev", Split::Dev), ("test", Split::Test)]))]
    split: Option<Split>,
    #[cfg(feature = "models")]
    #[command(flatten)]
    downloads: DownloadArguments,
}

impl CorpusArguments {
    /// `None` if the argument is a plain file or folder.
    pub fn meant_by(&self, argument: &Path) -> Option<CorpusSplit> {
        CorpusSplit::meant_by(argument, self.split)
    }

    #[cfg(feature = "models")]
    pub fn locations(&self) -> Result<Locations> {
        Ok(Locations::from_env().with_fetcher(self.downloads.fetcher()?))
    }

    #[cfg(not(feature = "models"))]
    pub fn locations(&self) -> Result<Locations> {
        Ok(Locations::from_env())
    }

    /// Reads a key and its responses, and prints what there is to say about them.
    pub fn read_sides(&self, key: &Path, responses: &[&Path]) -> Result<(Side, Vec<Side>)> {
        console::with_diagnostics(|diagnostics| {
            Ok(match self.meant_by(key) {
                Some(key) => {
                    Side::read_with_corpus(&key, &self.locations()?, responses, diagnostics)?
                }
                None => Side::read_all(key, responses, diagnostics)?,
            })
        })
    }
}
