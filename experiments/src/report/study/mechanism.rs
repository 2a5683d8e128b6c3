//! Whether a triad's scores are more consistent than a dyad's, and where they are more accurate.

use anyhow::Result;
use triad_data::Split;
use triad_scoring::Bootstrap;

use super::statistics::{Estimate, grid, mean, seed_count};
use super::{Answer, StudyReport};
use crate::config::study::Pair;
use crate::report::page::Block::{Heading, Paragraph};
use crate::report::tables::{Finding, signed};
use crate::store::diagnostics::{LinkCounts, PairCounts};

/// The numerator and the denominator of a percentage, from one document.
type Measure = fn(&PairCounts) -> [usize; 2];

const MEASURES: [(&str, Measure); 8] = [
    ("Violations of transitivity, %", |counts| {
        [counts.triples[1], counts.triples.iter().sum()]
    }),
    ("F1 of all links", |counts| f1(&counts.by_distance)),
    ("F1 at distances 1 to 5", |counts| {
        f1(&counts.by_distance[..1])
    }),
    ("F1 at distances 6 to 15", |counts| {
        f1(&counts.by_distance[1..2])
    }),
    ("F1 at distances 16 to 40", |counts| {
        f1(&counts.by_distance[2..])
    }),
    ("F1 for pronouns", |counts| f1(&counts.by_kind[..1])),
    ("F1 for names", |counts| f1(&counts.by_kind[1..2])),
    ("F1 for nominals", |counts| f1(&counts.by_kind[2..])),
];

const DEFINITIONS: &str = "All are measured on dev, before clustering. A pair is a link if the \
    paper's cut would join it. Three mentions within the window violate transitivity if exactly \
    two of their pairs are links, and the percentage is of the triples with at least two. A \
    pair's kind is that of its later mention. Training saw distances up to 15.";

fn f1(parts: &[LinkCounts]) -> [usize; 2] {
    let total = |at: usize| parts.iter().map(|part| part[at]).sum::<usize>();
    [2 * total(0), total(1) + total(2)]
}

impl StudyReport<'_> {
    pub(super) fn mechanism_answer(&self) -> Result<Option<Answer>> {
        let (study, mut blocks) = (self.study, Vec::new());
        if !self.has([&study.control]) {
            return Ok(None);
        }
        let pairs = [&study.base, &study.authors, &study.control].into_iter();
        let pairs = Vec::from_iter(pairs.chain(&study.best).filter(|&pair| self.has([pair])));
        for &pair in &pairs {
            let mut rows = Vec::new();
            for (name, measure) in MEASURES {
                let ([dyad, triad], difference) = self.measure(pair, measure)?;
                rows.push(vec![
                    name.into(),
                    format!("{dyad:.2}"),
                    format!("{triad:.2}"),
                    difference.to_string(),
                ]);
            }
            blocks.extend([
                Heading(format!(
                    "Setting: {}, with {}",
                    pair.description,
                    seed_count(self.seeds(&pair.systems))
                )),
                grid(&["Measure", "Dyad", "Triad", "Triad minus dyad"], rows),
            ]);
        }
        blocks.push(Paragraph(format!("{DEFINITIONS} {}", self.base_setting())));
        let (mut estimates, mut findings) = (Vec::new(), Vec::new());
        for pair in &pairs {
            let violations = self.measure(pair, MEASURES[0].1)?.1.difference;
            estimates.push(violations.estimate);
            let documents = self.sources.inputs.corpus.split(Split::Dev).len();
            findings.push(Finding::of(violations.low, violations.high, documents));
        }
        estimates.sort_by(f64::total_cmp);
        let count = |finding| findings.iter().filter(|&found| *found == finding).count();
        let settings = pairs.len();
        let verdict = match [Finding::Worse, Finding::Better].map(count) {
            [0, 0] => format!(
                "Violations of transitivity do not tell the networks apart in any of {settings} \
                 settings."
            ),
            [less, more] => format!(
                "The triad violates transitivity less often than the dyad in {less} of {settings} \
                 settings, and more often in {more}. Elsewhere the interval spans zero."
            ),
        };
        Ok(Some(Answer {
            findings: vec![format!(
                "{verdict} The triad's rate minus the dyad's runs from {} to {} points.",
                signed(estimates[0]),
                signed(estimates[pairs.len() - 1]),
            )],
            blocks,
            figure: None,
        }))
    }

    /// Both networks' means over seeds, and the triad's minus the dyad's.
    fn measure(&self, pair: &Pair, measure: Measure) -> Result<([f64; 2], Estimate)> {
        let documents = self.sources.inputs.corpus.split(Split::Dev).len();
        let seeds = self.seeds(&pair.systems);
        let mut parts: [Vec<Vec<[usize; 2]>>; 2] = Default::default();
        for (by_seed, system) in parts.iter_mut().zip(&pair.systems) {
            for record in self.records(system) {
                by_seed.push(
                    record
                        .diagnostics(documents)?
                        .dev
                        .iter()
                        .map(measure)
                        .collect(),
                );
            }
        }
        let percent = |network: usize, seed: usize, draw: &[usize]| {
            let (by_document, mut part, mut whole) = (&parts[network][seed], 0, 0);
            for &document in draw {
                part += by_document[document][0];
                whole += by_document[document][1];
            }
            100.0 * part as f64 / whole.max(1) as f64
        };
        let difference = Bootstrap::default().over_seeds(documents, seeds, |seed, draw| {
            percent(1, seed, draw) - percent(0, seed, draw)
        })?;
        let all = Vec::from_iter(0..documents);
        let means = [0, 1].map(|network| mean((0..seeds).map(|seed| percent(network, seed, &all))));
        Ok((means, Estimate { difference, seeds }))
    }
}
