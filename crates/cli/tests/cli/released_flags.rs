//! Every subcommand, flag and value of release 0.1.0. Add to these lists, and never change them.

use std::process::Command;

use crate::support::{Outcome, Sandbox, TRIAD};

const BAD_USAGE: Option<i32> = Some(2);

/// No file exists, so a command that is understood ends at once, for bad input.
fn run(sandbox: &Sandbox, arguments: &str) -> Outcome {
    let mut command = Command::new(TRIAD);
    (command.args(arguments.split_whitespace()))
        .env_remove("TRIAD_DATA")
        .env("XDG_CACHE_HOME", sandbox.path("cache"))
        .env("HF_HUB_CACHE", sandbox.path("hub"))
        .env("HF_HUB_OFFLINE", "1");
    sandbox.execute(&mut command)
}

/// Tries `command` with each of `additions`, whose last word may list values, as in `a|b`.
#[track_caller]
fn assert_accepted(command: &str, additions: &[&str]) {
    let sandbox = Sandbox::new();
    for addition in additions {
        let (flag, values) = addition.rsplit_once(' ').unwrap_or(("", addition));
        for value in values.split('|') {
            let outcome = run(&sandbox, &format!("{command} {flag} {value}"));
            let is_understood = matches!(outcome.code, Some(0 | 1));
            assert!(is_understood, "{command} {flag} {value}: {}", outcome.err);
        }
    }
    let unknown = run(&sandbox, &format!("{command} --unknown"));
    assert_eq!(unknown.code, BAD_USAGE, "{command}: {}", unknown.err);
}

#[test]
fn the_scorer_and_the_converter_take_their_released_arguments() {
    assert_accepted(
        "",
        &[
            "-h|--help|help|-V|--version",
            "completions bash|elvish|fish|powershell|zsh",
        ],
    );
    assert_accepted(
        "score key response",
        &[
            "--json|--explain",
            "--singletons keep|drop",
            "--match exact|partial|head",
            "--rules conll|corefud",
            "--by document|genre|document,genre",
            "--by document --by genre",
            "--compare other",
            "--compare other --resamples 100|1000000",
            "--html page.html",
            "--unpaired error|skip|empty",
        ],
    );
    assert_accepted(
        "convert one two",
        &[
            "--to conll|conllu|e2e|json|text|html",
            "--to json --out out",
            "--to json -o out",
            "--to json --clusters gold|predicted",
        ],
    );
    for metric in [
        "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "all", "MUC",
    ] {
        for subcommand in ["conll-scorer", ""] {
            let command = format!("{subcommand} {metric} key response none");
            assert_accepted(&command, &[""]);
        }
    }
    assert_accepted("conll-scorer all key", &["response", "response -name"]);
}

#[cfg(feature = "models")]
#[test]
fn the_commands_that_run_a_model_take_their_released_arguments() {
    let machine = [
        "--threads 1",
        "--backend cpu|wgpu|cuda|torch|torch-cuda",
        "--device 0",
        "--offline",
    ];
    let sources = [
        "two|-",
        "--scheme ontonotes|litbank",
        "--from conll|conllu|e2e|json|text",
        "--window 100",
        "--plain",
    ];
    let resolve = [
        "--to conll|conllu|e2e|json|text|html",
        "--singletons keep|drop",
        "--given-mentions",
    ];
    assert_accepted(
        "resolve one --model absent",
        &[&machine[..], &sources, &resolve].concat(),
    );
    assert_accepted(
        "rewrite one --model absent",
        &[&machine[..], &sources, &["--to text|json"]].concat(),
    );
    assert_accepted("resolve", &["", "--model fast|accurate"]);
    assert_accepted("rewrite", &["", "one --given-entities"]);
    let train = ["--init absent", "--epochs 1", "--seed 0"];
    assert_accepted(
        "train --corpus absent --out out --config absent.toml",
        &[&machine[..], &train].concat(),
    );
    assert_accepted("train --corpus absent --out out", &["--init absent"]);
    assert_accepted("fetch", &["", "--offline", "one two"]);
}
