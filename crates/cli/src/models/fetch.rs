//! `triad fetch`.

use std::path::Path;

use anyhow::{Result, ensure};
use triad_data::{Corpus, Gap, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{Backend, ModelFiles, Predictor};
use triad_resolver::ModelSource;

use super::arguments::Fetch;
use super::corpus_source;
use crate::console::{self, counted};

pub(super) fn run(arguments: &Fetch) -> Result<()> {
    let fetcher = arguments.network.fetcher()?;
    for name in &arguments.names {
        let source = corpus_source(name);
        let report = if source.is_named() {
            corpus(name, &fetcher, |places| {
                let corpus = Corpus::load(&source, places)?;
                Ok(Split::ALL.map(|split| corpus.split(split).len()))
            })?
        } else if name.as_os_str() == "gap" && !ModelFiles::exist_in(name) {
            corpus(name, &fetcher, |places| {
                let gap = Gap::load(places)?;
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
            let lines =
                String::from_iter(folders.iter().map(|own| format!("\n  {}", own.display())));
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
