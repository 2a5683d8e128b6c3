//! `triad convert`.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{KEY, Sandbox, TRIAD, conll, gzip};

const UNNAMED: &str = "# begin document \n0\tYes\t(1)\n# end document\n";

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.CONLL.GZ", gzip(conll("a", KEY).as_bytes()));
    sandbox.write("in/b.conll", conll("b", "one two/(4 three"));
    sandbox.write("in/deep/c.conll", UNNAMED);
    sandbox.write("in/logo.png", b"\x89PNG\0\0");
    sandbox
}

#[test]
fn a_broken_file_is_named_and_the_others_are_converted() {
    let sandbox = folder();
    let joined = sandbox
        .run("convert in --to text")
        .saying("b.conll:3: unbalanced")
        .saying("logo.png: skipped");
    assert_eq!(
        (joined.code, joined.out.as_str()),
        (Some(1), "Zoë sold her kayak and she missed it\n\nYes\n")
    );

    assert_eq!(
        sandbox
            .run("convert in --to html --out out")
            .saying("1 of 3 files")
            .code,
        Some(1)
    );
    for page in ["out/a.html", "out/deep/c.html"].map(|name| sandbox.read(name)) {
        assert!(page.starts_with("<!DOCTYPE html>") && page.ends_with("</html>\n"));
    }
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 2);
}

#[test]
fn a_damaged_file_is_not_taken_for_another_kind() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/a.txt",
        [conll("a", KEY).as_bytes(), b"# caf\xe9!\n"].concat(),
    );
    sandbox.write("in/b.gz", [&gzip(b"")[..10], &[0xff; 20]].concat());
    sandbox
        .run("convert in --to text --encoding utf-8")
        .saying("a.txt:12: cannot decode")
        .refused("b.gz: cannot decode");
}

#[test]
fn joined_files_keep_their_documents_apart() {
    let sandbox = Sandbox::new();
    let row = "1\tYes\t_\t_\t_\t_\t_\t_\t_\tEntity=(1)\n";
    for (format, content) in [("conll", UNNAMED), ("conllu", row)] {
        for name in ["a", "b"] {
            sandbox.write(&format!("{format}/{name}.{format}"), content);
        }
        sandbox
            .run(&format!(
                "convert {format} --to {format} --out all.{format}"
            ))
            .ok();
        assert_eq!(
            sandbox
                .run(&format!("score {format} all.{format} --json"))
                .json()["bcub"]["f1"],
            100.0
        );
    }
    sandbox
        .run("convert conll conllu --to e2e")
        .saying("`a` is also in");
}

#[test]
fn a_joined_file_does_not_inherit_the_fields_of_the_one_before() {
    let sandbox = Sandbox::new();
    let row = |entity| format!("1\tYes\t_\t_\t_\t_\t_\t_\t_\tEntity=({entity})\n");
    sandbox.write("a", format!("# global.Entity = eid-head\n{}", row("e1-1")));
    sandbox.write("b", row("e2-person"));
    sandbox.run("convert a b --to conllu --out all.conllu").ok();
    assert_eq!(
        sandbox.run("convert all.conllu --to text").ok(),
        "Yes\n\nYes\n"
    );
}

#[test]
fn nothing_is_overwritten_by_accident() {
    let sandbox = folder();
    sandbox.write("old", "kept");
    sandbox
        .run("convert in/b.conll --to e2e --out old")
        .refused("b.conll:3:");
    sandbox
        .run("convert in/deep/c.conll --to e2e --out in/deep/../deep/c.conll")
        .refused("one of the inputs");
    assert_eq!(
        [sandbox.read("old"), sandbox.read("in/deep/c.conll")],
        ["kept", UNNAMED]
    );
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2);

    sandbox.write("in/deep/c.tsv", conll("other", KEY));
    sandbox
        .run("convert in/deep --to text --out out")
        .refused("c.txt already holds");
    assert_eq!(sandbox.read("out/c.txt"), "Yes\n");
}

#[test]
fn it_says_what_it_chose_and_what_it_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("both", r#"{"doc_key": "d", "sentences": [["a", "b"]], "clusters": [[[0, 0]]], "predicted_clusters": [[[1, 1]]]}"#);
    let entity = |outcome: crate::support::Outcome| outcome.json()["entities"][0]["name"].clone();
    assert_eq!(
        entity(
            sandbox
                .run("convert both --to json")
                .saying("--clusters gold")
        ),
        "b"
    );
    assert_eq!(
        entity(
            sandbox
                .run("convert both --to json --clusters gold")
                .saying("cannot hold: the field `predicted_clusters`")
        ),
        "a"
    );
    let replaced = sandbox
        .run("convert both --to e2e --clusters predicted")
        .json();
    assert_eq!(replaced["clusters"], serde_json::json!([[[1, 1]]]));
    sandbox.write("one", sandbox.read("both").replace("\"clusters", "\"old"));
    sandbox
        .run("convert one --to e2e --clusters gold")
        .refused("one:1: there is no `clusters`");
}

#[test]
fn pipes_work_and_a_reader_may_leave() {
    let start = |keeps_reading: bool| {
        let mut command = Command::new(TRIAD);
        command
            .args(["convert", "-", "--to", "conll"])
            .stdin(Stdio::piped());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take_if(|_| !keeps_reading);
        child
            .stdin
            .take()
            .unwrap()
            .write_all(UNNAMED.as_bytes())
            .unwrap();
        child.wait_with_output().unwrap()
    };
    assert_eq!(start(true).stdout, UNNAMED.as_bytes());
    let left = start(false);
    assert_eq!((left.status.code(), left.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_input_and_bad_usage_have_their_own_codes() {
    let sandbox = Sandbox::new();
    sandbox.write("prose", "Just some words.\n");
    sandbox.write("empty", "");
    sandbox
        .run("convert prose --to json")
        .refused("prose:1: not a known format");
    sandbox
        .run("convert empty --to json")
        .refused("empty: the file holds no documents");
    sandbox
        .run("convert absent --to json")
        .refused("cannot read absent");
    for usage in [
        "convert prose",
        "convert prose --to pdf",
        "score - -",
        "score a b --resamples 100",
    ] {
        assert_eq!(sandbox.run(usage).code, Some(2), "{usage}");
    }
}
