//! The table of what each trial gained on dev.

use std::collections::BTreeSet;

use anyhow::Result;
use triad_scoring::{Bootstrap, Counts};

use super::page::{Align, Block, Grid, Page};
use super::tables::{interval, signed};
use crate::config::trials::Trial;
use crate::store::{GapCounts, TrialRecord};

/// The one page of results that belongs to no corpus.
pub(crate) const PAGE: &str = "search.md";

const COLUMNS: [(&str, Align); 10] = [
    ("Trial", Align::Left),
    ("Change", Align::Left),
    ("Base", Align::Left),
    ("Seeds", Align::Right),
    ("OntoGUM", Align::Right),
    ("Gain", Align::Right),
    ("95% interval", Align::Left),
    ("Raw text", Align::Right),
    ("LitBank", Align::Right),
    ("GAP", Align::Right),
];

/// `records` has those of each trial, of which some may have none.
pub(crate) fn page(trials: &[Trial], records: &[Vec<TrialRecord>]) -> Result<Page> {
    let mut rows = Vec::new();
    for (trial, runs) in trials
        .iter()
        .zip(records)
        .filter(|(_, runs)| !runs.is_empty())
    {
        let total = |of: fn(&TrialRecord) -> Counts| runs.iter().map(of).sum::<Counts>().conll();
        let gap: GapCounts = runs.iter().map(|record| record.dev.gap).sum();
        let base = trial.base.filter(|&at| !records[at].is_empty());
        let gain = base.map(|at| gain(runs, &records[at])).transpose()?;
        let mut row = vec![
            trial.name.clone(),
            trial.text.clone(),
            (trial.base).map_or_else(String::new, |at| trials[at].name.clone()),
            runs.len().to_string(),
            format!("{:.2}", total(|record| record.dev.ontogum.values().sum())),
        ];
        row.extend(gain.unwrap_or_default());
        row.extend([
            format!("{:.2}", total(|record| record.dev.raw.clone())),
            format!("{:.2}", total(|record| record.dev.litbank.clone())),
            format!("{:.1}", gap.f1()),
        ]);
        rows.push(row);
    }
    let backends = BTreeSet::from_iter(
        records
            .iter()
            .flatten()
            .map(|record| record.backend.as_str()),
    );
    let mut method = format!(
        "Each row is a training config that differs from its base, and was trained on {}. Scores are \
         on the dev splits and pooled over seeds. They are CoNLL F1 with predicted mentions, except \
         for GAP's own F1. Two thirds of OntoGUM's dev split also chose each run's threshold, and its \
         epoch unless it keeps the last. Raw text is OntoGUM without sentence boundaries or speakers. \
         LitBank is scored with singletons, so a model that has not learned its annotation scheme \
         scores low there. GAP's dev split is held out of its development file.",
        Vec::from_iter(backends).join(" and ")
    );
    let earlier = (trials.iter().zip(records))
        .filter(|(_, runs)| runs.iter().any(TrialRecord::has_earlier_decoder));
    let earlier = Vec::from_iter(earlier.map(|(trial, _)| trial.name.as_str())).join(", ");
    if !earlier.is_empty() {
        method += &format!(
            " These were scored with an earlier version of the English rules, so compare them only \
             with each other: {earlier}."
        );
    }
    let intervals = "The gain is on OntoGUM, and its interval is a paired bootstrap over documents. \
        One that spans zero shows no difference. It leaves out the variation between seeds.";
    let columns = COLUMNS.into();
    Ok(Page {
        label: "Model search".into(),
        title: "what each trial gained on dev".into(),
        blocks: vec![
            Block::Grid(Grid { columns, rows }),
            Block::Paragraph(method),
            Block::Paragraph(intervals.into()),
        ],
    })
}

/// The difference and its interval.
fn gain(runs: &[TrialRecord], base: &[TrialRecord]) -> Result<[String; 2]> {
    let pooled = |records: &[TrialRecord]| {
        let of = |id| {
            (records
                .iter()
                .filter_map(|record| record.dev.ontogum.get(id)))
            .sum()
        };
        Vec::<Counts>::from_iter(runs[0].dev.ontogum.keys().map(of))
    };
    let difference = Bootstrap::default().difference(&pooled(runs), &pooled(base))?;
    Ok([signed(difference.estimate), interval(&difference)])
}
