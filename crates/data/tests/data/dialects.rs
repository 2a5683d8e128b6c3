//! What other corpora and tools do differently.

use serde_json::{Value, json};
use triad_data::{
    ClusterField, Document, Format, InputReader, Reader, Writer, read_conll, read_e2e,
};

use crate::conll::FULL;
use crate::support::{assert_refused, ends, source};

fn documents(text: &str) -> Vec<Document> {
    let sources = source(text).unwrap().into_documents();
    sources.iter().map(|it| it.document().clone()).collect()
}

fn conll(rows: &str) -> Document {
    documents(&format!("#begin document d\n{rows}\n#end document\n")).remove(0)
}

#[test]
fn the_number_may_come_first() {
    let wide = |number, word, tags, cell| {
        format!(
            "{number}\t{word}\t_\t_\t{tags}{}\t{cell}\n",
            "\t_".repeat(3) + "\t7" + &"\t_".repeat(6)
        )
    };
    let rows = wide(1, "1871", "CD\tNN", "(1)") + &wide(2, "ended", "_\tVBD", "_");
    let document = conll(&rows);
    assert_eq!(document.words(), ["1871", "ended"]);
    assert_eq!(document.tags().unwrap(), ["CD", "VBD"]);
    assert_eq!(
        (document.speakers(), ends(&document)),
        (None, vec![vec![(0, 0)]])
    );
    assert_eq!(conll("1 It PRP (1)\n2 fell VBD -").words(), ["It", "fell"]);
    let damaged = "#begin document 7\n7 0 0 It (1)\n7 0 x fell -\n#end document\n";
    assert_refused(source(damaged), 3, "number in column 3");
}

#[test]
fn any_punctuation_may_lie_between_numbered_brackets() {
    for separator in ["_", "-", ",", ";", "||", " ", "|_|"] {
        let rows = "a\t(1|(2\nb\t(3)|2)\nc\t(4|1)\nd\t4)|".replace('|', separator);
        let expected = [[(0, 1)], [(0, 2)], [(1, 1)], [(2, 3)]];
        assert_eq!(ends(&conll(&rows)), expected, "{separator}");
    }
    assert_eq!(ends(&conll("a\t(1_2)\nb\t(1_3)\nc\t(1_2)")).len(), 2);
    let unbalanced = "#begin document d\na\t(1_(2\nb\t2)_1)\nc\t3)\n#end document\n";
    assert_refused(source(unbalanced), 4, "`3)` was never opened");
}

#[test]
fn a_name_may_have_spaces_whatever_separates_the_columns() {
    for name in ["harbour notes", "log 7", "3 May 1871", "a b c d"] {
        let expected = &documents(FULL)[0];
        let spaced = FULL.replace("bc/radio/07   ", &format!("{name}   "));
        assert_eq!(&documents(&spaced)[0], expected, "{name}");
        for columns in ["\t0", ""] {
            let tabbed = conll(&format!("{name}{columns}\t0\tNew York\t(1)"));
            assert_eq!(tabbed.words(), ["New York"], "{name}");
        }
    }
    assert_eq!(
        conll("New York\t(1)\nfell\t-").words(),
        ["New York", "fell"]
    );
}

#[test]
fn a_speaker_may_have_spaces_and_change_inside_a_sentence() {
    let text = (FULL.replacen("Host", "Dr. Ilse van Marr", 1)).replacen("Host", "Bo (guest)", 1);
    let document = &documents(&text)[0];
    let speakers = Vec::from_iter(document.speakers().unwrap().iter().flatten().take(3));
    assert_eq!(speakers, ["Dr. Ilse van Marr", "Bo (guest)", "Host"]);
    assert_eq!(document.entities(), documents(FULL)[0].entities());
}

#[test]
fn text_around_the_documents_is_skipped_but_a_readme_is_no_corpus() {
    let second = FULL.replace("part 002", "part 003");
    let expected = documents(&format!("{FULL}{second}"));
    for text in [
        format!("Loading the model\n{FULL}null\n{second}Done in 3 s\n"),
        format!("{}{second}", FULL.trim_end()),
        format!("{}\u{feff}{second}", FULL.trim_end()),
    ] {
        assert_eq!(documents(&text), expected, "{text}");
        assert_eq!(read_conll(text.as_bytes(), "file").unwrap(), expected);
    }
    let readme = format!("The files look like this:\n\n```\n{FULL}```\n");
    assert_refused(source(&readme), 1, "not a known format");
}

