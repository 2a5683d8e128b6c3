//! The ablations for people: each difference beside its interval, the seeds and the published figure.

mod judgement;

use anyhow::Result;

use super::definitions::{Group, SPAN_RANKING, TETRADS_BASELINE, TRIAD};
use super::findings::{interval, signed};
use super::{Measured, Table, opening, published};
use crate::report::figures::Figure;
use crate::report::page::Align::{Left, Right};
use crate::report::page::Block::{self, Heading, Paragraph};
use crate::report::page::{Grid, Page};
use crate::report::plot::{self, DifferenceRow};

const GROUPS: [(Group, &str); 4] = [
    (Group::SpanRanking, "Span ranking"),
    (Group::Retrained, "The triad, retrained"),
    (Group::Decoded, "The triad, with other decoding"),
    (Group::Added, "Added variants"),
];

/// The rows in which something stands in for what Lee et al. used.
const SUBSTITUTES: [&str; 3] = [
    "span-ranking-no-first-vectors",
    "span-ranking-no-second-vectors",
    "span-ranking-rules",
];

const NO_ATTENTION: &str = "span-ranking-no-attention";
const COSINE_NOTE: &str =
    " ‡ This also removes the cosine similarity of heads, which Lee et al. do not have.";

impl Table<'_> {
    pub(super) fn ablation_page(&self) -> Result<Page> {
        let mut blocks = opening(self.setup, self.inputs);
        blocks.push(Block::List(self.summary()));
        for (group, heading) in GROUPS {
            let rows = Vec::from_iter(self.measured.iter().filter(|row| row.group == group));
            if !rows.is_empty() {
                blocks.extend([Heading(heading.into()), self.grid(group, &rows)]);
                blocks.extend(self.notes(group)?.into_iter().map(Paragraph));
            }
        }
        blocks.extend(self.added());
        blocks.extend([
            Heading("How to read it".into()),
            Paragraph(
                format!(
                    "Scores are CoNLL F1 on dev with the first seed. Each row's epoch and decoding \
                 were also chosen on dev, so all are a little high. A difference is the mean over \
                 the seeds that a row shares with its baseline, and its interval is a 95% paired \
                 bootstrap over the dev documents and those seeds. It is called better or worse \
                 only with at least three seeds, and an interval that is clear of zero. {} {}",
                    self.convergence(),
                    self.credit(),
                )
                .trim_end()
                .into(),
            ),
        ]);
        Ok(Page {
            label: self.definition.label.into(),
            title: self.definition.title.into(),
            blocks,
        })
    }

    /// How a row differs from its baseline.
    pub(super) fn change(&self, row: &Measured<'_>) -> String {
        let window = |system| self.catalogue.systems.get(system)?.window;
        let baseline = row.versus.as_ref().map(|&(baseline, _)| baseline);
        let described = self.catalogue.descriptions.get(row.system);
        match (described, self.runs.members(row.system), window(row.system)) {
            (Some(text), ..) if SUBSTITUTES.contains(&row.system) => format!("{text} †"),
            (Some(text), ..) if row.system == NO_ATTENTION && self.has_cosine() => {
                format!("{text} ‡")
            }
            (Some(text), ..) => text.clone(),
            (_, Some(members), _) => format!("an ensemble of {members}"),
            (.., Some(size)) if baseline.is_some_and(|b| window(b) != Some(size)) => {
                format!("window {size}")
            }
            _ => String::new(),
        }
    }

    fn grid(&self, group: Group, rows: &[&Measured<'_>]) -> Block {
        let mut columns = vec![("System", Left), ("Change", Left), ("Mentions", Left)];
        columns.extend([("Epoch", Right), ("Decoding", Left), ("CoNLL", Right)]);
        columns.extend([
            ("Over seeds", Right),
            ("Against", Left),
            ("Difference", Right),
        ]);
        columns.extend([("Interval", Right), ("Published", Right), ("Finding", Left)]);
        let cells = |row: &&Measured<'_>| {
            let versus = row.versus.as_ref();
            let spread = |(mean, deviation)| format!("{mean:.2} ± {deviation:.2}");
            let published = self.published.difference(row.system);
            [
                Some(row.system.to_owned()),
                Some(self.change(row)),
                Some(row.mentions.to_string()),
                Some(row.epoch_cell()),
                row.decoding.map(|decoding| decoding.to_string()),
                Some(format!("{:.2}", row.counts.conll())),
                row.over_seeds().map(spread),
                versus.map(|&(baseline, _)| baseline.to_owned()),
                versus.map(|(_, difference)| signed(difference.estimate)),
                versus.map(|(_, difference)| interval(difference)),
                published.map(|value| format!("{value:+.1}").replace('-', "−")),
                self.judge(row).map(String::from),
            ]
            .map(Option::unwrap_or_default)
            .into()
        };
        let rows = rows.iter().map(cells).collect();
        let unwanted: &[&str] = match group {
            Group::SpanRanking => &["Decoding", "Against"],
            Group::Retrained => &["Mentions", "Decoding", "Published"],
            Group::Decoded => &["Mentions", "Epoch", "Against", "Published"],
            Group::Added | Group::Scores => &["Published"],
        };
        Block::Grid(Grid { columns, rows }.without(unwanted))
    }

    fn notes(&self, group: Group) -> Result<Vec<String>> {
        Ok(match group {
            Group::SpanRanking => vec![
                format!("{} {}", self.seeds(SPAN_RANKING), self.singletons()),
                self.substitutes(),
                self.span_departures()?,
            ],
            Group::Retrained => vec![format!(
                "{} All rows have gold mentions and the paper's decoding. triad-15 has the weights \
                 of triad-40, and is the baseline of the tetrads.",
                self.seeds(TRIAD)
            )],
            Group::Decoded => vec![
                "All rows have gold mentions and the weights of triad-40, and are compared with \
                 triad-40-tuned, which pools by the mean at window 40 and chooses its linkage and \
                 cut on dev."
                    .into(),
            ],
            Group::Added | Group::Scores => Vec::new(),
        })
    }

    fn seeds(&self, system: &str) -> String {
        let scores = self.row(system).into_iter().flat_map(|row| &row.by_seed);
        let scores = Vec::from_iter(scores.map(|score| format!("{score:.2}")));
        format!(
            "With seeds 1 to {}, {system} scores {}.",
            scores.len(),
            scores.join(", ")
        )
    }

    fn substitutes(&self) -> String {
        let citation = self
            .published
            .ablations
            .first()
            .map_or("", |row| &row.citation);
        let left_out = self
            .definition
            .left_out
            .iter()
            .map(|system| format!(" The corpus has no trees, so {system} is left out."));
        format!(
            "Published differences are on the dev set of {}, from {citation}. † marks a \
             substitute: the first and second vectors named above stand in for GloVe and \
             Turian's, and rules over the corpus's own trees stand in for a parser, which would \
             make more mistakes.{}{}",
            published::CORPUS,
            if self.has_cosine() { COSINE_NOTE } else { "" },
            String::from_iter(left_out),
        )
    }

    pub(super) fn ablation_figure(&self) -> Result<Figure> {
        let row = |row: &Measured<'_>| {
            let (baseline, difference) = row.versus.as_ref()?;
            let is_same_task = self.catalogue.mentions(baseline) == row.mentions;
            let against = if *baseline == TETRADS_BASELINE {
                ", against triads there"
            } else {
                ""
            };
            is_same_task.then(|| DifferenceRow {
                name: self.label(row) + against,
                estimate: difference.estimate,
                interval: [difference.low, difference.high],
                seeds: self.seed_gap(row).map(|gap| [-gap, gap]),
                published: self.published.difference(row.system),
            })
        };
        let groups = GROUPS
            .map(|(group, heading)| (heading, self.changed_rows(group).filter_map(row).collect()));
        let caption = format!(
            "Span ranking has predicted mentions and the triad gold ones. Oracle mentions are \
             another task, and are only in the table. † marks a substitute for what Lee et al. \
             used.{} {}",
            if self.has_cosine() { COSINE_NOTE } else { "" },
            self.setup
        );
        let title = "Ablation differences";
        let axis = "Difference from the baseline in CoNLL F1 on dev";
        Ok(Figure {
            name: "ablation",
            title,
            finding: "The same differences, drawn. A grey band marks a row with too few seeds to \
                      judge. Any other is clear if its bar misses the dashed line."
                .into(),
            image: plot::differences(title, axis, &caption, &groups)?,
        })
    }
}
