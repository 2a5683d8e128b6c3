use super::super::Table;
use super::*;
use crate::Format::{Csv, Tsv};

fn table(text: &str, format: Format, field: Option<&str>) -> Result<Table, String> {
    Table::read(text.into(), format, field).map_err(|error| error.in_file("a").to_string())
}

fn texts(table: &Table) -> Vec<String> {
    let text = |row| {
        table
            .document(row, String::new())
            .layout()
            .text()
            .to_owned()
    };
    (0..table.len()).map(text).collect()
}

fn written(table: &Table, name: &str) -> String {
    let edits = |row| replace_pronouns(&table.document(row, String::new()), name).0;
    (0..table.len())
        .map(|row| table.write_row(row, &edits(row)))
        .collect()
}

#[test]
fn each_cell_of_one_column_is_a_document() {
    let text =
        "\u{feff}ID;Text;n\r\n a ;\"one;\r\n\"\"two\"\"\";1,5\r\n \r\nb\r\n;three;2;3\r\n\r\n";
    let table = table(text, Csv, None).unwrap();
    assert_eq!(texts(&table), ["one;\r\n\"two\"", "", "three"]);
    assert_eq!([0, 1, 2].map(|row| table.line(row)), [2, 5, 6]);
    assert_eq!(
        [0, 1, 2].map(|row| table.id(row)),
        [Some("a".into()), Some("b".into()), None]
    );
    assert_eq!(written(&table, "Ana"), text);
}

#[test]
fn the_column_is_the_named_one_or_the_one_clear_choice() {
    for (text, field) in [
        ("a,text\nBo sold the old kayak,she sold it today", None),
        ("text,b\nx,she sold it today", Some("b")),
        ("who,review\nAna Marr,she sold it today", None),
        ("review\nshe sold it today", None),
        ("sep=;\na,b,c;text\n1;she sold it today", None),
        ("Reviews of 2026,\n,\nid,text\n1,she sold it today", None),
        ("a, b, c;text\n1;she sold it today", None),
    ] {
        assert_eq!(
            texts(&table(text, Csv, field).unwrap()),
            ["she sold it today"],
            "{text}"
        );
    }
}

#[test]
fn an_unclear_table_is_refused_with_a_way_on() {
    let two = "q,a\nwho sold the kayak,she sold it today\n";
    for (text, field, message) in [
        (
            two,
            None,
            "a:1: cannot tell which column holds the text: choose a column with --field from `q`, `a`",
        ),
        (two, Some("b"), "a:1: no column is called `b`: choose"),
        (
            "text,text\na,b\n",
            None,
            "a:1: several columns are called `text`",
        ),
        (
            "1,Bo sold the kayak.\n2,She sold it today.\n",
            None,
            "a:1: the first row reads as prose",
        ),
        (
            "id,text\n1,a\n2,\"b\n3,\"c\"\n",
            None,
            "a:3: a quoted cell is not closed",
        ),
        (
            "id,text\n1,Bo left, and she stayed.\n",
            None,
            "a:2: this row has more cells",
        ),
        ("\n", None, "a: the file holds no documents"),
    ] {
        let error = table(text, Csv, field).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_cell_is_quoted_as_it_needs() {
    for (format, text, name, expected) in [
        (Csv, "text,b\nshe left,she", "Ana", "text,b\nAna left,she"),
        (
            Csv,
            "text,b\n\"she\",\"c\"\n",
            "Ana",
            "text,b\n\"Ana\",\"c\"\n",
        ),
        (
            Csv,
            "text\nshe left\n",
            "A, \"B\"",
            "text\n\"A, \"\"B\"\" left\"\n",
        ),
        (Tsv, "a,text\n1,she\n", "A, B", "a,text\n1,\"A, B\"\n"),
        (Csv, "a;text\n1;she\n", "A, B", "a;text\n1;A, B\n"),
        (Csv, "text\nshe saw her\n", "=A1", "text\nshe saw =A1\n"),
        (
            Tsv,
            "a\ttext\n1\tso she\n",
            "\"A\"\tB",
            "a\ttext\n1\tso \"A\" B\n",
        ),
        (
            Tsv,
            "text\n\"Go, she said\n\"she\"\n",
            "Ana",
            "text\n\"Go, Ana said\n\"Ana\"\n",
        ),
    ] {
        assert_eq!(written(&table(text, format, None).unwrap(), name), expected);
    }
}

fn cells(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader
        .delimiter(delimiter)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |row: csv::Result<csv::StringRecord>| row.unwrap().iter().map(String::from).collect();
    reader.into_records().map(row).collect()
}

const CELL: &[&str] = &["she ", " her ", "é", ",", ";", "\t", "\"", "\n", "\r\n"];
const ANY: &[&str] = &[
    "text", "id", "she", "é", "sep=", ",", ";", "\t", "\"", "\n", "\r", " ", "\u{feff}",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn nothing_but_the_prose_of_one_column_changes(
        rows in prop::collection::vec(prop::collection::vec(soup(CELL, 5), 1..5), 1..4),
        (format, delimiter) in prop::sample::select(&[(Csv, b','), (Csv, b';'), (Tsv, b'\t')][..]),
        ending in prop::sample::select(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][..]),
        name in hostile_name(),
    ) {
        let mut writer = csv::WriterBuilder::new();
        let mut writer = writer.delimiter(delimiter).terminator(ending).flexible(true).from_writer(Vec::new());
        writer.write_record(["a", "text", "b"]).unwrap();
        // A line of white space is no row.
        let rows = Vec::from_iter(rows.into_iter().filter(|row| row.len() > 1 || !row[0].trim().is_empty()));
        prop_assume!(!rows.is_empty());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let (table, mut expected) = (table(&text, format, None).unwrap(), rows);
        for (at, row) in expected.iter_mut().enumerate().filter(|(_, row)| row.len() > 1) {
            let (edits, _) = replace_pronouns(&table.document(at, String::new()), &name);
            row[1] = edited(&row[1], 0..row[1].len(), &edits);
        }
        prop_assert_eq!(cells(&written(&table, &name), delimiter), expected);
    }

    #[test]
    fn any_table_without_edits_keeps_its_bytes(header in soup(ANY, 4), rows in soup(ANY, 20)) {
        let text = format!("{header}text\n{rows}");
        let tables = [Csv, Tsv].into_iter().filter_map(|format| table(&text, format, None).ok());
        for table in tables.filter(|table| table.len() > 0) {
            prop_assert_eq!(texts(&table).len(), table.len());
            prop_assert_eq!(&written(&table, ""), &text);
        }
    }
}
