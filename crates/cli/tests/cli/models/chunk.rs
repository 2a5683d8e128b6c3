//! `triad chunk`.

use serde_json::{Value, json};

use super::json_lines;
use crate::support::{KEY, Sandbox, conll};

/// With its entity, and the fields that are written in `more`.
fn record(more: &str) -> String {
    let mentions = [[0, 4], [20, 31]].map(|[start, end]| json!({"start": start, "end": end}));
    let entities = json!([{"type": "ORG", "mentions": mentions}]);
    format!(r#"{{"text": "Açme bought a mill. The company grew.", "entities": {entities}{more}}}"#)
}

#[test]
fn a_line_has_its_place_its_names_and_its_records_fields_as_they_were_written() {
    let sandbox = Sandbox::new();
    let (own, page) = (
        r#""n":12345678901234567890123,"a\"":{"b": [1.50, "}"]}"#,
        "x".repeat(5000),
    );
    sandbox.write(
        "in",
        record(&format!(r#", "id": 7, "page": "{page}", {own}"#)),
    );
    let out = sandbox.run("chunk in --given-entities --words 4").ok();
    let expected = r#","document":7,"start":20,"end":37,"text":"The company grew.","rewritten":"Açme grew.","entities":[{"id":1,"name":"Açme","type":"ORG"}]"#;
    assert!(out.ends_with(&format!("{expected},{own}}}\n")), "{out}");
    let ids = Vec::from_iter(
        json_lines(&out)
            .into_iter()
            .map(|line| line["id"].to_string()),
    );
    assert!(ids.len() == 2 && ids[0].starts_with("\"7#1-") && ids[1].starts_with("\"7#2-"));
}

#[test]
fn a_documents_quotations_are_not_repeated_but_a_users_field_of_that_name_is() {
    let sandbox = Sandbox::new();
    let quotations = |value: &str| {
        sandbox.write("in", record(&format!(r#", "quotations": {value}"#)));
        sandbox.run("chunk in --given-entities").json()["quotations"].clone()
    };
    let ours = r#"[{"start": 0, "end": 19, "speaker": null}]"#;
    assert_eq!(quotations(ours), Value::Null);
    assert_eq!(quotations(r#"["Q-17"]"#), json!(["Q-17"]));
}

#[test]
fn the_style_and_the_overlap_reach_the_chunks() {
    let sandbox = Sandbox::new();
    sandbox.write("in", record(""));
    let last = |flags: &str| {
        let out = sandbox
            .run(&format!("chunk in --given-entities {flags}"))
            .ok();
        json_lines(&out).pop().unwrap()["rewritten"].clone()
    };
    assert_eq!(
        last("--words 4 --style annotate"),
        "The company [Açme] grew."
    );
    assert_eq!(last("--words 2 --overlap 1"), "company grew.");
}

#[test]
fn the_field_with_the_text_is_not_repeated_and_no_other_is_replaced() {
    let sandbox = Sandbox::with_model();
    let chat = json!({"messages": [{"role": "user", "content": "We row."}]});
    sandbox.write("chat", chat.to_string());
    sandbox.write("own", r#"{"document": "We row.", "text": null}"#);
    for arguments in ["chat", "own --field document"] {
        let line = sandbox.run(&format!("chunk --model m {arguments}")).json();
        assert_eq!(
            (&line["text"], line.as_object().unwrap().len()),
            (&json!("We row."), 7)
        );
    }
    sandbox.write("cue", r#"{"text": "We row.", "start": 1.5}"#);
    let outcome = sandbox.run("chunk --model m cue");
    outcome.refused("cue:1: the output would replace this record's own field `start`");
}

#[test]
fn every_format_gives_slices_of_the_text_and_the_entities_that_resolve_gives() {
    let sandbox = Sandbox::with_inputs().and_model();
    sandbox.write("a.conll", conll("a", KEY));
    for format in ["conllu", "e2e"] {
        sandbox.write("key", conll(format, KEY));
        sandbox.write(
            format,
            sandbox.run(&format!("convert key --to {format}")).ok(),
        );
    }
    let files = "story.txt code.md tag.html rows.tsv comma.csv cues.srt cues.vtt letter.docx \
                 array.json turns-messages.jsonl a.conll conllu e2e";
    let run =
        |command: &str| json_lines(&sandbox.run(&format!("{command} --model m {files}")).ok());
    let (documents, chunks) = (run("resolve"), run("chunk --words 5 --overlap 2"));
    for document in &documents {
        let own = Vec::from_iter(
            chunks
                .iter()
                .filter(|one| one["document"] == document["id"]),
        );
        assert!(!own.is_empty(), "{document}");
        for chunk in own {
            let [start, end] = ["start", "end"].map(|name| chunk[name].as_u64().unwrap() as usize);
            let text = document["text"].as_str().unwrap().chars();
            assert_eq!(chunk["text"], String::from_iter(text.take(end).skip(start)));
            for entity in chunk["entities"].as_array().unwrap() {
                let whole = &document["entities"][entity["id"].as_u64().unwrap() as usize - 1];
                assert_eq!(entity["name"], whole["name"]);
            }
        }
    }
    let mut ids = Vec::from_iter(
        chunks
            .iter()
            .map(|chunk| &chunk["id"])
            .map(Value::to_string),
    );
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), chunks.len());
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn in_every_format_a_later_chunk_gets_the_name() {
    let (first, second) = ("Ana Marr sold a kayak.", "She moved to the coast.");
    let named = "Ana Marr moved to the coast.";
    let cues = |sign| {
        format!(
            "1\n00:00:01{sign}000 --> 00:00:02{sign}000\n{first}\n\n\
             2\n00:00:02{sign}000 --> 00:00:04{sign}000\n{second}\n"
        )
    };
    let turns = [first, second].map(|text| json!({"role": "user", "content": text}));
    let sandbox = Sandbox::with_inputs();
    let files = [
        ("a.txt", format!("{first} {second}")),
        ("a.md", format!("- {first}\n- {second}")),
        ("a.html", format!("<p>{first}</p>\n<p>{second}</p>")),
        ("a.csv", format!("n,text\n1,{first} {second}")),
        ("a.tsv", format!("n\ttext\n1\t{first} {second}")),
        ("a.srt", cues(',')),
        ("a.vtt", format!("WEBVTT\n\n{}", cues('.'))),
        ("a.jsonl", json!({"messages": turns}).to_string()),
    ];
    for (name, content) in files {
        sandbox.write(name, content);
        let last = json_lines(&sandbox.run(&format!("chunk {name} --words 9")).ok()).pop();
        let [old, new] = ["text", "rewritten"].map(|field| last.as_ref().unwrap()[field].as_str());
        assert!(old.unwrap().contains(second), "{name}");
        assert_eq!(new.unwrap(), old.unwrap().replace(second, named), "{name}");
    }
    let letter = json_lines(&sandbox.run("chunk letter.docx --words 3").ok());
    assert_eq!(letter[1]["rewritten"], "Ana Marr's kayak.");
}

#[test]
fn an_empty_text_has_no_line_and_a_folder_gets_a_file_for_each() {
    let sandbox = Sandbox::with_model();
    sandbox.write("notes/empty.jsonl", r#"{"text": " "}"#);
    sandbox.write("notes/a.md", "We row.");
    sandbox.run("chunk --model m notes --out chunks").ok();
    assert_eq!(sandbox.read("chunks/empty.jsonl"), "");
    assert_eq!(
        json_lines(&sandbox.read("chunks/a.jsonl"))[0]["text"],
        "We row."
    );
}

#[test]
fn an_impossible_size_is_bad_usage() {
    for (flags, message) in [
        ("--words 0", "at least 1 word"),
        ("--words -3", "--words"),
        ("--words 5 --overlap 5", "smaller than a chunk's 5 words"),
        ("--overlap 200", "smaller than a chunk's 200 words"),
    ] {
        let outcome = Sandbox::new().run(&format!("chunk {flags}"));
        assert_eq!(outcome.saying(message).code, Some(2));
    }
}
