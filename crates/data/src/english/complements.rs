//! What may follow a verb and its object, which tells "gave her advice" from "took her advice".

use super::WordList;

/// Verbs that take a recipient and then a thing, as in "sent her flowers".
pub const DITRANSITIVE_VERBS: WordList = WordList(
    "give gives gave given giving hand hands handed handing offer offers offered offering send \
     sends sent sending lend lends lent lending owe owes owed owing grant grants granted granting \
     award awards awarded promise promises promised serve serves served wish wishes wished \
     wishing deny denies denied denying refuse refuses refused cause causes caused causing earn \
     earns earned earning prescribe prescribes prescribed assign assigns assigned issue issues \
     issued guarantee guarantees guaranteed allow allows allowed allowing cost costs costing \
     email emails emailed text texts texted feed feeds fed spare spared afford afforded",
);
/// Verbs that take a hearer and then one of the [`UTTERANCE_NOUNS`], but as often a person alone.
pub const TELLING_VERBS: WordList = WordList(
    "tell tells told telling ask asks asked asking read reads reading write writes wrote written \
     writing call calls called calling",
);
/// As in "asked her questions".
pub const UTTERANCE_NOUNS: WordList =
    WordList("questions stories tales lies jokes things secrets letters poems names");
/// Verbs that take a person and then an amount, as in "took her eleven years".
pub const MEASURE_VERBS: WordList = WordList(
    "take takes took taken taking pay pays paid paying charge charges charged charging fine fines \
     fined save saves saved saving leave leaves left bill billed quote quoted refund refunds \
     refunded repay repaid last lasts lasted win wins won loan loaned advance advanced transfer \
     transferred",
);
/// What may stand with numerals before one of the [`UNITS_OF_MEASURE`].
pub const AMOUNT_MODIFIERS: WordList =
    WordList("- several many half nearly almost only just more much less extra");
/// Units of time and money, and others in which an effort is measured.
pub const UNITS_OF_MEASURE: WordList = WordList(
    "second seconds minute minutes hour hours day days night nights week weeks month months year \
     years decade decades ages time forever longer long attempts tries goes pound pounds dollar \
     dollars euro euros cents pence percent % hundreds thousands millions money interest \
     compensation damages overtime",
);
/// Uncountable nouns that one gives, which are a whole phrase without a determiner.
pub const UNCOUNTABLE_OBJECTS: WordList = WordList(
    "access advice aid assistance accommodation promotion redundancy retirement tenure residency \
     approval asylum attention authority bail care cash citizenship clearance comfort \
     compensation confidence control courage credit custody distress employment encouragement \
     energy entry evidence experience fame feedback freedom goodbye goodnight grief guidance harm \
     help hope information insight joy leave love luck medication medicine money morphine notice \
     oxygen pain paracetamol pause peace permission pleasure power praise priority proof \
     protection reassurance recognition relief respect responsibility room shelter space strength \
     stress success support time training treatment trouble work",
);
/// Verbs that take a person and then one of the [`FOODS`].
pub const CATERING_VERBS: WordList = WordList(
    "make makes made making cook cooks cooked pour pours poured fix fixes fixed get gets got \
     fetch fetched",
);
/// Verbs that take a person and then one of the [`FOODS`] or [`GIFTS`], but as often a thing alone.
pub const FETCHING_VERBS: WordList = WordList(
    "bring brings brought bringing buy buys bought buying show shows showed shown showing",
);
/// As in "brought her flowers".
pub const GIFTS: WordList = WordList(
    "flowers roses chocolates sweets gifts presents drinks grapes photos photographs pictures \
     samples examples news luck joy comfort fame success respect kindness",
);
/// As in "made her tea".
pub const FOODS: WordList =
    WordList("breakfast lunch dinner supper tea coffee cocoa soup toast water wine milk food");
