//! A table for people: measured and published rows apart, and what the differences mean.

use anyhow::Result;
use triad_data::{Document, Split};
use triad_scoring::{Difference, Metric};

use super::published::{self, Published};
use super::{Measured, Table};
use crate::page::Align::{Left, Right};
use crate::page::Block::{self, Heading, Paragraph};
use crate::page::{Grid, Page};

const SCORE_COLUMNS: [&str; 11] = [
    "MUC P", "R", "F1", "B³ P", "R", "F1", "CEAF-e P", "R", "F1", "CoNLL", "Entities",
];

impl Table<'_> {
    pub(super) fn page(&self) -> Result<Page> {
        let mut blocks = vec![Paragraph(self.setup.into())];
        let mut caveats = self.inputs.fallbacks.clone();
        if self.inputs.is_sample() {
            caveats.push("Scores on the sample corpus say nothing about real text.".into());
        }
        if !caveats.is_empty() {
            blocks.push(Paragraph(caveats.join(" ")));
        }
        blocks.extend([
            Heading("Measured here, on test, with gold mentions".into()),
            self.scores(),
            Paragraph(self.conditions()),
            Heading("Differences in the CoNLL score".into()),
            Paragraph(self.verdict()?),
            self.differences(),
            Paragraph(
                "Intervals are 95% paired bootstraps over the test documents, for the first \
                 seed. They leave out the variation between seeds."
                    .into(),
            ),
            Heading("Chosen on dev".into()),
            self.choices(),
        ]);
        for mentions in ["gold", "predicted"] {
            blocks.extend(self.published_blocks(mentions));
        }
        Ok(Page {
            title: self.definition.title.into(),
            blocks,
        })
    }

    fn scores(&self) -> Block {
        let cells = |row: &Measured| {
            let metrics = [Metric::Muc, Metric::Bcub, Metric::Ceafe].map(|metric| {
                let score = row.counts.score(metric);
                [score.precision, score.recall, score.f1]
            });
            let entities = Some(row.counts.response_entities());
            let mut cells = score_cells(row.system, metrics, row.counts.conll(), entities);
            if self.has_seeds() {
                let spread = |(mean, deviation)| format!("{mean:.2} ± {deviation:.2}");
                cells.push(row.over_seeds.map(spread).unwrap_or_default());
            }
            cells
        };
        let mut grid = score_grid(self.measured.iter().map(cells).collect());
        if self.has_seeds() {
            grid.columns.push(("CoNLL over seeds", Right));
        }
        Block::Grid(grid)
    }

    fn conditions(&self) -> String {
        let corpus = &self.inputs.corpus;
        let test = corpus.split(Split::Test);
        let entities: Vec<_> = test.iter().flat_map(Document::clusters).collect();
        let singletons = entities.iter().filter(|entity| entity.len() == 1).count();
        let verb = if singletons == 1 { "has" } else { "have" };
        let has_tags = corpus
            .split(Split::Train)
            .iter()
            .any(|d| d.tags().is_some());
        let mut sentences = vec![
            format!(
                "The key has {} entities, of which {singletons} {verb} one mention.",
                entities.len()
            ),
            "Every given mention is in the response, linked or not.".into(),
            if has_tags {
                "The networks see gold tags."
            } else {
                "The corpus has no tags."
            }
            .into(),
        ];
        let notes = corpus
            .notes()
            .iter()
            .map(String::as_str)
            .chain(corpus.credit());
        sentences.extend(notes.map(|note| format!("{}.", note.trim_end_matches('.'))));
        sentences.join(" ")
    }

    /// Says plainly whether the paper's effect shows, in the paper's own setting.
    fn verdict(&self) -> Result<String> {
        let triad = self.measured.iter().find(|row| row.system == "triad-40");
        let Some((_, difference)) = triad.and_then(|row| row.versus.as_ref()) else {
            anyhow::bail!("{} does not compare triad-40", self.definition.name);
        };
        let finding = match Finding::of(difference) {
            Finding::Better => "shows here",
            Finding::Unclear => "does not show here",
            Finding::Worse => "does not show here, where the triad is worse",
        };
        Ok(format!(
            "With the paper's method, the triad's gain over the dyad {finding}: the difference at \
             window 40 is {} (interval {}), against {} in the paper.",
            signed(difference.estimate),
            interval(difference),
            signed(published::triad_gain()?),
        ))
    }

    fn differences(&self) -> Block {
        let cells = |row: &Measured| {
            let (baseline, difference) = row.versus.as_ref()?;
            let finding = match Finding::of(difference) {
                Finding::Better => "better",
                Finding::Unclear => "no clear difference: the interval spans zero",
                Finding::Worse => "worse",
            };
            let (estimate, interval) = (signed(difference.estimate), interval(difference));
            Some(vec![
                row.system.into(),
                (*baseline).into(),
                estimate,
                interval,
                finding.into(),
            ])
        };
        Block::Grid(Grid {
            columns: vec![
                ("System", Left),
                ("Against", Left),
                ("Difference", Right),
                ("Interval", Right),
                ("Finding", Left),
            ],
            rows: self.measured.iter().filter_map(cells).collect(),
        })
    }

    fn choices(&self) -> Block {
        let cells = |row: &Measured| {
            let ((chosen, epochs), decoding) = (row.epoch?, row.decoding?);
            let (epoch, dev) = (
                format!("{chosen} of {epochs}"),
                format!("{:.2}", row.dev_conll),
            );
            Some(vec![row.system.into(), epoch, decoding.to_string(), dev])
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

    fn published_blocks(&self, mentions: &str) -> Vec<Block> {
        let rows: Vec<&Published> = self
            .published
            .iter()
            .filter(|row| row.mentions == mentions)
            .collect();
        if rows.is_empty() {
            return Vec::new();
        }
        let cells = |row: &&Published| {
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
        let caveat = if mentions == "gold" {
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

enum Finding {
    Better,
    Unclear,
    Worse,
}

impl Finding {
    fn of(difference: &Difference) -> Self {
        if difference.spans_zero() {
            Self::Unclear
        } else if difference.low > 0.0 {
            Self::Better
        } else {
            Self::Worse
        }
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

fn signed(value: f64) -> String {
    format!("{value:+.2}").replace('-', "−")
}

fn interval(difference: &Difference) -> String {
    format!("{} to {}", signed(difference.low), signed(difference.high))
}
