//! JSON lines with a text and character offsets.

use triad_data::{Document, MentionKind};

use crate::support::{assert_refused, quoted, source};

fn read(line: &str) -> Document {
    source(line).unwrap().documents()[0].document().clone()
}

fn sentences(document: &Document) -> Vec<String> {
    let sentences = document.sentences().iter();
    sentences
        .map(|span| document.words()[span.range()].join(" "))
        .collect()
}

#[test]
fn offsets_count_code_points() {
    let document = read(
        r#"{"id": 7, "text": "🙂 Zoe\u0308 lost her\u00a0key.\r\nShe found it.", "entities": [{"name": "Zoë",
        "mentions": [{"start": 2, "end": 6, "score": 0.5}, {"start": 12, "end": 15, "text": "her"},
        {"start": 22, "end": 25}]}, {"mentions": []}]}"#,
    );
    assert_eq!(document.id(), "7");
    assert_eq!(
        quoted(&document, document.entities()),
        [["Zoe\u{308}", "her", "She"]]
    );
    assert_eq!(
        sentences(&document),
        ["🙂 Zoe\u{308} lost her key .", "She found it ."]
    );
}

#[test]
fn no_word_or_sentence_runs_across_the_end_of_a_mention() {
    let document = read(
        r#"{"text": "Dr. Ames's boat sank. \"It's gone!\" She wept.", "clusters": [[[0, 8], [34, 39]], [[23, 25]]]}"#,
    );
    assert_eq!(
        quoted(&document, document.entities()),
        [vec!["Dr. Ames", "She"], vec!["It"]]
    );
    assert_eq!(
        sentences(&document),
        [
            "Dr. Ames 's boat sank .",
            "\" It 's gone ! \"",
            "She wept ."
        ]
    );
}

#[test]
fn utterances_are_joined_by_newlines_and_give_speakers() {
    let document = read(
        r#"{"utterances": [{"speaker": "A", "text": "I packed"}, {"speaker": "C", "text": ""}, {"text": "You did"}], "clusters": [[[0, 1], [10, 13]]]}"#,
    );
    assert_eq!(quoted(&document, document.entities()), [["I", "You"]]);
    let speakers = Vec::from_iter(document.speakers().unwrap().iter().map(Option::as_deref));
    assert_eq!(speakers, [Some("A"), Some("A"), None, None]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (line, words) in [
        (
            r#"{"text": "ab", "clusters": [[[0, 3]]]}"#,
            "out of range for a text of 2",
        ),
        (r#"{"text": "ab", "clusters": [[[2, 1]]]}"#, "out of range"),
        (r#"{"text": "a b", "clusters": [[[1, 2]]]}"#, "is blank"),
        (r#"{"text": "ab", "clusters": [[null]]}"#, "invalid JSON"),
        (
            r#"{"text": "🙂 a b", "clusters": [[[3, 5]]], "clusters_strings": [["a"]]}"#,
            "count code points",
        ),
        (
            r#"{"text": "a b", "entities": [{"mentions": [{"start": 0, "end": 1, "text": "b"}]}]}"#,
            "the text has `a`",
        ),
        (r#"{"text": "a b", "words": [[[0, 1]]]}"#, "leaves out `b`"),
        (
            r#"{"text": "a b", "words": [[[0, 3], [2, 3]]]}"#,
            "goes back",
        ),
        (r#"{"text": "a", "utterances": []}"#, "keep one"),
        (r#"{"text": "a", "id": []}"#, "`id`"),
        (r#"{"id": "x"}"#, "neither `text` nor"),
        (r#"["x", "a"]"#, "expected an object"),
        (r#"{"text": "a"#, "truncated"),
    ] {
        assert_refused(source(&format!("{{\"text\": \"\"}}\n\n{line}\n")), 3, words);
    }
}

#[test]
fn mentions_have_kinds_without_tags() {
    let document = read(
        r#"{"text": "She met Ilse Marr of the docks in the US with a man from Oslo", "clusters": [[[0, 3], [8, 30], [38, 40], [46, 61]]]}"#,
    );
    let kinds = Vec::from_iter(
        document.entities()[0]
            .mentions()
            .iter()
            .map(|mention| document.kind(mention)),
    );
    use MentionKind::{Name, Other, Pronoun};
    assert_eq!(kinds, [Pronoun, Name, Name, Other]);
}

#[test]
fn positions_of_words_are_not_taken_for_offsets() {
    let line = r#"{"doc_key": "d", "text": "Ilse hid", "sentences": [["Ilse", "hid"]], "clusters": [[[0, 1]]], "entities": []}"#;
    let document = read(line);
    assert_eq!(quoted(&document, document.entities()), [["Ilse hid"]]);
    let unnamed = line.replace("doc_key", "id").replace("entities", "other");
    assert_eq!(read(&unnamed), document);
    let doubts = |line| Vec::from_iter(source(line).unwrap().doubts());
    assert!(
        doubts(r#"{"text": "Ilse hid", "clusters": [[[0, 1]]]}"#)[0]
            .starts_with("file:1: the mention `I` cuts a word")
    );
    assert_eq!(
        doubts(r#"{"text": "Ilse's", "clusters": [[[0, 4]]]}"#),
        [""; 0]
    );
}
