//! The hash from which every run key is made.

use sha2::{Digest, Sha256};

/// The first 96 bits of the SHA-256, in hexadecimal.
pub(crate) fn digest(content: impl AsRef<[u8]>) -> String {
    let hash = Sha256::digest(content);
    hash[..12]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
