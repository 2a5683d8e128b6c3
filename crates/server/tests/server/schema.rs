//! Checks answers against the OpenAPI document.

use std::sync::LazyLock;

use serde_json::Value;

use crate::support::Answer;

pub static OPENAPI: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../src/openapi.json")).unwrap());

/// The fields of their own that these tests' records have.
const OWN_FIELDS: [&str; 5] = ["note", "body", "messages", "entities", "quotations"];

pub fn followed(value: &Value) -> &Value {
    let target = |path: &str| OPENAPI.pointer(&path[1..]).expect(path);
    value["$ref"].as_str().map_or(value, target)
}

/// `line` is the request's method and path.
pub fn check_answer(line: &str, answer: &Answer) {
    let parts = Vec::from_iter(line.split([' ', '?']));
    let operation = &OPENAPI["paths"][parts[1]][parts[0].to_lowercase()];
    if operation.is_null() {
        return;
    }
    let response = followed(&operation["responses"][answer.status.to_string()]);
    assert!(response.is_object(), "{line}: undocumented: {answer:?}");
    for (name, _) in response["headers"].as_object().into_iter().flatten() {
        assert!(answer.headers.contains_key(&name.to_lowercase()), "{name}");
    }
    let schema = &response["content"]["application/json"]["schema"];
    assert_eq!(violation(schema, &answer.json()), None, "{line}");
}

/// This is stricter than JSON Schema, in that a field which is not described is wrong.
pub fn violation(schema: &Value, value: &Value) -> Option<String> {
    let rules = followed(schema).as_object().unwrap();
    rules.iter().find_map(|(keyword, rule)| {
        let choices = rule
            .as_array()
            .map_or(std::slice::from_ref(rule), |all| all);
        let holds = match (keyword.as_str(), value) {
            ("type", _) => choices.iter().any(|name| has_type(value, name)),
            ("enum", _) => choices.contains(value),
            ("minimum", _) => value.as_f64() >= rule.as_f64(),
            ("maximum", _) => value.as_f64() <= rule.as_f64(),
            ("items", Value::Array(items)) => {
                return items.iter().find_map(|item| violation(rule, item));
            }
            ("required", Value::Object(fields)) => {
                (choices.iter()).all(|name| fields.contains_key(name.as_str().unwrap()))
            }
            ("properties", Value::Object(fields)) => {
                return fields.iter().find_map(|(name, it)| match rule.get(name) {
                    Some(schema) => violation(schema, it),
                    None if OWN_FIELDS.contains(&name.as_str()) => None,
                    None => Some(format!("`{name}` is not described")),
                });
            }
            ("description" | "default" | "items" | "required" | "properties", _) => true,
            _ => panic!("the keyword `{keyword}` is not checked"),
        };
        (!holds).then(|| format!("{value} breaks {keyword}: {rule}"))
    })
}

fn has_type(value: &Value, name: &Value) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || name == "integer" && !number.is_f64(),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}
