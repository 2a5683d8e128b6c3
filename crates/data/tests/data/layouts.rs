//! Corpora given as paths.

use std::path::Path;

use tempfile::TempDir;
use triad_data::{Cause, Corpus, Error, LayoutCause, Locations, Split};

use crate::support::{content_error, folder_of};

/// A folder in which each file holds one document, with the id given beside its name.
fn tree(files: &[(&str, &str)]) -> TempDir {
    let document = |id| format!("#begin document {id}\nAda\t(1)\n#end document\n");
    folder_of(
        &files
            .iter()
            .map(|(name, id)| (name, document(id)))
            .collect::<Vec<_>>(),
    )
}

fn load(path: &Path) -> Result<Corpus, Error> {
    Corpus::load(&path.into(), &Locations::default())
}

/// The ids in each split.
fn ids(path: &Path) -> [String; 3] {
    let corpus = load(path).unwrap();
    let ids = |split| {
        corpus
            .split(split)
            .iter()
            .map(|document| document.id())
            .collect::<Vec<_>>()
    };
    Split::ALL.map(|split| ids(split).join(" "))
}

fn refusal(path: &Path) -> LayoutCause {
    match load(path) {
        Err(Error::Layout { cause, .. }) => cause,
        other => panic!("expected an error in the layout, but got {other:?}"),
    }
}

const FLAT: [(&str, &str); 3] = [
    ("train.conll", "a"),
    ("dev.conll", "b"),
    ("test.conll", "c"),
];

#[test]
fn the_shared_tasks_tree_gives_its_english_gold_files() {
    let folder = tree(&[
        (
            "conll-2012/v4/data/train/data/english/annotations/nw/b.v4_gold_conll",
            "b",
        ),
        (
            "conll-2012/v4/data/train/data/english/annotations/nw/b.v4_gold_skel",
            "skeleton",
        ),
        (
            "conll-2012/v4/data/train/data/english/annotations/nw/b.v4_auto_conll",
            "auto",
        ),
        (
            "conll-2012/v4/data/train/data/english/annotations/bc/a.v4_gold_conll",
            "a",
        ),
        (
            "conll-2012/v4/data/train/data/chinese/annotations/nw/z.v4_gold_skel",
            "chinese",
        ),
        (
            "conll-2012/v4/data/development/data/english/annotations/nw/c.v4_auto_conll",
            "c",
        ),
        (
            "conll-2012/v4/data/test/data/english/annotations/nw/d.v4_gold_conll",
            "d",
        ),
        (
            "conll-2012/v9/data/test/data/english/annotations/nw/d.v9_auto_conll",
            "blind",
        ),
        (
            "conll-2012/v9/data/test/data/english/annotations/nw/d.v9_gold_conll",
            "later",
        ),
        (
            "conll-2012/v9/data/test/data/english/annotations/nw/d.v9_gold_parse_skel",
            "extra",
        ),
    ]);
    let root = folder.path().join("conll-2012");
    assert_eq!(ids(&root), ["a b", "c", "d"]);
    let corpus = load(&root).unwrap();
    assert_eq!((corpus.name(), corpus.credit()), ("conll-2012", None));
    assert_eq!(corpus.quotable(&corpus.split(Split::Dev)[0]), None);
    let notes = [
        "Left out 1 file in other languages than English",
        "Left out 4 files that repeat or extend a preferred edition",
    ];
    assert_eq!(corpus.notes(), notes);
}

#[test]
fn release_12_is_tested_on_the_shared_tasks_documents() {
    let folder = tree(&[
        ("data/train/a.gold_conll", "a"),
        ("data/development/b.gold_conll", "b"),
        ("data/test/c.gold_conll", "c"),
        ("data/test/d.gold_conll", "d"),
        ("data/conll-2012-test/c.gold_conll", "c"),
    ]);
    assert_eq!(ids(folder.path()), ["a", "b", "c"]);
}

