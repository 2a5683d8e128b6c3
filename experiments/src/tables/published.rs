//! The rows of `published.toml`.

use anyhow::{Context, Result};
use serde::Deserialize;

/// The corpus of every published row.
pub(super) const CORPUS: &str = "OntoNotes";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Published {
    tables: Vec<String>,
    pub(super) system: String,
    pub(super) mentions: String,
    /// Precision, recall and F1.
    pub(super) muc: [f64; 3],
    pub(super) b3: [f64; 3],
    pub(super) ceafe: [f64; 3],
    pub(super) conll: f64,
    pub(super) entities: Option<usize>,
    pub(super) citation: String,
}

pub(super) fn rows(table: &str) -> Result<Vec<Published>> {
    #[derive(Deserialize)]
    struct File {
        row: Vec<Published>,
    }
    let mut file: File = toml::from_str(include_str!("../../published.toml"))?;
    file.row
        .retain(|row| row.tables.iter().any(|name| name == table));
    Ok(file.row)
}

/// By how much the paper's triad beat its dyad at window 40.
pub(super) fn triad_gain() -> Result<f64> {
    let rows = rows("table3")?;
    let conll = |system: &str| {
        let row = rows.iter().find(|row| row.system == system);
        row.map(|row| row.conll)
            .with_context(|| format!("`{system}` is not published"))
    };
    Ok(conll("Triad, window 40")? - conll("Dyad, window 40")?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_figures_agree_with_each_other() {
        let rows = ["table2", "table3"].map(|table| super::rows(table).unwrap());
        assert_eq!(rows.each_ref().map(Vec::len), [6, 4]);
        for row in rows.iter().flatten() {
            let metrics = [row.muc, row.b3, row.ceafe];
            for [precision, recall, f1] in metrics {
                let mean = 2.0 * precision * recall / (precision + recall);
                let is_misprint = [precision, recall, f1] == [60.35, 71.77, 65.65];
                assert!(
                    (mean - f1).abs() < 0.02 || is_misprint,
                    "{}: {f1}",
                    row.system
                );
            }
            let mean = metrics.iter().map(|[_, _, f1]| f1).sum::<f64>() / 3.0;
            assert!((mean - row.conll).abs() < 0.02, "{}", row.system);
        }
    }
}
