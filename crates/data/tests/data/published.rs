//! Real corpora and public test files, which are not part of this repository.

use std::collections::BTreeSet;
use std::path::PathBuf;

use triad_data::{Corpus, Document, Locations, Split, read_file};

fn load(name: &str) -> Corpus {
    Corpus::load(&name.into(), &Locations::from_env()).unwrap()
}

fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("{variable} is not set"))
        .into()
}

/// Documents, sentences, words, mentions as written and entities.
fn counts(documents: &[Document]) -> [usize; 5] {
    let sum = |count: fn(&Document) -> usize| documents.iter().map(count).sum();
    [
        documents.len(),
        sum(|document| document.sentences().len()),
        sum(|document| document.words().len()),
        sum(|document| {
            document
                .entities()
                .iter()
                .map(|entity| entity.mentions().len())
                .sum()
        }),
        sum(|document| document.entities().len()),
    ]
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn ontogum_has_its_known_counts() {
    let corpus = load("ontogum");
    assert_eq!(
        counts(corpus.split(Split::Train)),
        [177, 10_224, 177_410, 23_320, 5_311]
    );
    assert_eq!(
        counts(corpus.split(Split::Dev)),
        [30, 1_575, 28_119, 3_818, 857]
    );
    assert_eq!(
        counts(corpus.split(Split::Test)),
        [30, 1_464, 28_397, 3_581, 858]
    );
    assert_eq!(
        corpus.notes(),
        ["Left out 18 Reddit documents, whose words are masked"]
    );
    let distinct = Split::ALL.map(|split| {
        let clusters = corpus.split(split).iter().flat_map(Document::clusters);
        clusters.flatten().count()
    });
    assert_eq!(distinct, [23_320 - 6, 3_818 - 1, 3_581]);
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn gum_has_its_known_counts() {
    let corpus = load("gum");
    assert_eq!(
        counts(corpus.split(Split::Train)),
        [177, 10_224, 177_410, 49_649, 25_758]
    );
    assert_eq!(
        counts(corpus.split(Split::Dev)),
        [30, 1_575, 28_119, 7_897, 3_940]
    );
    assert_eq!(
        counts(corpus.split(Split::Test)),
        [30, 1_464, 28_397, 7_927, 4_319]
    );
    for document in corpus.split(Split::Train) {
        assert!(document.tags().is_some() && document.genre().is_some());
        let mut mentions = document
            .entities()
            .iter()
            .flat_map(|entity| entity.mentions());
        assert!(mentions.all(|mention| mention.head().is_some()));
    }
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn litbank_has_its_known_counts_and_neither_tags_nor_speakers() {
    let corpus = load("litbank");
    assert_eq!(
        Split::ALL.map(|split| corpus.split(split).len()),
        [80, 10, 10]
    );
    let all = Split::ALL.map(|split| corpus.split(split)).concat();
    let [_, _, words, mentions, _] = counts(&all);
    assert_eq!((words, mentions), (210_532, 29_103));
    assert!(
        all.iter()
            .all(|document| document.tags().is_none() && document.speakers().is_none())
    );
}

#[test]
#[ignore = "needs the public test cases in TRIAD_CASES"]
fn every_case_of_the_two_scorers_is_read() {
    let cases = folder("TRIAD_CASES");
    let list = |folder: PathBuf| {
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let folders = list(cases.join("corefud")).filter(|path| path.is_dir());
    let files = folders.chain([cases.join("scorer")]).flat_map(list);
    let is_case = |path: &PathBuf| {
        path.extension()
            .is_some_and(|end| end == "key" || end == "response")
    };
    let documents: Vec<_> = files
        .filter(is_case)
        .map(|file| read_file(file).unwrap())
        .collect();
    assert_eq!(documents.len(), 50 + 104);
    assert!(documents.iter().all(|documents| documents.len() == 1));
}

#[test]
#[ignore = "needs the public test cases in TRIAD_CASES"]
fn winobias_has_speakers_but_no_tags() {
    let documents =
        read_file(folder("TRIAD_CASES").join("dialects/winobias.v4_auto_conll")).unwrap();
    assert_eq!(documents.len(), 5);
    for document in documents {
        assert!(document.tags().is_none() && document.constituents().is_none());
        assert!(document.speakers().is_some() && !document.clusters().is_empty());
    }
}

#[test]
#[ignore = "needs the public test cases in TRIAD_CASES and the real corpora in TRIAD_DATA"]
fn the_three_column_dialects_agree_with_the_same_text_in_conllu() {
    for (dialect, layer) in [
        ("ontogum-three-columns.conll", "gum/coref/ontogum/conllu"),
        ("gum-labelled-brackets.conll", "gum/dep"),
    ] {
        let narrow = read_file(folder("TRIAD_CASES").join("dialects").join(dialect)).unwrap();
        let full = read_file(
            folder("TRIAD_DATA")
                .join(layer)
                .join("GUM_news_iodine.conllu"),
        )
        .unwrap();
        // Not the words themselves: OntoGUM's three columns leave a `|` in the text empty.
        assert_eq!(narrow[0].words().len(), full[0].words().len());
        let clusters = |document: &Document| BTreeSet::from_iter(document.clusters());
        assert_eq!(clusters(&narrow[0]), clusters(&full[0]), "{dialect}");
    }
}