#[test]
fn splits_may_be_in_the_names_of_files_among_clutter() {
    let folder = tree(&[
        ("train.english.jsonlines", "a"),
        ("train.arabic.jsonlines", "arabic"),
        ("en_gum-corefud-dev.conllu", "b"),
        ("TEST.CONLL", "c"),
        ("test2.conll", "held-out"),
        ("test/test2/x.conll", "held-out-too"),
        ("test/README.conll", "readme"),
        ("test/._TEST.conll", "hidden"),
        ("test/stats.json", "other"),
        ("train.py", "script"),
    ]);
    assert_eq!(ids(folder.path()), ["a", "b", "c"]);
}

#[test]
fn a_folders_name_outranks_a_documents() {
    let folder = tree(&[
        ("Train/the_test.conll", "a"),
        ("valid/x.conll", "b"),
        ("test.txt", "c"),
    ]);
    assert_eq!(ids(folder.path()), ["a", "b", "c"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let elsewhere = tree(&[("b.conll", "b")]);
    let folder = tree(&[("train/a.conll", "a"), ("test/c.conll", "c")]);
    let link =
        |target: &Path, name| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    link(elsewhere.path(), "dev");
    link(elsewhere.path(), "development");
    link(folder.path(), "dev/back");
    link("..".as_ref(), "train/up");
    link("self".as_ref(), "train/self");
    assert_eq!(ids(folder.path()), ["a", "b", "c"]);
}

#[test]
fn a_folder_without_three_splits_is_refused() {
    assert_eq!(
        refusal(tree(&[("README.md", "r")]).path()),
        LayoutCause::EmptyFolder
    );
    assert_eq!(
        refusal(tree(&[("all.conll", "a")]).path()),
        LayoutCause::NoSplits
    );
    assert_eq!(
        refusal(&tree(&FLAT).path().join("dev.conll")),
        LayoutCause::NoSplits
    );
    assert_eq!(
        refusal(tree(&FLAT[..2]).path()),
        LayoutCause::EmptySplit(Split::Test)
    );
}

#[test]
fn an_unconverted_skeleton_is_refused_by_name() {
    let folder = tree(&[
        FLAT[0],
        FLAT[1],
        ("test/a.v4_gold_conll", "c"),
        ("test/b.v4_gold_skel", "d"),
    ]);
    assert_eq!(content_error(load(folder.path())), (None, Cause::Skeleton));
    assert!(
        load(folder.path())
            .unwrap_err()
            .to_string()
            .contains("b.v4_gold_skel")
    );
}

#[test]
fn a_document_in_two_splits_is_refused() {
    let message = load(tree(&[FLAT[0], FLAT[1], ("test.conll", "a")]).path())
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("test.conll:1: duplicate document id `a`"),
        "{message}"
    );
    assert!(message.ends_with("train.conll:1"), "{message}");
}

#[test]
fn a_split_without_mentions_is_pointed_out() {
    let folder = tree(&FLAT);
    std::fs::write(
        folder.path().join("test.conll"),
        "#begin document c\nAda\t-\n#end document",
    )
    .unwrap();
    let corpus = load(folder.path()).unwrap();
    assert_eq!(
        corpus.notes(),
        ["No mentions are annotated in 1 of 1 test document"]
    );
}

#[test]
fn the_fingerprint_follows_content_and_splits_alone() {
    let fingerprint = |files: &[(&str, &str)], from: &str, to: &str| {
        let folder = tree(files);
        let path = folder.path().join(files[0].0);
        std::fs::write(
            &path,
            std::fs::read_to_string(&path).unwrap().replace(from, to),
        )
        .unwrap();
        load(folder.path()).unwrap().fingerprint()
    };
    let plain = fingerprint(&FLAT, "", "");
    assert_eq!(plain.len(), 64);
    assert_eq!(
        fingerprint(&[("train/x.conll", "a"), FLAT[1], FLAT[2]], "\n", "\r\n"),
        plain
    );
    assert_ne!(fingerprint(&FLAT, "Ada", "Bo"), plain);
    assert_ne!(fingerprint(&FLAT, "(1)", "-"), plain);
    assert_ne!(
        fingerprint(&[FLAT[0], ("dev.conll", "c"), ("test.conll", "b")], "", ""),
        plain
    );
}
