//! The JSON lines of e2e-coref.

use serde_json::{Value, json};
use triad_data::{Cause, ClusterField, Document, Error, Span, read_e2e, read_file};

use crate::support::{assert_refused, content_error, ends, folder_of};

pub fn record() -> Value {
    json!({
        "doc_key": "nw/kayak_0",
        "sentences": [["Ilse", "paddled", "/."], ["She", "won"]],
        "speakers": [["-", "-", "-"], ["Bo", "Bo"]],
        "clusters": [[[3, 3], [0, 0]], []],
    })
}

fn in_subwords() -> Value {
    json!({
        "doc_key": "nw/kayak_0",
        "sentences": [["[CLS]", "Il", "##se", "paddle", "##d", "[SEP]"], ["[CLS]", ".", "She", "won", "[SEP]"]],
        "speakers": [["[SPL]", "-", "-", "-", "-", "[SPL]"], ["[SPL]", "-", "Bo", "Bo", "[SPL]"]],
        "subtoken_map": [0, 0, 0, 1, 1, 1, 1, 2, 3, 4, 4],
        "sentence_map": [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1],
        "clusters": [[[8, 8], [1, 2]]],
    })
}

fn with(mut record: Value, key: &str, value: Value) -> String {
    record[key] = value;
    record.to_string()
}

fn read(text: &str) -> Result<Vec<Document>, Error> {
    read_e2e(text.as_bytes(), "kayak.jsonl", ClusterField::Gold)
}

#[test]
fn spans_are_inclusive_and_count_across_sentences() {
    let document = &read(&record().to_string()).unwrap()[0];
    assert_eq!(
        (document.id(), document.genre()),
        ("nw/kayak_0", Some("nw"))
    );
    assert_eq!(document.words(), ["Ilse", "paddled", ".", "She", "won"]);
    assert_eq!(document.sentences(), [Span::new(0, 3), Span::new(3, 5)]);
    assert_eq!(
        document.speakers().unwrap()[2..4],
        [None, Some("Bo".into())]
    );
    assert_eq!(
        (document.entities().len(), ends(document)),
        (1, vec![vec![(0, 0), (3, 3)]])
    );
}

#[test]
fn speakers_and_clusters_are_optional() {
    let document = &read(r#"{"doc_key": "a", "sentences": [["Hi"], []]}"#).unwrap()[0];
    assert!(
        document.speakers().is_none() && document.tags().is_none() && document.genre().is_none()
    );
    assert_eq!(
        (document.sentences().len(), document.entities().len()),
        (1, 0)
    );
}

#[test]
fn subwords_and_indented_json_give_the_same_document() {
    let expected = read(&record().to_string()).unwrap();
    assert_eq!(read(&in_subwords().to_string()).unwrap(), expected);
    assert_eq!(read(&format!("\n{:#}\n\n", record())).unwrap(), expected);
}

#[test]
fn the_original_words_are_preferred_to_their_subwords() {
    let text = with(
        in_subwords(),
        "tokens",
        json!(["Ílse", "paddled", ".", "She", "won"]),
    );
    assert_eq!(read(&text).unwrap()[0].words()[0], "Ílse");
}

#[test]
fn a_prediction_is_read_only_when_the_field_is_named() {
    let text = with(record(), "predicted_clusters", json!([[[1, 2]]]));
    let predicted = |text: &str| read_e2e(text.as_bytes(), "p", ClusterField::Predicted);
    assert_eq!(ends(&predicted(&text).unwrap()[0]), [[(1, 2)]]);
    assert_eq!(ends(&read(&text).unwrap()[0]), [[(0, 0), (3, 3)]]);
    assert_refused(
        predicted(&record().to_string()),
        1,
        "no `predicted_clusters`",
    );
    let folder = folder_of(&[("p.jsonl", text)]);
    assert_eq!(
        content_error(read_file(folder.path().join("p.jsonl"))),
        (Some(1), Cause::AmbiguousClusters)
    );
}

#[test]
fn damage_is_reported_at_its_line() {
    let first = with(record(), "doc_key", json!("first"));
    let third = |line: &str| read(&format!("{first}\n\n{line}\n{}", record()));
    assert_refused(
        third(&with(record(), "clusters", json!([[[4, 5]]]))),
        3,
        "[4, 5] is out of range",
    );
    assert_refused(
        third(&with(record(), "clusters", json!([[[2, 1]]]))),
        3,
        "[2, 1] is out of range",
    );
    assert_refused(
        third(&with(record(), "clusters", json!([[[-1, 1]]]))),
        3,
        "-1",
    );
    assert_refused(
        third(&with(record(), "speakers", json!([["a"], ["b"]]))),
        3,
        "`speakers` has 1",
    );
    assert_refused(
        third(&with(in_subwords(), "subtoken_map", json!([0]))),
        3,
        "`subtoken_map` has 1",
    );
    let overlapping = json!([0, 0, 0, 1, 1, 1, 1, 0, 1, 2, 2]);
    assert_refused(
        third(&with(in_subwords(), "subtoken_map", overlapping)),
        3,
        "overlap",
    );
    assert_refused(third(r#"{"doc_key": "a"}"#), 3, "missing field `sentences`");
    assert_refused(third(r#"{"doc_key": "a", "sentences": [["#), 3, "truncated");
    assert_refused(third(&first), 3, "duplicate document id `first`");
}
