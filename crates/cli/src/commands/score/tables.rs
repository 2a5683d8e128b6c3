//! What each table holds, on a terminal and in the page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use triad_data::MentionKind;
use triad_evaluation::{Evaluation, shortened};
use triad_scoring::{Counts, Difference, Metric, MistakeKind, Singletons};

use super::arguments::{Grouping, MATCHINGS, RULES, name_in};
use super::findings::{self, Measure, f1, measures};
use super::table::Table;
use crate::console::counted;

/// With fewer, a bootstrap's interval is too narrow to trust.
const FEWEST_DOCUMENTS: usize = 10;
const EXAMPLES: usize = 5;

fn label(measure: Measure) -> &'static str {
    match measure {
        None => "CoNLL",
        Some(Metric::Mentions) => "Mentions",
        Some(Metric::Muc) => "MUC",
        Some(Metric::Bcub) => "B³",
        Some(Metric::Ceafm) => "CEAF-m",
        Some(Metric::Ceafe) => "CEAF-e",
        Some(Metric::Blanc) => "BLANC",
        Some(Metric::Lea) => "LEA",
        Some(other) => other.name(),
    }
}

fn percent(value: f64) -> String {
    format!("{value:.2}")
}

pub(super) fn totals(evaluation: &Evaluation) -> Table {
    let heading = format!(
        "{}, {} match, singletons {}, {} rules",
        counted(evaluation.documents.len(), "document"),
        name_in(&MATCHINGS, evaluation.matching),
        if evaluation.singletons == Singletons::Drop {
            "dropped"
        } else {
            "kept"
        },
        name_in(&RULES, evaluation.rules),
    );
    let mut table = Table::new(heading, ["Metric", "Recall", "Precision", "F1"], 1);
    let total = evaluation.total();
    for &metric in Metric::ALL {
        let score = evaluation.rules.score(&total, metric);
        table.add(
            label(Some(metric)),
            [score.recall, score.precision, score.f1].map(percent),
        );
    }
    table.add(
        label(None),
        [String::new(), String::new(), percent(total.conll())],
    );
    for (ids, fate) in [
        (&evaluation.left_out, "Left out, being on one side only"),
        (
            &evaluation.unanswered,
            "Scored as wholly missed, having no response",
        ),
    ] {
        let note = || format!("{fate}: {}.", counted(ids.len(), "document"));
        table.notes.extend((!ids.is_empty()).then(note));
    }
    table
}

pub(super) fn comparison(
    evaluation: &Evaluation,
    differences: &[(Measure, Difference)],
) -> Option<Table> {
    let (response, other): (_, Counts) =
        (evaluation.total(), evaluation.other.as_ref()?.iter().sum());
    let [name, other_name] = [0, 1].map(|at| &evaluation.responses[at].name);
    let header = ["F1", "Response", "Other", "Difference", "95% interval"];
    let mut table = Table::new(format!("{name} against {other_name}"), header, 1);
    for &(measure, difference) in differences {
        let Difference {
            estimate,
            low,
            high,
            ..
        } = difference;
        let [response, other] =
            [&response, &other].map(|counts| percent(f1(evaluation.rules, counts, measure)));
        table.add(
            label(measure),
            [
                response,
                other,
                format!("{estimate:+.2}"),
                format!("{low:+.2} to {high:+.2}"),
            ],
        );
    }
    let (_, conll) = differences.last()?;
    table.notes.push(match conll.estimate > 0.0 {
        _ if evaluation.documents.len() < FEWEST_DOCUMENTS => {
            format!(
                "With fewer than {FEWEST_DOCUMENTS} documents, the intervals cannot be trusted."
            )
        }
        _ if conll.spans_zero() => {
            "The CoNLL interval spans zero: neither is shown to be better.".into()
        }
        true => "By the CoNLL score, the response is better.".into(),
        false => "By the CoNLL score, the other is better.".into(),
    });
    Some(table)
}

pub(super) fn groups(evaluation: &Evaluation, by: Grouping) -> Table {
    let (heading, columns) = match by {
        Grouping::Document => ("F1 by document", ["Document", "Key mentions"]),
        Grouping::Genre => ("F1 by genre", ["Genre", "Documents"]),
    };
    let mut table = Table::new(heading, columns.into_iter().chain(measures().map(label)), 1);
    for group in findings::groups(evaluation, by) {
        let size = match by {
            Grouping::Document => group.counts.mentions.recall.denominator.to_string(),
            Grouping::Genre => group.documents.to_string(),
        };
        let scores =
            measures().map(|measure| percent(f1(evaluation.rules, &group.counts, measure)));
        table.add(
            group.name.unwrap_or("(unknown)"),
            [size].into_iter().chain(scores),
        );
    }
    table
}

/// Their numbers, and the commonest if there are any.
pub(super) fn mistakes(evaluation: &Evaluation) -> impl Iterator<Item = Table> {
    let forms = MentionKind::ALL.iter().map(|form| form.name());
    let header = ["Mistake", "Meaning"]
        .into_iter()
        .chain(forms)
        .chain(["all"]);
    let mut table = Table::new("Mistakes by kind of mention", header, 2);
    for (kind, counts) in findings::mistake_counts(&evaluation.documents) {
        let all = counts.iter().sum();
        let counts = counts
            .into_iter()
            .chain([all])
            .map(|count| count.to_string());
        table.add(
            kind.name(),
            [meaning(kind).to_owned()].into_iter().chain(counts),
        );
    }
    let examples = commonest(evaluation);
    std::iter::once(table).chain((examples.rows.len() > 1).then_some(examples))
}

fn meaning(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::Missing => "a mention that only the key has",
        MistakeKind::Extra => "a mention that only the response has",
        MistakeKind::Span => "a mention with the wrong ends",
        MistakeKind::Split => "an entity broken off at this mention",
        MistakeKind::Merge => "another entity joined at this mention",
        _ => "",
    }
}

fn commonest(evaluation: &Evaluation) -> Table {
    let mut counts = BTreeMap::new();
    for document in &evaluation.documents {
        for mistake in findings::explained(document) {
            let quote = |mention: Option<_>| {
                mention.map_or_else(String::new, |mention| {
                    format!("“{}”", shortened(&document.key.quote(mention)))
                })
            };
            let (key, response, earlier) = (
                quote(mistake.key),
                quote(mistake.response),
                quote(mistake.antecedent),
            );
            let example = match mistake.kind {
                MistakeKind::Span => format!("{response} for {key}"),
                MistakeKind::Split => format!("{key} apart from {earlier}"),
                MistakeKind::Merge => format!("{response} with {earlier}"),
                _ => key + &response,
            };
            *counts.entry((mistake.kind, example)).or_insert(0_usize) += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&((kind, _), count)| (kind, Reverse(count)));
    let mut table = Table::new("Commonest mistakes", ["Mistake", "Mention", "Times"], 2);
    for of_a_kind in counts.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        for ((kind, example), count) in of_a_kind.iter().take(EXAMPLES) {
            table.add(kind.name(), [example.clone(), count.to_string()]);
        }
    }
    table
}
