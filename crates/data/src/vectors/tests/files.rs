use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;

use super::words;
use crate::vectors::{MAX_LINE_BYTES, MAX_WIDTH, WordVectors, read_file, text};

const GLOVE: &str = "the 0.5 -2\ncafé 1e-3 4\n. . . 5 6\n7 8 9\nunwanted 0 0\n";
const WANTED: [&str; 5] = ["The", "café", ". . .", "7", "absent"];

/// The vectors, or the message without the temporary folder.
fn read(content: impl AsRef<[u8]>, wanted: &[&str]) -> Result<WordVectors, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v.txt");
    std::fs::write(&path, content).unwrap();
    read_file(&path, &words(wanted)).map_err(|error| {
        assert!(!error.is_unavailable());
        error.to_string().replace(path.to_str().unwrap(), "v.txt")
    })
}

fn gzip(content: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn keeps_the_wanted_rows_as_written() {
    let vectors = read(GLOVE, &WANTED).unwrap();
    assert_eq!((vectors.len(), vectors.description()), (4, "v.txt, 2 wide"));
    assert_eq!(vectors.get("The").unwrap(), [0.5, -2.0]);
    assert_eq!(vectors.get("café").unwrap(), [0.001, 4.0]);
    assert_eq!(vectors.get(". . .").unwrap(), [5.0, 6.0]);
    assert_eq!(vectors.get("7").unwrap(), [8.0, 9.0]);
    assert_eq!(vectors.get("unwanted"), None);
}

#[test]
fn the_exact_form_wins_and_then_the_first_row() {
    let vectors = read("us 1\nUS 2\nUS 3\n", &["US", "Us"]).unwrap();
    assert_eq!(vectors.get("US").unwrap(), [2.0]);
    assert_eq!(vectors.get("Us").unwrap(), [1.0]);
}

#[test]
fn every_way_of_saving_gives_the_same_vectors() {
    let marked = format!("\u{feff}{GLOVE}");
    let variants: [Vec<u8>; 14] = [
        format!("5 2\n{GLOVE}").into(),
        format!("\u{feff}\n5 2 \r\n{GLOVE}").into(),
        marked.clone().into(),
        GLOVE.replace('\n', "\r\n").into(),
        GLOVE.replace('\n', "\r").into(),
        GLOVE.replace('\n', " \n\n \t\n  ").into(),
        GLOVE.trim_end().into(),
        GLOVE.replace(' ', "\t").replace(".\t.\t.", ". . .").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(GLOVE).0.into(),
        [b"caf\xe9 0 0\ncut\xe2\x82 0 0\n", GLOVE.as_bytes()].concat(),
        gzip(GLOVE),
        [gzip(&GLOVE[..7]), gzip(&GLOVE[7..])].concat(),
    ];
    let clean = read(GLOVE, &WANTED);
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(read(variant, &WANTED), clean, "variant {index}");
    }
}

#[test]
fn lines_and_characters_may_straddle_buffers() {
    let text: String = (0..20_000)
        .map(|row| format!("𝄞{row} {row} 1\r\n"))
        .collect();
    let vectors = read(
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        &["𝄞19999"],
    )
    .unwrap();
    assert_eq!(vectors.get("𝄞19999").unwrap(), [19_999.0, 1.0]);
    assert!(
        read(text + "short 1", &["a"])
            .unwrap_err()
            .starts_with("v.txt:20001: ")
    );
}

#[test]
fn odd_words_are_not_taken_for_mixed_widths() {
    let odd = [
        "at name@domain.com",
        "route 66",
        "\u{a0}",
        "\u{85}",
        "nan",
        "#",
        "\"",
    ];
    for word in odd {
        let separator = if word == "route 66" { '\t' } else { ' ' };
        let row = format!("{word}{separator}1 2\n");
        for content in [format!("{row}a 3 4\n"), format!("a 3 4\n{row}")] {
            assert_eq!(
                read(content, &[word]).unwrap().get(word).unwrap(),
                [1.0, 2.0]
            );
        }
    }
    assert_eq!(read("2 2\n  1 2\na 3 4\n", &["a", "1"]).unwrap().len(), 1);
}

