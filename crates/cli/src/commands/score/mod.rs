//! `triad score`.

mod arguments;
mod findings;
mod json;
mod page;
mod table;
mod tables;

use std::path::Path;

use anyhow::{Result, anyhow};
use triad_evaluation::{Error, Evaluation, Settings};

pub(super) use self::arguments::Arguments;
use self::arguments::Grouping;
use crate::console;
use crate::output::{Originals, Output};

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let responses = std::iter::once(&arguments.response).chain(&arguments.compare);
    let responses: Vec<&Path> = responses.map(AsRef::as_ref).collect();
    let (key, responses) = arguments.corpus.read_sides(&arguments.key, &responses)?;
    let evaluate =
        |diagnostics: &mut _| Evaluation::new(&key, &responses, settings(arguments), diagnostics);
    let evaluation =
        console::with_diagnostics(evaluate).map_err(|error| with_advice(error, arguments))?;
    let differences = findings::differences(&evaluation, arguments.resamples)?;
    if let Some(path) = &arguments.html {
        let sources = std::iter::once(&key)
            .chain(&responses)
            .flat_map(|side| &side.documents);
        Originals::new(sources.map(|source| source.file().as_ref())).protect(path)?;
        let mut output = Output::create(path)?;
        output.write(&page::page(&evaluation, &differences))?;
        output.finish()?;
    }
    if arguments.json {
        return Ok(console::print(&json::line(
            &evaluation,
            &differences,
            arguments,
        ))?);
    }
    let mut tables = vec![tables::totals(&evaluation)];
    tables.extend(tables::comparison(&evaluation, &differences));
    let groupings = [Grouping::Genre, Grouping::Document].into_iter();
    tables.extend(
        groupings
            .filter(|by| arguments.by.contains(by))
            .map(|by| tables::groups(&evaluation, by)),
    );
    if arguments.explain {
        tables.extend(tables::mistakes(&evaluation));
    }
    let texts: Vec<String> = tables.iter().map(table::Table::text).collect();
    Ok(console::print(&texts.join("\n"))?)
}

fn settings(arguments: &Arguments) -> Settings {
    let mut settings = Settings::default();
    settings.matching = arguments.matching;
    settings.singletons = arguments.singletons;
    settings.zeros = arguments.zeros;
    settings.rules = arguments.rules;
    settings.unpaired = arguments.unpaired.into();
    settings.explains = arguments.explain || arguments.html.is_some();
    settings
}

fn with_advice(error: Error, arguments: &Arguments) -> anyhow::Error {
    let other_split = match arguments.corpus.meant_by(&arguments.key) {
        Some(key) => format!("the key is {key}, and `--split` chooses another split; "),
        None => String::new(),
    };
    match error {
        Error::Unpaired => anyhow!(
            "{error}: {other_split}`--unpaired skip` leaves such documents out, and \
             `--unpaired empty` counts the key's as missed"
        ),
        Error::NoHead { .. } => anyhow!("{error}: use CoNLL-U, or `--match exact`"),
        _ => error.into(),
    }
}
