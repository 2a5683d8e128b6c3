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
    everything go come feel know see think carry get give bring tell keep write sing speak eat sit \
    understand enter arrive die become lose choose learn believe forget remember realize realise";
/// Nouns or adjectives after a possessive, and adverbs or complements after an object.
pub(super) const EITHER: &str = "back home right first last more most very well much best still \
    just even happy unhappy sad angry proud glad nervous anxious afraid sick ill tired rich famous \
    busy safe warm quiet awake asleep alive dead free uneasy uncomfortable guilty beautiful";
/// After these, "her" is more often the subject of a bare verb.
pub(super) const CAUSATIVES: &str = "let lets letting";
/// After these it is so only before one of the [`BARE_VERBS`], which are nouns too.
pub(super) const PERCEPTIONS: &str = "see sees saw seen hear hears heard watch watches watched \
    make makes made help helps helped helping";
pub(super) const BARE_VERBS: &str =
    "leave cry laugh walk run fall say take make find stay wait stand look pay win move stop want";
/// Words in -ly that are no adverbs.
pub(super) const NO_ADVERBS: &str = "family belly ally reply supply early daily only lovely \
    elderly friendly lonely weekly monthly yearly";
/// What may stand between an auxiliary and its verb.
pub(super) const MIDDLE_ADVERBS: &str = "not never just already always also still ever";
/// Past participles that do not end in -ed or -en, or that end in -eed.
pub(super) const PARTICIPLES: &str = "done gone made had got left lost found told said kept held \
    built bought brought caught taught thought sold sent spent met paid won heard felt known \
    shown grown thrown drawn flown worn born begun become come run put cut set let hit read hurt \
    slept understood stood sat led meant fought sought struck stuck hung sung sunk drunk swum \
    blown torn sworn lent bent dealt fed fled swept wept learnt burnt shot dug laid quit shut split \
    spread cost agreed disagreed freed guaranteed decreed";
/// Past tenses that are neither participles nor nouns.
pub(super) const PASTS: &str = "went came flew grew threw drew knew blew began took gave wrote \
    spoke broke chose drove rode ran sang sank swam ate fell became withdrew stole tore wore woke";
/// Past participles that are also the plain verb.
pub(super) const UNCHANGING: &str =
    "become come run put cut set let hit read hurt quit shut split spread cost open listen happen";
