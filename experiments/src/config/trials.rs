//! The trials of the model search: training configs, each given as overrides of an earlier one.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Table, Value};
use triad_data::CorpusSource;
use triad_models::ModelFiles;
use triad_training::TrainingConfig;

use super::digest::digest;
use super::merge::merge;

const FORMAT: u32 = 1;
/// Every trial trains on this corpus, beside any that its config names.
pub(crate) const TRAINING_CORPUS: &str = "ontogum";
/// The one corpus that is no [`triad_data::Corpus`].
pub(crate) const GAP: &str = "gap";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    #[serde(alias = "idea")]
    trial: Vec<Entry>,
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
    /// Dotted paths to remove from the base.
    #[serde(default)]
    without: Vec<String>,
    #[serde(default)]
    recipe: Table,
    seeds: Option<NonZeroU8>,
}

pub(crate) struct Trial {
    pub(crate) name: String,
    /// What it changes, for its row.
    pub(crate) text: String,
    /// The index of the trial that it differs from.
    pub(crate) base: Option<usize>,
    /// One for each seed.
    pub(crate) runs: Vec<Run>,
    settings: Table,
}

/// One trial with one seed.
#[derive(Clone)]
pub(crate) struct Run {
    pub(crate) name: String,
    pub(crate) config: TrainingConfig,
    pub(crate) settings: Table,
    /// The run whose model it trains further.
    pub(crate) start: Option<Box<Run>>,
    /// A digest of its settings, of its start's key, and of any teacher model.
    pub(crate) key: String,
    /// Where to find each corpus that it or its start trains on, by its name in the settings.
    pub(crate) corpora: BTreeMap<String, String>,
}

pub(crate) fn read(path: &Path) -> Result<Vec<Trial>> {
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
    let mut trials = Vec::new();
    for entry in file.trial {
        let place = format!("{}: in the trial `{}`", path.display(), entry.name);
        trials.push(Trial::new(entry, &trials, path).context(place)?);
    }
    Ok(trials)
}

impl Trial {
    fn new(mut entry: Entry, earlier: &[Self], path: &Path) -> Result<Self> {
        let find = |name: &String| earlier.iter().position(|trial| trial.name == *name);
        let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        ensure!(
            !entry.name.is_empty() && entry.name.bytes().all(is_allowed),
            "a name may hold only small letters, digits and hyphens"
        );
        ensure!(
            find(&entry.name).is_none(),
            "an earlier trial has this name"
        );
        let base = (entry.base.as_ref())
            .map(|name| find(name).with_context(|| format!("no earlier trial is called `{name}`")))
            .transpose()?;
        let mut settings = base.map_or_else(Table::new, |at| earlier[at].settings.clone());
        for setting in &entry.without {
            remove(&mut settings, &stored_spelling(setting))
                .with_context(|| format!("its base has no `{setting}`"))?;
        }
        // The key is a digest of the settings, and must not depend on how they are spelt.
        TrainingConfig::normalise_keys(&mut entry.recipe);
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
        trial: &str,
        mut settings: Table,
        seed: u8,
        start: Option<&Self>,
        path: &Path,
    ) -> Result<Self> {
        settings.insert("seed".into(), seed.into());
        let text = settings.to_string();
        let config = TrainingConfig::from_toml(&text, path).map_err(|error| match error {
            // Its line is one of the merged text, which no file holds.
            triad_training::Error::Recipe { cause, .. } => anyhow!(cause),
            other => other.into(),
        })?;
        let mut content = text;
        let mut corpora = BTreeMap::new();
        if let Some(start) = start {
            content += &start.key;
            corpora.clone_from(&start.corpora);
        }
        let data = |key: &str| settings.get("data")?.get(key);
        let mut names = vec![TRAINING_CORPUS];
        names.extend(data("more_mentions").and_then(Value::as_str));
        let auxiliary = data("also").and_then(Value::as_table);
        for corpus in auxiliary.into_iter().flat_map(Table::values) {
            names.extend(corpus.get("corpus").and_then(Value::as_str));
            if let Some(teacher) = corpus.get("labelled_by").and_then(Value::as_str) {
                content += &ModelFiles::read(path.with_file_name(teacher))?.fingerprint();
            }
        }
        corpora.extend(
            names
                .into_iter()
                .map(|name| (name.into(), locate(name, path))),
        );
        Ok(Self {
            name: format!("{trial}-seed{seed}"),
            key: digest(content),
            start: start.cloned().map(Box::new),
            corpora,
            config,
            settings,
        })
    }
}

/// A corpus's name as it is, or its path taken from the folder of the trials' `file`.
fn locate(corpus: &str, file: &Path) -> String {
    match corpus == GAP || CorpusSource::from(corpus).is_named() {
        true => corpus.into(),
        false => file.with_file_name(".").join(corpus).display().to_string(),
    }
}

/// A dotted path, with each key as [`TrainingConfig::normalise_keys`] spells it.
fn stored_spelling(path: &str) -> String {
    let nest = |inner: Table, key: &str| Table::from_iter([(key.into(), inner.into())]);
    let mut nested = path.rsplit('.').fold(Table::new(), nest);
    TrainingConfig::normalise_keys(&mut nested);
    let (mut keys, mut table) = (Vec::new(), &nested);
    while let Some((key, Value::Table(inner))) = table.iter().next() {
        keys.push(key.as_str());
        table = inner;
    }
    keys.join(".")
}

fn remove(settings: &mut Table, path: &str) -> Option<Value> {
    match path.split_once('.') {
        Some((first, rest)) => remove(settings.get_mut(first)?.as_table_mut()?, rest),
        None => settings.remove(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_does_not_depend_on_the_spelling_of_the_settings() {
        let standard = include_str!("../../search.toml").to_owned()
            + "[[trial]]
            name = 'last'
            text = ''
            base = 'fast'
            without = ['data.auxiliary.gap']
            recipe.data.augmentation.swap_names = 0.5";
        let released = (standard.replace("[trial", "[idea"))
            .replace("data.auxiliary", "data.also")
            .replace("data.augmentation", "data.vary")
            .replace("int8_training", "train_in_8_bits");
        let mixed = standard.replace("data.augmentation.swap", "data.vary.swap");
        let last_runs = [standard, released, mixed].map(|text| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            read(file.path()).unwrap().pop().unwrap().runs.remove(0)
        });
        for run in &last_runs {
            assert_eq!(run.key, last_runs[0].key);
            assert_eq!(
                Vec::from_iter(run.corpora.keys()),
                ["gum", "litbank", "ontogum"]
            );
        }
    }
}
