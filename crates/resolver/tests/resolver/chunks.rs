//! Where chunks are cut.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use triad_data::Format;
use triad_resolver::{ChunkOptions, Document, Resolution};

fn cut(document: Document, words: usize, overlap: usize) -> Vec<String> {
    let options = ChunkOptions::new(words, overlap).unwrap();
    let chunks = Resolution::of_annotation(document).chunks_with(&options);
    chunks.into_iter().map(|chunk| chunk.text).collect()
}

fn of_markup(text: &str, format: Format, words: usize) -> Vec<String> {
    cut(Document::from_markup("", text, format).unwrap(), words, 0)
}

fn of_text(text: &str, words: usize, overlap: usize) -> Vec<String> {
    cut(Document::from_text("", text), words, overlap)
}

#[test]
fn a_paragraph_stays_whole_before_a_sentence_does_and_that_before_a_clause() {
    let text = "We rowed out. It rained.\n\nDr. Marr slept. We did not, as it hailed.\n";
    let (first, second) = text.trim().split_once("\n\n").unwrap();
    assert_eq!(of_text(text, 14, 0), [text.trim()]);
    assert_eq!(of_text(text, 13, 0), [first, second]);
    let sentences = [first, "Dr. Marr slept.", "We did not, as it hailed."];
    assert_eq!(of_text(text, 6, 0), sentences);
    assert_eq!(of_text(text, 5, 0)[2..], ["We did not,", "as it hailed."]);
}

#[test]
fn a_short_paragraph_joins_one_that_is_cut_anyway() {
    let text = format!("Go on.\n\n{}", "We all rowed out. ".repeat(4));
    let first = "Go on.\n\nWe all rowed out. We all rowed out.";
    assert_eq!(of_text(&text, 12, 0)[0], first);
}

#[test]
fn a_heading_opens_a_chunk_and_never_ends_one() {
    for (format, sections) in [
        (
            Format::Markdown,
            ["# Boats\n\nWe row.", "## Oars\n\nBuy two.\n\nOil them."],
        ),
        (
            Format::Text,
            ["# Boats\n\nWe row.", "## Oars\n\nBuy two.\n\nOil them."],
        ),
        (
            Format::Text,
            ["Our boats\n\nWe row.", "2 Oars\n\nBuy two.\n\nOil them."],
        ),
        (
            Format::Html,
            [
                "<h1>Our boats</h1>\n<p>We row.</p>",
                "<h2>Our oars</h2>\n<p>Buy two.</p>\n<p>Oil them.</p>",
            ],
        ),
    ] {
        for words in 6..10 {
            assert_eq!(of_markup(&sections.join("\n\n"), format, words), sections);
        }
    }
}

#[test]
fn a_name_is_never_cut() {
    let text = "we met Ilse van der Marr of Acme, Inc. at the Bank of the North near Pier 11 today";
    for words in 1..12 {
        let chunks = of_text(text, words, 0);
        for name in [
            "Ilse van der Marr",
            "Acme, Inc.",
            "Bank of the North",
            "Pier 11",
        ] {
            assert!(chunks.iter().any(|text| text.contains(name)), "{chunks:?}");
        }
    }
    assert_eq!(of_text(&"ROW ".repeat(40), 10, 0).len(), 4);
}

#[test]
fn an_overlap_is_whole_sentences_unless_the_cut_is_in_one() {
    let text = "We rowed out. It rained. We slept. It hailed all night long.";
    let (first, last) = ("We rowed out. It rained.", "It hailed all night long.");
    assert_eq!(of_text(text, 5, 3), [first, "It rained. We slept.", last]);
    assert_eq!(of_text(text, 5, 1), [first, "We slept.", last]);
    assert_eq!(of_text("a b c d e f g", 4, 1), ["a b c d", "d e f g"]);
}

#[test]
fn the_largest_overlap_repeats_a_text_ten_times_at_most() {
    let text = "row ".repeat(5000);
    let size: usize = of_text(&text, 1000, 999).iter().map(String::len).sum();
    assert!((5 * text.len()..10 * text.len()).contains(&size), "{size}");
}

#[test]
fn a_size_must_leave_room_for_new_words() {
    for (words, overlap) in [(0, 0), (5, 5), (5, 6)] {
        assert!(ChunkOptions::new(words, overlap).is_err());
    }
    assert_eq!(of_text("We row.", usize::MAX, usize::MAX - 1), ["We row."]);
}

#[test]
fn white_space_has_no_chunks() {
    for text in ["", " \r\n\n", "\u{feff}"] {
        assert_eq!(of_text(text, 5, 2), [""; 0]);
    }
}

