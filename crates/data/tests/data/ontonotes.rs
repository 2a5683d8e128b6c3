//! The part of OntoNotes that has no coreference annotation, on invented folders of its shapes.

use triad_data::{Corpus, Locations, Split};

use crate::support::folder_of;

/// One part for each letter: `a` has a mention, and `-` has none.
fn file(name: &str, parts: &str) -> String {
    let part = |(part, mark)| {
        let cell = if mark == 'a' { "(1)" } else { "-" };
        format!(
            "#begin document ({name}); part {part:03}\n{name} {part} 0 Ada {cell}\n#end document\n"
        )
    };
    parts.chars().enumerate().map(part).collect()
}

/// The size of each split, and the notes. A file's documents are called `prefix` and a number.
fn load(prefix: &str, files: &[(&str, &str)]) -> ([usize; 3], Vec<String>) {
    let files = (files.iter().zip(0..))
        .map(|((path, parts), at)| (path, file(&format!("{prefix}{at}"), parts)));
    let folder = folder_of(&Vec::from_iter(files));
    let corpus = Corpus::load_for_training(&folder.path().into(), &Locations::default()).unwrap();
    (
        Split::ALL.map(|split| corpus.split(split).len()),
        corpus.notes().to_vec(),
    )
}

const ID: &str = "nw/wsj/00/wsj_";

#[test]
fn release_12_is_trained_and_tuned_on_its_annotated_documents() {
    let (sizes, notes) = load(
        ID,
        &[
            ("data/train/data/english/annotations/nw/a.gold_conll", "aaa"),
            ("data/train/data/english/annotations/nw/b.gold_conll", "--"),
            (
                "data/development/data/english/annotations/nw/c.gold_conll",
                "a-",
            ),
            (
                "data/conll-2012-test/data/english/annotations/nw/d.gold_conll",
                "a--",
            ),
            ("data/test/data/english/annotations/nw/e.gold_conll", "-"),
            ("data/test/data/english/annotations/nw/f.gold_conll", "a"),
        ],
    );
    assert_eq!(sizes, [3, 1, 3]);
    let expected = [
        "Left out 2 files that repeat or extend a preferred edition",
        "Left out 2 of 5 train documents, for which OntoNotes has no coreference annotation",
        "Left out 1 of 2 dev documents, for which OntoNotes has no coreference annotation",
        "No mentions are annotated in 2 of 3 test documents",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn they_are_left_out_before_a_dev_split_is_held_out() {
    assert_eq!(load(ID, &[("nw/a.gold_conll", "aaa-")]).0, [2, 1, 0]);
}

#[test]
fn a_joined_copy_is_known_by_its_share_of_them() {
    let joined = [
        ("train.conll", "a---"),
        ("dev.conll", "a--"),
        ("test.conll", "a--"),
    ];
    assert_eq!(load(ID, &joined).0, [1, 1, 3]);
    // In any other corpus, a text without mentions is worth learning from.
    assert_eq!(load("note", &joined).0, [4, 3, 3]);
}

#[test]
fn the_shared_tasks_splits_keep_their_published_sizes() {
    let files = [
        ("v4/train/a.v4_gold_conll", "aa-"),
        ("v4/development/b.v4_gold_conll", "aa-"),
        ("v4/test/c.v4_gold_conll", "a"),
        ("v12/train/a.gold_conll", "a---"),
    ];
    assert_eq!(load(ID, &files).0, [3, 3, 1]);
}
