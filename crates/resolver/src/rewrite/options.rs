//! Which pronouns to rewrite, and how.

/// Rewriting leaves a pronoun alone if its score is below this, unless it is given another
/// [minimum](RewriteOptions::min_score).
pub const DEFAULT_MIN_SCORE: f64 = 0.75;

/// How a name is put into the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// In place of the pronoun: "Ilse sold Ilse's kayak".
    #[default]
    Replace,
    /// In brackets after the pronoun: "Ilse sold her \[Ilse's\] kayak".
    Annotate,
}

impl Style {
    /// Every style.
    pub const ALL: &[Self] = &[Self::Replace, Self::Annotate];

    /// Its lower-case name, which [`str::parse`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Replace => "replace",
            Self::Annotate => "annotate",
        }
    }
}

impl std::str::FromStr for Style {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|style| style.name() == name);
        (found.copied()).ok_or_else(|| crate::Error::UnknownStyle(name.into()))
    }
}

/// The settings of [`Resolution::rewrite_with`](crate::Resolution::rewrite_with).
///
/// ```
/// use triad_resolver::{RewriteOptions, Style};
///
/// let careful = RewriteOptions::default().style(Style::Annotate).min_score(0.9)?;
/// assert!(careful.min_score(90.0).is_err());
/// # Ok::<(), triad_resolver::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct RewriteOptions {
    pub(super) min_score: f64,
    pub(super) style: Style,
}

impl Default for RewriteOptions {
    fn default() -> Self {
        Self {
            min_score: DEFAULT_MIN_SCORE,
            style: Style::default(),
        }
    }
}

impl RewriteOptions {
    /// Makes only the edits whose [score](crate::Edit::score) is at least this, in place of
    /// [`DEFAULT_MIN_SCORE`]. With 0, every pronoun that can be rewritten is. A number that is not
    /// from 0 to 1 is an error.
    pub fn min_score(self, min_score: f64) -> Result<Self, crate::Error> {
        match (0.0..=1.0).contains(&min_score) {
            true => Ok(Self { min_score, ..self }),
            false => Err(crate::Error::InvalidMinScore(min_score)),
        }
    }

    /// Puts names into the text in this way, in place of [`Style::Replace`].
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }
}