/// Objects that take "to" themselves, so that it need not bring a recipient.
pub const NOUNS_BEFORE_TO: WordList = WordList(
    "access advice approval authority clearance confidence courage entry freedom leave money \
     notice permission power room space strength time instructions directions orders reasons \
     rights tickets days weeks months hours minutes",
);
/// Verbs that take a person and then a title, as in "named her chief executive".
pub const NAMING_VERBS: WordList = WordList(
    "name names named naming appoint appoints appointed appointing reappointed elect elects \
     elected electing re-elected reelected make makes made making crown crowned declare declares \
     declared vote voted proclaim proclaimed designate designated",
);
/// Verbs that take a person and then a name, as in "called her Nina".
pub const CALLING_VERBS: WordList = WordList(
    "call calls called calling name names named naming nickname nicknamed dub dubbed christened \
     crowned voted elected appointed",
);
/// The last words of titles that one person holds, which need no article.
pub const OFFICES: WordList = WordList(
    "president chair chairman chairwoman chairperson executive officer director manager head \
     chief leader captain secretary treasurer editor partner professor dean principal minister \
     mayor governor chancellor ambassador commissioner queen empress champion winner lead \
     supervisor coordinator trustee executor guardian counsel ceo cfo coo cto employee player \
     woman",
);
/// Verbs that take an object and then its state, as in "found her asleep" and "kept her waiting".
pub const COMPLEX_TRANSITIVE_VERBS: WordList = WordList(
    "make makes made making keep keeps kept keeping find finds found finding leave leaves left \
     leaving get gets got getting consider considers considered drive drives drove think thought \
     prove proved declare declared deem deemed render rendered want wants wanted catch catches \
     caught see sees saw seen seeing hear hears heard watch watches watched watching notice \
     noticed spotted imagine imagined stop stopped set start started",
);
/// Verbs after which "her back" and "her home" are an object and an adverb.
pub const VERBS_OF_RETURN: WordList = WordList(
    "call calls called calling ring rings rang ringing phone phoned text texted email emailed \
     message messaged write wrote send sends sent sending bring brings brought bringing take \
     takes took taken taking drive drives drove driven driving walk walks walked get gets got \
     getting want wants wanted pay pays paid paying hold holds held holding welcome welcomes \
     welcomed follow followed win won give gives gave push pushed pull pulled lead led invite \
     invited ask asked escort escorted accompany accompanied fly flew carry carried kiss kissed \
     love loved hire hired have discharged",
);
/// What makes an adverbial after "last", "next" or "every".
pub const TIME_NOUNS: WordList = WordList(
    "week weekend month year night time morning evening quarter term spring summer autumn fall \
     winter christmas monday tuesday wednesday thursday friday saturday sunday january february \
     march april may june july august september october november december",
);
/// After these, "her last week" is hers.
pub const BEFORE_OWNED_TIME: WordList = WordList(
    "in on during of since until before after throughout is was be spend spends spent spending",
);
/// Adjectives that are seldom nouns, so that a phrase cannot end in one after a possessive.
pub const PREDICATIVE_ADJECTIVES: WordList = WordList(
    "able early afraid alive alone angry anxious asleep attractive awake aware bad beautiful \
     better blind brave brilliant busy calm capable careful certain clean clever comfortable \
     competent confident crazy cruel curious dead difficult dizzy drowsy dry eager easy eligible \
     famous fit free friendly funny furious glad guilty happy healthy helpful honest hostage \
     hungry ill important innocent intelligent jealous late lazy liable lonely mad miserable \
     naked nervous nice open poor popular pregnant pretty proud quiet ready redundant reliable \
     responsible rich rude sad safe sick silent sleepy smart sorry strange strong stronger stupid \
     suitable sure suspicious tired unable unaware uncomfortable unconscious uneasy unfit unhappy \
     unwell upset useful warm weak wary well wise worse wrong young",
);
/// Nouns with the suffix of an adjective.
const NOUNS_LIKE_ADJECTIVES: WordList =
    WordList("timetable handful vegetable deliverable deductible convertible");
/// Adverbs without -ly that may follow an object, besides those that never follow a possessive.
pub const SIMPLE_ADVERBS: WordList = WordList(
    "daily weekly monthly yearly afterwards afterward ahead almost already also anymore anywhere \
     apart aside downstairs earlier elsewhere everywhere forward further hard indoors much nearby \
     nowhere onward otherwise overnight perhaps quite rather regardless so somehow sometime \
     sometimes somewhat somewhere straight though thus together too upstairs very just even still \
     more less most",
);
/// The words on both sides of a possessive that no name can replace, as in "on her own".
pub const POSSESSIVE_IDIOMS: WordList = WordList(
    "on_own of_own do_best does_best did_best done_best doing_best try_best tries_best tried_best \
     trying_best do_utmost did_utmost in_entirety take_toll takes_toll took_toll taken_toll \
     taking_toll in_teens in_twenties in_thirties in_forties in_fifties in_sixties in_seventies \
     in_eighties in_nineties",
);
/// Besides numerals, what may stand before "of them".
pub const PARTITIVE_QUANTIFIERS: WordList =
    WordList("all both each either neither none any some most many several few half another which");

/// Whether a word in lower case is an adjective that is seldom a noun.
pub fn is_predicative(word: &str) -> bool {
    let suffixes = ["ous", "ful", "less", "worthy", "able", "ible"];
    let has_suffix = word.len() > 6 && suffixes.iter().any(|end| word.ends_with(end));
    has_suffix && !NOUNS_LIKE_ADJECTIVES.contains(word) || PREDICATIVE_ADJECTIVES.contains(word)
}
