//! `triad fetch`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use triad_data::vectors::VectorSource;
use triad_data::{Corpus, CorpusSource, Gap, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{Backend, ModelFiles, Predictor};
use triad_resolver::ModelSource;

use crate::console::{self, counted};
use crate::models::arguments::{DownloadArguments, corpus_source};

/// Download a model's encoder, a corpus or word vectors, for offline use
#[derive(Args)]
#[command(after_help = "More: docs/guide/offline.md")]
pub(crate) struct Arguments {
    /// `fast`, `accurate`, `large`, a model's folder, one of the corpora ontogum, gum, litbank and
    /// gap, or one of the word vectors minilm, t5 and glove
    #[arg(value_name = "NAME", default_value = "fast")]
    names: Vec<PathBuf>,
    /// Also copy the files into this folder, for a machine without a network
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    #[command(flatten)]
    downloads: DownloadArguments,
}

enum Item {
    Model(ModelSource),
    Corpus(CorpusSource),
    Gap,
    Vectors(VectorSource),
}

impl Item {
    fn named(name: &Path) -> Result<Self> {
        let (corpus, model) = (corpus_source(name), ModelSource::named(name));
        Ok(match name.to_str() {
            _ if corpus.is_named() => Self::Corpus(corpus),
            _ if ModelFiles::exist_in(name) => Self::Model(model),
            Some("gap") => Self::Gap,
            Some(name @ ("minilm" | "t5" | "glove")) => Self::Vectors(name.into()),
            _ if matches!(model, ModelSource::Folder(_)) && !name.exists() => bail!(
                "there is no model or corpus `{}`: give fast, accurate, large, a model's folder, \
                 ontogum, gum, litbank or gap, or the word vectors minilm, t5 or glove",
                name.display()
            ),
            _ => Self::Model(model),
        })
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let items = arguments.names.iter().map(|name| Item::named(name));
    let items = items.collect::<Result<Vec<_>>>()?;
    let (mut fetcher, export) = (arguments.downloads.fetcher()?, arguments.export.as_deref());
    if let Some(export) = export {
        require_distinct_copies(&items, export)?;
        std::fs::create_dir_all(export).with_context(|| export.display().to_string())?;
        fetcher = fetcher.exporting_to(export);
    }
    let fetch = Fetch { fetcher, export };
    for (name, item) in arguments.names.iter().zip(&items) {
        let report = match item {
            Item::Model(source) => fetch.model(name, source)?,
            Item::Corpus(source) => fetch.corpus(name, |locations| {
                let corpus = Corpus::load(source, locations)?;
                Ok(Split::ALL.map(|split| corpus.split(split).len()))
            })?,
            Item::Gap => fetch.corpus(name, |locations| {
                let gap = Gap::load(locations)?;
                Ok(Split::ALL.map(|split| gap.split(split).len()))
            })?,
            Item::Vectors(source) => fetch.vectors(source)?,
        };
        console::print(&format!("{report}\n"))?;
    }
    Ok(console::print(&match export {
        Some(export) => format!(
            "Copy the folder {} to the other machine, and there set TRIAD_CACHE to its path.\n",
            export.display()
        ),
        None => "For another machine, add --export DIR.\n".into(),
    })?)
}

struct Fetch<'a> {
    fetcher: Fetcher,
    export: Option<&'a Path>,
}

impl Fetch<'_> {
    /// The model is opened too, from the export if there is one, so success means that it will run.
    fn model(&self, name: &Path, source: &ModelSource) -> Result<String> {
        let mut report = format!("The model {} is ready to run offline.", name.display());
        let mut files = source.files()?;
        if let (Some(export), ModelSource::Folder(folder)) = (self.export, source) {
            let copy = copy_of(folder, export)?;
            files.export(&copy)?;
            files = ModelFiles::read(&copy)?;
            report += &format!(" Give its copy as --model:\n  {}", copy.display());
        }
        Predictor::open(&files, &self.fetcher, &Backend::Cpu.open()?)
            .map_err(triad_resolver::Error::from)?;
        Ok(report + &self.places(&files.downloads(&self.fetcher)))
    }

    /// `load` gives the size of each split.
    fn corpus(
        &self,
        name: &Path,
        load: impl Fn(&Locations) -> Result<[usize; 3], triad_data::Error>,
    ) -> Result<String> {
        let name = name.display();
        let fetched = |locations: Locations| load(&locations.with_fetcher(self.fetcher.clone()));
        let (sizes, places) = match load(&Locations::from_env()) {
            Ok(sizes) if self.export.is_none() => (sizes, self.places(&[])),
            // Only what passes through the fetcher is exported, so it must find any checkout itself.
            Ok(_) => match fetched(Locations::default()) {
                Err(error) if error.is_unavailable() => bail!(
                    "cannot export the corpus `{name}`: its checkout in TRIAD_DATA differs from the \
                     pinned commit, which cannot be downloaded. Copy the checkout itself"
                ),
                sizes => (sizes?, String::new()),
            },
            Err(_) if self.export.is_some() => (fetched(Locations::default())?, String::new()),
            Err(_) => (
                fetched(Locations::from_env())?,
                self.places(&[self.fetcher.cache_dir().into()]),
            ),
        };
        let documents = counted(sizes.iter().sum(), "document");
        Ok(format!(
            "The corpus {name} is ready to use offline, with {documents}.{places}"
        ))
    }

    fn vectors(&self, source: &VectorSource) -> Result<String> {
        let places = self.places(&source.download(&self.fetcher)?);
        Ok(format!(
            "The word vectors {source} are ready to use offline.{places}"
        ))
    }

    /// Where the downloads are in the caches, which is of no interest beside an export.
    fn places(&self, paths: &[PathBuf]) -> String {
        let lines = paths.iter().map(|path| format!("\n  {}", path.display()));
        match paths {
            _ if self.export.is_some() => String::new(),
            [] => " It needs no download on this machine.".into(),
            _ => format!(" The files are in{}", String::from_iter(lines)),
        }
    }
}

/// Where a model's folder goes in an export.
fn copy_of(model: &Path, export: &Path) -> Result<PathBuf> {
    // `.` and `..` have no name of their own.
    let real = (model.canonicalize()).with_context(|| model.display().to_string())?;
    let name = model.file_name().or(real.file_name());
    Ok(export.join("models").join(name.unwrap_or_default()))
}

fn require_distinct_copies(items: &[Item], export: &Path) -> Result<()> {
    let mut originals = HashMap::new();
    for item in items {
        let Item::Model(ModelSource::Folder(folder)) = item else {
            continue;
        };
        let copy = copy_of(folder, export)?;
        let first = *originals.entry(copy.clone()).or_insert(folder);
        ensure!(
            first == folder,
            "{} and {} would both be exported as {}: rename one",
            first.display(),
            folder.display(),
            copy.display()
        );
    }
    Ok(())
}
