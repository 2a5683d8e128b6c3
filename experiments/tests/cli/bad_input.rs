use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::sandbox::{QUICK, Sandbox, assert_has, ends_with, ontonotes_file};

/// Checks that a run fails with a message that has all the `parts`, and writes nothing.
#[track_caller]
fn refuses(sandbox: &Sandbox, arguments: &str, parts: &[&str]) {
    let mut command = sandbox.command(&format!("table2 --profile smoke {arguments}"));
    assert_has(&ends_with(1, &mut command), parts);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_damaged_corpus_file_is_reported_with_its_line() {
    let row = |number, word, coreference| {
        format!("d\t0\t{number}\t{word}\tNN\t*\t-\t-\t-\t-\t*\t{coreference}\n")
    };
    for (rows, parts) in [
        (
            [row(0, "a", "-"), row(1, "b", "(7"), row(2, "c", "-")],
            [":3:", "unbalanced bracket"],
        ),
        (
            [
                row(0, "a", "-"),
                row(1, "b", "-"),
                "d\t0\t2\tc\tNN\t-\n".into(),
            ],
            [":4:", "ragged row"],
        ),
        (
            [0, 1, 2].map(|number| row(number, "[WORD]", "-")),
            [":2:", "skeleton"],
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_ontonotes("corpus");
        let content = format!(
            "#begin document (d); part 000\n{}\n#end document\n",
            rows.concat()
        );
        sandbox.write(&ontonotes_file("corpus", "test"), content);
        refuses(
            &sandbox,
            "--corpus corpus",
            &[&format!("test.v4_gold_conll{}", parts[0]), parts[1]],
        );
    }
}

#[test]
fn what_was_named_and_cannot_be_had_is_an_error_and_not_a_fallback() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("hollow")).unwrap();
    refuses(&sandbox, "--corpus hollow", &["hollow", "empty"]);
    refuses(&sandbox, "--corpus ontogum", &["ontogum", "TRIAD_DATA"]);
    refuses(&sandbox, "--corpus ontogun", &["ontogun", "litbank"]);
    refuses(
        &sandbox,
        "--corpus sample --vectors glove",
        &["stanfordnlp/glove"],
    );
}

#[test]
fn vectors_of_mixed_widths_are_reported_with_their_line() {
    let sandbox = Sandbox::new();
    sandbox.write("v.txt", "the 1 0 0\nshe 0 1 0\nhe 0 1\n");
    refuses(
        &sandbox,
        "--corpus sample --vectors v.txt",
        &["v.txt:3:", "2", "3"],
    );
}

#[test]
fn a_download_with_a_bad_checksum_is_an_error_even_for_the_default() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let body = if request[0].starts_with("HEAD") {
                ""
            } else {
                "wrong"
            };
            let _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nContent-Length: 5\r\nConnection: close\r\n\r\n{body}"
            );
        }
    });
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("table2 --corpus sample --profile smoke");
    command
        .env_remove("HF_HUB_OFFLINE")
        .env("HF_ENDPOINT", endpoint)
        .env("NO_PROXY", "127.0.0.1");
    assert_has(&ends_with(1, &mut command), &["tokenizer.json", "checksum"]);
}

#[test]
fn someone_elses_readme_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("README.md", "Mine.");
    let said = ends_with(1, &mut sandbox.command(&format!("table2 {QUICK} --out .")));
    assert_has(&said, &["README.md", "would be overwritten"]);
    assert_eq!(sandbox.read("README.md"), "Mine.");
}

#[test]
fn a_bad_place_for_the_output_is_refused_before_training() {
    let sandbox = Sandbox::new();
    sandbox.write_ontonotes("corpus");
    sandbox.write("taken/corpus", "a file");
    for (out, part) in [
        ("corpus/out", "inside the corpus"),
        (".", "inside the corpus"),
        ("taken", "cannot write"),
    ] {
        let mut command = sandbox.command(&format!(
            "table2 --profile smoke --corpus corpus --out {out}"
        ));
        let said = ends_with(1, &mut command);
        assert!(said.contains(part) && !said.contains("epoch"), "{said}");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for (arguments, part) in [
        ("table9", "table2"),
        ("table2 --seeds 0", "--seeds"),
        ("study --partial", "--keep"),
        ("table2 --batch 0", "--batch"),
        ("backends table2", "table2"),
        ("table2 --profile huge", "smoke"),
        ("table2 --backend abacus", "`cpu`"),
    ] {
        assert_has(&ends_with(2, &mut sandbox.command(arguments)), &[part]);
    }
}
