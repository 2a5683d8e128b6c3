//! Reading documents to be resolved, and writing them with new entities.

use std::io::{Cursor, Write};

use triad_data::{Corpus, Error, Format, Input, InputReader, Locations, Span, Split, Writer};

use crate::support::{ends, folder_of, source};

pub fn read(reader: InputReader, bytes: impl Into<Vec<u8>>) -> Vec<Result<Input, Error>> {
    match reader.read(Cursor::new(bytes.into()), "in") {
        Ok(inputs) => inputs.collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Each document's id and text, or its error.
pub fn shown(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let show = |input: Input| {
        format!(
            "{} {}",
            input.document().id(),
            input.document().layout().text()
        )
    };
    let inputs = read(InputReader::default(), bytes).into_iter();
    inputs
        .map(|input| input.map_or_else(|error| error.to_string(), show))
        .collect()
}

/// With the first word and the third as one entity, and the third and fourth as another.
pub fn annotated(text: &str, format: Format) -> String {
    let entities = [
        vec![(Span::new(0, 1), 0.5), (Span::new(2, 3), 0.504)],
        vec![(Span::new(2, 4), 1.0)],
    ];
    let mut writer = Writer::new(format);
    let inputs = read(InputReader::default(), text).into_iter();
    inputs
        .map(|input| writer.annotate(&input.unwrap(), &entities))
        .collect()
}

#[test]
fn whatever_is_no_format_is_one_untouched_text() {
    for text in [
        "\n",
        "\u{feff}Hi\r\n\r\n",
        "# Title\n\nHi",
        "{name} wrote",
        "[1] Hi",
        "Send\n{\"a\": 1}",
        "Send\n```json\n{\"text\": \"a\"}\n{\"text\": \"b\"}\n```\nand wait.",
        "# Begin documenting your trip\n\nAna left.",
        "# Begin document review\n\nAna left.",
        "3 friends came to dinner at 8 and Ana cooked.\nShe burned it.",
        "1 friend came to dinner at 8 and Ana cooked.",
        "1\tAna\tMarr\tOslo\tNO\t1990\twelder\tyes\tno\tShe left.",
    ] {
        assert_eq!(shown(text), [format!("1 {text}")]);
    }
    let as_text = read(
        InputReader::default().expecting(Format::Text),
        r#"{"text": "Hi"}"#,
    );
    assert_eq!(as_text[0].as_ref().unwrap().document().words()[0], "{");
}

#[test]
fn a_bad_line_is_reported_by_its_number_and_spoils_no_other() {
    let lines: [&[u8]; 8] = [
        b"{\"text\": \"cut",
        b"{\"text\": \"one\"}",
        b"",
        b"{\"txt\": \"two\"}",
        b"{\"text\": \"\0\"}",
        b"{\"text\": [1]}",
        b"{\"sentences\": [[\"a\", \"b\"]], \"speakers\": [[\"A\"]]}",
        b"{\"id\": 9, \"text\": \"three\", \"entities\": [\"PERSON\"]}",
    ];
    let found = shown(lines.join(&b'\n'));
    let starts = [
        "in:1: the file looks",
        "2 one",
        "in:4: there is neither",
        "in:5: cannot decode",
        "in:6: turn 1 of `text`",
        "in:7: `speakers` has 1",
        "9 three",
    ];
    assert_eq!(found.len(), starts.len());
    assert!(
        found
            .iter()
            .zip(starts)
            .all(|(found, start)| found.starts_with(start)),
        "{found:#?}"
    );
    assert_eq!(shown("oops\n{\"text\": \"one\"}\n")[1], "2 one");
}

#[test]
fn json_lines_are_read_however_they_were_saved() {
    let clean = "{\"text\": \"Zoë\"}\n\n{\n  \"text\": \"b\"\n}\n{\"text\": \"c\"}";
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(clean.as_bytes()).unwrap();
    for bytes in [
        clean.into(),
        format!("\u{feff}{clean}\n").into_bytes(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        encoding_rs::WINDOWS_1252.encode(clean).0.into(),
        packed.finish().unwrap(),
    ] {
        assert_eq!(shown(bytes), ["1 Zoë", "3 b", "6 c"]);
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name_with_a_way_on() {
    for (bytes, advice) in [
        (&b"\x89PNG\r\n\x1a\n\0\0"[..], "save it as UTF-8 text"),
        (b"\x01\x02\x03\x04ab", "save it as UTF-8 text"),
        (
            b"%PDF-1.7\n1 0 obj",
            "PDF; extract its text first, as `pdftotext",
        ),
        (b"\r\n%PDF-1.7\n\0", "PDF"),
        (b"{\\rtf1\\ansi Ana}", "RTF; save it as .docx"),
    ] {
        assert!(shown(bytes)[0].contains(advice), "{:?}", shown(bytes));
    }
    let as_text = read(InputReader::default().expecting(Format::Text), "{\\rtf1}");
    assert!(as_text[0].is_ok());
}

#[test]
fn an_empty_stream_has_no_document() {
    assert_eq!(shown(""), [""; 0]);
    assert_eq!(shown("\u{feff}"), [""; 0]);
}

#[test]
fn a_lines_own_mentions_decide_nothing_unless_they_are_asked_for() {
    let line = r#"{"text": "Ilses boat", "clusters": [[[0, 4]]]}"#;
    let [without, with] = [
        InputReader::default(),
        InputReader::default().keeping_mentions(),
    ]
    .map(|reader| read(reader, line).remove(0).unwrap().document().clone());
    assert_eq!((without.words().len(), without.entities().len()), (2, 0));
    assert_eq!((with.words().len(), with.entities().len()), (3, 1));
}

#[test]
fn json_keeps_its_other_fields_as_they_were_written() {
    let line = r#"{"n": 12345678901234567890123, "id": 7, "clusters": [], "text": "Zoë sold her boat", "m": {"b": 1.50, "a": []}}"#;
    let entities = r#"[{"id":1,"name":"Zoë","aliases":["Zoë"],"pronouns":"she","mentions":[{"start":0,"end":3,"text":"Zoë","kind":"name","score":0.5},{"start":9,"end":12,"text":"her","kind":"pronoun","score":0.5}]},{"id":2,"name":"her boat","aliases":[],"pronouns":null,"mentions":[{"start":9,"end":17,"text":"her boat","kind":"nominal","score":1.0}]}]"#;
    assert_eq!(
        annotated(line, Format::Json),
        format!(
            r#"{{"n":12345678901234567890123,"id":7,"clusters":[],"text":"Zoë sold her boat","m":{{"b": 1.50, "a": []}},"entities":{entities}}}"#
        ) + "\n"
    );
    assert_eq!(
        annotated("Zoë sold her boat", Format::Json),
        format!(r#"{{"id":"1","text":"Zoë sold her boat","entities":{entities}}}"#) + "\n"
    );
}

#[test]
fn e2e_lines_keep_their_clusters_beside_the_prediction() {
    let line = r#"{"doc_key":"d","sentences":[["a","b","c","d"]],"clusters":[[[1,1]]],"predicted_clusters":[],"x":1}"#;
    assert_eq!(
        annotated(line, Format::E2e).trim_end(),
        line.replace(
            r#""predicted_clusters":[],"x":1"#,
            r#""x":1,"predicted_clusters":[[[0,0],[2,2]],[[2,3]]]"#
        )
    );
}

#[test]
fn tables_change_only_where_they_hold_entities() {
    let conll = |name: &str, cells: [&str; 4]| {
        let rows =
            String::from_iter((0..4).map(|at| format!("{name}\t0\t{at}\tw\tNN\t{}\n", cells[at])));
        format!("#begin document ({name}); part 000\n# kept\n{rows}\n#end document\n")
    };
    let both = |cells| conll("a", cells) + &conll("b", cells);
    let (old, new) = (
        both(["-", "(9)", "-", "-"]),
        both(["(0)", "-", "(1|(0)", "1)"]),
    );
    assert_eq!(annotated(&old, Format::Conll), new);

    let conllu = |fields: &str, misc: [&str; 5]| {
        let rows = [("1", "2"), ("2", "0"), ("3", "4"), ("3.1", "_"), ("4", "2")]
            .into_iter()
            .zip(misc);
        let rows =
            String::from_iter(rows.map(|((id, head), misc)| {
                format!("{id}\tw\tw\tX\t_\t_\t{head}\tdep\t_\t{misc}\n")
            }));
        format!("# newdoc id = d\n# global.Entity = {fields}\n# sent_id = s\n{rows}\n")
    };
    let old = conllu(
        "GRP-kind",
        [
            "_",
            "Bridge=1<2|Entity=(1-x)|Note=y",
            "_",
            "Entity=(2-x)",
            "SpaceAfter=No",
        ],
    );
    let new = [
        "Entity=(e1)",
        "Note=y",
        "Entity=(e2--3(e1)",
        "_",
        "Entity=e2)|SpaceAfter=No",
    ];
    let written = annotated(&old, Format::Conllu);
    let (_, digest) = written.split_once("(e1").unwrap();
    let digest = &digest[..digest.find(')').unwrap()];
    assert_eq!(
        written.replace(digest, ""),
        conllu("eid-etype-head-other", new)
    );
    let document = source(&written).unwrap().documents()[0].document().clone();
    assert_eq!(document.entities()[1].mentions()[0].head(), Some(3));
}

#[test]
fn every_format_that_is_written_reads_back_with_the_same_entities() {
    for format in [Format::Conll, Format::Conllu, Format::E2e, Format::Json] {
        let file = source(&annotated("Zoë sold her boat. Good.", format)).unwrap();
        assert_eq!(
            ends(file.documents()[0].document()),
            [vec![(0, 0), (2, 2)], vec![(2, 3)]]
        );
    }
}

#[test]
fn a_corpus_for_training_needs_no_splits() {
    let lines = |count: usize| {
        String::from_iter((0..count).map(|at| format!("{{\"id\": \"d{at}\", \"text\": \"Hi\"}}\n")))
    };
    let folder = folder_of(&[("one/a.jsonl", lines(1)), ("many/a.jsonl", lines(12))]);
    let load = |name: &str| {
        Corpus::load_for_training(
            &folder.path().join(name).as_path().into(),
            &Locations::default(),
        )
    };
    for name in ["many", "many/a.jsonl"] {
        let corpus = load(name).unwrap();
        assert_eq!(
            Split::ALL.map(|split| corpus.split(split).len()),
            [10, 2, 0]
        );
        assert!(
            corpus
                .notes()
                .iter()
                .any(|note| note.starts_with("Held out 2"))
        );
    }
    assert!(
        load("one")
            .unwrap_err()
            .to_string()
            .contains("two documents or more")
    );
}

#[test]
fn a_word_in_a_files_name_is_a_split_for_training_only_by_design() {
    for (names, sizes) in [
        ("a.jsonl b.json c.jsonl night-train.jsonl", [3, 1, 0]),
        ("a.jsonl software-development.jsonl test.jsonl", [1, 1, 1]),
        (
            "x-train.jsonl x-dev.jsonl x-test.jsonl x-test2.jsonl",
            [1, 1, 1],
        ),
    ] {
        let file = |name| (name, format!("{{\"id\": \"{name}\", \"text\": \"Hi\"}}"));
        let folder = folder_of(&Vec::from_iter(names.split(' ').map(file)));
        let corpus = Corpus::load_for_training(&folder.path().into(), &Locations::default());
        let found = Split::ALL.map(|split| corpus.as_ref().unwrap().split(split).len());
        assert_eq!(found, sizes, "{names}");
    }
}
