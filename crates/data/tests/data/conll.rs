//! CoNLL-2012 and its dialects.

use triad_data::{Cause, Document, Error, Span, read_conll};

use crate::support::{assert_refused, content_error, ends};

pub const FULL: &str = "\
#begin document (bc/radio/07); part 002
bc/radio/07   2   0   Ilse    NNP   (TOP(S(NP*)  -     -   -  Host  (PERSON)  (ARG0*)  (4)
bc/radio/07   2   1   sold    VBD   (VP*         sell  01  -  Host  *         (V*)     -
bc/radio/07   2   2   her     PRP$  (NP*         -     -   -  Host  *         (ARG1*   (9|(4)
bc/radio/07   2   3   kayak   NN    *))          -     -   -  Host  *         *)       9)
bc/radio/07   2   4   /.      .     *))          -     -   -  Host  *         *        -

bc/radio/07   2   0   -LRB-   -LRB- (TOP(X*      -     -   -  -     *         -
bc/radio/07   2   1   ``      ``    *            -     -   -  -     *         -
bc/radio/07   2   2   (7)     LS    *))          -     -   -  -     *         (9)

#end document
";

fn read(text: &str) -> Result<Vec<Document>, Error> {
    read_conll(text.as_bytes(), "folder/notes.conll")
}

fn one(text: &str) -> Document {
    let [document] = read(text).unwrap().try_into().unwrap();
    document
}

/// A document of word and coreference, with its first word on line 2.
fn minimal(cells: &str) -> String {
    let rows: String = cells
        .split(' ')
        .map(|cell| format!("word\t{cell}\n"))
        .collect();
    format!("#begin document m\n{rows}#end document\n")
}

#[test]
fn every_column_of_the_shared_task_is_read() {
    let document = one(FULL);
    assert_eq!(
        (document.id(), document.genre()),
        ("bc/radio/07_2", Some("bc"))
    );
    assert_eq!(
        document.words(),
        ["Ilse", "sold", "her", "kayak", ".", "(", "\"", "(7)"]
    );
    assert_eq!(document.sentences(), [Span::new(0, 5), Span::new(5, 8)]);
    assert_eq!(document.tags().unwrap()[4..6], [".", "-LRB-"]);
    assert_eq!(
        document.speakers().unwrap()[4..6],
        [Some("Host".into()), None]
    );
    assert_eq!(ends(&document), [[(0, 0), (2, 2)], [(2, 3), (7, 7)]]);
    let phrases = document.constituents().unwrap().iter();
    let phrases: Vec<_> = phrases
        .map(|phrase| format!("{} {:?}", phrase.label, phrase.span))
        .collect();
    assert_eq!(
        phrases,
        [
            "TOP 0..5", "S 0..5", "NP 0..1", "VP 1..4", "NP 2..4", "TOP 5..8", "X 5..8"
        ]
    );
    assert!(document.dependencies().is_none() && document.addressees().is_none());
}

#[test]
fn spacing_and_comments_change_nothing() {
    let tabs: Vec<_> = (FULL.lines())
        .map(|line| match line.starts_with('#') {
            true => line.to_owned(),
            false => line.split_whitespace().collect::<Vec<_>>().join("\t"),
        })
        .collect();
    for variant in [
        tabs.join("\n"),
        tabs.join("\t\n"),
        tabs.join("  \n"),
        FULL.replace('\n', "\n\n"),
        FULL.replace('\n', "\n# a remark\n"),
        FULL.replace("  (4)", "\t(4)"),
        FULL.replace("#begin", "\n# Begin"),
    ] {
        assert_eq!(one(&variant), one(FULL), "{variant}");
    }
}

#[test]
fn each_part_is_a_document_with_its_own_entities() {
    let documents = read(&(FULL.to_owned() + &FULL.replace("part 002", "part 010"))).unwrap();
    assert_eq!(documents[1].id(), "bc/radio/07_10");
    assert_eq!(documents[0].clusters(), documents[1].clusters());
}

#[test]
fn brackets_pair_as_in_the_reference_scorer() {
    assert_eq!(ends(&one(&minimal("(0 - 0)|(0 - 0)"))), [[(0, 4), (2, 2)]]);
    assert_eq!(ends(&one(&minimal("(0 (0 0) 0)"))), [[(0, 3), (1, 2)]]);
    assert_eq!(ends(&one(&minimal("(0 (1 0) 1)"))), [[(0, 2)], [(1, 3)]]);
    assert_eq!(
        ends(&one(&minimal("(3(2 2)(4) 3)"))),
        [[(0, 1)], [(0, 2)], [(1, 1)]]
    );
}

