//! `triad fetch`.

use std::path::Path;

use anyhow::{Result, ensure};
use triad_data::{Corpus, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::Backend;
use triad_models::Predictor;
use triad_resolver::ModelSource;

use super::arguments::Fetch;
use super::corpus_source;
use crate::console::{self, counted};

pub(super) fn run(arguments: &Fetch) -> Result<()> {
    let fetcher = arguments.network.fetcher()?;
    for name in &arguments.names {
        let report = match corpus_source(name).is_named() {
            true => corpus(name, &fetcher)?,
            false => model(name, &fetcher)?,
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
        "there is no model or corpus `{}`: give fast, a model's folder, ontogum, gum or litbank",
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

fn corpus(name: &Path, fetcher: &Fetcher) -> Result<String> {
    let source = corpus_source(name);
    let (corpus, place) = match Corpus::load(&source, &Locations::from_env()) {
        Ok(corpus) => (corpus, "It needs no download on this machine.".into()),
        Err(_) => (
            Corpus::load(
                &source,
                &Locations::from_env().with_fetcher(fetcher.clone()),
            )?,
            format!(
                "Downloaded corpora are in\n  {}",
                fetcher.cache_dir().display()
            ),
        ),
    };
    let documents = Split::ALL
        .iter()
        .map(|&split| corpus.split(split).len())
        .sum();
    let (name, documents) = (corpus.name(), counted(documents, "document"));
    Ok(format!(
        "The corpus {name} is ready to use offline, with {documents}. {place}\n"
    ))
}
