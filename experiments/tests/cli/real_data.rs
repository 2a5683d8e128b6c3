use std::env;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::sandbox::{Sandbox, assert_has, assert_same_files, ends_with, number};

/// With the real corpora, and with one hub cache for all tests so that vectors are downloaded once.
pub fn command(sandbox: &Sandbox, arguments: &str) -> Command {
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
    for (corpus, targets) in [
        ("ontogum", "table2 ablation"),
        ("litbank", "table2 figures"),
    ] {
        let sandbox = Sandbox::new();
        ends_with(
            0,
            &mut command(
                &sandbox,
                &format!("{targets} --corpus {corpus} --profile smoke"),
            ),
        );
        let rows = sandbox.rows(&format!("out/{corpus}/table2.csv"));
        let conll = |system| number(&rows, system, "conll");
        // On LitBank it is about 10, and another processor trains to other weights.
        let lead = conll("dyad-plus").min(conll("triad-plus")) - conll("string-match");
        assert!(lead > 7.0, "{corpus}: {lead}");
        assert_has(
            &sandbox.read(&format!("out/{corpus}/figures/dendrograms.svg")),
            &["CC BY"],
        );
        assert!(conll("span-ranking") > 20.0);
        if corpus == "ontogum" {
            let rows = sandbox.rows("out/ontogum/ablation.csv");
            assert!(number(&rows, "span-ranking-rules", "conll") > 20.0);
            let figure = sandbox.read("out/ontogum/figures/head-attention.svg");
            assert_has(&figure, &["CC BY", "the most attended word"]);
        }
    }
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA, and downloads a model from the hub"]
fn the_committed_results_are_what_this_code_makes_of_the_committed_records() {
    let sandbox = Sandbox::new();
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../results");
    let mut committed = sandbox.tree(committed.to_str().unwrap());
    committed.remove(Path::new(".triad.lock"));
    let is_record = |path: &Path| {
        path.extension()
            .is_some_and(|extension| extension == "json" || extension == "jsonl")
    };
    for (path, content) in committed.iter().filter(|(path, _)| is_record(path)) {
        sandbox.write(&format!("results/{}", path.display()), content);
    }
    for arguments in [
        "all --corpus ontogum --keep",
        "study --corpus ontogum --keep",
        "table2 --corpus litbank --keep",
        concat!(
            "search --keep --file ",
            env!("CARGO_MANIFEST_DIR"),
            "/search.toml"
        ),
    ] {
        // A record that no longer matches would start hours of training.
        let mut child = command(&sandbox, arguments);
        let mut child = (child.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()).unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let stale = said.find(|line| line.contains("is not kept") || line.contains("to train"));
        if stale.is_some() {
            child.kill().unwrap();
        }
        assert!(child.wait().unwrap().success(), "{stale:?}");
    }
    let mut made = sandbox.tree("results");
    made.remove(Path::new(".triad.lock"));
    assert_same_files(&made, &committed);
}
