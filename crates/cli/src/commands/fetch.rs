//! `triad fetch`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use triad_data::{Corpus, Gap, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{Backend, ModelFiles, Predictor};
use triad_resolver::ModelSource;

use crate::console::{self, counted};
use crate::models::arguments::{DownloadArguments, corpus_source};

/// Download a model's encoder or a corpus, for offline use
#[derive(Args)]
#[command(after_help = "More: docs/guide/offline.md")]
pub(crate) struct Arguments {
    /// `fast`, `accurate`, a model's folder, or one of the corpora ontogum, gum, litbank and gap
    #[arg(value_name = "MODEL|CORPUS", default_value = "fast")]
    names: Vec<PathBuf>,
    #[command(flatten)]
    downloads: DownloadArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let fetcher = arguments.downloads.fetcher()?;
    for name in &arguments.names {
        let source = corpus_source(name);
        let report = if source.is_named() {
            corpus(name, &fetcher, |locations| {
                let corpus = Corpus::load(&source, locations)?;
                Ok(Split::ALL.map(|split| corpus.split(split).len()))
            })?
        } else if name.as_os_str() == "gap" && !ModelFiles::exist_in(name) {
            corpus(name, &fetcher, |locations| {
                let gap = Gap::load(locations)?;
                Ok(Split::ALL.map(|split| gap.split(split).len()))
            })?
        } else {
            model(name, &fetcher)?
        };
        console::print(&report)?;
    }
    Ok(())
}

/// The model is opened too, so that success means that it will run.
fn model(name: &Path, fetcher: &Fetcher) -> Result<String> {
    let source = ModelSource::named(name);
    ensure!(
        !matches!(&source, ModelSource::Folder(path) if !path.exists()),
        "there is no model or corpus `{}`: give fast, accurate, a model's folder, ontogum, gum, \
         litbank or gap",
        name.display()
    );
    let files = source.files()?;
    Predictor::open(&files, fetcher, &Backend::Cpu.open()?).map_err(triad_resolver::Error::from)?;
    let places = match files.downloads(fetcher).as_slice() {
        [] => "It needs no download.".into(),
        folders => {
            let lines = String::from_iter(
                folders
                    .iter()
                    .map(|folder| format!("\n  {}", folder.display())),
            );
            format!("For another machine, copy this into its Hugging Face cache:{lines}")
        }
    };
    Ok(format!(
        "The model {} is ready to run offline. {places}\n",
        name.display()
    ))
}

/// `load` gives the size of each split.
fn corpus(
    name: &Path,
    fetcher: &Fetcher,
    load: impl Fn(&Locations) -> Result<[usize; 3], triad_data::Error>,
) -> Result<String> {
    let (sizes, place) = match load(&Locations::from_env()) {
        Ok(sizes) => (sizes, "It needs no download on this machine.".into()),
        Err(_) => (
            load(&Locations::from_env().with_fetcher(fetcher.clone()))?,
            format!(
                "Downloaded corpora are in\n  {}",
                fetcher.cache_dir().display()
            ),
        ),
    };
    let (name, documents) = (name.display(), counted(sizes.iter().sum(), "document"));
    Ok(format!(
        "The corpus {name} is ready to use offline, with {documents}. {place}\n"
    ))
}
