//! Raw text into words and sentences.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use triad_data::{Corpus, Document, Locations, Span, Split};

/// Words between spaces, and sentences between bars.
fn split(text: &str) -> String {
    let document = Document::from_text("", text);
    let sentences = document.sentences().iter();
    Vec::from_iter(sentences.map(|sentence| document.words()[sentence.range()].join(" ")))
        .join(" | ")
}

#[track_caller]
fn assert_splits(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(split(text), *expected, "{text:?}");
    }
}

#[test]
fn clitics_quotes_and_hyphens_are_words_as_in_the_corpora() {
    assert_splits(&[
        ("Ilse's dog won't bark.", "Ilse 's dog wo n't bark ."),
        (
            "“They’re the twins’ bikes,” I said.",
            "“ They ’re the twins ’ bikes , ” I said .",
        ),
        (
            "I cannot; she shouldn't've",
            "I can not ; she should n't 've",
        ),
        ("O'Neil told 'em of the '90s", "O'Neil told 'em of the '90s"),
        (
            "a well-known non-profit--or not",
            "a well - known non-profit -- or not",
        ),
        (
            "$1,200.50 (5km) at 9:30am, 40%",
            "$ 1,200.50 ( 5 km ) at 9:30 am , 40 %",
        ),
        ("AT&T's R&D and/or me...", "AT&T 's R&D and / or me ..."),
        (
            "Zoe\u{308}'s cafe\u{301}👩‍🔧!",
            "Zoe\u{308} 's cafe\u{301} 👩‍🔧 !",
        ),
        ("\u{feff}Ilse\u{a0}left\u{200b}", "Ilse left"),
    ]);
}

#[test]
fn links_and_addresses_stay_whole() {
    assert_splits(&[
        (
            "See https://a.example/b?c=1&d=(2). It works",
            "See https://a.example/b?c=1&d=(2) . | It works",
        ),
        (
            "(www.a.example/b-c), <i.marr@a.example>.",
            "( www.a.example/b-c ) , < i.marr@a.example > .",
        ),
        (
            "Ask @ilse about notes.txt #now",
            "Ask @ilse about notes.txt #now",
        ),
    ]);
}

#[test]
fn an_abbreviation_ends_a_sentence_only_before_a_word_that_opens_one() {
    assert_splits(&[
        (
            "Dr. Marr met J. R. Venn. He left.",
            "Dr. Marr met J. R. Venn . | He left .",
        ),
        (
            "The U.S. Army is in the U.S. It is big.",
            "The U.S. Army is in the U.S. | It is big .",
        ),
        (
            "Nuts, etc. are in No. 5, e.g. The Box.",
            "Nuts , etc. are in No. 5 , e.g. The Box .",
        ),
        (
            "So did I. We said no. She left.",
            "So did I . | We said no . | She left .",
        ),
    ]);
}

#[test]
fn a_sentence_keeps_its_closing_signs() {
    assert_splits(&[
        (
            "\"Go.\" She went.[3] (Why?) Ask.",
            "\" Go . \" | She went . [ 3 ] | ( Why ? ) | Ask .",
        ),
        (
            "\"Stop!\" Ilse cried. \"Why?\" he asked.",
            "\" Stop ! \" Ilse cried . | \" Why ? \" he asked .",
        ),
        ("she left. he stayed", "she left . | he stayed"),
        ("Ilse left.She ran", "Ilse left . | She ran"),
    ]);
}

#[test]
fn a_full_line_runs_on_and_a_short_one_ends() {
    let wrapped = "A Heading\nThe harbour master, who had seen it all, waved\nIlse through. She rowed\nhome.\n\n\
                   To do:\n- oil the bike\n2. call Bram";
    let expected = "A Heading | The harbour master , who had seen it all , waved Ilse through . | \
                    She rowed home . | To do : | - oil the bike | 2. call Bram";
    for ending in ["\n", "\r\n", "\r"] {
        assert_splits(&[(&wrapped.replace('\n', ending), expected)]);
    }
}

