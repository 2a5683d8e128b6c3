//! The figures that set the models of all three families side by side.

use anyhow::Result;
use triad_data::{Document, Split};

use super::{Figure, MODELS, SPAN_RANKING, Sources};
use crate::report::plot;

/// Span ranking's scores are of another task than the others'.
fn label(system: &str) -> String {
    match system {
        SPAN_RANKING => format!("{system}, predicted mentions"),
        _ => system.into(),
    }
}

pub(super) fn entity_sizes(sources: &Sources<'_>) -> Result<Option<Figure>> {
    let test = sources.inputs.corpus.split(Split::Test);
    let sizes = test.iter().flat_map(Document::clusters).map(|e| e.len());
    let mut series: Vec<(String, Vec<usize>)> = vec![("true".into(), sizes.collect())];
    for system in MODELS {
        let [_, test] = &sources.runs.outcome(system)?.predictions;
        let entities = test
            .iter()
            .flat_map(|prediction| &prediction.predicted_clusters);
        series.push((label(system), entities.map(Vec::len).collect()));
    }
    let alone = ["the key"]
        .into_iter()
        .chain(MODELS)
        .zip(&series)
        .map(|(name, (_, sizes))| {
            format!(
                "{} in {name}",
                sizes.iter().filter(|&&size| size == 1).count()
            )
        });
    let caption = format!("The dyads and triads have gold mentions. {}", sources.setup);
    let title = "Entity sizes on test";
    Ok(Some(Figure {
        name: "entity-sizes",
        title,
        finding: format!(
            "How each family splits and merges entities. Those with one mention number {}.",
            Vec::from_iter(alone).join(", ")
        ),
        image: plot::entity_sizes(title, &caption, &series)?,
    }))
}

pub(super) fn learning_curves(sources: &Sources<'_>) -> Result<Option<Figure>> {
    let (mut curves, mut peaks) = (Vec::new(), Vec::new());
    for (system, record) in MODELS
        .into_iter()
        .filter_map(|s| Some((s, sources.runs.record(s)?)))
    {
        let (epochs, chosen) = (&record.curve.epochs, record.curve.chosen);
        peaks.push(format!("{chosen} of {} for {system}", epochs.len()));
        curves.push(plot::Curve {
            name: label(system),
            loss: epochs.iter().map(|epoch| epoch.loss).collect(),
            dev: epochs.iter().map(|epoch| epoch.dev).collect(),
            chosen,
        });
    }
    let caption = format!(
        "The dyads and triads have gold mentions. The paper's networks, the -plus models and span \
         ranking each have a loss of their own kind, so only the shapes compare. {}",
        sources.setup
    );
    let title = "Learning curves";
    Ok(Some(Figure {
        name: "learning-curves",
        title,
        finding: format!("The best epoch on dev is {}.", peaks.join(", ")),
        image: plot::learning_curves(title, &caption, &curves)?,
    }))
}
