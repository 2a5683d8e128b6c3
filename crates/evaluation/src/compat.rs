//! The names of earlier releases.

/// The former name of [`Diagnostics`](crate::Diagnostics).
#[deprecated(note = "renamed to `Diagnostics`")]
pub type Remarks = crate::Diagnostics;
