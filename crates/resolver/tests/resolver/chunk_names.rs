//! Which names a chunk gets.

use triad_data::Format;
use triad_resolver::{Chunk, ChunkOptions, Document, Resolution, RewriteOptions, Style};

use crate::support::annotated;

/// The chunk after the last blank line.
#[track_caller]
fn last(resolution: &Resolution, rewriting: RewriteOptions) -> Chunk {
    let (_, text) = resolution.text().rsplit_once("\n\n").unwrap();
    let words = resolution.text().split_whitespace().count() - 1;
    let options = ChunkOptions::new(words, 0).unwrap().rewriting(rewriting);
    let chunk = resolution.chunks_with(&options).pop().unwrap();
    assert_eq!(chunk.text, text);
    chunk
}

#[track_caller]
fn assert_after(first: &str, style: Style, cases: &[(&str, &str)]) {
    for (marked, expected) in cases {
        let resolution = annotated(&format!("{first}\n\n{marked}"));
        let chunk = last(&resolution, RewriteOptions::default().style(style));
        assert_eq!(chunk.rewritten, *expected);
    }
}

/// One entity, whose mentions are the next places with these texts, and have these scores.
fn scored(document: Document, mentions: &[(&str, f32)]) -> Resolution {
    let (text, mut done) = (document.layout().text().to_owned(), 0);
    let place = |&(mention, score): &(&str, f32)| {
        done += text[done..].find(mention).unwrap() + mention.len();
        (done - mention.len(), done, score)
    };
    Resolution::restored(document, &[(None, mentions.iter().map(place).collect())])
}

const OPENING: &str =
    "Last year [1 Ilse Marr] joined [2 Acme] with [3 a welder] and [4 Bo and Al].";

#[test]
fn only_the_first_reference_to_each_entity_is_named() {
    assert_after(
        OPENING,
        Style::Replace,
        &[
            (
                "[1 She] left [2 the company]. [2 It] sued [1 her].",
                "Ilse Marr left Acme. It sued her.",
            ),
            ("[2 The company's] shares fell.", "Acme's shares fell."),
            ("[2 This firm] grew.", "Acme grew."),
            ("So [2 the Company] shall pay.", "So Acme shall pay."),
            ("[3 He] lost [3 his] mask.", "The welder lost his mask."),
            ("[1 She]'s since left.", "Ilse Marr has since left."),
        ],
    );
}

#[test]
fn an_entity_that_the_chunk_names_is_left_alone() {
    assert_after(
        OPENING,
        Style::Replace,
        &[
            (
                "[1 She] left, and [1 Marr] was glad.",
                "She left, and Marr was glad.",
            ),
            (
                "[2 The firm] sold Acme shares.",
                "The firm sold Acme shares.",
            ),
            (
                "[3 He] left, as [3 the man] had to.",
                "He left, as the man had to.",
            ),
        ],
    );
}

#[test]
fn a_description_that_says_more_than_the_name_keeps_its_words() {
    assert_after(
        OPENING,
        Style::Replace,
        &[
            (
                "[1 The young engineer] left.",
                "The young engineer [Ilse Marr] left.",
            ),
            (
                "[1 The woman who came] left.",
                "The woman [Ilse Marr] who came left.",
            ),
            (
                "[2 The old firm's] debt grew.",
                "The old firm's [Acme's] debt grew.",
            ),
            (
                "[1 The head of [2 the company]] left.",
                "The head of Acme [Ilse Marr] left.",
            ),
            (
                "[1 [3 His] sister] left.",
                "The welder's sister [Ilse Marr] left.",
            ),
            ("[4 The couple] is here.", "The couple [Bo and Al] is here."),
            ("Who is [1 the mayor]?", "Who is the mayor [Ilse Marr]?"),
        ],
    );
}

#[test]
fn a_thing_without_a_third_person_pronoun_keeps_its_whole_name() {
    let first = "In May [1 Royal Bank of Dunmere] and [2 Acme Systems] merged.";
    let marked = "[1 The lender] sold [2 the firm's] plant.";
    let expected = "Royal Bank of Dunmere sold Acme Systems' plant.";
    let ours = ("[1 We] lend.", "We [Royal Bank of Dunmere] lend.");
    assert_after(first, Style::Replace, &[(marked, expected), ours]);
}

#[test]
fn a_reference_that_can_take_no_name_is_passed_over() {
    assert_after(
        OPENING,
        Style::Replace,
        &[
            (
                "\"[1 I] quit,\" [1 she] said.",
                "\"I quit,\" Ilse Marr said.",
            ),
            (
                "As [1 a child] [1 she] rowed.",
                "As a child Ilse Marr rowed.",
            ),
        ],
    );
}

#[test]
fn the_first_and_second_person_keep_their_word_and_get_a_proper_name() {
    assert_after(
        OPENING,
        Style::Replace,
        &[
            ("[1 I] sold [1 my] oar.", "I [Ilse Marr] sold my oar."),
            ("[2 Our] debt grew.", "Our [Acme's] debt grew."),
            ("It is [1 yours].", "It is yours [Ilse Marr's]."),
            ("[4 We]'re late.", "We're [Bo and Al] late."),
            ("[1 [3 My] sister] left.", "My sister [Ilse Marr] left."),
            ("[4 I] left [4 us].", "I left us [Bo and Al]."),
            ("Let[4 's] go.", "Let's go."),
        ],
    );
}

#[test]
fn annotating_keeps_every_word() {
    let marked = "[1 She] left [2 the company]. [2 It] sued.";
    let expected = "She [Ilse Marr] left the company [Acme]. It sued.";
    assert_after(OPENING, Style::Annotate, &[(marked, expected)]);
}

#[test]
fn a_doubtful_reference_stays_and_its_entity_is_listed() {
    let text = "Last year Acme bought a mill.\n\nThe firm grew, and it hired.";
    let mentions = [("Acme", 1.0), ("The firm", 0.6), ("it", 0.8)];
    let resolution = scored(Document::from_text("", text), &mentions);
    for (minimum, expected) in [
        (0.6, "Acme grew, and it hired."),
        (0.7, "The firm grew, and Acme hired."),
        (0.9, "The firm grew, and it hired."),
    ] {
        let options = RewriteOptions::default().min_score(minimum).unwrap();
        let chunk = last(&resolution, options);
        assert_eq!(chunk.rewritten, expected);
        let entities = chunk.entities.iter().map(|one| (one.id, &*one.name));
        assert_eq!(Vec::from_iter(entities), [(1, "Acme")]);
    }
}

#[test]
fn code_and_markup_stay_and_a_name_is_escaped() {
    let text = "<p>We hired A&amp;B.</p>\n\n<p>The <b>firm</b> came, and <i>it</i> left.</p>";
    let page = Document::from_markup("", text, Format::Html).unwrap();
    let mentions = [("A&amp;B", 1.0), ("The <b>firm", 1.0), ("it", 1.0)];
    assert_eq!(
        last(&scored(page, &mentions), RewriteOptions::default()).rewritten,
        "<p>The <b>firm</b> came, and <i>A&amp;B</i> left.</p>"
    );
    let turns = [
        (Some("A"), "We all met Ilse.\n"),
        (Some("B"), "Run ` ask her ` for her."),
    ];
    let mentions = [("Ilse", 1.0), ("her", 1.0), ("her", 1.0)];
    let chat = scored(Document::from_utterances("", turns), &mentions);
    let chunk = last(&chat, RewriteOptions::default());
    assert_eq!(chunk.rewritten, "Run ` ask her ` for Ilse.");
}
