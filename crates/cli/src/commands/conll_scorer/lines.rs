//! The reference scorer's output, which scripts match by regular expression.

use triad_data::{Entity, Mention};
use triad_scoring::{Counts, Metric, Ratio, Tally};

const RULE_WIDTH: usize = 74;

pub(super) struct Scored {
    pub name: String,
    pub key: Vec<Entity>,
    pub response: Vec<Entity>,
    pub counts: Counts,
}

/// What is printed before the totals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Nothing,
    OneDocument,
    EveryDocument,
}

pub(super) fn totals(counts: &Counts, metric: Metric) -> String {
    let scores = match tally(counts, metric) {
        Some(tally) => format!("Coreference: {}", result(tally)),
        None => format!(
            "\nCoreference:\nCoreference links: {}Non-coreference links: {}BLANC: {}",
            result(counts.blanc_coref),
            result(counts.blanc_noncoref),
            blanc(counts),
        ),
    };
    let mentions = result(counts.mentions);
    format!("\n====== TOTALS =======\nIdentification of Mentions: {mentions}{scores}")
}

pub(super) fn document(document: &Scored, metric: Metric, detail: Detail) -> String {
    let Scored { name, counts, .. } = document;
    let listings = listing(name, &document.key) + &listing(name, &document.response);
    let mut out = match (detail, metric) {
        (Detail::OneDocument, _) => format!("{name}:\n{listings}"),
        (_, Metric::Blanc) => format!("{listings}:\n"),
        _ => format!("{listings}{name}:\n"),
    };
    let Tally { recall, precision } = counts.mentions;
    let (key, response, found) = (recall.denominator, precision.denominator, recall.numerator);
    // The original counts the key's repeats as invented.
    let (missed, invented) = (
        key - found,
        response - found + counts.bcub.recall.denominator - key,
    );
    out += &format!(
        "Total key mentions: {key}\nTotal response mentions: {response}\n\
         Strictly correct identified mentions: {found}\n\
         Partially correct identified mentions: 0\nNo identified: {missed}\nInvented: {invented}\n"
    );
    out + &tally(counts, metric).map(result).unwrap_or_default()
}

fn listing(name: &str, entities: &[Entity]) -> String {
    let mut out = format!("====> {name}:\nFile {name}:\n");
    for (number, entity) in entities.iter().enumerate() {
        let spans = entity.mentions().iter().filter_map(Mention::span);
        let spans: String = spans
            .map(|span| format!(" ({},{})", span.start(), span.last()))
            .collect();
        out += &format!("Entity {number}:{spans}\n");
    }
    out
}

/// BLANC has two tallies, and so `None`.
fn tally(counts: &Counts, metric: Metric) -> Option<Tally> {
    match metric {
        Metric::Muc => Some(counts.muc),
        Metric::Bcub => Some(counts.bcub),
        Metric::Ceafm => Some(counts.ceafm),
        Metric::Ceafe => Some(counts.ceafe),
        Metric::Lea => Some(counts.lea),
        _ => None,
    }
}

/// From fractions, since percentages would round differently before they are truncated.
fn blanc(counts: &Counts) -> String {
    let mut kinds = vec![counts.blanc_coref, counts.blanc_noncoref];
    kinds.retain(|tally| tally.recall.denominator > 0.0);
    let mean = |value: fn(Tally) -> f64| {
        kinds.iter().fold(0.0, |sum, &tally| sum + value(tally)) / kinds.len().max(1) as f64
    };
    let out_of_one = |numerator| Ratio {
        numerator,
        denominator: 1.0,
    };
    let recall = out_of_one(mean(|tally| tally.recall.value()));
    line(
        recall,
        out_of_one(mean(|tally| tally.precision.value())),
        mean(f1),
    )
}

fn result(tally: Tally) -> String {
    line(tally.recall, tally.precision, f1(tally))
}

fn f1(tally: Tally) -> f64 {
    let (recall, precision) = (tally.recall.value(), tally.precision.value());
    let harmonic_mean = Ratio {
        numerator: 2.0 * precision * recall,
        denominator: precision + recall,
    };
    harmonic_mean.value()
}

fn line(recall: Ratio, precision: Ratio, f1: f64) -> String {
    let percent = |share: f64| (share * 10_000.0).trunc() / 100.0;
    let ratio = |ratio: Ratio| {
        let (numerator, denominator) = (number(ratio.numerator), number(ratio.denominator));
        format!("({numerator} / {denominator}) {}%", percent(ratio.value()))
    };
    let (recall, precision, rule) = (ratio(recall), ratio(precision), "-".repeat(RULE_WIDTH));
    format!(
        "Recall: {recall}\tPrecision: {precision}\tF1: {}%\n{rule}\n",
        percent(f1)
    )
}

/// Rounded to Perl's 15 significant digits.
fn number(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}
