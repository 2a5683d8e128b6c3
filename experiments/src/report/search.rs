//! The table of what each idea gained on dev.

use std::collections::BTreeSet;

use anyhow::Result;
use triad_scoring::{Bootstrap, Counts};

use super::page::{Align, Block, Grid, Page};
use super::tables::{interval, signed};
use crate::config::trials::Idea;
use crate::store::{GapCounts, TrialRecord};

const COLUMNS: [(&str, Align); 10] = [
    ("Idea", Align::Left),
    ("Change", Align::Left),
    ("From", Align::Left),
    ("Seeds", Align::Right),
    ("OntoGUM", Align::Right),
    ("Gain", Align::Right),
    ("95% interval", Align::Left),
    ("Raw text", Align::Right),
    ("LitBank", Align::Right),
    ("GAP", Align::Right),
];

/// `records` has those of each idea, of which some may have none.
pub(crate) fn page(ideas: &[Idea], records: &[Vec<TrialRecord>]) -> Result<Page> {
    let mut rows = Vec::new();
    for (idea, own) in ideas.iter().zip(records).filter(|(_, own)| !own.is_empty()) {
        let total = |of: fn(&TrialRecord) -> Counts| own.iter().map(of).sum::<Counts>().conll();
        let gap: GapCounts = own.iter().map(|record| record.dev.gap).sum();
        let base = idea.base.filter(|&at| !records[at].is_empty());
        let gain = base.map(|at| gain(own, &records[at])).transpose()?;
        let mut row = vec![
            idea.name.clone(),
            idea.text.clone(),
            (idea.base).map_or_else(String::new, |at| ideas[at].name.clone()),
            own.len().to_string(),
            format!("{:.2}", total(|own| own.dev.ontogum.values().sum())),
        ];
        row.extend(gain.unwrap_or_default());
        row.extend([
            format!("{:.2}", total(|own| own.dev.raw.clone())),
            format!("{:.2}", total(|own| own.dev.litbank.clone())),
            format!("{:.1}", gap.f1()),
        ]);
        rows.push(row);
    }
    let backends = BTreeSet::from_iter(records.iter().flatten().map(|own| own.backend.as_str()));
    let method = format!(
        "Each row is a recipe that differs from the one under From. It ran on {}. The scores are \
         CoNLL F1 with predicted mentions, but for GAP's own F1, and pool the seeds. They are all on \
         dev splits. Two thirds of OntoGUM's also chose each run's threshold, and its epoch unless it \
         keeps the last. Raw text is OntoGUM without sentences or speakers. LitBank keeps its \
         singletons, so a model that has not learned its scheme scores low there. GAP's dev split is \
         held out of its development file.",
        Vec::from_iter(backends).join(" and ")
    );
    let intervals = "The gain is on OntoGUM, and its interval is a paired bootstrap over documents. \
        One that spans zero shows no difference. It leaves out the chance of the seed.";
    let columns = COLUMNS.into();
    Ok(Page {
        label: "Ideas".into(),
        title: "what each gained on dev".into(),
        blocks: vec![
            Block::Grid(Grid { columns, rows }),
            Block::Paragraph(method),
            Block::Paragraph(intervals.into()),
        ],
    })
}

/// The difference and its interval.
fn gain(own: &[TrialRecord], base: &[TrialRecord]) -> Result<[String; 2]> {
    let pooled = |records: &[TrialRecord]| {
        let of = |id| (records.iter().filter_map(|own| own.dev.ontogum.get(id))).sum();
        Vec::<Counts>::from_iter(own[0].dev.ontogum.keys().map(of))
    };
    let difference = Bootstrap::default().difference(&pooled(own), &pooled(base))?;
    Ok([signed(difference.estimate), interval(&difference)])
}
