//! A JSON object as its members, each kept as it was written, so that some can be replaced.

use serde::de::DeserializeOwned;

use super::raw::RawObject;
use super::records::to_json;

#[derive(Clone, Debug, Default)]
pub(crate) struct Members(Vec<(String, String)>);

impl Members {
    /// `object` must be valid.
    pub fn of(object: &str) -> Self {
        // A line never breaks inside a string, so only indentation is trimmed.
        let member = |(name, written): (String, &str)| {
            (
                name,
                written.split(['\n', '\r']).map(str::trim_ascii).collect(),
            )
        };
        Self(RawObject::of(object).0.into_iter().map(member).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|key| key == name)
    }

    /// Whether it is there, and not `null`.
    pub fn has_value(&self, name: &str) -> bool {
        self.0
            .iter()
            .any(|(key, value)| key == name && value != "null")
    }

    /// Its value, if that has this shape.
    pub fn shaped<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        serde_json::from_str(value).ok()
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

    /// Puts it first, unless it is there with this very value.
    pub fn or_set(self, name: &str, value: &str) -> Self {
        match self.shaped::<String>(name).is_some_and(|old| old == value) {
            true => self,
            false => self.without(&[name]).or_with(name, &value),
        }
    }

    pub fn line(&self) -> String {
        let members = self
            .0
            .iter()
            .map(|(name, value)| format!("{}:{value}", to_json(name)));
        format!("{{{}}}\n", Vec::from_iter(members).join(","))
    }
}
