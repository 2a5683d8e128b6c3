//! The forms of verbs and nouns, told without tags.

use super::{IRREGULAR_PARTICIPLES, IRREGULAR_PAST_TENSES, NON_ADVERBS_IN_LY, WordList};

/// They are the same for every subject. The last three are what "n't" leaves.
pub const MODAL_VERBS: WordList =
    WordList("can could may might must shall should will would ought ca wo sha");
/// The finite forms of "be", "have" and "do".
pub const FINITE_AUXILIARIES: WordList = WordList("am is are was were has have had does do did");
/// Verbs that equate their subject with what follows.
pub const COPULAS: WordList = WordList("is was are were 's 're became");
/// After "is" and one of these, no participle can be the main verb.
pub const PREDICATE_OPENERS: WordList =
    WordList("a an the to and but that very too so is are was were has have");
/// Participles that are base forms too, so that "'d" before one is "had" or "would".
pub const UNCHANGED_PARTICIPLES: WordList =
    WordList("become come run put cut set let hit read hurt quit shut split spread cost");
/// Participles that are hardly ever passive or adjectives, so that "'s" before one is "has".
pub const INTRANSITIVE_PARTICIPLES: WordList = WordList(
    "been got gotten had become come arrived slept died happened wanted seemed appeared remained \
     stayed waited lived worked fallen risen grown tried agreed apologised apologized complained \
     replied responded resigned struggled succeeded failed managed emailed spoken talked listened \
     looked laughed smiled hoped wished begun",
);
/// Participles that have an object even in the passive, as in "she is called a hero".
pub const VERBS_WITH_TWO_COMPLEMENTS: WordList = WordList(
    "given called named considered deemed allowed offered paid owed told shown sent asked charged \
     awarded granted denied promised assigned issued made elected appointed handed taught served \
     done labelled labeled",
);
/// Adverbs without -ly that stand before a verb, besides those in the list for auxiliaries.
pub const PREVERBAL_ADVERBS: WordList = WordList(
    "now then since long often seldom sometimes once twice soon later first even almost only yet \
     again perhaps maybe therefore thus hence indeed somehow quite today yesterday earlier",
);
/// Between "'s" and a participle, these make it "has".
pub const PERFECT_ADVERBS: WordList = WordList("since long");
/// The base forms of common verbs.
pub const BASE_VERBS: WordList = WordList(
    "accept achieve act add adjust admit adopt advise afford agree aim allow announce answer \
     apologise apologize appeal appear apply appreciate approve argue arrange arrive ask assess \
     assume attend avoid be become begin believe belong borrow break breathe bring build buy call \
     cancel care carry catch cause change charge check choose claim clean climb close collect \
     come commit compare compete complain complete confirm connect consider contact contain \
     continue cook cope cover create cross cry dance decide decline delete deliver deny depend \
     describe deserve develop die disagree discover discuss do draw dress drink drive drop earn \
     eat employ encourage end enjoy ensure enter escape exist expect explain face fail fall feed \
     feel fight figure fill find finish fix fly focus follow forget gain get give go grow handle \
     happen hate have hear help hide hire hold hope identify ignore imagine improve include \
     increase insist install intend invest invite join jump keep know lack laugh launch lead \
     learn leave lend lie lift like listen live log look lose love maintain make manage marry \
     mean meet mention miss move need notice obtain offer open operate order organise organize \
     owe own pack pass pay perform pick plan play prefer prepare present proceed produce promise \
     propose protect prove provide publish pull push put qualify raise reach read realise realize \
     receive recognise recognize recommend reconsider recover reduce refuse register reject relax \
     rely remain remember remove renew repair repeat replace reply report request require resign \
     respond retain retire return review rise run save say scream see seek seem select sell send \
     serve settle share ship show sign sing sit sleep smile solve sound speak spend stand start \
     stay stop struggle submit succeed suffer suggest supply support survive suspect swear swim \
     take talk teach tell tend test think throw train travel treat trust try turn understand \
     update upload use verify visit wait wake walk want wash watch wear win wish withdraw wonder \
     work worry write",
);
/// The [`BASE_VERBS`] that are mostly nouns after a possessive, as in "saw her report".
pub const MOSTLY_NOUNS: WordList = WordList(
    "act aim answer appeal call care catch cause change charge check claim contact cover cross \
     dress drink end escape face feed figure focus help hope lead lie lift log love need notice \
     offer order pack pass plan play present promise reply report request return review share \
     ship show sound supply support talk test train trust update visit watch wish work",
);
/// Nouns that look like participles.
pub const NOUNS_IN_ING: WordList = WordList(
    "accounting advertising beginning billing blessing booking briefing building calling ceiling \
     clothing coaching cooking crossing darling drawing dressing earring ending engineering \
     evening feeling filing finding funding gathering greeting handwriting heading hearing \
     heating holding housing landing learning lighting listing manufacturing marketing meaning \
     meeting morning offering opening packaging painting parking planning posting pricing \
     processing pudding ranking rating reading reasoning recording reporting ruling saving \
     screening setting shipping shopping sibling spending spring string teaching testing thing \
     thinking timing training understanding upbringing warning wedding wiring wording writing",
);
/// Irregular past forms that the lists for the models leave out, and that are no nouns.
const OTHER_PAST_FORMS: WordList = WordList(
    "forgot bore lit slid spun clung swore sped shone sprang shrank strove hid shook rang drank \
     froze arose awoke undertook overcame rewrote saw rose bitten broken chosen driven eaten \
     fallen forbidden forgotten frozen given gotten hidden mistaken overseen proven risen seen \
     shaken spoken stolen taken undertaken withdrawn woken written been",
);
/// Nouns and base forms that end in -ed, or that are spelled like an irregular participle.
const NOT_PAST_FORMS: WordList = WordList(
    "hundred shed sled embed flatbed seabed sacred naked wicked beloved set cut cost run hit shot \
     split spread thought let put read hurt quit shut come become",
);
/// Plurals that do not end in -s.
const UNMARKED_PLURALS: WordList = WordList(
    "people children staff police personnel cattle feet teeth mice geese criteria phenomena \
     alumni clergy folk",
);
/// Singulars that end in -s, besides those in -ss, -us and -is.
const SINGULARS_IN_S: WordList = WordList(
    "news series species gas lens canvas atlas bias alias chaos ethos diabetes physics ethics \
     semantics linguistics logistics analytics electronics genetics headquarters means economics \
     politics mathematics maths",
);

