//! Whether each network merges entities or splits them, beside the paper's.

use anyhow::{Context, Result};
use triad_data::Split;
use triad_scoring::{Counts, Metric};

use super::StudyReport;
use super::statistics::{grid, mean};
use crate::config::Target;
use crate::config::study::NETWORKS;
use crate::report::page::Block;
use crate::report::tables::published::Published;

/// The response's entities over the key's.
fn entity_ratio(counts: &Counts) -> f64 {
    counts.response_entities() as f64 / counts.key_entities().max(1) as f64
}

impl StudyReport<'_> {
    pub(super) fn merging_finding(&self) -> Result<String> {
        let rows = Published::of(Target::Table3)?.rows;
        let [dyad, triad] = ["Dyad, window 40", "Triad, window 40"].map(|system| {
            let row = rows.iter().find(|row| row.system == system);
            row.map(|row| row.ceafe[1] / row.ceafe[0])
                .context("a row is not published")
        });
        let ratio = |system: &str| {
            let outcomes = self.outcomes(system).into_iter();
            mean(outcomes.map(|outcome| entity_ratio(&outcome.total(Split::Test))))
        };
        let tested = self.tested();
        let least = tested.iter().map(|pair| ratio(&pair.systems[0]));
        Ok(format!(
            "The paper's dyad merged too much: its scores imply {:.2} entities for each true one, \
             and its triad's {:.2}. No dyad that is scored on test here has fewer than {:.2}.",
            dyad?,
            triad?,
            least.fold(f64::INFINITY, f64::min)
        ))
    }

    /// The paper's rows beside ours, by the metrics that tell merging from splitting.
    pub(super) fn merging(&self) -> Result<Block> {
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
        for pair in &self.tested() {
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
