//! The English words on which rewriting depends.

pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

pub(super) const THIRD_PERSON: &str = "he him his she her hers it its they them their theirs";
/// Those that are always possessive.
pub(super) const POSSESSIVES: &str = "his hers its their theirs";
pub(super) const PARTICIPANTS: &str = "I me my mine we us our ours you your yours";
pub(super) const PREPOSITIONS: &str = "about above across after against along among around as at \
    before behind below beside between beyond by down during for from in inside into like near of \
    off on onto out outside over through throughout to toward towards under until up upon with \
    within without";
/// These have a capital only at the start of a sentence.
pub(super) const FUNCTION_WORDS: &str = "a an the this that these those some any no each another \
    both all one two three several many few most other every my your his her its our their";
/// Beside the prepositions, what no possessive stands before.
pub(super) const NO_NOUNS: &str = "a an the this that these those some any no each another both \
    all my your his her its our their I you he she it we they me him us them and or but nor so \
    yet if because since while though although unless than when where why how what who which \
    whether is was are were am be been has had have do does did would could should shall not \
    again away too now then here there today tonight yesterday tomorrow once twice ever never \
    always often soon later alone anyway enough instead either something anything nothing \
    everything go come feel know see think";
/// Nouns or adjectives after a possessive, and adverbs after an object.
pub(super) const EITHER: &str =
    "back home right first last more most very well much best still just even";
/// After these, "her" is more often the subject of a bare verb.
pub(super) const CAUSATIVES: &str = "let lets letting";
/// Words in -ly that are no adverbs.
pub(super) const NO_ADVERBS: &str = "family belly ally reply supply early daily only lovely \
    elderly friendly lonely weekly monthly yearly";
/// What may stand between an auxiliary and its verb.
pub(super) const MIDDLE_ADVERBS: &str = "not never just already always also still ever";
/// Past participles that do not end in -ed or -en.
pub(super) const PARTICIPLES: &str = "done gone made had got left lost found told said kept held \
    built bought brought caught taught thought sold sent spent met paid won heard felt known \
    shown grown thrown drawn flown worn born begun become come run put cut set let hit read hurt";
/// Past participles that are also the plain verb.
pub(super) const UNCHANGING: &str =
    "become come run put cut set let hit read hurt need open listen happen";
