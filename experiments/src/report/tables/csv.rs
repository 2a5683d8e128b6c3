//! A table for programs and spreadsheets: one row for each system, with every metric.

use std::collections::HashMap;

use anyhow::Result;
use triad_data::Split;
use triad_scoring::Metric;

use super::published::{self, Ablation, Scores};
use super::{Measured, Table};
use crate::config::{Mentions, STRING_MATCH, Target};

const METRICS: [(&str, Metric); 7] = [
    ("muc", Metric::Muc),
    ("b3", Metric::Bcub),
    ("ceafe", Metric::Ceafe),
    ("ceafm", Metric::Ceafm),
    ("blanc", Metric::Blanc),
    ("lea", Metric::Lea),
    ("mention", Metric::Mentions),
];
const PARTS: [&str; 3] = ["precision", "recall", "f1"];

/// Cells by the name of their column.
#[derive(Default)]
struct Row(HashMap<String, String>);

impl Table<'_> {
    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        let columns = self.columns();
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(&columns)?;
        let measured = self.measured.iter().map(|row| self.measured_row(row));
        let scores = self.published.rows.iter().map(published_row);
        let ablations = self.published.ablations.iter().map(published_ablation);
        for Row(cells) in measured.chain(scores).chain(ablations) {
            writer.write_record(
                columns
                    .iter()
                    .map(|name| cells.get(name).map_or("", String::as_str)),
            )?;
        }
        Ok(writer.into_inner()?)
    }

    fn columns(&self) -> Vec<String> {
        let names = |list: &str| list.split(' ').map(String::from).collect::<Vec<_>>();
        let scores = |(metric, _): &(&str, Metric)| PARTS.map(|part| format!("{metric}_{part}"));
        let (in_conll, others) = METRICS.split_at(3);
        let mut columns = names("system source split mentions");
        columns.extend(in_conll.iter().flat_map(scores));
        columns.extend(names(if self.has_seeds() {
            "conll conll_mean conll_sd"
        } else {
            "conll"
        }));
        columns.extend(names(
            "entities baseline difference difference_low difference_high",
        ));
        if self.definition.target == Target::Ablation {
            columns.extend(names("published_difference description"));
        }
        columns.extend(others.iter().flat_map(scores));
        columns.extend(names(
            "dev_conll epoch decoding corpus vectors backend profile citation second_vectors",
        ));
        columns
    }

    fn measured_row(&self, measured: &Measured<'_>) -> Row {
        let mut row = Row::new(
            measured.system,
            "measured",
            (self.definition.split, measured.mentions),
            self.inputs.corpus.name(),
        );
        for (name, metric) in METRICS {
            let score = measured.counts.score(metric);
            row.metric(name, [score.precision, score.recall, score.f1]);
        }
        row.score("conll", measured.counts.conll());
        row.score("dev_conll", measured.dev_conll);
        row.text("entities", measured.counts.response_entities());
        if let Some((mean, deviation)) = measured.over_seeds() {
            row.score("conll_mean", mean);
            row.score("conll_sd", deviation);
        } else if measured.system == STRING_MATCH {
            // A rule gives one result whatever the seed.
            row.score("conll_mean", measured.counts.conll());
            row.score("conll_sd", 0.0);
        }
        if let Some((baseline, difference)) = &measured.versus {
            row.text("baseline", baseline);
            row.score("difference", difference.estimate);
            row.score("difference_low", difference.low);
            row.score("difference_high", difference.high);
        }
        if let Some(difference) = self.published.difference(measured.system) {
            row.score("published_difference", difference);
        }
        row.text("description", self.change(measured));
        if let Some((epoch, _)) = measured.epoch {
            row.text("epoch", epoch);
        }
        if let Some(decoding) = measured.decoding {
            row.text("decoding", decoding);
            row.text("backend", self.inputs.backend);
        }
        if measured.decoding.is_some() && !measured.is_shipped {
            row.text("vectors", self.inputs.vectors.description());
            let second = self.inputs.second_vectors.as_ref();
            if let Some(second) =
                second.filter(|_| self.catalogue.needs_span_ranker(measured.system))
            {
                row.text("second_vectors", second.description());
            }
            row.text("profile", self.inputs.profile);
        }
        row
    }
}

fn published_row(published: &Scores) -> Row {
    let mut row = Row::new(
        &published.system,
        "published",
        (Split::Test, published.mentions),
        published::CORPUS,
    );
    row.metric("muc", published.muc);
    row.metric("b3", published.b3);
    row.metric("ceafe", published.ceafe);
    row.score("conll", published.conll);
    if let Some(entities) = published.entities {
        row.text("entities", entities);
    }
    row.text("citation", &published.citation);
    row
}

fn published_ablation(published: &Ablation) -> Row {
    let task = (Split::Dev, published.mentions);
    let mut row = Row::new(&published.system, "published", task, published::CORPUS);
    row.score("conll", published.conll);
    if let Some(difference) = published.difference {
        row.score("difference", difference);
    }
    row.text("citation", &published.citation);
    row
}

impl Row {
    fn new(system: &str, source: &str, (split, mentions): (Split, Mentions), corpus: &str) -> Self {
        let mut row = Self::default();
        row.text("system", system);
        row.text("source", source);
        row.text("split", split);
        row.text("mentions", mentions);
        row.text("corpus", corpus);
        row
    }

    /// An apostrophe keeps a spreadsheet from running a corpus's or a file's name as a formula.
    fn text(&mut self, column: &str, text: impl ToString) {
        let mut text = text.to_string();
        if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            text.insert(0, '\'');
        }
        self.0.insert(column.into(), text);
    }

    fn score(&mut self, column: &str, score: f64) {
        self.0.insert(column.into(), format!("{score:.2}"));
    }

    fn metric(&mut self, metric: &str, scores: [f64; 3]) {
        for (part, score) in PARTS.into_iter().zip(scores) {
            self.score(&format!("{metric}_{part}"), score);
        }
    }
}
