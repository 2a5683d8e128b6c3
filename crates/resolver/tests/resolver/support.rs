//! A short way to write a text with its entities.

use triad_data::{Format, InputReader};
use triad_resolver::Resolution;

/// Each sentence, and its rewriting. `[1 ` opens a mention of entity 1, and `]` closes it.
pub const TABLE: [(&str, &str); 10] = [
    (
        "[1 Ilse] sold [1 her] kayak. Bram thanked [1 her].",
        "Ilse sold Ilse's kayak. Bram thanked Ilse.",
    ),
    (
        "[1 The twins] oiled [1 their] bikes.",
        "The twins oiled the twins' bikes.",
    ),
    (
        "Before [1 she] spoke, [1 Ilse] coughed.",
        "Before Ilse spoke, Ilse coughed.",
    ),
    (
        "[1 Bram] met [2 [1 his] tutor]. [2 She] smiled.",
        "Bram met Bram's tutor. Bram's tutor smiled.",
    ),
    (
        "[1 Ilse and Bram] rowed. [1 They] tired.",
        "Ilse and Bram rowed. Ilse and Bram tired.",
    ),
    (
        "[1 Ilse Marr, a welder from the coast,] spoke. [1 She] left.",
        "Ilse Marr, a welder from the coast, spoke. Ilse Marr left.",
    ),
    (
        "[1 The pumps] failed. [1 They]'re old.",
        "The pumps failed. The pumps are old.",
    ),
    ("[1 Ilse] blamed [1 herself].", "Ilse blamed herself."),
    ("[1 He] lost [1 his] hat.", "He lost his hat."),
    ("\"[1 I] agree,\" said [1 Ilse].", "\"I agree,\" said Ilse."),
];

pub fn annotated(marked: &str) -> Resolution {
    let (mut text, mut open, mut clusters) = (Vec::new(), Vec::new(), vec![Vec::new(); 10]);
    let mut signs = marked.chars();
    while let Some(sign) = signs.next() {
        match sign {
            '[' if signs.clone().nth(1) == Some(' ') => {
                open.push((signs.next().unwrap().to_digit(10).unwrap(), text.len()));
                signs.next();
            }
            ']' if !open.is_empty() => {
                let (entity, start) = open.pop().unwrap();
                clusters[entity as usize].push([start, text.len()]);
            }
            _ => text.push(sign),
        }
    }
    read(&serde_json::json!({"text": String::from_iter(text), "clusters": clusters}))
}

pub fn read(line: &serde_json::Value) -> Resolution {
    let line = line.to_string();
    let reader = InputReader::default()
        .expecting(Format::Json)
        .keeping_mentions();
    let mut inputs = reader.read(std::io::Cursor::new(line), "test").unwrap();
    Resolution::of_annotation(inputs.next().unwrap().unwrap().document().clone())
}

#[track_caller]
pub fn assert_rewrites(cases: &[(&str, &str)]) {
    for (marked, expected) in cases {
        let resolution = annotated(marked);
        let (rewritten, mut text) = (resolution.rewrite(), resolution.text().to_owned());
        assert_eq!(rewritten.text, *expected);
        for edit in rewritten.edits.iter().rev() {
            let old = text.chars().take(edit.end.0).skip(edit.start.0);
            assert_eq!(String::from_iter(old), edit.text);
            text.replace_range(edit.bytes.clone(), &edit.replacement);
        }
        assert_eq!(text, *expected);
    }
}
