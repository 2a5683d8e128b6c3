//! Files that were joined, and outputs that will be.

use std::collections::HashSet;
use std::io::Cursor;

use triad_data::{Format, InputReader, Span, Writer, read_conllu};

use crate::conll::FULL;
use crate::conllu::TALK;
use crate::support::{assert_refused, source};

fn convert(texts: &[&str], format: Format) -> String {
    let mut writer = Writer::new(format);
    (texts
        .iter()
        .map(|text| writer.convert(&source(text).unwrap()).unwrap()))
    .collect()
}

fn ids(text: &str) -> Vec<String> {
    let documents = source(text).unwrap().into_documents();
    documents
        .iter()
        .map(|it| it.document().id().into())
        .collect()
}

#[test]
fn a_missing_last_line_break_changes_nothing() {
    let conllu = (
        Format::Conllu,
        TALK,
        TALK.replace("id = talk\n", "id = again\n"),
    );
    for (format, first, second) in [conllu, (Format::Conll, FULL, FULL.replace("002", "003"))] {
        let (clean, joined) = (
            format!("{first}{second}"),
            format!("{}{second}", first.trim_end()),
        );
        for to in [format, Format::E2e] {
            assert_eq!(convert(&[&joined], to), convert(&[&clean], to));
        }
        let annotated = |text: &str| {
            let inputs = InputReader::default().read(Cursor::new(text.to_owned()), "in");
            let (mut writer, entities) = (Writer::new(format), [vec![(Span::new(0, 1), 1.0)]]);
            Vec::from_iter(
                inputs
                    .unwrap()
                    .map(|it| writer.annotate(&it.unwrap(), &entities)),
            )
        };
        assert_eq!(annotated(&joined), annotated(&clean));
    }
    let damaged = TALK.trim_end().to_owned() + &TALK.replace("3\tmy", "5\tmy");
    assert_refused(source(&damaged), 24, "expected word 3");
}

#[test]
fn a_hash_in_the_last_column_starts_no_comment() {
    let text = TALK.replace("a b", "# 1 #text");
    let read = |text: &str| read_conllu(text.as_bytes(), "file").unwrap();
    assert_eq!(
        (read(&text), convert(&[&text], Format::Conllu)),
        (read(TALK), text)
    );
}

#[test]
fn a_repeated_id_is_numbered_in_every_format() {
    let line = |id| format!("{{\"doc_key\": \"{id}\", \"sentences\": [[\"Hi\"]]}}\n");
    for format in [Format::Conll, Format::Conllu, Format::E2e, Format::Json] {
        let file =
            String::from_iter(["a", "a", "a.2", "a"].map(|id| convert(&[&line(id)], format)));
        assert_eq!(ids(&file), ["a", "a.3", "a.2", "a.4"]);
        let written = convert(&[&file], format);
        assert_eq!(ids(&written), ids(&file));
        assert_eq!(source(&written).unwrap().doubts().count(), 0);
        let inputs = InputReader::default()
            .read(Cursor::new(file), "in")
            .unwrap();
        assert_eq!(inputs.map(Result::unwrap).count(), 4);
    }
}

#[test]
fn conllu_that_is_written_apart_shares_no_entity_id() {
    let written = |word| {
        let line =
            format!(r#"{{"doc_key": "1", "sentences": [["{word}"]], "clusters": [[[0, 0]]]}}"#);
        convert(&[&line], Format::Conllu)
    };
    let joined = written("Ilse") + &written("Bram");
    let cells = HashSet::<&str>::from_iter(
        joined
            .split("Entity=")
            .skip(1)
            .flat_map(|it| it.lines().next()),
    );
    assert_eq!(cells.len(), 2);
    assert!(
        joined.contains("1\tIlse\t_\t_\t_\t_\t0\t_\t_\tEntity=(e1."),
        "{joined}"
    );
    assert_eq!(
        source(&joined).unwrap().documents()[0]
            .document()
            .dependencies(),
        None
    );
}

#[test]
fn entity_ids_that_an_earlier_document_has_get_a_suffix() {
    let file = |id: &str, fields: &str, suffix: &str| {
        let misc = [
            "Entity=(x-e1@[1/2](y-e2@)|Note=e1",
            "Bridge=e2@<e1@:part|Entity=e1@[1/2])",
            "Entity=(x-e1@[2/2])|SplitAnte=e2@<e1@,e3@<e1@",
        ];
        let rows = (1..)
            .zip(misc)
            .map(|(at, misc)| format!("{at}\te1{}\t{misc}\n", "\t_".repeat(7)));
        let rows = String::from_iter(rows).replace('@', suffix);
        format!("# newdoc id = {id}\n# global.Entity = etype-{fields}\n{rows}\n")
    };
    let [first, second] = ["a", "b"].map(|id| file(id, "eid", ""));
    let expected = first.clone() + &file("b", "eid", ".2");
    assert_eq!(convert(&[&first, &second], Format::Conllu), expected);
    assert_eq!(convert(&[&(first + &second)], Format::Conllu), expected);
    // These ids hold for one document.
    let local = file("a", "GRP", "") + &file("b", "GRP", "");
    assert_eq!(convert(&[&local], Format::Conllu), local);
}
