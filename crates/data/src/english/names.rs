//! Titles, and other words in and around proper names.

use super::{WordList, is_form_of_address};

/// People who share a surname and differ in one of these are two people.
pub const HONORIFICS: WordList = WordList("mr mrs ms miss sir lady lord");
/// The other [`HONORIFICS`] are feminine.
pub const MASCULINE_HONORIFICS: WordList = WordList("mr sir lord");
/// Professional, military, noble and kinship titles, which a name may have or lack.
pub const RANKS: WordList = WordList(
    "dr doctor prof captain colonel general major sergeant king queen prince princess duke \
     duchess aunt uncle lieutenant inspector detective constable",
);
/// The [`RANKS`] that also open names of things, as in "General Motors" and "Major League".
pub const AMBIGUOUS_RANKS: WordList = WordList("general major");
/// The titles after which a name of one word is a surname, as it need not be after "Miss".
pub const SURNAME_TITLES: WordList = WordList(
    "mr mrs ms dr doctor prof professor captain colonel general major sergeant lieutenant \
     inspector detective constable president governor mayor senator judge",
);
/// The last words of places that are named after people, as in "Victoria Square".
pub const PLACE_NOUNS: WordList = WordList(
    "abbey avenue bay castle city cottage county creek farm grange hall harbor harbour hill island \
     lake lane lodge manor park place river square terrace town valley",
);
/// What is called out like a name, though nobody is addressed.
pub const EXCLAMATIONS: WordList = WordList("god gad lord heaven heavens christ jesus jove");
/// What stands shortly before a name that is given, and not used: "They call me Ilse".
pub const NAMING_WORDS: WordList =
    WordList("am 'm ’m call called calls calling christened myself name named");
/// What opens a letter.
pub const SALUTATIONS: WordList = WordList("dear dearest hi hello");
/// What opens the line that closes a letter.
pub const LETTER_CLOSINGS: WordList = WordList("yours sincerely faithfully affectionately regards");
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
