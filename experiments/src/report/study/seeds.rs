//! Table 3's dyad and triad rows, over several seeds.

use anyhow::Result;
use triad_data::Split;
use triad_scoring::Metric;

use super::statistics::{grid, mean};
use super::{Answer, StudyReport};
use crate::config::study::Pair;
use crate::report::page::Block::{Heading, Paragraph};
use crate::report::tables::{published, signed};

const METRICS: [Metric; 3] = [Metric::Muc, Metric::Bcub, Metric::Ceafe];
const COLUMNS: [&str; 5] = ["System", "MUC F1", "B³ F1", "CEAF-e F1", "CoNLL F1 by seed"];
const NOTE: &str = "Each seed chose its own epoch, linkage and cut on dev. Table 3 shows the first \
    seed. Its -plus rows are not the paper's, and have only that one.";

pub(super) fn headline() -> Pair {
    Pair::named("40", "Table 3's networks")
}

impl StudyReport<'_> {
    pub(super) fn headline_finding(&self) -> Result<String> {
        Ok(format!(
            "With Table 3's networks, {}. The paper has {}.",
            self.leader(&headline(), Split::Test)?,
            signed(published::triad_gain()?)
        ))
    }

    pub(super) fn seeds_answer(&self) -> Result<Option<Answer>> {
        let pairs = [
            Pair::named("15", "window 15"),
            Pair::named("40", "window 40"),
            Pair::named("15-tuned", "window 15, linkage and cut chosen on dev"),
            Pair::named("40-tuned", "window 40, linkage and cut chosen on dev"),
        ];
        let seeds = self.seeds(pairs.iter().flat_map(|pair| &pair.systems));
        if seeds < 2 {
            return Ok(None);
        }
        let row = |system: &String| {
            let outcomes = self.outcomes(system).into_iter().take(seeds);
            let totals = Vec::from_iter(outcomes.map(|outcome| outcome.total(Split::Test)));
            let f1 = |metric| mean(totals.iter().map(|total| total.score(metric).f1));
            let by_seed = totals.iter().map(|total| format!("{:.2}", total.conll()));
            let mut cells = vec![system.clone()];
            cells.extend(METRICS.map(|metric| format!("{:.2}", f1(metric))));
            cells.push(Vec::from_iter(by_seed).join(", "));
            cells
        };
        let systems = pairs.iter().flat_map(|pair| &pair.systems);
        Ok(Some(Answer {
            findings: vec![self.headline_finding()?],
            blocks: vec![
                Heading("On test".into()),
                self.gains(&pairs.each_ref(), Split::Test)?,
                grid(&COLUMNS, systems.map(row).collect()),
                Paragraph(NOTE.into()),
            ],
            figure: None,
        }))
    }
}
