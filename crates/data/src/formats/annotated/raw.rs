//! The parts of valid JSON as slices of its source, so that they can be kept or edited in place.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::records;
use crate::Cause;

/// The members of an object, each value as it is written.
pub(crate) struct RawObject<'a>(pub(super) Vec<(String, &'a str)>);

impl<'a> RawObject<'a> {
    /// Anything but an object has no members.
    pub fn of(object: &'a str) -> Self {
        let mut members = Vec::new();
        let mut rest = object.trim_start().strip_prefix('{').unwrap_or_default();
        while let Some((name, _, after)) = value::<String>(rest)
            && let Some((IgnoredAny, written, after)) = value(after)
        {
            members.push((name, written));
            rest = after;
        }
        Self(members)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|key| key == name)
    }

    /// A value that is there, and not `null`.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        Some(*value).filter(|&value| value != "null")
    }

    pub fn parse<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Cause> {
        if self.names().filter(|&key| key == name).count() > 1 {
            return Err(Cause::Malformed(format!("duplicate field `{name}`")));
        }
        self.get(name).map(|value| parse(name, value)).transpose()
    }

    /// A value of this shape. One of another shape is the user's own field, of the same name.
    pub fn shaped<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.get(name)?).ok()
    }

    /// An id or a speaker, which databases and speaker diarisation give as a number.
    pub fn label(&self, name: &str) -> Result<Option<String>, Cause> {
        match self.parse(name)? {
            None => Ok(None),
            Some(serde_json::Value::String(label)) => Ok(Some(label)),
            Some(serde_json::Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(Cause::Malformed(format!(
                "`{name}` is neither a string nor a number"
            ))),
        }
    }
}

/// The value of the field `name`.
pub(crate) fn parse<T: DeserializeOwned>(name: &str, value: &str) -> Result<T, Cause> {
    serde_json::from_str(value).map_err(|error| {
        let reason = records::reason(&error);
        Cause::Malformed(format!("invalid JSON in `{name}`: {reason}"))
    })
}

/// The items of a list. Anything else has none.
pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = list.trim_start().strip_prefix('[').unwrap_or_default();
    std::iter::from_fn(move || {
        let (IgnoredAny, written, after) = value(rest)?;
        rest = after;
        Some(written)
    })
}

/// Where a slice of `whole` lies in it.
pub(crate) fn place(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The first value of `text`, how it is written, and what follows the `:` or `,` after it.
fn value<T: DeserializeOwned>(text: &str) -> Option<(T, &str, &str)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<T>();
    let value = stream.next()?.ok()?;
    let (written, after) = text.split_at(stream.byte_offset());
    Some((value, written.trim_start(), after.trim_start().get(1..)?))
}
