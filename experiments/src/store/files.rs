//! The files of a results folder, and the JSON format of records.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The format of every record.
pub(super) const VERSION: u32 = 1;

/// Contents by their path within a corpus's folder.
pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs_err::read_to_string(path)?;
    let version = &serde_json::from_str::<Value>(&text)?["version"];
    ensure!(
        *version == VERSION,
        "it has format {version}, and this release reads {VERSION}"
    );
    Ok(serde_json::from_str(&text)?)
}

/// JSON with a line for each document, which keeps it short and its changes readable.
pub(super) fn to_json(record: &impl Serialize) -> Result<String> {
    // By way of text, or each `f32` would be widened to seventeen digits.
    let value: Value = serde_json::from_str(&serde_json::to_string(record)?)?;
    Ok(indented(&value, 0) + "\n")
}

fn indented(value: &Value, depth: usize) -> String {
    let (items, open, close): (Vec<String>, _, _) = match value {
        Value::Object(fields)
            if depth < 4 && fields.values().any(|v| v.is_object() || v.is_array()) =>
        {
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(&**key), indented(value, depth + 1))
            };
            (fields.iter().map(field).collect(), '{', '}')
        }
        Value::Array(items) if depth < 4 && items.iter().any(Value::is_object) => (
            items.iter().map(|item| indented(item, depth + 1)).collect(),
            '[',
            ']',
        ),
        _ => return value.to_string(),
    };
    let margin = "  ".repeat(depth);
    format!(
        "{open}\n{margin}  {}\n{margin}{close}",
        items.join(&format!(",\n{margin}  "))
    )
}
