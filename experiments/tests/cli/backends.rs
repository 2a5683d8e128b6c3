use serde_json::Value;

use crate::sandbox::{QUICK, Sandbox, assert_has, ends_with, number};

const BACKENDS: [(&str, bool); 5] = [
    ("cpu", true),
    ("wgpu", cfg!(feature = "wgpu")),
    ("cuda", cfg!(feature = "cuda")),
    ("torch", cfg!(feature = "torch")),
    ("torch-cuda", cfg!(feature = "torch")),
];

#[test]
fn the_list_says_what_is_compiled_in_and_that_the_cpu_works() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("backends --json");
    // Cargo sets this for tests, but a user's shell does not.
    command.env_remove("LD_LIBRARY_PATH");
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let lines = Vec::from_iter(printed.lines().map(|line| line.parse::<Value>().unwrap()));
    for (backend, is_compiled) in BACKENDS {
        let line = lines
            .iter()
            .find(|line| line["backend"] == backend)
            .unwrap();
        assert_eq!(line["compiled"], is_compiled, "{line}");
        assert_eq!(line["works"], line["device"] == 0, "{line}");
        assert_eq!(line["works"], line["problem"].is_null(), "{line}");
    }
    assert_eq!(lines[0]["works"], true);
}

#[test]
fn a_back_end_that_cannot_run_says_how_to_get_it_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    for (backend, is_compiled) in BACKENDS {
        let advice = match (backend, is_compiled) {
            ("cpu", _) | ("torch", true) => continue,
            ("wgpu", true) if !cfg!(target_os = "linux") => continue,
            ("wgpu", true) => "finds no device: install".into(),
            (_, true) => "finds no device: it needs an NVIDIA GPU".into(),
            (_, false) => format!("--features {}", backend.trim_end_matches("-cuda")),
        };
        let mut command = sandbox.command(&format!("table2 {QUICK} --backend {backend}"));
        assert_has(&ends_with(1, &mut command), &[backend, &advice]);
    }
    let mut command = sandbox.command(&format!("table2 {QUICK} --device 1"));
    assert_has(&ends_with(1, &mut command), &["device 1", "it finds 1"]);
    assert!(sandbox.tree(".").is_empty());
}

#[test]
fn a_larger_batch_is_another_run_and_the_table_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("table2 {QUICK}"));
    let said = sandbox.run(&format!("table2 {QUICK} --batch 3"));
    assert!(!said.contains("already trained"), "{said}");
    assert_has(
        &sandbox.read("out/sample/table2.md"),
        &["step takes 3 documents"],
    );
    let rows = sandbox.rows("out/sample/table2.csv");
    assert!(number(&rows, "triad-plus", "conll") > number(&rows, "string-match", "conll"));
}
