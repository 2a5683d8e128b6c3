//! Scoring. Counts reach Python as JSON, in which they are added up and pickled.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use triad_data::{CorpusSplit, Locations, Split};
use triad_evaluation::{
    Diagnostics, Error, Evaluation, Level, MOST_COPIES, Settings, Side, Unpaired,
};
use triad_fetch::Fetcher;
use triad_scoring::{Counts, Extent, Matching, Metric, Rules, Scorer, Singletons};

use crate::errors::of_resolver;
use crate::job::Job;

/// The most diagnostics of one kind that are passed on.
const MAX_MESSAGES: usize = 20;

type Clusters = Vec<Vec<(usize, usize)>>;

#[pyfunction]
pub(crate) fn count_clusters(
    py: Python<'_>,
    documents: Vec<(Clusters, Clusters)>,
    keep_singletons: bool,
) -> PyResult<String> {
    let scorer = Scorer::default().singletons(singletons(keep_singletons));
    let count = move |(key, response): &(Clusters, Clusters)| {
        Ok((scorer.compare(&extents(key)?, &extents(response)?)).counts())
    };
    Job::run(py, move || {
        write(&documents.iter().map(count).sum::<PyResult<Counts>>()?)
    })
}

/// Only equality matters here, so it makes no difference whether a mention's end is inclusive.
fn extents(clusters: &Clusters) -> PyResult<Vec<Vec<Extent>>> {
    let mut copies = HashMap::new();
    for mention in clusters.iter().flatten() {
        let count = copies.entry(mention).or_insert(0);
        *count += 1;
        if *count > MOST_COPIES {
            return Err(PyValueError::new_err(format!(
                "the mention {mention:?} is over the limit of {MOST_COPIES} copies"
            )));
        }
    }
    let extent = |&(start, end): &(usize, usize)| Extent::from(start..end.saturating_add(1));
    Ok((clusters
        .iter()
        .map(|cluster| cluster.iter().map(extent).collect()))
    .collect())
}

/// Whether a key without a split is a corpus, and not a path.
#[pyfunction]
pub(crate) fn names_corpus(key: PathBuf) -> bool {
    CorpusSplit::meant_by(&key, None).is_some()
}

/// The counts, whether CorefUD's rules divide them, and any warnings.
#[pyfunction]
#[pyo3(signature = (files, keep_singletons, matching, unpaired, split))]
pub(crate) fn count_files(
    py: Python<'_>,
    files: (PathBuf, PathBuf),
    keep_singletons: bool,
    matching: &str,
    unpaired: &str,
    split: Option<&str>,
) -> PyResult<(String, bool, Vec<String>)> {
    let split = Split::ALL
        .into_iter()
        .find(|it| split == Some(it.to_string().as_str()));
    let corpus = match CorpusSplit::meant_by(&files.0, split) {
        Some(corpus) => {
            let fetcher = Fetcher::from_env().map_err(|cause| of_resolver(cause.into()))?;
            Some((corpus, Locations::from_env().with_fetcher(fetcher)))
        }
        None => None,
    };
    let mut settings = Settings::default();
    settings.singletons = singletons(keep_singletons);
    settings.matching = match matching {
        "partial" => Matching::Partial,
        "head" => Matching::Head,
        _ => Matching::Exact,
    };
    settings.unpaired = match unpaired {
        "skip" => Unpaired::Skip,
        "empty" => Unpaired::Empty,
        _ => Unpaired::Error,
    };
    Job::run(py, move || {
        let mut diagnostics = Diagnostics::default();
        let sides = match &corpus {
            Some((key, locations)) => {
                Side::read_with_corpus(key, locations, &[&files.1], &mut diagnostics)
            }
            None => Side::read_all(&files.0, &[&files.1], &mut diagnostics),
        };
        let total = sides.and_then(|sides| {
            let evaluation = Evaluation::new(&sides.0, &sides.1, settings, &mut diagnostics)?;
            Ok((evaluation.total(), evaluation.rules))
        });
        let (counts, rules) = total.map_err(|error| refusal(&error, &diagnostics))?;
        let warnings = texts(&diagnostics, Level::Warning);
        Ok((write(&counts)?, rules == Rules::Corefud, warnings))
    })
}

fn refusal(error: &Error, diagnostics: &Diagnostics) -> PyErr {
    let advice = match error {
        Error::Unpaired => {
            ": unpaired=\"skip\" leaves such documents out, and unpaired=\"empty\" counts the key's \
             as missed"
        }
        Error::NoHead { .. } => ": use CoNLL-U, or match=\"exact\"",
        _ => "",
    };
    let mut lines = texts(diagnostics, Level::Error);
    lines.push(format!("{error}{advice}"));
    PyValueError::new_err(lines.join("\n"))
}

fn texts(diagnostics: &Diagnostics, level: Level) -> Vec<String> {
    let mut texts = Vec::new();
    for (_, all) in diagnostics.kinds().filter(|&(found, _)| found == level) {
        texts.extend(all.iter().take(MAX_MESSAGES).cloned());
        let more = all.len().saturating_sub(MAX_MESSAGES);
        texts.extend((more > 0).then(|| format!("and {more} more like these")));
    }
    texts
}

#[pyfunction]
pub(crate) fn add_counts(one: &str, other: &str) -> PyResult<String> {
    write(&[read(one)?, read(other)?].into_iter().sum())
}

/// Each metric's recall, precision and F1, and the CoNLL score.
#[pyfunction]
pub(crate) fn scores_of(
    counts: &str,
    is_corefud: bool,
) -> PyResult<(HashMap<&'static str, [f64; 3]>, f64)> {
    let rules = match is_corefud {
        true => Rules::Corefud,
        false => Rules::Conll,
    };
    let counts = read(counts)?;
    let named = |&metric: &Metric| {
        let score = rules.score(&counts, metric);
        (metric.name(), [score.recall, score.precision, score.f1])
    };
    Ok((Metric::ALL.iter().map(named).collect(), counts.conll()))
}

fn singletons(are_kept: bool) -> Singletons {
    match are_kept {
        true => Singletons::Keep,
        false => Singletons::Drop,
    }
}

fn read(counts: &str) -> PyResult<Counts> {
    serde_json::from_str(counts).map_err(|cause| PyValueError::new_err(cause.to_string()))
}

fn write(counts: &Counts) -> PyResult<String> {
    serde_json::to_string(counts).map_err(|cause| PyValueError::new_err(cause.to_string()))
}