#[test]
fn errors_give_file_line_and_cause() {
    for (content, message) in [
        (
            "a 1 2\n\nb 1\n",
            "v.txt:3: mixed widths: the vector of \"b\" is 1 wide, but line 1 set the width to 2",
        ),
        (
            "a 1 2\r\nb 1 2 3\r\n",
            "v.txt:2: mixed widths: the vector of \"b\" is 3 wide",
        ),
        (
            "a 1 2\nb\t1\t2\t3\n",
            "v.txt:2: mixed widths: the vector of \"b\" is 3 wide",
        ),
        (
            "a 1 2\nb c 1 2 3\n",
            "v.txt:2: mixed widths: the vector of \"b c\" is 3 wide",
        ),
        ("1 3\na 1 2\n", "v.txt:2: mixed widths"),
        ("a 1 2\nb 1 x\n", "v.txt:2: \"x\" is not a number"),
        ("a 1 x 3\n", "v.txt:1: \"x\" is not a number"),
        (
            "a 0,5 1\n",
            "v.txt:1: \"0,5\" is not a number; write decimals with a point",
        ),
        ("a,0.5,1\n", "v.txt:1: expected a word and then numbers"),
        ("a 1 2\nb\n", "v.txt:2: expected a word and then numbers"),
        ("a NaN 2\n", "v.txt:1: \"NaN\" is not a finite"),
        ("a 1 2\nb 1 -inf\n", "v.txt:2: \"-inf\" is not a finite"),
        ("a 1 1e39\n", "v.txt:1: \"1e39\" is not a finite"),
        (
            "3 2\na 1 2\n",
            "v.txt:1: the header announces 3 vectors, but the file holds 1",
        ),
        (
            "1 0\na\n",
            "v.txt:1: vectors must be 1 to 16384 wide, not 0",
        ),
        ("", "v.txt: the file holds no vectors"),
        ("0 300\n\n", "v.txt: the file holds no vectors"),
        (
            "/c/en/a 1 2\n",
            "v.txt: none of the 1 wanted words has a vector; the file's first word is \"/c/en/a\"",
        ),
    ] {
        let error = read(content, &["a"]).unwrap_err();
        assert!(error.starts_with(message), "{content:?} gave {error}");
    }
}

#[test]
fn limits_are_exact() {
    let row = |width| format!("a{}", " 1".repeat(width));
    assert_eq!(read(row(MAX_WIDTH), &["a"]).unwrap().width(), MAX_WIDTH);
    assert!(
        read(row(MAX_WIDTH + 1), &["a"])
            .unwrap_err()
            .ends_with("not 16385")
    );
    let line = |length: usize| format!("a 1\n{} 1\n", "b".repeat(length - 2));
    assert!(read(line(MAX_LINE_BYTES), &["a"]).is_ok());
    let error = read(line(MAX_LINE_BYTES + 1), &["a"]).unwrap_err();
    assert_eq!(error, "v.txt:2: the line is longer than 1048576 bytes");
}

#[test]
fn binary_word2vec_is_refused_by_name() {
    let mut content = b"1 50\na ".to_vec();
    content.extend((0..50_u8).flat_map(|index| f32::from(index).sin().to_le_bytes()));
    assert!(
        read(content, &["a"])
            .unwrap_err()
            .starts_with("v.txt: this is a binary file")
    );
}

#[test]
fn a_binary_header_before_much_text_is_refused_too() {
    let safetensors = format!("\x18,\0\0\0\0\0\0{}", "{\"dtype\":\"F32\"}".repeat(500));
    assert!(read(safetensors, &["a"]).unwrap_err().contains("binary"));
}

#[test]
fn a_cut_gzip_file_and_a_missing_file_are_errors() {
    let whole = gzip(GLOVE);
    assert!(
        read(&whole[..whole.len() - 4], &WANTED)
            .unwrap_err()
            .starts_with("v.txt:")
    );
    let error = read_file("glov", &words(&WANTED)).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("glov: no such file; vectors are `minilm`")
    );
    assert!(!error.is_unavailable());
}

#[test]
#[cfg(feature = "fetch")]
fn a_zip_archive_must_hold_one_file_of_vectors() {
    use super::zip_of;

    let one = zip_of(&[
        ("README.md", "Hello"),
        ("__MACOSX/._a.vec", "?"),
        ("a.vec", GLOVE),
    ]);
    let fingerprint = |content: &[u8]| read(content, &WANTED).unwrap().fingerprint();
    assert_eq!(fingerprint(&one), fingerprint(GLOVE.as_bytes()));

    let error = |content: &[u8]| read(content, &WANTED).unwrap_err();
    assert!(error(&zip_of(&[("50d", GLOVE), ("100d", GLOVE)])).contains("2 files (50d, 100d)"));
    assert!(error(&zip_of(&[("a.vec", "a 1\nb x")])).contains("a.vec:2: "));
    assert!(error(&one[..one.len() / 2]).contains("unreadable zip archive"));
}

proptest! {
    #[test]
    fn any_text_is_refused_or_gives_finite_rows_of_one_width(content in "(a|é|1|-2.5|nan|,| | |\t|\x0c|\n|\r){0,24}") {
        let wanted = words(&["a", "é", "1", "a a"]);
        if let Ok(vectors) = text::read(content.as_bytes(), "v.txt".as_ref(), &wanted) {
            for row in wanted.iter().filter_map(|word| vectors.get(word)) {
                prop_assert_eq!(row.len(), vectors.width());
                prop_assert!(row.iter().all(|value| value.is_finite()));
            }
        }
    }
}
