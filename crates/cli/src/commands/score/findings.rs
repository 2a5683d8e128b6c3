//! What the tables and the JSON both report.

use std::collections::BTreeMap;

use anyhow::Result;
use triad_data::{Entity, Mention, MentionKind};
use triad_evaluation::{Evaluation, Scored};
use triad_scoring::{Bootstrap, Counts, Difference, Metric, Mistake, MistakeKind, Place, Rules};

use super::arguments::Grouping;

/// A metric, or `None` for the CoNLL score.
pub(super) type Measure = Option<Metric>;

pub(super) fn measures() -> impl Iterator<Item = Measure> {
    Metric::ALL.iter().copied().map(Some).chain([None])
}

pub(super) fn f1(rules: Rules, counts: &Counts, measure: Measure) -> f64 {
    measure.map_or_else(|| counts.conll(), |metric| rules.score(counts, metric).f1)
}

/// The response's F1 less the other's, if there is another.
pub(super) fn differences(
    evaluation: &Evaluation,
    resamples: u32,
) -> Result<Vec<(Measure, Difference)>> {
    let Some(other) = &evaluation.other else {
        return Ok(Vec::new());
    };
    let response: Vec<Counts> = evaluation
        .documents
        .iter()
        .map(|document| document.counts.clone())
        .collect();
    let bootstrap = Bootstrap::default().resamples(resamples as usize);
    let difference = |measure| {
        let statistic = |counts: &Counts| f1(evaluation.rules, counts, measure);
        Ok((
            measure,
            bootstrap.difference_by(&response, other, statistic)?,
        ))
    };
    measures().map(difference).collect()
}

pub(super) struct Group<'a> {
    /// `None` for the documents that have no genre.
    pub name: Option<&'a str>,
    pub documents: usize,
    pub counts: Counts,
}

/// Documents in the key's order, or genres in the alphabet's.
pub(super) fn groups<'a>(evaluation: &Evaluation<'a>, by: Grouping) -> Vec<Group<'a>> {
    let mut groups = BTreeMap::new();
    for (index, document) in evaluation.documents.iter().enumerate() {
        let (order, name) = match by {
            Grouping::Document => (index, Some(document.source.document().id())),
            Grouping::Genre => (usize::from(document.genre.is_none()), document.genre),
        };
        let group = groups.entry((order, name)).or_insert_with(|| Group {
            name,
            documents: 0,
            counts: Counts::default(),
        });
        group.documents += 1;
        group.counts += &document.counts;
    }
    groups.into_values().collect()
}

/// A mistake's mentions, all over the key's words.
pub(super) struct Explained<'a> {
    pub kind: MistakeKind,
    pub key: Option<&'a Mention>,
    pub response: Option<&'a Mention>,
    pub antecedent: Option<&'a Mention>,
    pub form: MentionKind,
}

pub(super) fn explained<'a>(document: &'a Scored) -> impl Iterator<Item = Explained<'a>> {
    let (key, response) = (document.key.entities(), &*document.response);
    let mention_at = |entities: &'a [Entity], place: Option<Place>| {
        place.map(|place| &entities[place.entity].mentions()[place.mention])
    };
    document.mistakes.iter().map(move |mistake: &Mistake| {
        let side = if mistake.kind == MistakeKind::Split {
            key
        } else {
            response
        };
        let (key, response) = (
            mention_at(key, mistake.key),
            mention_at(response, mistake.response),
        );
        Explained {
            kind: mistake.kind,
            key,
            response,
            antecedent: mention_at(side, mistake.antecedent),
            form: key
                .or(response)
                .map_or(MentionKind::Other, |mention| document.key.kind(mention)),
        }
    })
}

/// For each kind of mistake, its number for each kind of mention.
pub(super) fn mistake_counts(documents: &[Scored]) -> Vec<(MistakeKind, Vec<usize>)> {
    let mut counts = BTreeMap::new();
    for mistake in documents.iter().flat_map(explained) {
        *counts.entry((mistake.kind, mistake.form)).or_insert(0) += 1;
    }
    let row = |&kind: &MistakeKind| {
        let count = |&form: &MentionKind| counts.get(&(kind, form)).copied().unwrap_or(0);
        (kind, MentionKind::ALL.iter().map(count).collect())
    };
    MistakeKind::ALL.iter().map(row).collect()
}
