//! The report of `--html`.

use triad_data::{Report, ReportSide};
use triad_evaluation::{Evaluation, Scored};
use triad_scoring::{Difference, MistakeKind, Place, Singletons};

use super::arguments::Grouping;
use super::findings::{self, Measure};
use super::tables;

pub(super) fn page(evaluation: &Evaluation, differences: &[(Measure, Difference)]) -> String {
    let mut report = Report::new("Coreference report");
    let (key, response) = (&evaluation.key.name, &evaluation.responses[0].name);
    report.paragraph(&format!("Key: {key}. Response: {response}."));
    let mut tables = vec![tables::totals(evaluation)];
    tables.extend(tables::comparison(evaluation, differences));
    tables.extend(tables::mistakes(evaluation));
    for by in [Grouping::Genre, Grouping::Document] {
        tables.extend(Some(tables::groups(evaluation, by)).filter(|table| table.rows.len() > 2));
    }
    for table in tables {
        report.table(&table.heading, &table.rows, table.text_columns);
        table.notes.iter().for_each(|note| report.paragraph(note));
    }
    for document in &evaluation.documents {
        let (key, response) = sides(document, evaluation.singletons);
        report.comparison(&document.key, &summary(document), &key, &response);
    }
    report.finish()
}

fn summary(document: &Scored) -> String {
    let counts = findings::mistake_counts(std::slice::from_ref(document)).into_iter();
    let counts =
        counts.map(|(kind, counts)| format!("{} {}", counts.iter().sum::<usize>(), kind.name()));
    let (conll, counts) = (document.counts.conll(), Vec::from_iter(counts).join(", "));
    format!("CoNLL {conll:.2}. Mistakes: {counts}. The key is on the left.")
}

fn sides<'a>(document: &'a Scored, singletons: Singletons) -> (ReportSide<'a>, ReportSide<'a>) {
    let entities = [document.key.entities(), &document.response];
    let mut sides = entities.map(ReportSide::new);
    for (side, entities) in sides
        .iter_mut()
        .zip(entities)
        .filter(|_| singletons == Singletons::Drop)
    {
        let alone = (0..entities.len()).filter(|&at| entities[at].mentions().len() == 1);
        alone.for_each(|entity| side.label((entity, 0), "unscored"));
    }
    let [mut key, mut response] = sides;
    let index = |place: Place| (place.entity, place.mention);
    let near = document
        .mistakes
        .iter()
        .filter_map(|mistake| mistake.key.zip(mistake.response));
    for (in_key, in_response) in document.pairs.iter().copied().chain(near) {
        key.connect(index(in_key), in_response.entity);
        response.connect(index(in_response), in_key.entity);
    }
    for mistake in &document.mistakes {
        // A split is a link that the key has, and a merge one that the response has.
        if let Some(place) = mistake.key.filter(|_| mistake.kind != MistakeKind::Merge) {
            key.label(index(place), mistake.kind.name());
        }
        if let Some(place) = mistake
            .response
            .filter(|_| mistake.kind != MistakeKind::Split)
        {
            response.label(index(place), mistake.kind.name());
        }
    }
    (key, response)
}
