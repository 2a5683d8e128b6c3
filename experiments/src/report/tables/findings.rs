//! What the differences between systems show, in words.

use anyhow::Result;
use triad_scoring::Difference;

use super::{Measured, Table, published};
use crate::report::page::Align::{Left, Right};
use crate::report::page::{Block, Grid};
use crate::run::shipped::SHIPPED;

/// With fewer documents than this, a bootstrap's interval is far too narrow to trust.
const MIN_DOCUMENTS: usize = 10;

/// Each triad that is judged, its dyad, and their setting.
const SETTINGS: [(&str, &str, &str); 3] = [
    (
        "triad-40",
        "dyad-40",
        "With the paper's method at window 40, the triad's gain over the dyad",
    ),
    (
        "triad-40-tuned",
        "dyad-40-tuned",
        "With clustering tuned on dev, the triad's gain",
    ),
    (
        "triad-plus",
        "dyad-plus",
        "With antecedent ranking, the triad's gain",
    ),
];

impl Table<'_> {
    /// What the table shows, a line for each comparison.
    pub(super) fn findings(&self) -> Result<Vec<String>> {
        Ok([
            self.shipped_findings()?,
            self.triad_findings()?,
            self.span_ranking_findings()?,
        ]
        .concat())
    }

    /// Each shipped model's score, and how much of it the English rules give.
    fn shipped_findings(&self) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for [model, without_rules] in SHIPPED {
            let shipped = |system| self.row(system).filter(|row| row.is_shipped);
            let (Some(with), Some(without)) = (shipped(model), shipped(without_rules)) else {
                continue;
            };
            let gain = self
                .runs
                .difference(model, without_rules, self.definition.split)?;
            sentences.push(format!(
                "The shipped model {model} scores {:.2} with predicted mentions, and {:.2} without \
                 the English rules, which add {} ({}).",
                with.counts.conll(),
                without.counts.conll(),
                signed(gain.estimate),
                interval(&gain)
            ));
        }
        Ok(sentences)
    }

    /// Says plainly whether the paper's effect shows.
    fn triad_findings(&self) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for (triad, dyad, setting) in SETTINGS {
            let difference = self.runs.difference(triad, dyad, self.definition.split)?;
            let finding = match self.finding(&difference) {
                Finding::Better => "shows here",
                Finding::Unclear => "does not show here",
                Finding::Worse => "does not show here, and the triad is worse",
                Finding::TooFewDocuments => "cannot be judged on so few documents",
            };
            let (estimate, interval) = (signed(difference.estimate), interval(&difference));
            sentences.push(format!("{setting} {finding}: {estimate} ({interval})."));
        }
        sentences[0] += &format!(" In the paper it is {}.", signed(published::triad_gain()?));
        Ok(sentences)
    }

    /// Span ranking against the triad paper's networks at their best, on the same mentions.
    fn span_ranking_findings(&self) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for (ranker, mentions, suffix) in [
            ("span-ranking-gold", "On gold mentions", ""),
            ("span-ranking", "On predicted mentions", "-predicted"),
        ] {
            let rivals = ["dyad-40", "triad-40", "dyad-40-tuned", "triad-40-tuned"];
            let rivals = (rivals.iter()).filter_map(|name| self.row(&format!("{name}{suffix}")));
            let best = rivals.max_by(|one, other| one.dev_conll.total_cmp(&other.dev_conll));
            let (Some(_), Some(Measured { system: rival, .. })) = (self.row(ranker), best) else {
                return Ok(Vec::new());
            };
            let difference = self.runs.difference(ranker, rival, self.definition.split)?;
            let (estimate, interval) = (signed(difference.estimate), interval(&difference));
            sentences.push(format!(
                "{mentions}, span ranking differs by {estimate} ({interval}) from {rival}, the best \
                 on dev of the triad paper's systems."
            ));
        }
        Ok(sentences)
    }

    pub(super) fn differences(&self) -> Block {
        let cells = |row: &Measured<'_>| {
            let (baseline, difference) = row.versus.as_ref()?;
            let finding = match self.finding(difference) {
                _ if self.catalogue.mentions(baseline) != row.mentions => "another task",
                Finding::Better => "better",
                Finding::Unclear => "no clear difference: the interval spans zero",
                Finding::Worse => "worse",
                Finding::TooFewDocuments => "too few documents to tell",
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

    pub(super) fn finding(&self, difference: &Difference) -> Finding {
        Finding::of(
            difference.low,
            difference.high,
            self.inputs.corpus.split(self.definition.split).len(),
        )
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Finding {
    Better,
    Unclear,
    Worse,
    TooFewDocuments,
}

impl Finding {
    /// Judged on the bounds as they are printed, to two places.
    pub(crate) fn of(low: f64, high: f64, documents: usize) -> Self {
        if documents < MIN_DOCUMENTS {
            Self::TooFewDocuments
        } else if low >= 0.005 {
            Self::Better
        } else if high <= -0.005 {
            Self::Worse
        } else {
            Self::Unclear
        }
    }
}

pub(crate) fn signed(value: f64) -> String {
    format!("{value:+.2}").replace('-', "−")
}

pub(crate) fn interval(difference: &Difference) -> String {
    format!("{} to {}", signed(difference.low), signed(difference.high))
}

#[cfg(test)]
mod tests {
    use super::Finding;

    #[test]
    fn a_finding_needs_enough_documents_and_an_interval_clear_of_zero() {
        for (low, high, documents, finding) in [
            (0.1, 2.0, 10, Finding::Better),
            (-2.0, -0.1, 10, Finding::Worse),
            (-0.1, 2.0, 10, Finding::Unclear),
            (0.001, 2.0, 10, Finding::Unclear),
            (7.0, 7.0, 9, Finding::TooFewDocuments),
        ] {
            assert_eq!(Finding::of(low, high, documents), finding);
        }
    }
}
