//! The output of `--json`. Without other flags it has only the scores.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use triad_data::{Mention, MentionKind};
use triad_evaluation::{Evaluation, Scored};
use triad_scoring::{Counts, Difference, Metric, Rules};

use super::arguments::{Arguments, Grouping};
use super::findings::{self, Measure};

/// An object whose keys stay in the order of a report.
struct Ordered(Vec<(&'static str, Value)>);

impl Serialize for Ordered {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

pub(super) fn line(
    evaluation: &Evaluation,
    differences: &[(Measure, Difference)],
    arguments: &Arguments,
) -> String {
    let rules = evaluation.rules;
    let mut fields = scores(rules, &evaluation.total());
    if !(evaluation.left_out.is_empty() && evaluation.unanswered.is_empty()) {
        let unpaired =
            json!({"left_out": evaluation.left_out, "scored_as_empty": evaluation.unanswered});
        fields.push(("unpaired", unpaired));
    }
    if let Some(other) = &evaluation.other {
        let named = differences
            .iter()
            .map(|(measure, difference)| (name(*measure), json!(difference)));
        let other = Ordered(scores(rules, &other.iter().sum()));
        fields.push((
            "comparison",
            json!({"other": other, "difference": Ordered(named.collect())}),
        ));
    }
    for (by, field, label) in [
        (Grouping::Genre, "by_genre", "genre"),
        (Grouping::Document, "by_document", "id"),
    ] {
        if arguments.by.contains(&by) {
            let groups = findings::groups(evaluation, by).into_iter().map(|group| {
                let mut fields = scores(rules, &group.counts);
                fields.push((label, json!(group.name)));
                fields
                    .extend((by == Grouping::Genre).then(|| ("documents", json!(group.documents))));
                json!(Ordered(fields))
            });
            fields.push((field, groups.collect()));
        }
    }
    if arguments.explain {
        fields.push(("mistake_counts", mistake_counts(&evaluation.documents)));
        fields.push((
            "mistakes",
            evaluation.documents.iter().flat_map(mistakes).collect(),
        ));
    }
    serde_json::to_string(&Ordered(fields)).expect("JSON values can be written") + "\n"
}

fn name(measure: Measure) -> &'static str {
    measure.map_or("conll", Metric::name)
}

fn scores(rules: Rules, counts: &Counts) -> Vec<(&'static str, Value)> {
    let score = |measure: Measure| match measure {
        Some(metric) => json!(rules.score(counts, metric)),
        None => json!(counts.conll()),
    };
    findings::measures()
        .map(|measure| (name(measure), score(measure)))
        .collect()
}

fn mistake_counts(documents: &[Scored]) -> Value {
    let mut object = Map::new();
    for (kind, counts) in findings::mistake_counts(documents) {
        let forms = MentionKind::ALL.iter().map(|form| form.name());
        object.insert(kind.name().into(), forms.zip(counts).collect());
    }
    object.into()
}

fn mistakes<'a>(document: &'a Scored) -> impl Iterator<Item = Value> + 'a {
    let mention = |mention: Option<&Mention>| {
        mention.map(|mention| {
            let words = mention.span().map(|span| [span.start(), span.last()]);
            json!({"words": words, "text": document.key.quote(mention)})
        })
    };
    findings::explained(document).map(move |mistake| {
        json!({
            "id": document.key.id(),
            "kind": mistake.kind.name(),
            "mention_kind": mistake.form.name(),
            "key": mention(mistake.key),
            "response": mention(mistake.response),
            "antecedent": mention(mistake.antecedent),
        })
    })
}
