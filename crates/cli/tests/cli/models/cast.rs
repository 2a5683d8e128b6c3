//! `triad cast`, and the types and quotations in other commands' output.

use serde_json::{Value, json};

use super::json_lines;
use crate::support::Sandbox;

fn record() -> Value {
    let mentions = |ends: &[[usize; 2]]| {
        Vec::from_iter(
            ends.iter()
                .map(|[start, end]| json!({"start": start, "end": end})),
        )
    };
    json!({
        "id": "a",
        "text": "\"I sold it,\" said Ilse Marr. Ilse gave her key to Northgale Bank in Oslo.",
        "entities": [
            {"id": 1, "type": "PER", "mentions": mentions(&[[1, 2], [18, 27], [29, 33], [39, 42]])},
            {"id": 2, "type": "ORG", "mentions": mentions(&[[50, 64]])},
            {"id": 3, "type": "GPE", "mentions": mentions(&[[68, 72]])},
        ],
        "quotations": [{"start": 0, "end": 12, "speaker": 1}],
    })
}

/// With the folder `in`, whose two documents both have Ilse Marr.
fn with_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.jsonl", record().to_string());
    let entities = json!([{"type": "PER", "mentions": [{"start": 0, "end": 9}]}]);
    let other = json!({"id": "b", "text": "Ilse Marr left.", "entities": entities});
    sandbox.write("in/b.jsonl", other.to_string());
    sandbox
}

#[test]
fn a_file_gives_a_table_and_nothing_else_is_said() {
    let outcome = with_folder().run("cast in/a.jsonl --given-entities");
    assert_eq!(outcome.err, "");
    assert_eq!(
        outcome.ok(),
        "Name            Type  Pronouns  Mentions  Quotations  Aliases\n\
         Ilse Marr       PER   she              4           1  Ilse\n\
         Northgale Bank  ORG                    1           0\n"
    );
}

#[test]
fn a_folder_is_joined_in_every_format() {
    let sandbox = with_folder();
    let run = |format: &str| {
        sandbox
            .run(&format!("cast in --given-entities --to {format}"))
            .ok()
    };
    assert!(run("text").contains("  5           1  Ilse     a, b\n"));
    assert_eq!(
        run("csv"),
        "name,type,aliases,pronouns,mentions,quotations,documents\n\
         Ilse Marr,PER,\"Ilse Marr; Ilse\",she,5,1,\"a; b\"\n\
         Northgale Bank,ORG,Northgale Bank,,1,0,a\n"
    );
    let expected = json!({"name": "Ilse Marr", "type": "PER", "aliases": ["Ilse Marr", "Ilse"],
        "pronouns": "she", "mentions": 5, "quotations": 1, "documents": ["a", "b"]});
    assert_eq!(json_lines(&run("json"))[0], expected);
}

#[test]
fn with_out_each_file_has_its_own_cast() {
    let sandbox = with_folder();
    assert_eq!(
        sandbox
            .run("cast in --given-entities --to csv --out o")
            .ok(),
        ""
    );
    assert_eq!(sandbox.read("o/a.csv").lines().count(), 3);
    assert!(
        sandbox
            .read("o/b.csv")
            .ends_with("documents\nIlse Marr,PER,Ilse Marr,,1,0,b\n")
    );
}

#[test]
fn a_bad_record_is_reported_and_the_others_are_counted() {
    let sandbox = with_folder();
    sandbox.write("in/c.jsonl", "{\"text\": ");
    let outcome = sandbox
        .run("cast in --given-entities")
        .saying("c.jsonl:1: ");
    assert_eq!((outcome.code, outcome.out.lines().count()), (Some(1), 3));
    sandbox
        .run("cast in/c.jsonl --given-entities")
        .refused("nothing was resolved");
}

#[test]
fn formulas_and_control_characters_stay_text() {
    let (sandbox, mut record) = (Sandbox::new(), record());
    record["id"] = "\t@a;+b; \"-c\r=d".into();
    record["entities"][0]["name"] = "=SUM(A1)\x1b[2J".into();
    sandbox.write("in", record.to_string());
    let csv = sandbox.run("cast in --given-entities --to csv").ok();
    assert!(csv.contains("\n'=SUM(A1)\x1b[2J,PER,"), "{csv}");
    assert!(csv.ends_with(",\"\t'@a;'+b; '\"\"-c\r'=d\"\n"), "{csv}");
    let table = sandbox.run("cast in --given-entities").ok();
    assert!(table.contains("\n=SUM(A1)\\u{1b}[2J  PER"), "{table}");
}

#[test]
fn without_types_or_entities_it_says_so() {
    let sandbox = Sandbox::with_model();
    sandbox.write(
        "in",
        r#"{"text": "We left Oslo.", "clusters": [[[8, 12]]]}"#,
    );
    let outcome = sandbox.run("cast in --given-entities --to json");
    let member = outcome.saying("the input gives no entity types").json();
    assert_eq!(
        (&member["name"], member.get("type")),
        (&json!("Oslo"), None)
    );
    let outcome = sandbox.run("cast story.txt --given-entities");
    assert_eq!(
        outcome.saying("finds no entities here").ok(),
        "No people or organisations.\n"
    );
    let outcome = sandbox.run("cast story.txt --model m");
    assert!(
        outcome
            .saying("the model gives no entity types")
            .ok()
            .starts_with("Name")
    );
    let line = sandbox.run("resolve story.txt --model m").json();
    assert!(line["entities"][0]["aliases"].is_array() && line["entities"][0].get("type").is_none());
}

#[test]
fn a_users_own_quotations_come_back_and_ours_are_written_again() {
    let (sandbox, mut record) = (Sandbox::with_model(), record());
    sandbox.write("ours", record.to_string());
    let first = sandbox.run("resolve --model m ours").ok();
    sandbox.write("again", &first);
    let again = sandbox.run("resolve --model m again");
    assert_eq!((again.out, again.err), (first, String::new()));

    record["quotations"] = json!(["Know thyself"]);
    sandbox.write("own", record.to_string());
    let line = sandbox.run("resolve --model m own").json();
    assert_eq!(line["quotations"], record["quotations"]);
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn a_speaker_of_one_mention_is_kept_except_for_a_scorer() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in",
        "\"Wait,\" said Bram. Ilse sold her kayak to Orla Venn.",
    );
    let line = sandbox.run("resolve in").json();
    assert_eq!(
        line["quotations"],
        json!([{"start": 0, "end": 7, "speaker": 1}])
    );
    assert_eq!(line["entities"][0]["name"], "Bram");
    let edits = &sandbox.run("rewrite in --to json").json()["edits"];
    assert_eq!(edits[0]["entity"], line["entities"][1]["id"]);
    let response = sandbox.run("resolve in --to e2e").json();
    assert_eq!(response["predicted_clusters"], json!([[[7, 7], [9, 9]]]));
    let cast = json_lines(&sandbox.run("cast in --to json").ok());
    let names = Vec::from_iter(cast.iter().map(|member| &member["name"]));
    assert_eq!(json!(names), json!(["Ilse", "Bram", "Orla Venn"]));
}
