//! `triad resolve` and `triad rewrite`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{STORY, json_lines};
use crate::support::{KEY, Sandbox, TRIAD, conll};

fn mentions(line: &Value) -> impl Iterator<Item = &Value> {
    let entities = line["entities"].as_array().unwrap().iter();
    entities.flat_map(|entity| entity["mentions"].as_array().unwrap())
}

#[test]
fn a_pipe_gets_json_whose_offsets_slice_the_untouched_file_and_nothing_else_is_said() {
    let (sandbox, text) = (
        Sandbox::with_model(),
        format!("\u{feff}🙂\u{a0}{}\r\n", STORY.replace('ë', "e\u{308}")),
    );
    sandbox.write("a.txt", &text);
    let outcome = sandbox.run("resolve --model m a.txt");
    assert_eq!(outcome.err, "");
    let line = outcome.json();
    assert_eq!(
        (&line["id"], &line["text"]),
        (&json!("a.txt"), &json!(text))
    );
    assert!(mentions(&line).count() > 2);
    for mention in mentions(&line) {
        let [start, end] = ["start", "end"].map(|key| mention[key].as_u64().unwrap() as usize);
        assert_eq!(
            String::from_iter(text.chars().take(end).skip(start)),
            mention["text"]
        );
    }
}

#[test]
fn tiny_input_succeeds_in_every_format() {
    let sandbox = Sandbox::with_model();
    for text in [
        "",
        "\n",
        "Hello",
        "...",
        r#"{"sentences": [[]]}"#,
        r#"{"utterances": []}"#,
    ] {
        sandbox.write("tiny", text);
        assert_eq!(
            sandbox.run("resolve --model m tiny").json()["entities"],
            json!([])
        );
        for format in ["text", "e2e", "conll", "conllu", "html"] {
            assert_ne!(
                sandbox
                    .run(&format!("resolve --model m tiny --to {format}"))
                    .ok(),
                ""
            );
        }
        let expected = if text.starts_with('{') { "\n" } else { text };
        assert_eq!(sandbox.run("rewrite --model m tiny").ok(), expected);
    }
}

#[test]
fn a_bad_line_is_reported_and_the_others_are_answered_in_order() {
    let sandbox = Sandbox::with_model();
    let line = |at: usize| match at {
        3 => "{\"text\": ".into(),
        40 => r#"{"sentences": [["I", "left"]], "speakers": [["A"]]}"#.into(),
        _ => json!({"id": at, "text": STORY.repeat(at % 7)}).to_string(),
    };
    sandbox.write("in.jsonl", Vec::from_iter((1..=60).map(line)).join("\n"));
    let outcome = sandbox
        .run("resolve --model m in.jsonl")
        .saying("in.jsonl:3: ");
    let outcome = outcome
        .saying("in.jsonl:40: `speakers` has 1 entries where 2")
        .saying("2 of 60");
    assert_eq!(outcome.code, Some(1));
    let ids = json_lines(&outcome.out)
        .into_iter()
        .map(|line| line["id"].as_u64().unwrap());
    assert!(ids.eq((1..=60).filter(|at| ![3, 40].contains(at))));
}

#[test]
fn a_text_gives_the_same_alone_or_among_others_on_any_number_of_threads() {
    let sandbox = Sandbox::with_model();
    let lines =
        [9, 1, 30].map(|copies| json!({"id": copies, "text": STORY.repeat(copies)}).to_string());
    let alone = lines.each_ref().map(|line| {
        sandbox.write("in", line);
        sandbox.run("resolve --model m in --threads 1").ok()
    });
    sandbox.write("in", lines.join("\n"));
    assert_eq!(
        sandbox.run("resolve --model m in --threads 3").ok(),
        alone.concat()
    );
}

#[test]
fn each_line_of_a_stream_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::with_model();
    let mut command = Command::new(TRIAD);
    command.args(["resolve", "--model"]).arg(sandbox.path("m"));
    let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()).unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for id in ["1", "2"] {
        writeln!(child.stdin.as_ref().unwrap(), "{}", json!({"text": STORY})).unwrap();
        assert_eq!(json_lines(&answers.next().unwrap().unwrap())[0]["id"], id);
    }
    // The reader leaves, as `head` does, while the stream is still open.
    drop(answers);
    writeln!(child.stdin.as_ref().unwrap(), "{}", json!({"text": STORY})).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_folder_is_read_in_order_and_a_binary_file_is_skipped_there_but_refused_by_name() {
    let sandbox = Sandbox::with_model();
    sandbox.write("in/b.conll", conll("d", KEY));
    sandbox.write("in/a/note.md", STORY);
    sandbox.write("in/c.png", b"\x89PNG\r\n\x1a\n\0\0");
    let lines = json_lines(
        &sandbox
            .run("resolve --model m in")
            .saying("c.png: skipped")
            .ok(),
    );
    assert!(lines[0]["id"].as_str().unwrap().ends_with("note.md"));
    assert_eq!((lines.len(), &lines[1]["id"]), (2, &json!("d_0")));
    sandbox
        .run("resolve --model m in/c.png")
        .refused("c.png: cannot decode the text: it is binary");
    sandbox
        .run("resolve --model m in/none")
        .refused("no such file");
}

#[test]
fn the_inputs_annotation_is_used_only_when_its_mentions_are_given() {
    let sandbox = Sandbox::with_model();
    sandbox.write("key", conll("d", KEY));
    sandbox.write("bare", conll("d", "Zoë sold her kayak and she missed it"));
    let run = |arguments: &str| sandbox.run(&format!("resolve --model m --to conll {arguments}"));
    assert_eq!(run("key").ok(), run("bare").ok());
    sandbox.write("linked", run("key --given-mentions --singletons keep").ok());
    assert_eq!(
        sandbox.run("score key linked --json").json()["mentions"]["f1"],
        100.0
    );
    run("bare --given-mentions").saying("bare:1: --given-mentions finds no mentions");
}