#[test]
fn code_is_kept_and_cut_last() {
    let code = "```html\n<div>\n\n<p>a b c</p>\n</div>\n```";
    let text = format!("Paste this into the page.\n\n{code}\n\nSave it.");
    let whole = format!("{code}\n\nSave it.");
    assert_eq!(
        of_markup(&text, Format::Markdown, 9),
        ["Paste this into the page.", &whole]
    );
    assert_eq!(
        of_markup(code, Format::Markdown, 5),
        ["```html\n<div>", "<p>a b c</p>\n</div>\n```"]
    );
}

#[test]
fn a_page_has_no_chunk_of_scripts_or_tags() {
    let script = format!("<script>{}</script>", "if (a <b) run(); ".repeat(20));
    let page = format!(
        "<html><head>{script}</head><body><div class=\"a b\"><p>We rowed out.</p></div>{script}\
         <!-- a b c --><div><p>It <i>rained</i> hard.</p></div></body></html>"
    );
    let expected = ["<p>We rowed out.</p>", "<p>It <i>rained</i> hard.</p>"];
    assert_eq!(of_markup(&page, Format::Html, 10), expected);
}

#[test]
fn a_row_a_cue_and_a_turn_stay_whole() {
    let rows = [
        "| Boat | Owner |\n|---|---|",
        "| Petrel | Ilse Marr |",
        "| Tern | Bram Venn |",
    ];
    assert_eq!(of_markup(&rows.join("\n"), Format::Markdown, 10), rows);
    let cues = [
        "1\n00:00:01,000 --> 00:00:02,000\nWe rowed out.",
        "2\n00:00:03,000 --> 00:00:04,000\nIt rained.",
    ];
    assert_eq!(of_markup(&cues.join("\n\n"), Format::Srt, 12), cues);
    let turns = [
        (Some("A"), "Are you in?"),
        (Some("B"), "Yes.\nI came early."),
    ];
    let chat = Document::from_utterances("", turns);
    assert_eq!(cut(chat, 5, 0), turns.map(|(_, text)| text));
}

#[test]
fn an_id_tells_apart_repeated_text_and_documents_of_one_name() {
    let ids = |text: &str| {
        let resolution = Resolution::of_annotation(Document::from_text("", text));
        let chunks = resolution.chunks_with(&ChunkOptions::new(1, 0).unwrap());
        Vec::from_iter(chunks.iter().map(|chunk| chunk.id("d")))
    };
    // The hash is the start of SHA-256, whose value for "abc" is in its standard.
    assert_eq!(ids("abc abc"), ["d#1-ba7816bf", "d#2-ba7816bf"]);
    assert_ne!(ids("abd")[0], ids("abc")[0]);
}

fn size(text: &str) -> usize {
    text.replace('\u{feff}', " ").split_whitespace().count()
}

const PARTS: &str = "we|row|out.|It|rained,|Zoë|Marr|🙂|\n|\n\n|\r\n|# |- |**|`|```|[a](b \"c d\")|<b>|</b>\
    |<p>|</p>|<script>|</script>|<!--|-->|<|&amp;|\u{a0}|\u{feff}|\"|well-";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunks_are_slices_in_order_that_hold_every_word(
        parts in prop::collection::vec(
            (prop::sample::select(Vec::from_iter(PARTS.split('|'))), prop::bool::weighted(0.8)), 0..60),
        format in prop::sample::select(&[Format::Text, Format::Markdown, Format::Html]),
        (words, overlap) in (1..20usize).prop_flat_map(|words| (Just(words), prop_oneof![Just(0), 0..words])),
    ) {
        let text = String::from_iter(parts.iter().flat_map(|&(part, is_spaced)| [part, if is_spaced { " " } else { "" }]));
        let document = Document::from_markup("", &text, format).unwrap();
        let (layout, count) = (document.layout().into_owned(), document.words().len());
        let chunks = Resolution::of_annotation(document).chunks_with(&ChunkOptions::new(words, overlap).unwrap());
        for chunk in &chunks {
            let slice = String::from_iter(text.chars().take(chunk.end.0).skip(chunk.start.0));
            prop_assert_eq!([&slice, &chunk.rewritten], [&chunk.text; 2]);
            let has_name = slice.contains(char::is_uppercase) || slice.contains("well-");
            prop_assert!(format != Format::Text || has_name || size(&slice) <= words);
        }
        for pair in chunks.windows(2) {
            prop_assert!(pair[0].start <= pair[1].start && pair[0].end < pair[1].end);
            let repeated = text.get(pair[1].bytes.start..pair[0].bytes.end).unwrap_or_default();
            prop_assert!(size(repeated) <= overlap);
        }
        for word in (0..count).map(|at| layout.bytes(triad_resolver::Span::new(at, at + 1))) {
            prop_assert!(chunks.iter().any(|chunk| chunk.bytes.start <= word.start && word.end <= chunk.bytes.end));
        }
    }
}
