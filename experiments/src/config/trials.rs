//! The file of ideas: recipes, each of which differs from an earlier one.

use std::num::NonZeroU8;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use toml::{Table, Value};
use triad_models::ModelFiles;
use triad_training::Recipe;

use super::merge::merge;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    idea: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    text: String,
    base: Option<String>,
    /// Whether it trains its base's model further, and not a new one.
    #[serde(default)]
    continues: bool,
    /// Dotted paths to take out of the base.
    #[serde(default)]
    without: Vec<String>,
    #[serde(default)]
    recipe: Table,
    seeds: Option<NonZeroU8>,
}

pub(crate) struct Idea {
    pub(crate) name: String,
    /// What it changes, for its row.
    pub(crate) text: String,
    /// The place of the idea that it differs from.
    pub(crate) base: Option<usize>,
    /// One for each seed.
    pub(crate) runs: Vec<Run>,
    settings: Table,
}

#[derive(Clone)]
pub(crate) struct Run {
    pub(crate) name: String,
    pub(crate) recipe: Recipe,
    pub(crate) settings: Table,
    /// The run whose model it trains further.
    pub(crate) start: Option<Box<Run>>,
    /// A digest of its settings, of its start, and of any model that labels its data.
    pub(crate) key: String,
}

pub(crate) fn read(path: &Path) -> Result<Vec<Idea>> {
    let text = triad_data::read_text(path)?;
    let file: File = toml::from_str(&text).map_err(|error| {
        let line = 1 + text[..error.span().map_or(0, |at| at.start)]
            .matches('\n')
            .count();
        anyhow!("{}:{line}: {}", path.display(), error.message())
    })?;
    ensure!(
        file.format == FORMAT,
        "{}: it has format {}, and this release reads format {FORMAT}",
        path.display(),
        file.format
    );
    let mut ideas = Vec::new();
    for entry in file.idea {
        let place = format!("{}: in the idea `{}`", path.display(), entry.name);
        ideas.push(Idea::new(entry, &ideas, path).context(place)?);
    }
    Ok(ideas)
}

impl Idea {
    fn new(entry: Entry, earlier: &[Self], path: &Path) -> Result<Self> {
        let find = |name: &String| earlier.iter().position(|own| own.name == *name);
        let is_plain = |own: u8| own.is_ascii_lowercase() || own.is_ascii_digit() || own == b'-';
        ensure!(
            !entry.name.is_empty() && entry.name.bytes().all(is_plain),
            "a name may hold only small letters, digits and hyphens"
        );
        ensure!(find(&entry.name).is_none(), "an earlier idea has this name");
        let base = (entry.base.as_ref())
            .map(|name| find(name).with_context(|| format!("no earlier idea is called `{name}`")))
            .transpose()?;
        let mut settings = base.map_or_else(Table::new, |at| earlier[at].settings.clone());
        for setting in &entry.without {
            remove(&mut settings, setting)
                .with_context(|| format!("its base has no `{setting}`"))?;
        }
        merge(&mut settings, &entry.recipe);
        let seeds = 1..=entry.seeds.map_or(1, NonZeroU8::get);
        let runs = seeds.map(|seed| {
            let start = entry.continues.then(|| {
                let base = &earlier[base.context("`continues` needs a `base`")?];
                let run = base.runs.get(usize::from(seed) - 1);
                run.context("it has more seeds than the base that it continues")
            });
            Run::new(
                &entry.name,
                settings.clone(),
                seed,
                start.transpose()?,
                path,
            )
        });
        Ok(Self {
            runs: runs.collect::<Result<_>>()?,
            name: entry.name,
            text: entry.text,
            base,
            settings,
        })
    }
}

impl Run {
    fn new(
        idea: &str,
        mut settings: Table,
        seed: u8,
        start: Option<&Self>,
        path: &Path,
    ) -> Result<Self> {
        settings.insert("seed".into(), seed.into());
        let text = settings.to_string();
        let recipe = Recipe::from_toml(&text, path).map_err(|error| match error {
            // Its line is one of the merged text, which no file holds.
            triad_training::Error::Recipe { cause, .. } => anyhow!(cause),
            other => other.into(),
        })?;
        let mut digest = Sha256::new_with_prefix(&text);
        start.iter().for_each(|own| digest.update(&own.key));
        let additions = settings
            .get("data")
            .and_then(|own| own.get("also")?.as_table());
        for addition in additions.into_iter().flat_map(Table::values) {
            if let Some(folder) = addition.get("labelled_by").and_then(Value::as_str) {
                digest.update(ModelFiles::read(path.with_file_name(folder))?.fingerprint());
            }
        }
        Ok(Self {
            name: format!("{idea}-seed{seed}"),
            key: (digest.finalize()[..12]
                .iter()
                .map(|byte| format!("{byte:02x}")))
            .collect(),
            start: start.cloned().map(Box::new),
            recipe,
            settings,
        })
    }
}

fn remove(settings: &mut Table, path: &str) -> Option<Value> {
    match path.split_once('.') {
        Some((first, rest)) => remove(settings.get_mut(first)?.as_table_mut()?, rest),
        None => settings.remove(path),
    }
}
