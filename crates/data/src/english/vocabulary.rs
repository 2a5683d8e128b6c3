//! Common words, which have a capital only because they open a sentence.

use super::{BASE_VERBS, PREDICATIVE_ADJECTIVES, WordList};

/// Nouns for people that are no surnames, and that notes use without an article: "Patient reports
/// pain".
pub const ROLE_NOUNS: WordList = WordList(
    "cardholder incumbent minister producer adjuster accountant adviser advisor approver \
     architect cashier chemist clinician controller coordinator courier detective dispatcher \
     economist electrician examiner historian installer instructor interviewer journalist \
     librarian mechanic moderator participant pharmacist physician planner receptionist recruiter \
     requester researcher respondent scientist secretary surgeon therapist trainee tutor \
     veterinarian admin administrator agent analyst applicant assistant attorney auditor author \
     borrower boss buyer caller candidate child claimant clerk client coach colleague consultant \
     contractor customer defendant designer developer director doctor driver editor employee \
     employer engineer friend guest inspector investor landlord lawyer lender manager member \
     neighbor neighbour nurse officer operator owner parent partner passenger patient plaintiff \
     player pupil reporter resident reviewer seller student supervisor supplier teacher \
     technician tenant user vendor visitor volunteer witness worker writer",
);
/// Nouns for relatives, which are names where they have a capital and no determiner.
const RELATIVES: WordList = WordList(
    "mother father mum mom dad parent sister brother son daughter wife husband aunt uncle cousin \
     niece nephew grandmother grandfather grandma grandpa granddaughter grandson grandchild \
     grandchildren children kid baby girl boy sibling family",
);
/// Frequent nouns without a telling suffix. Those that are frequent names too are left out.
const COMMON_NOUNS: WordList = WordList(
    "button duty front gate night release access account action advice air alcohol animal app \
     area attendance audit backup bank battery blood board body book bread budget building \
     business capital car care cash city climate code coffee college community company computer \
     construction content contract cost council county court credit crime culture damage data \
     debt delivery demand design device dinner disease dog cat drug economy electricity email \
     emergency energy equipment error event evidence exercise family farm feedback file finance \
     fire fish flour food football fraud freight fuel furniture garlic gas government growth \
     hardware health heat history home hospital household housing ice income industry insurance \
     interest internet inventory invoice item job knowledge labor labour land language law life \
     light login lunch machine mail market meat media medicine memory milk money music network \
     news noise office oil online pain paper password payroll people personnel phone plastic \
     police policy power practice pressure price printer privacy problem product profit project \
     property quality rain rent research revenue rice risk road safety sale salt school science \
     security server service site snow software soil space sport staff state steel stock storage \
     stress sugar system tax tea team technology ticket time town trade traffic transport truck \
     union usage version video wage war waste water weather web wind wine woman women man men \
     youth",
);
/// Frequent adjectives and numerals without a telling suffix.
const COMMON_MODIFIERS: WordList = WordList(
    "active adult ancient annual average basic big black blue bright broken cheap civil cold \
     common complex current daily dark deep different domestic early elderly electric empty \
     existing external extra false fast female final first foreign former fresh frozen full \
     future general global good great green heavy high hot huge human independent initial \
     internal junior key large last late legal little local long low main major male medical \
     middle minor modern monthly more multiple national native natural new next normal numerous \
     old older ordinary original outside past permanent personal plain previous primary prime \
     private public raw real recent red regular remote rural second senior serious short similar \
     simple single small smaller social soft solar special standard such tall temporary third \
     tiny top total true typical urban various weekly wet white whole wild wooden yellow younger",
);
/// A long word that ends in one of these is seldom a name.
const COMMON_SUFFIXES: WordList = WordList(
    "tion sion ment ness ity ism ship ology ance ence ure ing ical ional ial ural ental ive ous \
     ful less able ible ary ory ic ly ed",
);
/// The ends of plurals such as "protesters" and "residents".
const AGENT_SUFFIXES: WordList = WordList("ers ors ists ants ents ials ees ians ies");
/// Plurals that keep their capital, besides those in -ans.
const PROPER_PLURALS: WordList = WordList(
    "democrats republicans conservatives tories liberals christians muslims jews catholics \
     protestants hindus buddhists sikhs arabs greeks turks kurds scots poles swedes danes finns \
     czechs serbs brits britons spaniards vikings nazis soviets londoners mondays tuesdays \
     wednesdays thursdays fridays saturdays sundays",
);

/// The shortest word that is known by its suffix. "Boeing", "France" and "Beijing" are shorter.
const MIN_SUFFIXED_LETTERS: usize = 8;

/// Whether a word in lower case is known to be common, by the lists or by its suffix.
pub fn is_common_word(word: &str) -> bool {
    let lists = [ROLE_NOUNS, COMMON_NOUNS, BASE_VERBS];
    let singular = word.strip_suffix('s').unwrap_or(word);
    let has_suffix = singular.len() >= MIN_SUFFIXED_LETTERS
        && COMMON_SUFFIXES
            .words()
            .any(|suffix| word.ends_with(suffix) || singular.ends_with(suffix));
    let is_listed = |list: &WordList| list.contains(word) || list.contains(singular);
    has_suffix || is_common_modifier(word) || lists.iter().any(is_listed)
}

/// Whether a word in lower case ends as plurals for people do, and is too long for a surname such
/// as "Rogers".
pub fn is_common_plural(word: &str) -> bool {
    word.len() > MIN_SUFFIXED_LETTERS && AGENT_SUFFIXES.words().any(|end| word.ends_with(end))
}

/// Whether a word in lower case is a frequent adjective.
pub fn is_common_modifier(word: &str) -> bool {
    COMMON_MODIFIERS.contains(word) || PREDICATIVE_ADJECTIVES.contains(word)
}

/// Whether a noun in lower case is a relative or a role, in the singular or the plural.
pub fn is_person_noun(noun: &str) -> bool {
    let singular = noun.strip_suffix('s').unwrap_or(noun);
    let is_listed = |list: WordList| list.contains(noun) || list.contains(singular);
    is_listed(RELATIVES) || is_listed(ROLE_NOUNS)
}

/// Whether a plural in lower case names a people or a faith, and so keeps its capital.
pub fn is_proper_plural(word: &str) -> bool {
    let trades = [
        "icians", "arians", "orians", "dians", "trians", "ilians", "erans", "humans",
    ];
    let is_trade = trades.iter().any(|end| word.ends_with(end))
        && ![
            "indians",
            "canadians",
            "austrians",
            "brazilians",
            "hungarians",
        ]
        .contains(&word);
    word.len() > 5 && word.ends_with("ans") && !is_trade || PROPER_PLURALS.contains(word)
}
