//! Reads the files of `--variant`.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use toml::de::{DeTable, DeValue};
use triad_data::{Split, read_text_with_limit};

use super::catalogue::Catalogue;
use super::variant::Variant;

const MAX_BYTES: usize = 64 << 10;

impl Catalogue {
    /// Adds the variant in each of these files. One may be based on an earlier one. They are scored
    /// on test only if that is the `last` split to be shown.
    pub(crate) fn with_variants(mut self, paths: &[PathBuf], last: Split) -> Result<Self> {
        for path in paths {
            let (name, base) = add(&mut self, path)?;
            let mut shown = vec![name.clone()];
            if last == Split::Test {
                let finders = [&name, &base].map(|name| self.systems[name].mentions.clone());
                shown.extend(finders.into_iter().flatten().chain([base.clone()]));
            }
            for system in shown {
                (self.systems.entry(system))
                    .and_modify(|system| system.dev_only = last != Split::Test);
            }
            self.added.push((name, base));
        }
        Ok(self)
    }
}

/// Returns the variant's name and that of its base.
fn add(catalogue: &mut Catalogue, path: &Path) -> Result<(String, String)> {
    let text = read_text_with_limit(path, MAX_BYTES)?;
    let at = |offset: Option<usize>, cause: &str| match offset {
        Some(offset) => {
            let line = 1 + text.bytes().take(offset).filter(|&b| b == b'\n').count();
            anyhow!("{}:{line}: {cause}", path.display())
        }
        None => anyhow!("{}: {cause}", path.display()),
    };
    let mut variant: Variant = toml::from_str(&text)
        .map_err(|error| at(error.span().map(|span| span.start), error.message()))?;
    if let Some((encoder, folder)) = variant.encoder.as_mut().zip(path.parent()) {
        encoder.anchor(folder);
    }
    let settings = DeTable::parse(&text)?.into_inner();
    let at_key = |key: &str, error: Error| at(offset(&settings, key), &error.to_string());

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = variant.name.as_deref().unwrap_or(&stem);
    (catalogue.check_name(name)).map_err(|error| at_key("name", error))?;
    let base = (catalogue.base(&variant.base)).map_err(|error| at_key("base", error))?;
    let base = base.to_owned();
    catalogue.add(name, &variant).map_err(|error| {
        let cause = error
            .to_string()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        // An error quotes its key between backticks.
        let mut quoted = cause.split('`').skip(1).step_by(2);
        at(quoted.find_map(|key| offset(&settings, key)), &cause)
    })?;
    Ok((name.into(), base))
}

/// Where the file sets the one key whose dotted path ends with `key`.
fn offset(settings: &DeTable<'_>, key: &str) -> Option<usize> {
    let suffix = format!(".{key}");
    let (mut tables, mut offsets) = (vec![(String::new(), settings)], Vec::new());
    while let Some((prefix, table)) = tables.pop() {
        for (name, value) in table {
            let path = format!("{prefix}.{}", name.get_ref());
            if path.ends_with(&suffix) {
                offsets.push(name.span().start);
            }
            if let DeValue::Table(inner) = value.get_ref() {
                tables.push((path, inner));
            }
        }
    }
    offsets.pop().filter(|_| offsets.is_empty())
}
