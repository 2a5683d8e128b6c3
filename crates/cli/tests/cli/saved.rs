//! Every format, as people really save it.

use crate::support::{KEY, Sandbox, conll, gzip};

fn ways_of_saving(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    let windows = marked.replace('\n', "\r\n");
    vec![
        ("mark", marked.clone().into()),
        ("crlf", text.replace('\n', "\r\n").into()),
        (
            "utf-16le",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "utf-16be",
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ),
        (
            "windows-1252",
            encoding_rs::WINDOWS_1252.encode(text).0.into(),
        ),
        ("gzip", gzip(text.as_bytes())),
        ("spaces", text.replace('\t', "   ").into()),
        ("no-newline", text.trim_end().into()),
        (
            "blank-lines",
            format!("\n\n{}\n\n", text.replace("\n\n", "\n\n \n")).into(),
        ),
    ]
}

#[test]
fn each_gives_the_result_of_the_clean_file() {
    let sandbox = Sandbox::new();
    sandbox.write("key", conll("a", KEY) + &conll("b", KEY));
    for format in ["conll", "conllu", "e2e", "json"] {
        let clean = sandbox.run(&format!("convert key --to {format}")).ok();
        for (way, bytes) in ways_of_saving(&clean) {
            let folder = format!("{format}-{way}");
            sandbox.write(&format!("{folder}/FILE.{}", format.to_uppercase()), bytes);
            assert_eq!(
                sandbox.run(&format!("convert {folder} --to {format}")).ok(),
                clean,
                "{folder}"
            );
            assert_eq!(
                sandbox.run(&format!("score key {folder} --json")).json()["conll"],
                100.0,
                "{folder}"
            );
        }
    }
}
