//! A response's mentions on the words of its key.

use triad_data::Error;

use crate::support::{assert_refused, quoted, source};

/// The words with a mention on the last but one.
fn conll(words: &str) -> String {
    let mut rows = Vec::from_iter(words.split(' ').map(|word| format!("{word}\t-\n")));
    let last_but_one = rows.len() - 2;
    rows[last_but_one] = rows[last_but_one].replace("\t-", "\t(1)");
    format!("#begin document d\n{}#end document\n", rows.concat())
}

/// The text of the response's mentions, and the disagreement on its words.
fn align(key: &str, response: &str) -> Result<(Vec<String>, String), Error> {
    let (key, response) = (source(key)?, source(response)?);
    let aligned = key.documents()[0].align(&response.documents()[0])?;
    let disagreement = aligned
        .disagreement
        .map(|disagreement| disagreement.to_string())
        .unwrap_or_default();
    Ok((
        quoted(&aligned.key, &aligned.response).concat(),
        disagreement,
    ))
}

const KEY: &str = "Ilse did n't sell the old red kayak .";

#[test]
fn an_extra_or_missing_word_is_an_error_at_its_line() {
    for (words, line, quoted) in [
        (
            "Ilse did n't ever sell the old red kayak .",
            5,
            "`ever` where the key has `sell` (file:5)",
        ),
        (
            "Ilse did n't sell the red kayak .",
            7,
            "`red` where the key has `old`",
        ),
        (
            "Ilse did n't sell the old red kayak",
            10,
            "no more words where the key has `.`",
        ),
        (
            "Ilse then did n't sell the old kayak .",
            3,
            "has 9 words, and the key 9",
        ),
    ] {
        assert_refused(align(&conll(KEY), &conll(words)), line, quoted);
    }
}

#[test]
fn placeholders_are_matched_by_position_with_a_warning() {
    let (mentions, disagreement) = align(&conll(KEY), &conll("Ilse _ _ _ _ _ _ _ _")).unwrap();
    assert_eq!(mentions, ["kayak"]);
    assert!(
        disagreement.starts_with("file:3: ") && disagreement.contains("8 of 9 words"),
        "{disagreement}"
    );
}

#[test]
fn other_words_for_the_same_text_are_matched_by_their_characters() {
    let (mentions, disagreement) =
        align(&conll(KEY), &conll("Ilse didn't sell the old red kayak .")).unwrap();
    assert_eq!(mentions, ["kayak"]);
    assert!(disagreement.contains("split differently"), "{disagreement}");
}

#[test]
fn a_raw_text_may_cut_the_words_of_the_key() {
    let raw =
        r#"{"text": "Ilse didn’t  sell the old red kayak.", "clusters": [[[0, 4], [18, 33]]]}"#;
    assert_eq!(
        align(&conll(KEY), raw).unwrap(),
        (vec!["Ilse".into(), "the old red kay".into()], String::new())
    );
    assert_eq!(align(raw, &conll(KEY)).unwrap().0, ["kayak"]);
    assert_refused(
        align(&conll(KEY), &raw.replace("red", "tan")),
        1,
        "`tan` where the key has `red` (file:8)",
    );
}

#[test]
fn a_prediction_without_words_takes_those_of_the_key() {
    let line = |last| format!(r#"{{"doc_key": "d", "predicted_clusters": [[[4, {last}]]]}}"#);
    assert_eq!(
        align(&conll(KEY), &line(7)).unwrap().0,
        ["the old red kayak"]
    );
    assert_refused(align(&conll(KEY), &line(9)), 1, "out of range for 9 words");
    assert_refused(align(&line(7), &line(7)), 1, "missing field `sentences`");
}