#[test]
fn a_repeated_span_stays_in_the_entities_and_leaves_the_clusters() {
    let document = one(&minimal("(1) (2)|(1)|(1) (2)"));
    let sizes: Vec<_> = document
        .entities()
        .iter()
        .map(|entity| entity.mentions().len())
        .collect();
    assert_eq!(sizes, [3, 2]);
    assert_eq!(ends(&document), [vec![(0, 0), (1, 1)], vec![(2, 2)]]);
}

#[test]
fn an_empty_last_column_survives_trimming_and_spaces() {
    let row = |number, word, cell| format!("b\t0\t{number}\t{word}\t{}{cell}\n", "_\t".repeat(8));
    let rows = [
        row(0, "Ada", "(0)"),
        row(1, "ran", ""),
        "\n".into(),
        row(0, "_", ""),
    ]
    .concat();
    let text = format!("#begin document (b); part 0\n{rows}#end document\n");
    for variant in [
        text.clone(),
        text.replace("\t\n", "\n"),
        text.replace('\t', " "),
    ] {
        let document = one(&variant);
        assert_eq!(document.words(), ["Ada", "ran", "_"]);
        assert_eq!(ends(&document), [[(0, 0)]]);
        assert!(document.tags().is_none() && document.speakers().is_none());
        assert!(document.genre().is_none() && document.constituents().is_none());
    }
}

#[test]
fn three_columns_may_have_labels_an_empty_word_and_no_name() {
    let rows = "0\tNew\t(place-1-New_York(time-2)\n1\t\t_\n2\tYork\tplace-1-New_York)\n";
    let text = format!("# begin document \n{rows}# end document\n");
    let document = one(&text);
    assert_eq!(
        (document.id(), document.words()),
        ("notes", &["New", "", "York"].map(String::from)[..])
    );
    assert_eq!(ends(&document), [[(0, 0)], [(0, 2)]]);
    assert_eq!(read(&text.repeat(2)).unwrap()[1].id(), "notes_1");
}

#[test]
fn a_word_may_look_like_a_comment_or_a_bracket() {
    let document = one("#begin document (m);\n\n#\t-\n#tag\t(1)\n\n(7)\t-\n-\t-\n#end document");
    assert_eq!((document.id(), document.sentences().len()), ("m", 2));
    assert_eq!(document.words(), ["#", "#tag", "(7)", "-"]);
    assert_eq!(ends(&document), [[(1, 1)]]);
}

#[test]
fn an_unbalanced_bracket_is_reported_where_it_stands() {
    let unclosed = Cause::UnclosedBracket("5".into());
    assert_eq!(
        content_error(read(&minimal("- (5 (6 (5 5) -"))),
        (Some(3), unclosed)
    );
    assert_eq!(
        content_error(read(&minimal("(5) - 5) -"))),
        (Some(4), Cause::UnopenedBracket("5".into()))
    );
    assert_refused(
        read(&FULL.replace("(TOP(X*", "(TOP(X(Y*")),
        8,
        "`(TOP` is never closed",
    );
    let message = read(&minimal("(5")).unwrap_err().to_string();
    assert_eq!(
        message,
        "folder/notes.conll:2: unbalanced bracket: `(5` is never closed"
    );
}

#[test]
fn a_ragged_row_is_the_one_that_differs_from_its_sentence() {
    let ragged = |found| Cause::RaggedRow {
        found,
        expected: 13,
    };
    assert_eq!(
        content_error(read(&FULL.replace("NNP", ""))),
        (Some(2), ragged(12))
    );
    assert_eq!(
        content_error(read(&FULL.replace("sold", "so ld"))),
        (Some(3), ragged(14))
    );
    assert_eq!(
        content_error(read(&FULL.replace("(V*)     -", "(V*)"))),
        (Some(3), ragged(12))
    );
}

#[test]
fn other_damage_is_named_with_its_line() {
    assert_refused(read(&FULL.replace("#end document\n", "")), 11, "truncated");
    assert_refused(
        read(&FULL.repeat(2)),
        13,
        "first used at folder/notes.conll:1",
    );
    assert_refused(
        read(&FULL.replace("#end", "#begin")),
        12,
        "begun at line 1 has no `#end",
    );
    assert_refused(
        read(&FULL.replace("#begin", "#")),
        2,
        "expected `#begin document`",
    );
    assert_refused(read(&minimal("- 7")), 3, "found `7`");
    assert_refused(read(&minimal("- (ORG)")), 3, "found `(ORG)`");
    assert_refused(
        read(&minimal("-").replace("word", "word\tNN")),
        2,
        "the word's number",
    );
    assert_refused(
        read(&minimal("- (1)").replace("word", "[WORD]")),
        2,
        "skeleton",
    );
    assert_refused(
        read(&minimal(&["(1"; 1_001].join(" "))),
        1_002,
        "limit of 1000 brackets",
    );
    assert_eq!(content_error(read("\n")), (None, Cause::NoDocuments));
}
