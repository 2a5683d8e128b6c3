//! The names of earlier releases.

use crate::Options;

impl Options {
    /// The former name of [`exact`](Self::exact).
    #[deprecated(note = "renamed to `exact`")]
    pub fn plain(self, is_plain: bool) -> Self {
        self.exact(is_plain)
    }
}