#[test]
fn every_output_format_holds_the_same_entities() {
    let sandbox = Sandbox::with_model();
    for format in ["json", "e2e", "conll", "conllu"] {
        sandbox.write(
            format,
            sandbox
                .run(&format!("resolve --model m story.txt --to {format}"))
                .ok(),
        );
        let scores = sandbox.run(&format!("score json {format} --json")).json();
        assert_eq!(scores["conll"], 100.0, "{format}");
    }
}

#[test]
fn only_the_rules_keep_the_speakers_of_a_pasted_chat_apart() {
    let sandbox = Sandbox::with_model();
    let chat = "Zoë: I had it.\nBram: I had my hat.\nZoë: I said I had it.";
    sandbox.write("in", chat);
    let first_entity = |flags: &str| {
        let line = sandbox.run(&format!("resolve --model m in{flags}")).json();
        let mentions = line["entities"][0]["mentions"].as_array().unwrap().iter();
        Vec::from_iter(mentions.map(|mention| mention["text"].clone()))
    };
    assert_eq!(first_entity(""), ["I", "I", "I"]);
    assert_eq!(first_entity(" --no-rules"), ["I", "I", "my", "I", "I"]);
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn only_the_rules_rewrite_with_a_full_name_from_far_back() {
    let (sandbox, filler) = (Sandbox::new(), "Rain fell. ".repeat(2000));
    let text = format!("Orla Venn boarded. She sat. {filler}Venn said that she was tired.");
    sandbox.write("in", text);
    for (flags, name) in [("", "Orla Venn"), (" --no-rules", "Venn")] {
        let rewritten = sandbox.run(&format!("rewrite in{flags}")).ok();
        let last_sentence = rewritten.rsplit(". ").next().unwrap();
        assert_eq!(last_sentence, format!("Venn said that {name} was tired."));
    }
}

#[test]
fn rewriting_prints_text_or_json_with_the_edits() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in",
        r#"{"text": "Zoë sold her boat.", "clusters": [[[0, 3], [9, 12]]]}"#,
    );
    assert_eq!(
        sandbox.run("rewrite in --given-entities").ok(),
        "Zoë sold Zoë's boat.\n"
    );
    let line = sandbox.run("rewrite in --given-entities --to json").json();
    assert_eq!(line["rewritten"], "Zoë sold Zoë's boat.");
    assert_eq!(
        line["edits"],
        json!([{"start": 9, "end": 12, "text": "her", "replacement": "Zoë's",
            "score": 1.0, "entity": 1, "source": {"start": 0, "end": 3}}])
    );
    assert_eq!(
        sandbox
            .run("rewrite in --given-entities --style annotate --min-score 1")
            .ok(),
        "Zoë sold her [Zoë's] boat.\n"
    );
    for wrong in ["1.5", "-0.1", "NaN", "high"] {
        let outcome = sandbox.run(&format!("rewrite in --given-entities --min-score {wrong}"));
        assert_eq!(outcome.saying("from 0 to 1").code, Some(2));
    }
}

#[test]
fn bad_usage_has_its_own_exit_code_and_every_shell_gets_completions() {
    let sandbox = Sandbox::new();
    for arguments in [
        "resolve - -",
        "resolve --from pdf",
        "resolve --encoding klingon",
        "resolve --threads 0",
        "rewrite --to conll",
        "train --corpus sample --out m",
    ] {
        assert_eq!(sandbox.run(arguments).code, Some(2), "{arguments}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            sandbox
                .run(&format!("completions {shell}"))
                .ok()
                .contains("given-mentions")
        );
    }
}

#[test]
fn the_output_file_is_not_read_as_input() {
    let sandbox = Sandbox::with_model();
    sandbox.write("in/a.txt", STORY);
    let run = |input: &str| {
        let output = std::fs::File::create(sandbox.path("in/out.jsonl")).unwrap();
        let mut command = Command::new(TRIAD);
        command
            .args(["resolve", "--model", "m", input])
            .current_dir(sandbox.path(""));
        command.stdout(output).output().unwrap().status.code()
    };
    assert_eq!(run("in"), Some(0));
    assert_eq!(json_lines(&sandbox.read("in/out.jsonl")).len(), 1);
    assert_eq!(run("in/out.jsonl"), Some(1));
}

#[test]
fn a_line_keeps_its_id_and_its_other_fields_whatever_they_are_called() {
    let sandbox = Sandbox::with_model();
    let said = json!([{"speaker": 1, "text": STORY}]);
    for line in [
        json!({"id": 7, "text": STORY, "words": 6, "sentences": 2, "tokens": 9}),
        json!({"id": 7, "text": STORY, "sentences": ["Hi."], "words": [{"start": 0.5}]}),
        json!({"id": 7, "utterances": said}),
    ] {
        sandbox.write("in", line.to_string());
        for command in ["resolve", "rewrite"] {
            let answer = sandbox
                .run(&format!("{command} --model m in --to json"))
                .json();
            assert_eq!(answer["text"], STORY);
            assert!(
                line.as_object()
                    .unwrap()
                    .iter()
                    .all(|(name, value)| answer[name] == *value)
            );
        }
    }
}

#[test]
fn raw_text_gets_no_gold_clusters() {
    let line = Sandbox::with_model()
        .run("resolve --model m story.txt --to e2e")
        .json();
    assert!(line.get("clusters").is_none() && line["predicted_clusters"][0].is_array());
}
