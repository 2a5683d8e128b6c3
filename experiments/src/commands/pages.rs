//! The pages that a command makes: what they need, and what becomes of those made earlier.

use anyhow::Result;

use super::cli::Arguments;
use crate::config::{Catalogue, Needs, Target};
use crate::report::figures::{self, Sources};
use crate::report::output::Output;
use crate::report::tables::{Definition, Table};
use crate::run::Inputs;
use crate::store::{Files, Runs};

pub(crate) struct Pages<'a> {
    catalogue: &'a Catalogue,
    all: Vec<Planned>,
}

struct Planned {
    target: Target,
    is_wanted: bool,
    /// The figures have none.
    table: Option<Definition>,
    needs: Needs,
}

#[derive(Default)]
pub(crate) struct Made {
    pub(crate) files: Files,
    /// The Markdown of each table that was asked for.
    pub(crate) printed: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl<'a> Pages<'a> {
    pub(crate) fn new(
        arguments: &Arguments,
        catalogue: &'a Catalogue,
        inputs: &Inputs,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for target in Target::PAGES {
            let is_wanted = arguments.wants(target);
            // A table that is only made again must not show a variant on test unasked.
            let added = if is_wanted { &catalogue.added[..] } else { &[] };
            let table = Definition::new(target, arguments.seeds, added, catalogue, inputs)?;
            all.push(Planned {
                target,
                is_wanted,
                needs: table
                    .as_ref()
                    .map_or_else(figures::needs, Definition::needs),
                table,
            });
        }
        anyhow::ensure!(
            catalogue.added.is_empty()
                || all
                    .iter()
                    .any(|page| page.is_wanted && page.table.is_some()),
            "--variant adds a row to a table: name `table2`, `table3` or `ablation`"
        );
        Ok(Self { catalogue, all })
    }

    pub(crate) fn needs(&self) -> Needs {
        let wanted = self.all.iter().filter(|page| page.is_wanted);
        wanted.flat_map(|page| page.needs.0.clone()).collect()
    }

    /// Pages share runs. So one that is already in the folder is made again if these runs are
    /// enough for it, and is otherwise reported if they replace any that it describes.
    pub(crate) fn make(&self, runs: &Runs, inputs: &Inputs, output: &Output) -> Result<Made> {
        let mut made = Made::default();
        runs.add_files(&mut made.files)?;
        for page in (self.all.iter()).filter(|page| page.is_wanted || output.has(page.target)) {
            let Planned { target, needs, .. } = page;
            let shows_shipped = page.table.as_ref().is_some_and(Definition::shows_shipped);
            if !page.is_wanted && (!runs.meet(needs) || shows_shipped && runs.shipped.is_empty()) {
                made.notes
                    .extend(runs.replace_any(needs, &output.folder).then(|| {
                        format!(
                            "{target}.md describes earlier runs: run `{target}` to make it again."
                        )
                    }));
                continue;
            }
            let setup = &inputs.describe(self.catalogue, self.catalogue.any_span_ranker(needs));
            let sources = Sources {
                runs,
                inputs,
                setup,
            };
            match &page.table {
                Some(definition) => {
                    let table = Table::new(definition, self.catalogue, sources)?;
                    let markdown = table.add_files(&mut made.files)?;
                    made.printed.extend(page.is_wanted.then_some(markdown));
                }
                None => made
                    .notes
                    .extend(figures::add_files(&sources, &mut made.files)?),
            }
        }
        Ok(made)
    }
}
