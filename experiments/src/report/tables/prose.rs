//! A table for people: measured and published rows apart, and what the differences mean.

use anyhow::Result;
use triad_scoring::Metric;

use super::published::{self, Scores};
use super::{Measured, Table, opening};
use crate::config::Mentions;
use crate::report::page::Align::{Left, Right};
use crate::report::page::Block::{self, Heading, Paragraph};
use crate::report::page::{Grid, Page};

const SCORE_COLUMNS: [&str; 11] = [
    "MUC P", "R", "F1", "B³ P", "R", "F1", "CEAF-e P", "R", "F1", "CoNLL", "Entities",
];

impl Table<'_> {
    pub(super) fn page(&self) -> Result<Page> {
        let mut blocks = opening(self.setup, self.inputs);
        blocks.push(Block::List(self.findings()?));
        blocks.extend(self.scores(Mentions::Gold));
        blocks.extend([self.systems(), self.conditions()].map(Paragraph));
        blocks.extend(self.scores(Mentions::Predicted));
        if (self.measured.iter()).any(|row| row.mentions == Mentions::Predicted) {
            blocks.extend([self.predicted_systems(), self.span_departures()?].map(Paragraph));
        }
        blocks.extend(self.added());
        blocks.extend([
            Heading("Differences in the CoNLL score".into()),
            self.differences(),
            Paragraph(
                "Intervals are 95% paired bootstraps over the test documents, for the first \
                 seed. They leave out the variation between seeds, which the target study \
                 measures for the dyad and the triad."
                    .into(),
            ),
            Heading("Chosen on dev".into()),
            self.choices(),
        ]);
        for mentions in [Mentions::Gold, Mentions::Predicted] {
            blocks.extend(self.published_blocks(mentions));
        }
        Ok(Page {
            label: self.definition.label.into(),
            title: self.definition.title.into(),
            blocks,
        })
    }

    fn scores(&self, mentions: Mentions) -> Vec<Block> {
        let cells = |row: &Measured<'_>| {
            let metrics = [Metric::Muc, Metric::Bcub, Metric::Ceafe].map(|metric| {
                let score = row.counts.score(metric);
                [score.precision, score.recall, score.f1]
            });
            let entities = Some(row.counts.response_entities());
            let mut cells = score_cells(row.system, metrics, row.counts.conll(), entities);
            if self.has_seeds() {
                let spread = |(mean, deviation)| format!("{mean:.2} ± {deviation:.2}");
                cells.push(row.over_seeds().map(spread).unwrap_or_default());
            }
            cells
        };
        let rows = self.measured.iter().filter(|row| row.mentions == mentions);
        let mut grid = score_grid(rows.map(cells).collect());
        if grid.rows.is_empty() {
            return Vec::new();
        }
        if self.has_seeds() {
            grid.columns.push(("CoNLL over seeds", Right));
        }
        let heading = format!("Measured here, on test, with {mentions} mentions");
        vec![Heading(heading), Block::Grid(grid)]
    }

    fn choices(&self) -> Block {
        let cells = |row: &Measured<'_>| {
            let (decoding, dev) = (row.decoding?.to_string(), format!("{:.2}", row.dev_conll));
            Some(vec![row.system.into(), row.epoch_cell(), decoding, dev])
        };
        Block::Grid(Grid {
            columns: vec![
                ("System", Left),
                ("Epoch", Right),
                ("Decoding", Left),
                ("Dev CoNLL", Right),
            ],
            rows: self.measured.iter().filter_map(cells).collect(),
        })
    }

    fn published_blocks(&self, mentions: Mentions) -> Vec<Block> {
        let rows: Vec<&Scores> = self
            .published
            .rows
            .iter()
            .filter(|row| row.mentions == mentions)
            .collect();
        if rows.is_empty() {
            return Vec::new();
        }
        let cells = |row: &&Scores| {
            score_cells(
                &row.system,
                [row.muc, row.b3, row.ceafe],
                row.conll,
                row.entities,
            )
        };
        let mut citations: Vec<&str> = rows
            .iter()
            .flat_map(|row| row.citation.split("; "))
            .collect();
        citations.sort_unstable();
        citations.dedup();
        let caveat = if mentions == Mentions::Gold {
            "The first author has since said that these scores merged the parts of each document."
        } else {
            "These systems found their own mentions, which is a harder task."
        };
        vec![
            Heading(format!(
                "Published, on {}, with {mentions} mentions",
                published::CORPUS
            )),
            Block::Grid(score_grid(rows.iter().map(cells).collect())),
            Paragraph(format!(
                "Not comparable with the rows above. {caveat} Sources: {}.",
                citations.join("; ")
            )),
        ]
    }
}

fn score_grid(rows: Vec<Vec<String>>) -> Grid {
    let scores = SCORE_COLUMNS.map(|title| (title, Right));
    let columns = [("System", Left)].into_iter().chain(scores).collect();
    Grid { columns, rows }
}

fn score_cells(
    system: &str,
    metrics: [[f64; 3]; 3],
    conll: f64,
    entities: Option<usize>,
) -> Vec<String> {
    let scores = metrics.into_iter().flatten().chain([conll]);
    let mut cells = vec![system.to_owned()];
    cells.extend(scores.map(|score| format!("{score:.2}")));
    cells.push(entities.map(|count| count.to_string()).unwrap_or_default());
    cells
}
