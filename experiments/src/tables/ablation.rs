//! The ablations for people: each difference beside its interval, the seeds and the slides.

use anyhow::Result;

use super::definitions::{Group, SPAN_RANKING, TRIAD};
use super::findings::{Finding, interval, signed};
use super::{Measured, Table, published};
use crate::catalogue::Mentions;
use crate::figures::Figure;
use crate::page::Align::{Left, Right};
use crate::page::Block::{self, Heading, Paragraph};
use crate::page::{Grid, Page};
use crate::plot::{self, DifferenceRow};

const GROUPS: [(Group, &str); 4] = [
    (Group::SpanRanking, "Span ranking"),
    (Group::Retrained, "The triad, trained again"),
    (Group::Decoded, "The triad's weights, decoded otherwise"),
    (Group::Added, "Added variants"),
];

/// The rows in which something stands in for what Lee et al. used.
const SUBSTITUTES: [&str; 3] = [
    "span-ranking-no-first-vectors",
    "span-ranking-no-second-vectors",
    "span-ranking-rules",
];

impl Table<'_> {
    pub(super) fn ablation_page(&self) -> Result<Page> {
        let mut blocks = self.opening();
        blocks.push(Paragraph(self.summary()));
        for (group, heading) in GROUPS {
            let rows = Vec::from_iter(self.measured.iter().filter(|row| row.group == group));
            if !rows.is_empty() {
                blocks.extend([Heading(heading.into()), self.grid(group, &rows)]);
                blocks.extend(self.notes(group)?.into_iter().map(Paragraph));
            }
        }
        blocks.extend([
            Heading("How to read it".into()),
            Paragraph(
                format!(
                    "Scores are CoNLL F1 on dev with the first seed. Each row's epoch and decoding \
                 were also chosen on dev, so all are a little high. Intervals are 95% paired \
                 bootstraps over the dev documents. A difference is called better or worse if its \
                 interval is clear of zero and, where the row was trained anew, its score lies \
                 outside those of its baseline's seeds. {} {}",
                    self.flatness(),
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
            (Some(text), ..) => text.clone(),
            (_, Some(members), _) => format!("an ensemble of {members}"),
            (.., Some(own)) if baseline.is_some_and(|b| window(b) != Some(own)) => {
                format!("window {own}")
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

    /// The lowest and the highest of the baseline's seeds, less its first, if the row has other
    /// weights and so could differ by chance as much.
    fn seed_range(&self, row: &Measured<'_>) -> Option<[f64; 2]> {
        let baseline = self.row(row.versus.as_ref()?.0)?;
        let model = |row: &Measured<'_>| Some(&self.catalogue.systems.get(row.system)?.model);
        let is_anew = model(row) != model(baseline) || self.runs.members(row.system).is_some();
        let changes = || (baseline.by_seed.iter()).map(|score| score - baseline.by_seed[0]);
        (is_anew && baseline.by_seed.len() > 1)
            .then(|| [changes().fold(0.0, f64::min), changes().fold(0.0, f64::max)])
    }

    fn judge(&self, row: &Measured<'_>) -> Option<&'static str> {
        let (baseline, difference) = row.versus.as_ref()?;
        let is_within = |[low, high]: [f64; 2]| (low..=high).contains(&difference.estimate);
        Some(match self.finding(difference) {
            _ if self.catalogue.mentions(baseline) != row.mentions => "another task",
            Finding::TooFewDocuments => "too few documents to tell",
            Finding::Unclear => "unclear: the interval spans zero",
            _ if self.seed_range(row).is_some_and(is_within) => {
                "unclear: another seed does as much"
            }
            Finding::Better => "better",
            Finding::Worse => "worse",
        })
    }

    /// The clear differences, from the largest.
    fn summary(&self) -> String {
        let mut sentences = Vec::new();
        for (group, heading) in GROUPS {
            let own = || (self.measured.iter()).filter(|row| row.group == group);
            if own().next().is_none() {
                continue;
            }
            let clear = |finding: &str| {
                let rows = own().filter(|row| self.judge(row) == Some(finding));
                let mut rows = Vec::from_iter(
                    rows.filter_map(|row| Some((row, row.versus.as_ref()?.1.estimate))),
                );
                rows.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
                let named = |&(row, by): &(_, f64)| format!("{} ({})", self.label(row), signed(by));
                let named = Vec::from_iter(rows.iter().map(named)).join("; ");
                (!rows.is_empty()).then(|| format!("Clearly {finding}: {named}."))
            };
            let findings = Vec::from_iter(["worse", "better"].into_iter().filter_map(clear));
            let findings = if findings.is_empty() {
                "No difference is clear.".into()
            } else {
                findings.join(" ")
            };
            sentences.push(format!("{heading}. {findings}"));
        }
        sentences.join(" ")
    }

    fn label(&self, row: &Measured<'_>) -> String {
        let change = Some(self.change(row)).filter(|c| !c.is_empty() && row.group != Group::Added);
        change.unwrap_or_else(|| row.system.into())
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
             make more mistakes.{}",
            published::CORPUS,
            String::from_iter(left_out),
        )
    }

    /// Whether training went on for long enough, as measured.
    fn flatness(&self) -> String {
        let late_gain = |row: &Measured<'_>| {
            let epochs = &self.runs.record(row.system)?.curve.epochs;
            let best = |count: usize| epochs[..count].iter().map(|e| e.dev).reduce(f64::max);
            Some((
                best(epochs.len())? - best(epochs.len() * 3 / 4)?,
                row.system.to_owned(),
            ))
        };
        let trained = self.measured.iter().filter(|row| {
            (self.runs.record(row.system))
                .is_some_and(|r| r.recipe.config.choose_epoch_by == row.system)
        });
        let mut gains = Vec::from_iter(trained.filter_map(late_gain));
        gains.sort_by(|one, other| one.0.total_cmp(&other.0));
        gains.last().map_or(String::new(), |(most, system)| {
            format!(
                "In the last quarter of its epochs, the median run's best dev score rose by {:.2}, \
                 and none rose by more than {most:.2} ({system}).",
                gains[gains.len() / 2].0
            )
        })
    }

    pub(super) fn ablation_figure(&self) -> Result<Figure> {
        let row = |row: &Measured<'_>| {
            let (baseline, difference) = row.versus.as_ref()?;
            let is_same_task = self.catalogue.mentions(baseline) == row.mentions;
            let against = if row.system == "tetrad-15" {
                ", against triads there"
            } else {
                ""
            };
            is_same_task.then(|| DifferenceRow {
                name: self.label(row) + against,
                estimate: difference.estimate,
                interval: [difference.low, difference.high],
                seeds: self.seed_range(row),
                published: self.published.difference(row.system),
            })
        };
        let groups = GROUPS.map(|(group, heading)| {
            let own = self.measured.iter().filter(|row| row.group == group);
            (heading, own.filter_map(row).collect())
        });
        let caption = format!(
            "Span ranking has {} mentions and the triad {} ones. † marks a substitute for what Lee \
             et al. used. Oracle mentions are another task, and are only in the table. {}",
            Mentions::Predicted,
            Mentions::Gold,
            self.setup
        );
        let title = "Ablation differences";
        Ok(Figure {
            name: "ablation",
            title,
            finding: "The same differences, drawn. One is clear if its bar misses the dashed line \
                      and its dot lies outside the shaded range of the seeds."
                .into(),
            image: plot::differences(title, &caption, &groups)?,
        })
    }
}
