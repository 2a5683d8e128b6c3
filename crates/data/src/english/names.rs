//! Titles, and other words in and around proper names.

use super::{WordList, is_form_of_address};

/// People who share a surname and differ in one of these are two people.
pub const HONORIFICS: WordList = WordList("mr mrs ms miss sir lady lord");
/// The other [`HONORIFICS`] are feminine.
pub const MASCULINE_HONORIFICS: WordList = WordList("mr sir lord");
/// Professional, military, noble and kinship titles, which a name may have or lack.
pub const RANKS: WordList = WordList(
    "dr doctor prof captain colonel general major sergeant king queen prince princess duke \
     duchess aunt uncle",
);
/// The [`RANKS`] that also open names of things, as in "General Motors" and "Major League".
pub const AMBIGUOUS_RANKS: WordList = WordList("general major");
/// Titles that may follow the name of an organisation or a place, which is then no part of the
/// person's name.
pub const JOB_TITLES: WordList = WordList(
    "president governor mayor senator minister secretary chancellor premier ceo executive officer \
     chairman chairwoman director founder spokesman spokeswoman professor judge",
);
/// What a speaker puts before a name, and is never part of it.
pub const ENDEARMENTS: WordList = WordList("dear dearest darling beloved poor");
/// What may stand inside a name without a capital.
pub const NAME_PARTICLES: WordList = WordList("of de da du van von der and & -");
/// After these, a name of one word picks one thing among several, as in "last Christmas".
pub const RESTRICTIVE_MODIFIERS: WordList =
    WordList("my our your his her its their 's ’s ' ’ last next other new");
/// With one of these, a woman may go by her husband's full name.
pub const HUSBANDS_HONORIFICS: WordList = WordList("mrs lady");
/// They recur, so two mentions of one need not corefer. Months that are also given names are left
/// out.
pub const WEEKDAYS_AND_MONTHS: WordList = WordList(
    "monday tuesday wednesday thursday friday saturday sunday january february march july \
     september october november december",
);
/// Labels at the start of a line that are not a speaker's name.
pub const EMAIL_HEADERS: WordList = WordList("from to cc bcc subject date sent re fwd");

/// Whether a word in lower case is a title that stands before a person's name, with its full stop
/// or without.
pub fn is_personal_title(word: &str) -> bool {
    let word = word.trim_end_matches('.');
    let lists = [HONORIFICS, RANKS, JOB_TITLES];
    is_form_of_address(word) || lists.iter().any(|list| list.contains(word))
}

/// Whether one person can have both of these [`HONORIFICS`].
pub fn honorifics_agree(one: &str, other: &str) -> bool {
    one == other
        || matches!(
            (one, other),
            ("ms", "mrs" | "miss") | ("mrs" | "miss", "ms")
        )
}