fn wl_coref() -> Value {
    json!({"document_id": "nw/a/00/b", "part_id": 2, "cased_words": ["Bo", "ran", "He", "won"],
        "sent_id": [0, 0, 1, 1], "speaker": ["_", "_", "Ann", "Ann"], "pos": ["N", "V", "N", "V"],
        "clusters": [[[0, 1], [2, 3]]]})
}

#[test]
fn wl_corefs_corpus_is_the_key_and_its_span_clusters_the_prediction() {
    let mut record = wl_coref();
    let document = &documents(&record.to_string())[0];
    assert_eq!(
        (document.id(), document.genre()),
        ("nw/a/00/b_2", Some("nw"))
    );
    assert_eq!(
        document.speakers().unwrap()[1..3],
        [None, Some("Ann".into())]
    );
    assert_eq!(ends(document), [[(0, 0), (2, 2)]]);
    record["span_clusters"] = json!([[[0, 2], [2, 4]]]);
    let read = |field| ends(&read_e2e(record.to_string().as_bytes(), "f", field).unwrap()[0]);
    assert_eq!(read(ClusterField::Gold), [[(0, 0), (2, 2)]]);
    assert_eq!(read(ClusterField::Predicted), [[(0, 1), (2, 3)]]);
}

#[test]
fn flat_tokens_are_split_into_sentences_but_not_inside_a_mention() {
    let tokens = Vec::from_iter("Bo read Help ! Now twice . He wept .".split(' '));
    let record = json!({"tokens": tokens, "speakers": vec!["Ann"; 10], "clusters": [[[2, 4]]]});
    let document = &documents(&record.to_string())[0];
    let lengths = Vec::from_iter(document.sentences().iter().map(|it| it.len()));
    assert_eq!(lengths, [7, 3]);
    assert_eq!(document.speakers().unwrap()[9].as_deref(), Some("Ann"));
}

#[test]
fn damage_in_a_dialect_is_reported_at_its_line() {
    let with = |field: &str, value: Value| {
        let mut record = wl_coref();
        record[field] = value;
        record
    };
    let preco = |mention| json!({"sentences": [["a"], ["b"]], "mention_clusters": [[mention]]});
    let first = format!("{:#}\n", with("part_id", json!(0)));
    for (record, words) in [
        (with("sent_id", json!([0])), "`sent_id` has 1 entries"),
        (with("speaker", json!(["a"])), "`speaker` has 1 entries"),
        (with("clusters", json!([[[1, 1]]])), "the end is excluded"),
        (
            with("clusters", json!([[[3, 5]]])),
            "out of range for 4 words",
        ),
        (
            json!({"sentences": [["a"]], "mention_clusters": [[[0, 0, "1"]]]}),
            "in `mention_clusters`",
        ),
        (preco([2, 0, 1]), "out of range for 2 sentences"),
        (preco([0, 0, 2]), "out of range for 1 words"),
        (
            json!({"tokens": ["a"], "clusters": [[[0, 1]]]}),
            "[0, 1] is out of range",
        ),
    ] {
        assert_refused(
            source(&format!("{first}{record}")),
            first.lines().count() + 1,
            words,
        );
    }
}

#[test]
fn a_dialect_is_resolved_and_keeps_its_annotation_and_other_fields() {
    let preco = json!({"id": "p", "sentences": [["Bo", "ran"], ["He", "won"]], "pos": 1,
        "mention_clusters": [[[0, 0, 1], [1, 0, 1]]]});
    let tokens =
        json!({"tokens": ["Bo", "ran", "He", "won"], "pos": 1, "clusters": [[[0, 0], [2, 2]]]});
    for record in [wl_coref(), preco, tokens] {
        let bytes = std::io::Cursor::new(record.to_string());
        let input = InputReader::default().read(bytes, "in").unwrap().next();
        let line = Writer::new(Format::E2e).annotate(&input.unwrap().unwrap(), &[]);
        assert_eq!(line.parse::<Value>().unwrap()["pos"], record["pos"]);
        let gold = Reader::default().preferring(ClusterField::Gold);
        let key = gold.read(line.as_bytes(), "out").unwrap();
        assert_eq!(ends(key.documents()[0].document()), [[(0, 0), (2, 2)]]);
        assert!(documents(&line)[0].entities().is_empty());
    }
}
