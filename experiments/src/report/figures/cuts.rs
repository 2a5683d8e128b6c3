//! The score against the height at which the dendrogram is cut.

use anyhow::Result;
use triad_clustering::{Decoding, Linkage, PAPER_CUT, Search};

use super::{Figure, Sources, TUNED};
use crate::report::plot::{self, Line, LinePanel};

pub(super) fn draw(sources: &Sources<'_>) -> Result<Option<Figure>> {
    let (candidates, mut peaks) = (Search::TunedLinkage.candidates(), Vec::new());
    let mut panels = Vec::new();
    for &method in Linkage::ALL {
        let mut lines = Vec::new();
        for system in TUNED {
            let Some(scores) = &sources.runs.outcome(system)?.searched else {
                return Ok(None);
            };
            let point = |(decoding, &score): (&Decoding, &f64)| match *decoding {
                Decoding::Linkage { linkage, cut } if linkage == method => Some((cut, score)),
                _ => None,
            };
            lines.push(Line {
                name: system.trim_end_matches("-tuned").into(),
                points: candidates.iter().zip(scores).filter_map(point).collect(),
            });
        }
        let triad = lines
            .last()
            .into_iter()
            .flat_map(|line| line.points.iter().rev());
        let peak = triad.max_by(|one, other| one.1.total_cmp(&other.1));
        peaks.extend(
            peak.map(|(cut, score)| format!("{score:.2} with {method} linkage cut at {cut}")),
        );
        panels.push(LinePanel {
            heading: format!("{method} linkage"),
            x: "Cut (1 / affinity)",
            y: "CoNLL F1 on dev",
            lines,
            mark: Some((PAPER_CUT, format!("the paper's cut, {PAPER_CUT}"))),
        });
    }
    let title = "Score against the clustering cut";
    let caption = format!("Gold mentions. {}", sources.setup);
    Ok(Some(Figure {
        name: "clustering-cut",
        title,
        finding: format!("The triad's best dev scores are {}.", peaks.join(", ")),
        image: plot::lines(title, &caption, &panels)?,
    }))
}
