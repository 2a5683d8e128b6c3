//! Verbs.

use super::WordList;

/// Verbs that report a quotation.
pub const SPEECH_VERBS: WordList = WordList(
    "said says asked asks cried shouted replied answered whispered exclaimed called yelled \
     demanded muttered added",
);
/// After these, "her" is more often the subject of a bare infinitive than a possessive.
pub const CAUSATIVE_VERBS: WordList = WordList("let lets letting");
/// Verbs of perception, "make" and "help". After these, "her" may be the subject of a bare
/// infinitive.
pub const BARE_INFINITIVE_GOVERNORS: WordList = WordList(
    "see sees saw seen hear hears heard watch watches watched make makes made making help helps helped \
     helping",
);
/// Past tenses that are neither participles nor nouns.
pub const IRREGULAR_PAST_TENSES: WordList = WordList(
    "went came flew grew threw drew knew blew began took gave wrote spoke broke chose drove rode \
     ran sang sank swam ate fell became withdrew stole tore wore woke",
);
/// Past participles that do not end in -ed or -en, or that end in -eed.
pub const IRREGULAR_PARTICIPLES: WordList = WordList(
    "done gone made had got left lost found told said kept held built bought brought caught \
     taught thought sold sent spent met paid won heard felt known shown grown thrown drawn flown \
     worn born begun become come run put cut set let hit read hurt slept understood stood sat led \
     meant fought sought struck stuck hung sung sunk drunk swum blown torn sworn lent bent dealt \
     fed fled swept wept learnt burnt shot dug laid quit shut split spread cost agreed disagreed \
     freed guaranteed decreed",
);

/// Whether a word looks like a past participle.
pub fn is_past_participle(word: &str) -> bool {
    let has_ending = word.ends_with("ed") && !word.ends_with("eed") || word.ends_with("en");
    word.len() > 3 && has_ending || IRREGULAR_PARTICIPLES.contains_ignore_case(word)
}