#[test]
fn a_word_that_is_split_over_two_lines_is_one_word() {
    for (text, words, prose) in [
        ("the com-\nmittee's", "the committee 's", "the committee's"),
        ("her her- \r\n  itage", "her heritage", "her heritage"),
        (
            "her self, her-\nself",
            "her self , herself",
            "her self, herself",
        ),
        ("her\u{ad}\nitage", "heritage", "heritage"),
        (
            "a well-\nknown one",
            "a well - known one",
            "a well-known one",
        ),
        ("Anglo-\nSaxon", "Anglo - Saxon", "Anglo-Saxon"),
        ("son-in-\nlaw", "son - in - law", "son-in-law"),
        (
            "sea-salt, sea-\nsalt",
            "sea - salt , sea - salt",
            "sea-salt, sea-salt",
        ),
        ("pre-\nand post", "pre - and post", "pre- and post"),
        ("so -\nshe", "so - she", "so - she"),
        ("to-\n\nday", "to - day", "to-day"),
    ] {
        let document = Document::from_text("", text);
        assert_eq!(document.words().join(" "), words);
        let (layout, all) = (document.layout(), Span::new(0, document.words().len()));
        assert_eq!(
            (layout.prose(all).as_str(), layout.bytes(all)),
            (prose, 0..text.len())
        );
    }
}

#[test]
fn an_utterance_ends_a_sentence_and_gives_its_words_a_speaker() {
    let said = [
        (Some("A"), "well the"),
        (None, ""),
        (Some("B"), "other one"),
        (None, "hm"),
    ];
    let document = Document::from_utterances("", said);
    assert_eq!(document.layout().text(), "well the\n\nother one\nhm");
    assert_eq!(document.sentences().len(), 3);
    let speakers = Vec::from_iter(document.speakers().unwrap().iter().map(Option::as_deref));
    assert_eq!(speakers, [Some("A"), Some("A"), Some("B"), Some("B"), None]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 3000, ..Config::default() })]

    #[test]
    fn words_are_slices_of_the_text_and_leave_out_only_blanks(
        text in "(n't|'s|’|Mr|U|a|é|\u{301}|🙂|\u{200d}|1|km|http://|www|gonna|[-.,!?@#&_:\"'()\\[\\]]| |\n|\r|\u{a0}){0,30}"
    ) {
        let document = Document::from_text("", text.as_str());
        let layout = document.layout();
        prop_assert_eq!(layout.text(), &text);
        for (at, word) in document.words().iter().enumerate() {
            prop_assert!(!word.is_empty());
            prop_assert_eq!(&text[layout.bytes(Span::new(at, at + 1))], word);
        }
        prop_assert_eq!(document.words().concat(), text.replace(char::is_whitespace, ""));
    }
}

/// Paragraphs between blank lines, and lines of at most so many bytes.
fn typeset(text: &str, width: usize) -> String {
    let mut typeset = String::new();
    for paragraph in text.lines() {
        let mut column = 0;
        for word in paragraph.split(' ') {
            if column > 0 {
                let is_full = column + 1 + word.len() > width;
                typeset.push(if is_full { '\n' } else { ' ' });
                column = if is_full { 0 } else { column + 1 };
            }
            typeset += word;
            column += word.len();
        }
        typeset += "\n\n";
    }
    typeset
}

/// Words and sentences, each by its ends among the bytes of words.
fn units(document: &Document) -> [HashSet<[usize; 2]>; 2] {
    let mut edges = vec![0];
    for word in document.words() {
        edges.push(edges[edges.len() - 1] + word.replace(char::is_whitespace, "").len());
    }
    let sentences = document.sentences().iter();
    [
        edges.windows(2).map(|ends| [ends[0], ends[1]]).collect(),
        sentences
            .map(|span| [edges[span.start()], edges[span.end()]])
            .collect(),
    ]
}

/// `docs/reference/formats.md` has the figures that this prints.
#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn gums_raw_text_is_split_nearly_as_its_annotators_split_it() {
    let corpus = Corpus::load(&"gum".into(), &Locations::from_env()).unwrap();
    for (split, width) in [Split::Dev, Split::Test]
        .into_iter()
        .flat_map(|split| [(split, usize::MAX / 2), (split, 72)])
    {
        let mut tallies = [[0, 0]; 2];
        for gold in corpus.split(split) {
            let found = Document::from_text("", typeset(gold.layout().text(), width));
            for ((tally, gold), found) in tallies.iter_mut().zip(units(gold)).zip(units(&found)) {
                tally[0] += 2 * gold.intersection(&found).count();
                tally[1] += gold.len() + found.len();
            }
        }
        let [words, sentences] = tallies.map(|[shared, all]| 100.0 * shared as f64 / all as f64);
        println!(
            "{split}, wrapped {}: F1 of words {words:.2}, of sentences {sentences:.2}",
            width == 72
        );
        assert!(words > 99.5 && sentences > 95.0, "{words} {sentences}");
    }
}
