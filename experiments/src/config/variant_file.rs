//! Reads a file for `--variant`, and finds the line of whatever is wrong in it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, ensure};
use encoding_rs::{UTF_8, WINDOWS_1252};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};
use triad_data::Split;

use super::catalogue::Catalogue;
use super::variant::Variant;

const MAX_BYTES: u64 = 64 << 10;
/// More settings than any model has. Each suspect costs a pass over the file.
const MAX_SUSPECTS: usize = 100;

impl Catalogue {
    /// The same, with the variant in each of these files. One may be based on an earlier one. They
    /// are scored on test only if that is the `last` split to be shown.
    pub(crate) fn with_variants(mut self, paths: &[PathBuf], last: Split) -> Result<Self> {
        for path in paths {
            let (name, base) = add(&mut self, path)?;
            let mut shown = vec![name.clone()];
            if last == Split::Test {
                let finders = [&name, &base].map(|own| self.systems[own].mentions.clone());
                shown.extend(finders.into_iter().flatten().chain([base.clone()]));
            }
            for system in shown {
                (self.systems.entry(system)).and_modify(|own| own.dev_only = last != Split::Test);
            }
            self.added.push((name, base));
        }
        Ok(self)
    }
}

/// Gives the variant's name and that of its base.
fn add(catalogue: &mut Catalogue, path: &Path) -> Result<(String, String)> {
    let text = read(path)?;
    let at = |offset: Option<usize>, cause: &str| match offset {
        Some(offset) => {
            let line = 1 + text.bytes().take(offset).filter(|&b| b == b'\n').count();
            anyhow!("{}:{line}: {cause}", path.display())
        }
        None => anyhow!("{}: {cause}", path.display()),
    };
    let variant: Variant = toml::from_str(&text)
        .map_err(|error| at(error.span().map(|span| span.start), error.message()))?;
    let keys = DeTable::parse(&text)?.into_inner();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = variant.name.as_deref().unwrap_or(&stem);
    let blame = |key: &str, error: Error| at(offset(&keys, &[key]), &cause(&error));
    (catalogue.check_name(name)).map_err(|error| blame("name", error))?;
    let base = (catalogue.base(&variant.base)).map_err(|error| blame("base", error))?;
    let base = base.to_owned();
    if let Err(error) = catalogue.add(name, &variant) {
        let (cause, settings) = (cause(&error), text.parse()?);
        let culprit = culprit(catalogue, &settings, &cause);
        let offset = culprit.and_then(|path| offset(&keys, &path));
        return Err(at(offset, &cause));
    }
    Ok((name.into(), base))
}

/// A byte-order mark names the encoding. Without one, what is not UTF-8 is Windows-1252.
fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    (fs_err::File::open(path)?.take(MAX_BYTES + 1)).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "{}: a variant's file may have at most {MAX_BYTES} bytes",
        path.display()
    );
    let is_utf8 = str::from_utf8(&bytes).is_ok();
    let (text, ..) = if is_utf8 { UTF_8 } else { WINDOWS_1252 }.decode(&bytes);
    ensure!(
        !text.contains('\0'),
        "{}: this is not text, or is UTF-16 without a byte-order mark: save it as UTF-8",
        path.display()
    );
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn cause(error: &Error) -> String {
    let parsing = error.downcast_ref::<toml::de::Error>();
    parsing.map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

/// The path of the first setting without which the variant no longer fails for this cause.
fn culprit<'a>(catalogue: &Catalogue, settings: &'a Table, of: &str) -> Option<Vec<&'a str>> {
    let is_cured_without = |path: &Vec<&str>| {
        let mut rest = settings.clone();
        remove(&mut rest, path);
        rest.try_into().is_ok_and(|variant| {
            (catalogue.resolve("", &variant).err()).is_none_or(|error| cause(&error) != of)
        })
    };
    // Leaving out a sound setting may bring up another error, so one that fails alone comes first.
    let fails_alone = |path: &Vec<&str>| {
        let mut alone = settings.clone();
        let others = leaves(settings).into_iter().filter(|other| other != path);
        (others.filter(|other| *other != ["base"])).for_each(|other| remove(&mut alone, &other));
        alone.try_into().is_ok_and(|variant| {
            (catalogue.resolve("", &variant).err()).is_some_and(|error| cause(&error) == of)
        })
    };
    let paths = leaves(settings);
    let alone = paths
        .iter()
        .take(MAX_SUSPECTS)
        .find(|path| fails_alone(path));
    let cured = || {
        paths
            .iter()
            .take(MAX_SUSPECTS)
            .find(|path| is_cured_without(path))
    };
    alone.or_else(cured).cloned()
}

fn leaves(table: &Table) -> Vec<Vec<&str>> {
    let mut paths = Vec::new();
    for (key, value) in table {
        let inner = value.as_table().map(leaves).unwrap_or_default();
        if inner.is_empty() {
            paths.push(vec![key.as_str()]);
        }
        paths.extend((inner.into_iter()).map(|path| [&[key.as_str()], &path[..]].concat()));
    }
    paths
}

/// Removes a setting, and the tables that it leaves empty.
fn remove(table: &mut Table, path: &[&str]) {
    if let [key, rest @ ..] = path {
        if let Some(Value::Table(inner)) = table.get_mut(*key).filter(|_| !rest.is_empty()) {
            remove(inner, rest);
            if !inner.is_empty() {
                return;
            }
        }
        table.remove(*key);
    }
}

fn offset(table: &DeTable<'_>, path: &[&str]) -> Option<usize> {
    let (first, rest) = path.split_first()?;
    let (key, value) = table.iter().find(|(key, _)| key.get_ref() == first)?;
    match value.get_ref() {
        DeValue::Table(inner) if !rest.is_empty() => offset(inner, rest),
        _ => Some(key.span().start),
    }
}
