//! A JSON object as its members, each kept as it was written, so that some can be replaced.

use serde::de::{DeserializeOwned, IgnoredAny};

use super::records::to_json;

#[derive(Clone, Default)]
pub(crate) struct Members(Vec<(String, String)>);

impl Members {
    /// `object` must be valid.
    pub fn of(object: &str) -> Self {
        let (mut members, mut rest) =
            (Vec::new(), object.trim_start().get(1..).unwrap_or_default());
        while let Some((name, _, after)) = value::<String>(rest)
            && let Some((IgnoredAny, written, after)) = value(after)
        {
            // A line never breaks inside a string, so only indentation is trimmed.
            members.push((name, written.lines().map(str::trim_ascii).collect()));
            rest = after;
        }
        Self(members)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key == name)
    }

    /// Whether it is there, and not `null`.
    pub fn has_value(&self, name: &str) -> bool {
        self.0
            .iter()
            .any(|(key, value)| key == name && value != "null")
    }

    /// Whether its value starts in one of these ways, spaces aside.
    pub fn opens_with(&self, name: &str, openings: &[&str]) -> bool {
        let starts = |value: &str, opening: &str| {
            let characters = value.chars().filter(|character| !character.is_whitespace());
            characters.take(opening.len()).eq(opening.chars())
        };
        let mut values = self.0.iter().filter(|(key, _)| key == name);
        values.any(|(_, value)| openings.iter().any(|opening| starts(value, opening)))
    }

    /// Puts the members of `other` last, in place of any of their names.
    pub fn with_all(mut self, other: Self) -> Self {
        self.0.retain(|(name, _)| !other.has(name));
        self.0.extend(other.0);
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|(name, _)| !names.contains(&name.as_str()));
        self
    }

    /// Puts it last, in place of any of that name.
    pub fn with(self, name: &str, value: &impl serde::Serialize) -> Self {
        let mut members = self.without(&[name]);
        members.0.push((name.into(), to_json(value)));
        members
    }

    /// Puts it first, unless it has a value.
    pub fn or_with(self, name: &str, value: &impl serde::Serialize) -> Self {
        if self.has_value(name) {
            return self;
        }
        let mut members = self.with(name, value);
        members.0.rotate_right(1);
        members
    }

    pub fn line(&self) -> String {
        let members = self
            .0
            .iter()
            .map(|(name, value)| format!("{}:{value}", to_json(name)));
        format!("{{{}}}\n", Vec::from_iter(members).join(","))
    }
}

/// The first value of `text`, how it is written, and what follows the `:` or `,` after it.
fn value<T: DeserializeOwned>(text: &str) -> Option<(T, &str, &str)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<T>();
    let value = stream.next()?.ok()?;
    let (written, after) = text.split_at(stream.byte_offset());
    Some((value, written, after.trim_start().get(1..)?))
}
