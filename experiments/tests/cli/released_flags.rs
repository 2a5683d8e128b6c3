//! Every subcommand, flag and value of release 0.1.0. Add to these lists, and never change them.

use crate::sandbox::{Sandbox, ends_with};

const MACHINE: [&str; 3] = [
    "--backend cpu|wgpu|cuda|torch|torch-cuda",
    "--device 0",
    "--offline",
];
const SETUP: [&str; 4] = [
    "--profile smoke|cpu|paper",
    "--batch 1|64",
    "--vectors minilm|t5|glove|learned|vectors.txt",
    "--second-vectors t5",
];

/// Tries `command` with each of `additions` in place of its `*`. The last word of an addition may
/// list values, as in `a|b`. No input exists, so a command that is understood ends at once.
#[track_caller]
fn assert_accepted(command: &str, additions: &[&str]) {
    let sandbox = Sandbox::new();
    for addition in additions {
        let (flag, values) = addition.rsplit_once(' ').unwrap_or(("", addition));
        for value in values.split('|') {
            let arguments = command.replace('*', &format!("{flag} {value}"));
            let output = sandbox.command(&arguments).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let is_understood = matches!(output.status.code(), Some(0 | 1));
            assert!(is_understood, "{arguments}: {said}");
        }
    }
    ends_with(2, &mut sandbox.command(&command.replace('*', "--unknown")));
}

#[test]
fn the_tables_take_their_released_arguments() {
    let tables = [
        "table3|ablation|figures|all",
        "--seeds 1|100",
        "--variant one.toml --variant two.toml",
        "--out out",
        "--keep",
    ];
    assert_accepted(
        "table2 * --corpus absent",
        &[&MACHINE[..], &SETUP, &tables].concat(),
    );
}

#[test]
fn the_subcommands_take_their_released_arguments() {
    assert_accepted("*", &["-h|--help|-V|--version"]);
    assert_accepted("backends *", &["|--json"]);
    let ideas = ["one two", "--out out", "--keep", "--at-once 1|64"];
    assert_accepted(
        "ideas * --file absent.toml",
        &[&MACHINE[..], &ideas].concat(),
    );
    assert_accepted("cards absent *", &MACHINE);
    assert_accepted("cards *", &["", "fast accurate"]);
    assert_accepted(
        "bench --model dyad --corpus absent * load",
        &[&MACHINE[..], &SETUP, &["--repeats 1"]].concat(),
    );
    assert_accepted(
        "bench --model dyad --corpus absent *",
        &["texts|train|score", "export out", "grow 2"],
    );
}
