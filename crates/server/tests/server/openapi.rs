//! The OpenAPI document says what the server does.

use serde_json::{Value, json};
use triad_data::{EntityType, Format};
use triad_resolver::{DEFAULT_CHUNK_WORDS, DEFAULT_MIN_SCORE, Resolver, Style};
use triad_server::Settings;

use crate::schema::{OPENAPI, followed, violation};
use crate::support::{KAYAK, Served};

const PATHS: [&str; 3] = ["/v1/resolve", "/v1/rewrite", "/v1/chunk"];

fn annotated() -> Value {
    let at = |start: usize, end: usize| json!({"start": start, "end": end});
    json!({
        "id": 7,
        "text": "\"I sold it,\" said Ilse. She was sorry. He left.",
        "entities": [
            {"id": 1, "type": "PER", "mentions": [at(1, 2), at(18, 22), at(24, 27)]},
            {"id": 2, "name": "Bram", "mentions": [at(39, 41)]},
        ],
        "quotations": [{"start": 0, "end": 12, "speaker": 1}],
    })
}

#[test]
fn it_is_served_with_the_version_and_the_formats() {
    let mut expected = OPENAPI.clone();
    expected["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    expected["components"]["parameters"]["from"]["schema"]["enum"] =
        Format::ALL.iter().map(|format| format.name()).collect();
    let served = Served::new(Settings::default());
    assert_eq!(served.get("/openapi.json").ok(), expected);
}

#[test]
fn answers_with_every_kind_of_part_match_it() {
    let served = Served::new(Settings::default());
    let post = |path| served.post(path, annotated().to_string()).ok();
    let resolved = post("/v1/resolve?given-mentions");
    assert_eq!(resolved["entities"][0]["type"], "PER");
    assert_eq!(resolved["quotations"][0]["speaker"], 1);
    let rewritten = post("/v1/rewrite?given-entities=True");
    assert_eq!(rewritten["edits"][0]["source"]["start"], 18);
    assert_eq!(rewritten["edits"][1]["source"], Value::Null);
    let chunks = post("/v1/chunk?given-entities&words=5");
    assert_eq!(chunks[1]["rewritten"], "Ilse was sorry. Bram left.");
    assert_eq!(chunks[1]["entities"][0]["name"], "Ilse");
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn the_answers_of_fast_match_it() {
    let served = Served::with_model(Settings::default(), Resolver::new().unwrap());
    let body = &OPENAPI["components"]["requestBodies"]["Document"];
    let example = body["content"]["application/json"]["example"].to_string();
    let [resolved, rewritten, chunks] = PATHS.map(|path| served.post(path, &example).ok());
    assert_eq!(resolved["entities"][0]["name"], "Ilse Marr");
    assert_eq!(rewritten["edits"][0]["text"], "She");
    assert_eq!(chunks[0]["entities"][0]["type"], "PER");
}

#[test]
fn a_wrong_answer_does_not_match_it() {
    let schema = json!({"$ref": "#/components/schemas/Quotation"});
    let is_valid = |value| violation(&schema, &value).is_none();
    assert!(is_valid(json!({"start": 0, "end": 1, "speaker": null})));
    assert!(!is_valid(json!({"start": 0, "end": 1})));
    assert!(!is_valid(json!({"start": -1, "end": 1, "speaker": 1})));
    assert!(!is_valid(json!({"start": 0, "end": 1, "speaker": "Ilse"})));
    assert!(!is_valid(
        json!({"start": 0, "end": 1, "speaker": 1, "more": 1})
    ));
}

#[test]
fn it_lists_the_parameters_that_each_path_takes() {
    let served = Served::new(Settings::default());
    for path in PATHS {
        let listed = OPENAPI["paths"][path]["post"]["parameters"].as_array();
        let names = listed
            .unwrap()
            .iter()
            .map(|it| followed(it)["name"].as_str());
        let names = Vec::from_iter(names.flatten()).join(", ");
        assert_eq!(
            served.post(&format!("{path}?x=1"), KAYAK).json()["error"],
            format!("there is no parameter `x`: this path takes {names}")
        );
    }
}

#[test]
fn its_choices_and_defaults_are_the_libraries() {
    let schema = |name: &str| &OPENAPI["components"]["parameters"][name]["schema"];
    let styles = Value::from_iter(Style::ALL.iter().map(|style| style.name()));
    assert_eq!(schema("style")["enum"], styles);
    assert_eq!(schema("style")["default"], Style::default().name());
    assert_eq!(schema("min-score")["default"], DEFAULT_MIN_SCORE);
    assert_eq!(schema("words")["default"], DEFAULT_CHUNK_WORDS);
    let types = Value::from_iter(EntityType::ALL.iter().map(|one| one.name()));
    assert_eq!(
        OPENAPI["components"]["schemas"]["EntityType"]["enum"],
        types
    );
}