/// Whether a word in lower case looks like a past tense or a past participle, and like no noun.
pub fn is_past_form(word: &str) -> bool {
    let is_regular = word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed");
    let irregular = [
        IRREGULAR_PARTICIPLES,
        IRREGULAR_PAST_TENSES,
        OTHER_PAST_FORMS,
    ];
    (is_regular || irregular.iter().any(|list| list.contains(word)))
        && !NOT_PAST_FORMS.contains(word)
}

/// Whether a word in lower case looks like a present participle, and like no noun.
pub fn is_present_participle(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ing") && !NOUNS_IN_ING.contains(word)
}

/// Whether a word in lower case is an adverb in -ly.
pub fn is_adverb_in_ly(word: &str) -> bool {
    let is_other = word.ends_with("ply") && word != "simply" && word != "deeply"
        || word.ends_with("fly") && word != "briefly"
        || matches!(
            word,
            "assembly" | "anomaly" | "monopoly" | "rally" | "july" | "italy"
        );
    word.len() > 4 && word.ends_with("ly") && !is_other && !NON_ADVERBS_IN_LY.contains(word)
}

/// Whether a noun in lower case looks like a plural.
pub fn has_plural_form(noun: &str) -> bool {
    let is_regular = noun.ends_with('s')
        && !noun.contains('_')
        && !["ss", "us", "is"].iter().any(|end| noun.ends_with(end))
        && !SINGULARS_IN_S.contains(noun);
    let is_men = noun.ends_with("men") && !matches!(noun, "specimen" | "abdomen" | "carmen");
    is_regular || is_men || UNMARKED_PLURALS.contains(noun)
}

/// The form that a verb in lower case has after "she", given the one that it has after "they".
pub fn third_person_singular(verb: &str) -> Option<String> {
    let sibilants = ["s", "sh", "ch", "x", "z", "o"];
    Some(match verb {
        "are" => "is".into(),
        "were" => "was".into(),
        "have" => "has".into(),
        "become" | "come" | "run" => format!("{verb}s"),
        // All but the first may be past tenses.
        _ if matches!(verb, "be" | "beat" | "bet" | "lay")
            || IRREGULAR_PARTICIPLES.contains(verb) =>
        {
            return None;
        }
        _ if sibilants.iter().any(|end| verb.ends_with(end)) => format!("{verb}es"),
        _ => match verb.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            _ => format!("{verb}s"),
        },
    })
}
