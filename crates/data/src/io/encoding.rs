//! Character encodings, which `encoding_rs` and `chardetng` tell apart.

use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::Cause;

/// A character encoding, named by any label of the
/// [Encoding Standard](https://encoding.spec.whatwg.org/#names-and-labels).
///
/// ```
/// let encoding: triad_data::Encoding = "latin1".parse()?;
/// assert_eq!(encoding.to_string(), "windows-1252");
/// assert_eq!(encoding.decode(b"Zo\xeb"), "Zoë");
/// # Ok::<(), triad_data::Cause>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UTF_8: Self = Self(UTF_8);

    /// The encoding that a byte order mark announces, and the length of the mark.
    pub(crate) fn for_bom(bytes: &[u8]) -> Option<(Self, usize)> {
        encoding_rs::Encoding::for_bom(bytes).map(|(encoding, length)| (Self(encoding), length))
    }

    /// A browser's guess for an English site.
    pub(crate) fn guess(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self(detector.guess(Some(b"uk"), Utf8Detection::Allow))
    }

    /// Whether it is UTF-8 or UTF-16.
    pub fn is_unicode(self) -> bool {
        self.0.output_encoding() == UTF_8
    }

    /// Whether its text can be split into lines before it is decoded.
    pub(crate) fn is_ascii_compatible(self) -> bool {
        self.0.is_ascii_compatible()
    }

    /// The text of some bytes, without a byte order mark and with U+FFFD for what is invalid.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.0.decode_with_bom_removal(bytes).0.into_owned()
    }

    /// `None` if it lacks one of the characters.
    pub(crate) fn encode(self, text: &str) -> Option<Vec<u8>> {
        // `encoding_rs` reads UTF-16, but does not write it.
        let units = text.encode_utf16();
        if self.0 == UTF_16LE {
            Some(units.flat_map(u16::to_le_bytes).collect())
        } else if self.0 == UTF_16BE {
            Some(units.flat_map(u16::to_be_bytes).collect())
        } else {
            let (bytes, _, is_lossy) = self.0.encode(text);
            (!is_lossy).then(|| bytes.into_owned())
        }
    }
}

impl FromStr for Encoding {
    type Err = Cause;

    fn from_str(name: &str) -> Result<Self, Cause> {
        let found = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        found.map(Self).ok_or_else(|| {
            Cause::Malformed(format!(
                "`{name}` is not a known encoding, such as utf-8, utf-16le, windows-1252, latin1 \
                 or macintosh"
            ))
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}
