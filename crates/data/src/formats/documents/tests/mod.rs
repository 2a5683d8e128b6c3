//! Examples of each format, and what must hold of every writer.

mod docx;
mod html;
mod markdown;
mod subtitles;
mod table;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Edit, edited};
use crate::{Document, Format, Span};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases,
        ..ProptestConfig::default()
    }
}

/// Up to `most` of some fragments, joined.
fn soup(fragments: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(fragments), 0..most).prop_map(|all| all.concat())
}

/// Names that are markup in one format or another.
fn hostile_name() -> impl Strategy<Value = String> {
    const PARTS: &[&str] = &[
        "Ana", "Bo", "é", "1", " x", "*", "**", "_", "`", "~~", "$", "\\", "[", "]", "(u)", "!",
        "<", ">", "<b>", "</p>", "<!--", "&", "&amp;", "&#", ";", "#", "|", "-", "-->", "+", "=",
        ".", ")", ":", "{", "}", "\"", "'", ",", " [Bo]", "]]>",
    ];
    soup(PARTS, 5).prop_filter("a name has a character", |name| !name.is_empty())
}

fn read(text: &str, format: Format) -> Document {
    Document::from_markup("", text, format).unwrap()
}

/// Its words, with `|` between sentences.
fn sentences(document: &Document) -> String {
    let sentence = |span: &Span| document.words()[span.range()].join(" ");
    Vec::from_iter(document.sentences().iter().map(sentence)).join(" | ")
}

fn word(at: usize) -> Span {
    Span::new(at, at + 1)
}

/// Puts `name` for each "she" and "her" that may be edited. Gives the edits, and the prose that
/// they should lead to, without white space.
fn replace_pronouns(document: &Document, name: &str) -> (Vec<Edit>, String) {
    let (layout, mut edits, mut prose) = (document.layout(), Vec::new(), String::new());
    for (at, old) in document.words().iter().enumerate() {
        let is_pronoun = matches!(old.as_str(), "she" | "She" | "her");
        let edit = layout.edit(word(at), name).filter(|_| is_pronoun);
        prose += if edit.is_some() { name } else { old };
        edits.extend(edit);
    }
    (edits, prose.replace(char::is_whitespace, ""))
}

fn visible_prose(document: &Document) -> String {
    document.layout().text.replace(char::is_whitespace, "")
}

fn rewritten(text: &str, format: Format, name: &str) -> String {
    let (edits, _) = replace_pronouns(&read(text, format), name);
    edited(text, 0..text.len(), &edits)
}

/// In each case `@` marks a "she" that must become "Ana". Nothing else may change.
fn assert_rewrites(format: Format, cases: &[&str]) {
    for case in cases {
        for (start, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let case = format!("{start}{}", case.replace('\n', ending));
            let new = rewritten(&case.replace('@', "she"), format, "Ana");
            assert_eq!(new, case.replace('@', "Ana"));
        }
    }
}

fn headings(document: &Document) -> String {
    let (layout, words) = (document.layout(), document.words().iter().enumerate());
    let found = words.filter_map(|(at, word)| layout.is_heading(at).then_some(word.as_str()));
    Vec::from_iter(found).join(" ")
}

/// Rewrites a text, and checks that it then reads as it should. Gives the new text.
fn check_prose(text: &str, format: Format, name: &str) -> Result<String, TestCaseError> {
    let (edits, expected) = replace_pronouns(&read(text, format), name);
    let new = edited(text, 0..text.len(), &edits);
    prop_assert_eq!(visible_prose(&read(&new, format)), expected, "in {:?}", new);
    Ok(new)
}

#[rustfmt::skip]
const ANY_MARKUP: &[&str] = &[
    "she", "é", "\u{600}", "\u{301}", "🙂", " ", "  ", "\t", "\n", "\n\n", "\r\n", "\r", "\0", "\u{feff}",
    "-\n", "\u{ad}", "*", "_", "`", "```", "$", "\\", "[", "]", "(", ")", "[^a]", ": ", "!", "|", "|-|",
    "#", "> ", "- ", "---\n", "[[", "]]", "{{", "}", "{\\", "<", ">", "</", "<p>", "<code>", "</code>",
    "<script>", "</script>", "<title>", "<!--", "-->", "<?", "<![CDATA[", "<a b='", "<v é>", "&",
    "&amp;", "&fjlig;", "&#", "&not", ";", "1", "\n0:1 --> 0:2\n", "NOTE",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_read_and_its_words_point_into_it_in_order(body in soup(ANY_MARKUP, 25)) {
        let cue = "WEBVTT\n\n0:1 --> 0:2\n";
        for (format, start) in [(Format::Markdown, ""), (Format::Html, ""), (Format::Srt, cue), (Format::Vtt, cue)] {
            let text = format!("{start}{body}");
            let document = read(&text, format);
            let (layout, mut done) = (document.layout(), 0);
            prop_assert_eq!(layout.text(), &text);
            for at in 0..document.words().len() {
                let bytes = layout.bytes(word(at));
                prop_assert!(text.get(bytes.clone()).is_some_and(|word| !word.is_empty()));
                if let Some((bytes, _)) = layout.edit(word(at), "Ana") {
                    prop_assert!(bytes.start >= done, "edits overlap");
                    done = bytes.end;
                }
            }
        }
    }
}

#[test]
fn a_format_without_markup_is_refused() {
    let error = Document::from_markup("rows", "text\nAna\n", Format::Csv).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("rows: csv is not text with markup")
    );
}
