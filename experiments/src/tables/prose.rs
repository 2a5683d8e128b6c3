//! A table for people: measured and published rows apart, and what the differences mean.

use anyhow::Result;
use triad_data::{Document, Split};
use triad_scoring::Metric;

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
            Paragraph(self.systems()),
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
            label: self.definition.label.into(),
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
        let mut sentences = vec![format!(
            "The key has {} entities, of which {singletons} {verb} one mention.",
            entities.len()
        )];
        if singletons * 100 <= entities.len() {
            sentences.push("So being given a mention also reveals that it corefers.".into());
        }
        sentences.push("Every given mention is in the response, linked or not.".into());
        sentences.push(self.tags().into());
        let notes = corpus
            .notes()
            .iter()
            .map(String::as_str)
            .chain(corpus.credit());
        sentences.extend(notes.map(|note| format!("{}.", note.trim_end_matches('.'))));
        sentences.join(" ")
    }

    fn tags(&self) -> &'static str {
        let documents = || {
            Split::ALL
                .iter()
                .flat_map(|&split| self.inputs.corpus.split(split))
        };
        match documents()
            .filter(|document| document.tags().is_some())
            .count()
        {
            0 => "The corpus has no tags.",
            tagged if tagged == documents().count() => "The networks see the corpus's tags.",
            _ => "Only some documents have tags, which can lower the scores.",
        }
    }

    fn systems(&self) -> String {
        let members = self
            .runs
            .record("triad-plus")
            .map_or(1, |record| record.recipe.config.network.members);
        let ensemble = if members > 1 {
            format!(", and each is an ensemble of {members}")
        } else {
            String::new()
        };
        format!(
            "Rows such as triad-40 follow the paper, and the number is the window. A -tuned row \
             has the same weights, with the linkage and cut chosen on dev. The -plus rows depart \
             from the paper: they rank antecedents, with other sizes and schedules and with cues \
             from rules{ensemble}. Their decoding may charge a cost for leaving a mention alone."
        )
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
