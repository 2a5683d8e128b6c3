//! What a terminal is shown. `script` gives the command one.

use std::process::Command;

use crate::support::{Sandbox, TRIAD};

fn on_terminal(sandbox: &Sandbox, arguments: &str, no_color: &str) -> String {
    let mut command = Command::new("script");
    command.args(["-qec", &format!("\"$TRIAD\" {arguments}"), "/dev/null"]);
    command.envs([("TRIAD", TRIAD), ("TERM", "xterm"), ("NO_COLOR", no_color)]);
    sandbox.execute(&mut command).ok().replace("\r\n", "\n")
}

#[test]
#[ignore = "needs util-linux's `script`"]
fn a_terminal_gets_marked_text_in_colour_unless_that_is_declined() {
    let sandbox = Sandbox::with_model();
    sandbox.write("in", sandbox.read("story.txt") + "\x1b[2J");
    let arguments = "resolve --model m in 2>/dev/null";
    let [coloured, plain] = ["", "1"].map(|no_color| on_terminal(&sandbox, arguments, no_color));
    assert!(
        coloured.contains("\x1b[0;36m[") && !coloured.contains("\x1b[2J"),
        "{coloured}"
    );
    assert!(plain.contains("]1") && !plain.contains('\x1b'), "{plain}");
    let piped = sandbox.run("resolve --model m in --to text").ok();
    assert_eq!(plain, piped.replace('\x1b', "\\u{1b}"));
}

#[test]
#[ignore = "needs util-linux's `script`"]
fn long_work_shows_progress_there() {
    let sandbox = Sandbox::with_model();
    sandbox.write("in", (sandbox.read("story.txt") + " ").repeat(500));
    let shown = on_terminal(&sandbox, "resolve --model m in >/dev/null", "1");
    assert!(shown.contains("0 documents done"), "{shown}");
}
