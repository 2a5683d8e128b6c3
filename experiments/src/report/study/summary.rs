//! The study's figure of every gain, and its CSV of every run.

use anyhow::Result;
use triad_data::Split;

use super::statistics::seed_count;
use super::{StudyReport, seeds};
use crate::config::study::Pair;
use crate::report::figures::Figure;
use crate::report::plot::{self, DifferenceRow};
use crate::report::tables::published;

impl StudyReport<'_> {
    pub(super) fn summary_figure(&self, tested: &[&Pair]) -> Result<Figure> {
        let paper = published::triad_gain()?;
        let rows = |pairs: &[&Pair], split| {
            let row = |pair: &&Pair| {
                let gain = self.gain(pair, split)?;
                Ok(DifferenceRow {
                    name: format!("{}, {}", pair.description, seed_count(gain.seeds)),
                    estimate: gain.difference.estimate,
                    interval: [gain.difference.low, gain.difference.high],
                    seeds: None,
                    published: (pair.systems == seeds::headline().systems).then_some(paper),
                })
            };
            pairs.iter().map(row).collect::<Result<Vec<_>>>()
        };
        let groups = [
            ("By treatment, on test", rows(tested, Split::Test)?),
            ("By training data, on dev", rows(&self.sizes(), Split::Dev)?),
        ];
        let title = "The triad's gain over the dyad";
        let caption = format!("{} {}", self.base_setting(), self.sources.setup);
        let axis = "Triad minus dyad, in CoNLL F1";
        Ok(Figure {
            name: "study",
            title,
            finding: "The triad is ahead where a bar lies to the right of the dashed line.".into(),
            image: plot::differences(title, axis, &caption, &groups)?,
        })
    }

    /// A row for each system and seed.
    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["system", "seed", "dev_conll", "test_conll", "decoding"])?;
        for system in self.study.shared.0.keys().chain(self.study.own.0.keys()) {
            for (outcome, seed) in self.outcomes(system).into_iter().zip(1..) {
                let [dev, test] = [Split::Dev, Split::Test].map(|split| {
                    let is_scored = !outcome.by_document(split).is_empty();
                    is_scored.then(|| format!("{:.2}", outcome.total(split).conll()))
                });
                let decoding = outcome.decoding.map(|decoding| decoding.to_string());
                writer.serialize((system, seed, dev, test, decoding))?;
            }
        }
        Ok(writer.into_inner()?)
    }
}
