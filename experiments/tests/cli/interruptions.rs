use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::{QUICK, Sandbox, assert_same_files, ends_with};

fn undisturbed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("table2 {QUICK}"));
    sandbox
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_same_files() {
    let sandbox = Sandbox::new();
    for epochs in [1, 2, 4, 3] {
        let mut command = sandbox.command(&format!("table2 {QUICK}"));
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        lines
            .filter(|line| line.contains(", loss "))
            .nth(epochs - 1);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let epochs_left = sandbox
        .run(&format!("table2 {QUICK}"))
        .matches(", loss ")
        .count();
    assert!(
        epochs_left <= 38 - 10,
        "{epochs_left} of 38 epochs were trained after the kills"
    );
    assert_same_files(&sandbox.tree("out"), &undisturbed().tree("out"));
}

#[test]
fn two_runs_at_once_train_each_epoch_once_and_write_the_same_files() {
    let sandbox = Sandbox::new();
    let run = || sandbox.run(&format!("table2 {QUICK}"));
    let said = std::thread::scope(|scope| {
        [scope.spawn(run), scope.spawn(run)].map(|run| run.join().unwrap())
    });
    assert_eq!(said.concat().matches("\ntriad: epoch 6/6").count(), 1);
    assert_same_files(&sandbox.tree("out"), &undisturbed().tree("out"));
}

#[test]
fn the_number_of_threads_does_not_change_the_result() {
    let trees = ["1", "12"].map(|threads| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("table2 {QUICK}"));
        ends_with(0, command.env("RAYON_NUM_THREADS", threads));
        sandbox.tree("out")
    });
    assert_same_files(&trees[0], &trees[1]);
}
