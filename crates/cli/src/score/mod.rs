//! `triad score`.

mod evaluation;
mod findings;
mod json;
mod page;
mod table;
mod tables;

use std::path::Path;

use anyhow::Result;

use self::evaluation::Evaluation;
use crate::arguments::{Grouping, Score};
use crate::output::{Originals, Output};
use crate::{console, pairing};

pub(crate) fn run(arguments: &Score) -> Result<()> {
    let responses = std::iter::once(&arguments.response).chain(&arguments.compare);
    let responses: Vec<&Path> = responses.map(AsRef::as_ref).collect();
    let (key, responses) = pairing::read(&arguments.key, &responses)?;
    let evaluation = Evaluation::new(&key, &responses, arguments)?;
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
