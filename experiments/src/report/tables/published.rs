//! The figures of `published.toml`.

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::config::{Mentions, Target};

/// The corpus of every published figure.
pub(crate) const CORPUS: &str = "OntoNotes";

/// Those that belong in one table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Published {
    #[serde(rename = "row")]
    pub(crate) rows: Vec<Scores>,
    #[serde(rename = "ablation")]
    pub(crate) ablations: Vec<Ablation>,
}

/// On test.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scores {
    tables: Vec<String>,
    pub(crate) system: String,
    pub(crate) mentions: Mentions,
    /// Precision, recall and F1.
    pub(crate) muc: [f64; 3],
    pub(crate) b3: [f64; 3],
    pub(crate) ceafe: [f64; 3],
    pub(crate) conll: f64,
    pub(crate) entities: Option<usize>,
    pub(crate) citation: String,
}

/// On dev.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ablation {
    pub(crate) system: String,
    /// Our row that stands for it.
    pub(crate) beside: String,
    pub(crate) mentions: Mentions,
    pub(crate) conll: f64,
    /// From the single model.
    pub(crate) difference: Option<f64>,
    pub(crate) citation: String,
}

impl Published {
    pub(crate) fn of(table: Target) -> Result<Self> {
        let mut all: Self = toml::from_str(include_str!("../../../published.toml"))?;
        (all.rows).retain(|row| row.tables.contains(&table.to_string()));
        all.ablations.retain(|_| table == Target::Ablation);
        Ok(all)
    }

    pub(crate) fn difference(&self, beside: &str) -> Option<f64> {
        let row = self.ablations.iter().find(|row| row.beside == beside);
        row?.difference
    }
}

/// By how much the paper's triad beat its dyad at window 40.
pub(crate) fn triad_gain() -> Result<f64> {
    let rows = Published::of(Target::Table3)?.rows;
    let conll = |system: &str| {
        let row = rows.iter().find(|row| row.system == system);
        row.map(|row| row.conll)
            .with_context(|| format!("`{system}` is not published"))
    };
    Ok(conll("Triad, window 40")? - conll("Dyad, window 40")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_agree_with_each_other() {
        let rows = [Target::Table2, Target::Table3].map(|table| Published::of(table).unwrap().rows);
        assert_eq!(rows.each_ref().map(Vec::len), [8, 4]);
        for row in rows.iter().flatten() {
            // Lee et al. give one decimal place.
            let rounding = if row.system.starts_with("Lee") {
                0.1
            } else {
                0.02
            };
            let metrics = [row.muc, row.b3, row.ceafe];
            for [precision, recall, f1] in metrics {
                let mean = 2.0 * precision * recall / (precision + recall);
                let is_misprint = [precision, recall, f1] == [60.35, 71.77, 65.65];
                assert!(
                    (mean - f1).abs() < rounding || is_misprint,
                    "{}: {f1}",
                    row.system
                );
            }
            let mean = metrics.iter().map(|[_, _, f1]| f1).sum::<f64>() / 3.0;
            assert!((mean - row.conll).abs() < rounding, "{}", row.system);
        }
    }

    #[test]
    fn each_ablations_difference_is_from_the_single_model() {
        let ablations = Published::of(Target::Ablation).unwrap().ablations;
        assert_eq!(ablations.len(), 10);
        for row in &ablations[1..] {
            let difference = row.conll - ablations[0].conll;
            assert!(
                (difference - row.difference.unwrap()).abs() < 1e-9,
                "{}",
                row.system
            );
        }
    }
}
