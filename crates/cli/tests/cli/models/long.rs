//! Long texts and long streams, under a cap on memory and on processor time.

use std::process::Command;

use serde_json::{Value, json};

use super::json_lines;
use crate::limits::capped_at;
use crate::support::{Sandbox, TRIAD};

/// In megabytes of address space, and seconds on all threads together.
const CAPS: [usize; 2] = [1000, 300];

fn resolve(sandbox: &Sandbox, model: &str, input: String) -> Vec<Value> {
    sandbox.write("in", input);
    json_lines(
        &capped_at(
            sandbox,
            CAPS,
            &format!("resolve --model {model} --threads 2 in"),
        )
        .ok(),
    )
}

fn mentions(entity: &Value) -> Vec<&str> {
    let mentions = entity["mentions"].as_array().unwrap().iter();
    mentions
        .map(|mention| mention["text"].as_str().unwrap())
        .collect()
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn a_name_returns_after_twenty_thousand_sentences() {
    let long = format!(
        "Captain Orla Venn boarded. {}Captain Orla Venn left.",
        "Rain fell. ".repeat(20_000)
    );
    let texts = ["Ilse sold her kayak.", &long, "Bram lost his hat."];
    let lines = String::from_iter(texts.map(|text| json!({ "text": text }).to_string() + "\n"));
    let answers = resolve(&Sandbox::new(), "fast", lines);
    let firsts = Vec::from_iter(
        answers
            .iter()
            .map(|answer| mentions(&answer["entities"][0])),
    );
    assert_eq!(
        firsts,
        [["Ilse", "her"], ["Captain Orla Venn"; 2], ["Bram", "his"]]
    );
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn one_name_a_hundred_thousand_times_is_one_entity() {
    let answers = resolve(&Sandbox::new(), "fast", "Ilse slept. ".repeat(100_000));
    assert_eq!(mentions(&answers[0]["entities"][0]).len(), 100_000);
}

/// The mention at the very end shows that nothing was cut off.
#[test]
#[ignore = "downloads the encoder from the hub"]
fn a_megabyte_without_a_stop_or_a_space_is_read_to_its_end() {
    for filler in ["and then the water rose ", "a", "water,"] {
        // Longer than a window, since a list crowds out the mentions of its window.
        let tail = "\n\nIlse sold her kayak".repeat(600);
        let text = filler.repeat((1 << 20) / filler.len()) + &tail;
        let last = text.rfind("her").unwrap();
        let answers = resolve(&Sandbox::new(), "fast", text);
        let entities = answers[0]["entities"].as_array().unwrap().iter();
        let mut found = entities.flat_map(|entity| entity["mentions"].as_array().unwrap());
        assert!(found.any(|mention| mention["start"] == last), "{filler}");
    }
}

#[test]
fn a_long_text_gives_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::with_model();
    sandbox.write("in", (sandbox.read("story.txt") + " ").repeat(200));
    let run = |flags: &str| sandbox.run(&format!("resolve --model m in {flags}")).json();
    for mode in ["--window 300", "--window 300 --exact", "--window 1"] {
        let [one, three] = [1, 3].map(|threads| run(&format!("{mode} --threads {threads}")));
        assert_eq!(one, three);
        assert!(mentions(&one["entities"][0]).len() > 1 || mode.ends_with('1'));
    }
}

/// The stream is twice as large as the cap on memory.
#[test]
#[ignore = "takes a minute"]
fn a_hundred_thousand_documents_are_answered_in_order_and_not_held() {
    let sandbox = Sandbox::with_model();
    let line = json!({"text": "Ilse sold her boat.", "note": "x".repeat(20_000)});
    sandbox.write("stream", format!("yes '{line}' | head -100000"));
    let [megabytes, seconds] = CAPS;
    let script = format!(
        "sh stream | (ulimit -v {megabytes}000; ulimit -t {seconds}; \"$0\" resolve --model m --threads 2) \
         | grep -o '\"id\":\"[0-9]*'"
    );
    let ids = sandbox
        .execute(Command::new("sh").args(["-c", &script, TRIAD]))
        .ok();
    assert!(
        ids.lines()
            .eq((1..=100_000).map(|id| format!("\"id\":\"{id}")))
    );
}
