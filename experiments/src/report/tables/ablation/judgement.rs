//! Which differences stand out from the noise of documents, seeds and epochs.

use super::GROUPS;
use crate::report::tables::definitions::{Group, LEAST_SEEDS, TETRADS_BASELINE};
use crate::report::tables::findings::{Finding, signed};
use crate::report::tables::{Measured, Table};

const UNCONFIRMED: &str = "unconfirmed: too few seeds";
/// Each finding that the summary lists, and how its sentence opens.
const LISTS: [(&str, &str); 3] = [
    ("worse", "Clearly worse"),
    ("better", "Clearly better"),
    (UNCONFIRMED, "Unconfirmed, with too few seeds"),
];

impl Table<'_> {
    /// The gap between the baseline's best seed and its worst, if the row has too few seeds for
    /// its interval to cover that.
    pub(super) fn seed_gap(&self, row: &Measured<'_>) -> Option<f64> {
        let baseline = self.row(row.versus.as_ref()?.0)?;
        let scores = || baseline.by_seed.iter().copied();
        let gap = scores().reduce(f64::max)? - scores().reduce(f64::min)?;
        (has_few_seeds(row) && baseline.by_seed.len() > 1).then_some(gap)
    }

    pub(super) fn judge(&self, row: &Measured<'_>) -> Option<&'static str> {
        let (baseline, difference) = row.versus.as_ref()?;
        let is_within = |gap: f64| difference.estimate.abs() <= gap;
        Some(match self.finding(difference) {
            _ if self.catalogue.mentions(baseline) != row.mentions => "another task",
            _ if [difference.low, difference.high] == [0.0; 2] => "the same",
            Finding::TooFewDocuments => "too few documents to tell",
            Finding::Unclear => "unclear: the interval spans zero",
            _ if self.seed_gap(row).is_some_and(is_within) => "unclear: seeds differ as much",
            _ if has_few_seeds(row) => UNCONFIRMED,
            Finding::Better => "better",
            Finding::Worse => "worse",
        })
    }

    /// The differences that stand out, from the largest.
    pub(super) fn summary(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (group, heading) in GROUPS {
            let changed = || self.changed_rows(group);
            if changed().next().is_none() {
                continue;
            }
            let list = |(finding, opening): (&str, &str)| {
                let rows = changed().filter(|row| self.judge(row) == Some(finding));
                let mut rows = Vec::from_iter(
                    rows.filter_map(|row| Some((row, row.versus.as_ref()?.1.estimate))),
                );
                rows.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
                let named = |&(row, by): &(_, f64)| format!("{} ({})", self.label(row), signed(by));
                let named = Vec::from_iter(rows.iter().map(named)).join("; ");
                (!rows.is_empty()).then(|| format!("{opening}: {named}."))
            };
            let findings = Vec::from_iter(LISTS.into_iter().filter_map(list));
            let findings = if findings.is_empty() {
                "No difference is clear.".into()
            } else {
                findings.join(" ")
            };
            sentences.push(format!("{heading}. {findings}"));
        }
        sentences
    }

    /// A group's rows, but for one that is there only as the baseline of another.
    pub(super) fn changed_rows(&self, group: Group) -> impl Iterator<Item = &Measured<'_>> {
        (self.measured.iter())
            .filter(move |row| row.group == group && row.system != TETRADS_BASELINE)
    }

    pub(super) fn label(&self, row: &Measured<'_>) -> String {
        let change = Some(self.change(row)).filter(|c| !c.is_empty() && row.group != Group::Added);
        change.unwrap_or_else(|| row.system.into())
    }

    /// Whether training went on for long enough, as measured.
    pub(super) fn convergence(&self) -> String {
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
                .is_some_and(|r| r.spec.config.choose_epoch_by == row.system)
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
}

fn has_few_seeds(row: &Measured<'_>) -> bool {
    (row.compared_seeds as u64) < LEAST_SEEDS
}
