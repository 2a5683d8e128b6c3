//! The access token for the hub.

use std::fmt;
use std::path::Path;

use ureq::http::HeaderValue;

/// It has no `Debug`, and displays only where it came from.
#[derive(Clone)]
pub(crate) struct Token {
    secret: String,
    /// A variable or a file.
    origin: String,
}

impl Token {
    /// `None` if `text` is blank.
    pub(crate) fn new(text: &str, origin: impl ToString) -> Option<Self> {
        let secret = text.trim_start_matches('\u{feff}').trim();
        (!secret.is_empty()).then(|| Self {
            secret: secret.to_owned(),
            origin: origin.to_string(),
        })
    }

    /// From the file that `hf auth login` writes, if there is one.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        let bytes = std::fs::read(path).ok()?;
        Self::new(&String::from_utf8_lossy(&bytes), path.display())
    }

    /// The value of the `Authorization` header, or `None` if the text cannot be a token.
    pub(crate) fn authorization(&self) -> Option<HeaderValue> {
        let mut value = HeaderValue::try_from(format!("Bearer {}", self.secret)).ok()?;
        value.set_sensitive(true);
        value.to_str().is_ok().then_some(value)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "token in {}", self.origin)
    }
}
