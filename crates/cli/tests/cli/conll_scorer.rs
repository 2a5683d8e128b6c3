//! The reference scorer's interface, and the faults on which it is silent.

use std::process::Command;

use crate::support::{KEY, RESPONSE, Sandbox, TRIAD, conll};

const RULE: &str = "--------------------------------------------------------------------------";

fn after_version(output: &str) -> &str {
    output
        .strip_prefix("version: 8.01 ")
        .unwrap()
        .split_once('\n')
        .unwrap()
        .1
}

#[test]
fn totals_are_truncated_and_end_with_the_rule() {
    let output = Sandbox::with_pair()
        .run("conll-scorer bcub key response none")
        .ok();
    let expected = format!(
        "\n====== TOTALS =======\n\
         Identification of Mentions: Recall: (4 / 5) 80%\tPrecision: (4 / 5) 80%\tF1: 80%\n{RULE}\n\
         Coreference: Recall: (2.16666666666667 / 5) 43.33%\tPrecision: (3.5 / 5) 70%\tF1: 53.52%\n{RULE}\n"
    );
    assert_eq!(after_version(&output), expected);
}

#[test]
fn a_script_needs_only_its_path_changed() {
    let sandbox = Sandbox::with_pair();
    let expected = sandbox.run("conll-scorer muc key response none").ok();
    assert_eq!(sandbox.run("MUC key response none").ok(), expected);
}

#[test]
fn a_name_scores_one_document_and_lists_it() {
    let sandbox = Sandbox::with_pair();
    sandbox.write("key", conll("other", KEY) + &conll("d", KEY));
    let output = sandbox
        .execute(Command::new(TRIAD).args(["muc", "key", "response", "(d); part 000"]))
        .ok();
    assert!(
        output
            .contains("File (d); part 000:\nEntity 0: (0,0) (2,2) (5,5)\nEntity 1: (2,3) (7,7)\n")
    );
    assert!(
        output.contains("No identified: 1\nInvented: 1\nRecall: (1 / 3) 33.33%"),
        "{output}"
    );
    sandbox
        .run("muc key response nowhere")
        .refused("no document is called `nowhere`");
    sandbox
        .run("muc key response other_0")
        .refused("key:1: the document `other_0` is missing");
}

#[test]
fn what_the_original_gets_wrong_in_silence_is_scored_and_reported() {
    let sandbox = Sandbox::with_pair();
    let expected = sandbox.run("conll-scorer all key response none");
    assert_eq!(expected.err, "");
    let response = conll("d", RESPONSE);
    let copies = format!("Zoë/{}", "(1)".repeat(13));
    for (changed, warning) in [
        (
            response.replace("part 000", "part 0"),
            "response:1: `(d); part 0` is taken to be",
        ),
        (
            response.replace("d\t0\t2", "# a note\nd\t0\t2"),
            "response:4: this comment is skipped",
        ),
        (
            conll("d", &RESPONSE.replace("Zoë/(1)", &copies)),
            "response:2: the mention `Zoë` is written more",
        ),
    ] {
        sandbox.write("response", changed);
        assert_eq!(
            sandbox
                .run("conll-scorer all key response none")
                .saying(warning)
                .ok(),
            expected.out
        );
    }
}

#[test]
fn what_cannot_be_scored_is_refused_with_its_line() {
    let sandbox = Sandbox::with_pair();
    for (response, message) in [
        (
            conll("d", &RESPONSE.replace("sold", "once sold")),
            "response:3: the response has `once`",
        ),
        (
            conll("e", RESPONSE),
            "key:1: the document `d_0` is missing from the response",
        ),
        (
            conll("d", RESPONSE) + &conll("e", RESPONSE),
            "response:12: the document `e_0` is missing from the key",
        ),
        (
            conll("d", &RESPONSE.replace("(3)", "(3")),
            "response:7: unbalanced bracket",
        ),
    ] {
        sandbox.write("response", response);
        sandbox
            .run("conll-scorer muc key response none")
            .refused(message);
    }
    assert_eq!(
        sandbox
            .run("conll-scorer mac key response")
            .saying("'mac'")
            .code,
        Some(2)
    );
    assert_eq!(sandbox.run("conll-scorer muc key").code, Some(2));
}
