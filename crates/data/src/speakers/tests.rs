use proptest::prelude::*;

use super::*;
use crate::Document;

/// Each quotation in the text is in braces.
#[track_caller]
fn assert_found(cases: &[&str]) {
    for marked in cases {
        let text = marked.replace(['{', '}'], "");
        let document = Document::from_text("", &text);
        let mut braces = Vec::new();
        for bytes in (quotations(&document).into_iter()).map(|span| document.layout().bytes(span)) {
            braces.extend([(bytes.start, false, '{'), (bytes.end, true, '}')]);
        }
        braces.sort_unstable();
        let mut found = text;
        (braces.iter().rev()).for_each(|&(at, _, brace)| found.insert(at, brace));
        assert_eq!(found, *marked);
    }
}

#[test]
fn every_kind_of_mark_pairs() {
    assert_found(&[
        "{\"Go,\"} she said, {\"now.\"}",
        "{“Go,”} she said ({\"now\"}).",
        "{'Go,'} she said, {'now.'} {‘No.’}",
        "{«Go,»} she said, {« now »}, {»or never«} {‹so›}.",
        "{``Go,''} she said, {`now.'} {„No.“}",
        "She said—{\"Go\"}—and left.",
    ]);
}

#[test]
fn quotations_nest() {
    assert_found(&[
        "{\"He said {'no'} to me.\"}",
        "{‘He said {“no, {‘never’}”} to me.’}",
        "{“He said {“no”} and {“never”} to me.”}",
        "{\"{'No,'} he said, {'never.'}\"}",
    ]);
}

#[test]
fn apostrophes_and_inch_signs_are_no_marks() {
    assert_found(&[
        "The boys' van isn't Tess' in '99, and rock 'n' roll is 'ere.",
        "{'The boys' van is goin' home,'} she said, {'to the 'ouse.'}",
        "{‘The boys’ van isn’t ’ere,’} she said of the girls’ one.",
        "The {'cats'} and the boys' dogs.",
        "A 12\" pipe, {\"a 6\" nail,\"} and a man of 6'2\" who is {\"over 40\"}.",
        "{\"The 'ouse,\"} he said, {\"of my aunt'.\"}",
        "He left 'ome.\n\n{'Why?'}",
    ]);
}

#[test]
fn a_quotation_runs_over_paragraphs() {
    assert_found(&[
        "{\"One.\n\n\"Two.\n\n\"Three,\"} she said.",
        "She said: {‘One.\n‘Two.’}\n{‘Yes.’}",
        "{“One.\n\nTwo.\n\nThree.”} So.",
        "{\"It was\nlate.\nWe all\nleft.\"}\n\nSo.",
    ]);
}

#[test]
fn a_missing_mark_spoils_only_its_paragraph() {
    assert_found(&[
        "{\"Go. She left.}\n\nA 12\" pipe fell. {\"Oh.\"}",
        "{“Go, she said.}\nHe sat.\n{“No.”}",
        "{\"Go, said Tove.}\n\n{\"No,\"} said Cor.",
        "Tove said, {\"Go.}\n\n{\"No,\"} said Cor.",
        "{“Go, she said.} {“Now.”}",
        "Go,\" she said. {\"Now.\"}",
    ]);
}

#[test]
fn a_tokenised_corpus_has_spaces_around_its_marks() {
    assert_found(&[
        "{\" Go , \"} she said , {\" now .\nOr never . \"}\n{\" No . \"}",
        "{' Go to the boys ' van .\nNow , '} she said .",
        "{`` Go .\nNow . ''}\nA 12 \" pipe fell .",
    ]);
}

#[test]
fn an_opening_mark_is_quoted_and_a_closing_mark_is_not() {
    let quoted = |text: &str| {
        let document = Document::from_text("", text);
        let words = document.words().iter().zip(quoted_words(&document));
        String::from_iter(words.filter_map(|(word, is_quoted)| is_quoted.then_some(word.as_str())))
    };
    assert_eq!(quoted("” a “ b ” c \" d \" e “ f"), "“b\"d“f");
    assert_eq!(quoted("\"a\n\n\"b\" c \"d\" e"), "\"a\"b\"d");
    assert_eq!(quoted("\"a 'b' c\" d"), "\"a'b'c");
}

#[test]
fn a_hundred_thousand_marks_nest_only_a_few_deep() {
    let text = "“a ".repeat(50_000) + &"b” ".repeat(50_000);
    assert_eq!(quotations(&Document::from_text("", text)).len(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quotations_never_cross(text in "([\"'“”‘’«»`.,]| |\n|\n\n|A|as|7|said){0,60}") {
        let found = quotations(&Document::from_text("", text));
        for (index, one) in found.iter().enumerate() {
            for other in &found[index + 1..] {
                prop_assert!(one.end() <= other.start() || one.contains(*other) && one != other);
            }
        }
    }
}
