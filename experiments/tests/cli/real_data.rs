use std::env;
use std::path::Path;
use std::process::Command;

use crate::sandbox::{Sandbox, assert_has, assert_same_files, ends_with, number};

/// With the real corpora, and with one hub cache for all tests so that MiniLM is downloaded once.
fn command(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(arguments);
    command.env(
        "TRIAD_DATA",
        env::var_os("TRIAD_DATA").expect("TRIAD_DATA is not set"),
    );
    let hub = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hub");
    command
        .env("HF_HUB_CACHE", hub)
        .env_remove("HF_HUB_OFFLINE");
    command
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA, and downloads a model from the hub"]
fn on_real_corpora_even_the_smallest_ranking_networks_beat_string_matching() {
    for corpus in ["ontogum", "litbank"] {
        let sandbox = Sandbox::new();
        ends_with(
            0,
            &mut command(&sandbox, &format!("all --corpus {corpus} --profile smoke")),
        );
        let rows = sandbox.rows(&format!("out/{corpus}/table2.csv"));
        let conll = |system| number(&rows, system, "conll");
        assert!(conll("dyad-plus").min(conll("triad-plus")) > conll("string-match") + 10.0);
        assert_has(
            &sandbox.read(&format!("out/{corpus}/figures/dendrograms.svg")),
            &["CC BY"],
        );
    }
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA, and downloads a model from the hub"]
fn the_committed_results_are_what_this_code_makes_of_the_committed_records() {
    let sandbox = Sandbox::new();
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../results/ontogum");
    let committed = sandbox.tree(committed.to_str().unwrap());
    for (path, content) in &committed {
        sandbox.write(&format!("results/ontogum/{}", path.display()), content);
    }
    let said = ends_with(0, &mut command(&sandbox, "all --corpus ontogum --keep"));
    assert_eq!(said.matches(": kept from").count(), 4, "{said}");
    assert_same_files(&sandbox.tree("results/ontogum"), &committed);
}
