//! Input past the limits is refused, and large input below them is handled, under a cap on memory
//! and on processor time.

use std::fs::File;
use std::process::Command;

use serde_json::json;

use crate::support::{Outcome, Sandbox, TRIAD, conll, gzip};

/// Half of what the largest file may hold, so that nothing passes by reading it all.
const MEGABYTES: usize = 512;
const SECONDS: usize = 20;

fn capped(sandbox: &Sandbox, arguments: &str) -> Outcome {
    capped_at(sandbox, [MEGABYTES, SECONDS], arguments)
}

pub fn capped_at(sandbox: &Sandbox, [megabytes, seconds]: [usize; 2], arguments: &str) -> Outcome {
    let kilobytes = megabytes << 10;
    let script = format!("ulimit -v {kilobytes}; ulimit -t {seconds}; exec \"$0\" {arguments}");
    // Each of glibc's arenas reserves 64 MiB of the address space, which is what is capped.
    sandbox.execute(
        Command::new("sh")
            .args(["-c", &script, TRIAD])
            .env("MALLOC_ARENA_MAX", "1"),
    )
}

#[test]
fn size_is_refused_without_being_held() {
    let sandbox = Sandbox::new();
    sandbox.write("lines.gz", gzip(&b"#\n".repeat(1 << 19)).repeat(4000));
    sandbox.write(
        "line.gz",
        [gzip(b"#\n#\n"), gzip(&[b'a'; 1 << 20]).repeat(4000)].concat(),
    );
    File::create(sandbox.path("sparse"))
        .unwrap()
        .set_len(2 << 30)
        .unwrap();
    for (input, message) in [
        (
            "lines.gz",
            "lines.gz: over the limit of 1073741824 bytes in a file",
        ),
        (
            "line.gz",
            "line.gz:3: over the limit of 67108864 bytes in a line",
        ),
        (
            "sparse",
            "sparse: over the limit of 1073741824 bytes in a file",
        ),
        (
            "- < /dev/zero",
            "stdin:1: over the limit of 67108864 bytes in a line",
        ),
    ] {
        capped(&sandbox, &format!("convert --to json {input}")).refused(message);
    }
}

#[test]
fn nesting_is_refused() {
    let sandbox = Sandbox::new();
    let e2e = |clusters: Vec<Vec<[usize; 2]>>| {
        json!({"doc_key": "d", "sentences": [vec!["a"; 50_000]], "clusters": clusters}).to_string()
    };
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (content, message) in [
        (
            conll("d", &["a/(1"; 100_000].join(" ")),
            "file:1002: over the limit of 1000 brackets",
        ),
        (
            format!(
                "1\ta\t_\t_\t_\t_\t_\t_\t_\tEntity={}\n",
                "(e1".repeat(100_000)
            ),
            "file:1: over the limit of 1000 brackets",
        ),
        (
            e2e((0..50_000).map(|at| vec![[at, 49_999]]).collect()),
            "file:1: over the limit of 1000 mentions",
        ),
        (e2e(vec![vec![[0, 0]]; 101]), "over the limit of 100 copies"),
        (
            format!(r#"{{"text": "a", "id": {deep}}}"#),
            "file:1: invalid JSON in `id`: recursion limit",
        ),
    ] {
        sandbox.write("file", content);
        capped(&sandbox, "score file file").refused(message);
    }
}

#[test]
fn a_book_whose_entities_all_overlap_is_scored_and_drawn() {
    let sandbox = Sandbox::new();
    let book = |entity: fn(usize) -> usize| {
        let mentions = (0..30_000).map(|at| format!("a/({0} b/{0}) c d", entity(at)));
        conll("book", &Vec::from_iter(mentions).join(" "))
    };
    sandbox.write("key", book(|at| at / 3));
    sandbox.write(
        "response",
        book(|at| {
            if at % 3 == 0 {
                at * 7919 % 10_000
            } else {
                at / 3
            }
        }),
    );
    let scores = capped(&sandbox, "score key response --json --html report.html").json();
    let recall = scores["ceafm"]["recall"].as_f64().unwrap();
    assert!((66.6..66.8).contains(&recall), "{recall}");
    assert_eq!(
        sandbox
            .read("report.html")
            .matches("tabindex=\"0\"")
            .count(),
        60_000
    );
}

#[test]
fn a_megabyte_without_a_space_or_a_stop_is_converted() {
    let sandbox = Sandbox::new();
    for text in [
        "a".repeat(1 << 20),
        "a ".repeat(1 << 18),
        format!("a.{}b", " ".repeat(1 << 20)),
    ] {
        sandbox.write(
            "file",
            json!({"text": text, "clusters": [[[0, 1]]]}).to_string(),
        );
        for format in ["conll", "conllu", "e2e", "html"] {
            assert!(
                capped(&sandbox, &format!("convert file --to {format}"))
                    .ok()
                    .len()
                    > 50
            );
        }
        assert_eq!(capped(&sandbox, "convert file --to text").ok(), text + "\n");
    }
}
