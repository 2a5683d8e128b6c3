//! How much of the paper's gain could come from its dyad merging too many entities.

use anyhow::{Context, Result};
use triad_data::Split;
use triad_scoring::{Counts, Metric};

use super::statistics::{grid, mean, seed_count};
use super::{Answer, StudyReport};
use crate::config::Target;
use crate::config::study::{NETWORKS, Pair};
use crate::report::figures::Figure;
use crate::report::page::Block::{self, Heading, Paragraph};
use crate::report::plot::{self, LinePanel};
use crate::report::tables::published::{self, Published};

const DESIGN: &str = "These are the search's winners, with single linkage as in the paper. Each \
    cut is the one that gives that many entities on dev, whatever it scores. So a network has the \
    same weights throughout, and only merges more or less readily.";
const RATIO: &str = "The last column is the number of entities in the response over that in the \
    key, which is also CEAF-e's recall over its precision. Below 1, a system merges more entities \
    than it splits. The published rows are on OntoNotes. The paper's text gives its dyad twice its \
    triad's entities, which its own scores contradict.";

/// The response's entities over the key's.
fn entity_ratio(counts: &Counts) -> f64 {
    counts.response_entities() as f64 / counts.key_entities().max(1) as f64
}

/// The entity ratios that the scores of the paper's dyad and triad imply.
fn published_ratios() -> Result<[f64; 2]> {
    let rows = Published::of(Target::Table3)?.rows;
    let [dyad, triad] = ["Dyad, window 40", "Triad, window 40"].map(|system| {
        let row = rows.iter().find(|row| row.system == system);
        row.map(|row| row.ceafe[1] / row.ceafe[0])
            .context("a row is not published")
    });
    Ok([dyad?, triad?])
}

impl StudyReport<'_> {
    /// Each network at the entity ratio that it has in the paper.
    pub(super) fn cut_as_published(&self) -> Result<Option<Pair>> {
        let Some([merged, split]) = self.at_published_ratios()? else {
            return Ok(None);
        };
        Ok(Some(Pair {
            description: "each cut to merge as in the paper".into(),
            systems: [merged.systems[0].clone(), split.systems[1].clone()],
        }))
    }

    /// Both networks at the published dyad's ratio, and both at the published triad's.
    fn at_published_ratios(&self) -> Result<Option<[&Pair; 2]>> {
        let all = &self.study.entity_ratios;
        if !self.has(all.iter().map(|(_, pair)| pair)) {
            return Ok(None);
        }
        let [merged, split] = published_ratios()?.map(|published| {
            let found = all
                .iter()
                .find(|(ratio, _)| (ratio - published).abs() < 0.01);
            found.with_context(|| format!("study.toml lacks the entity ratio {published:.2}"))
        });
        Ok(Some([&merged?.1, &split?.1]))
    }

    pub(super) fn merging_answer(&self) -> Result<Option<Answer>> {
        let (Some([merged, split]), Some(as_published)) =
            (self.at_published_ratios()?, self.cut_as_published()?)
        else {
            return Ok(None);
        };
        let [few, many] = published_ratios()?;
        let gain = self.gain(&as_published, Split::Test)?;
        let of_dyad = self.difference(&split.systems[0], &merged.systems[0], Split::Test)?;
        let pairs = Vec::from_iter(self.study.entity_ratios.iter().map(|(_, pair)| pair));
        Ok(Some(Answer {
            findings: vec![
                format!(
                    "The paper's scores imply that its dyad made {few:.2} entities per true entity, \
                     and its triad {many:.2}. Cutting our networks to merge in the same way gives a \
                     gain of {gain} on test, with {}. That is {:.0}% of the paper's.",
                    seed_count(gain.seeds),
                    100.0 * gain.difference.estimate / published::triad_gain()?,
                ),
                format!(
                    "When both merge alike, the gain is {} at {few:.2} entities, and {} at \
                     {many:.2}. Between those two cuts the dyad alone changes by {of_dyad}.",
                    self.gain(merged, Split::Test)?,
                    self.gain(split, Split::Test)?,
                ),
            ],
            blocks: vec![
                Heading("At equal numbers of entities, on test".into()),
                self.gains(&pairs, Split::Test)?,
                Paragraph(format!("{DESIGN} {}", self.base_setting())),
                Heading("Merging and splitting, on test".into()),
                self.merging(&as_published)?,
                Paragraph(RATIO.into()),
            ],
            figure: Some(self.merging_figure(few)?),
        }))
    }

    fn merging_figure(&self, published_dyad: f64) -> Result<Figure> {
        let points =
            Vec::from_iter((self.study.entity_ratios.iter()).map(|(at, pair)| (*at, pair)));
        let panel = LinePanel {
            heading: String::new(),
            x: "Entities per true entity, on dev",
            y: "CoNLL F1 on test",
            lines: self.lines(&points, Split::Test),
            mark: Some((published_dyad, "the paper's dyad".into())),
        };
        let title = "Score against the number of entities";
        let caption = format!("{DESIGN} {}", self.sources.setup);
        Ok(Figure {
            name: "merging",
            title,
            finding: "The first table's scores, drawn.".into(),
            image: plot::lines(title, &caption, &[panel])?,
        })
    }

    /// The paper's rows beside ours, by the metrics that tell merging from splitting.
    fn merging(&self, as_published: &Pair) -> Result<Block> {
        let row = |name: String, values: [f64; 5]| {
            Vec::from_iter(
                [name]
                    .into_iter()
                    .chain(values.map(|value| format!("{value:.2}"))),
            )
        };
        let mut rows = Vec::new();
        for paper in Published::of(Target::Table3)?.rows {
            let ratio = paper.ceafe[1] / paper.ceafe[0];
            let values = [
                paper.muc[2],
                paper.b3[0],
                paper.b3[1],
                paper.ceafe[2],
                ratio,
            ];
            rows.push(row(format!("Published: {}", paper.system), values));
        }
        let values = |counts: Counts| {
            let [muc, b3, ceafe] =
                [Metric::Muc, Metric::Bcub, Metric::Ceafe].map(|m| counts.score(m));
            [
                muc.f1,
                b3.precision,
                b3.recall,
                ceafe.f1,
                entity_ratio(&counts),
            ]
        };
        for pair in self.tested().iter().chain([as_published]) {
            for (network, system) in NETWORKS.into_iter().zip(&pair.systems) {
                let outcomes = self
                    .outcomes(system)
                    .into_iter()
                    .take(self.seeds(&pair.systems));
                let by_seed =
                    Vec::from_iter(outcomes.map(|outcome| values(outcome.total(Split::Test))));
                let means = std::array::from_fn(|at| mean(by_seed.iter().map(|values| values[at])));
                rows.push(row(format!("Here: {network}, {}", pair.description), means));
            }
        }
        Ok(grid(
            &["System", "MUC F1", "B³ P", "B³ R", "CEAF-e F1", "Entities"],
            rows,
        ))
    }
}
