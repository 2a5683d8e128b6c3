//! Agreement in gender, number and animacy: each mention allows some kinds of referent, and an
//! entity needs a kind that all of its mentions allow.

use std::collections::HashSet;

use triad_data::english::{
    Gender, MEASURES, NounClass, Pronoun, SURNAME_NOUNS, is_plural_noun, usual_gender,
};

use super::head::{Head, Noun};
use super::mentions::{Mention, Mentions};
use super::names::Name;

/// Fewer pronouns than this may all be mistakes.
const FEWEST_VOTES: usize = 5;
/// This many pronouns of one gender overrule a given name of the other.
const OVERRULING: usize = 3;

const MAN: u8 = 1;
const WOMAN: u8 = 1 << 1;
/// A person who is called "they".
const SOMEONE: u8 = 1 << 2;
const THING: u8 = 1 << 3;
/// It is called "it", "they" or "we".
const ORGANISATION: u8 = 1 << 4;
const SEVERAL: u8 = 1 << 5;
/// An animal, a ship or the like, which is called "it" as well as "he" or "she".
const HE_OR_IT: u8 = 1 << 6;
const SHE_OR_IT: u8 = 1 << 7;

const PERSON: u8 = MAN | WOMAN | SOMEONE;
const PERSONIFIED: u8 = HE_OR_IT | SHE_OR_IT;

/// The kinds of referent that a mention or an entity may have.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Referents {
    kinds: u8,
    /// Whether a noun such as "dog" or "ship" shows that it may be both "it" and "he" or "she".
    is_personifiable: bool,
}

impl Referents {
    pub(super) const ANY: Self = Self::new(u8::MAX);

    const fn new(kinds: u8) -> Self {
        Self {
            kinds,
            is_personifiable: false,
        }
    }

    /// What both allow, if there is anything.
    pub(super) fn intersect(self, other: Self) -> Option<Self> {
        let kinds = self.kinds & other.kinds;
        let is_personifiable = self.is_personifiable || other.is_personifiable;
        let is_possible = kinds & !PERSONIFIED != 0 || kinds != 0 && is_personifiable;
        is_possible.then_some(Self {
            kinds,
            is_personifiable,
        })
    }

    fn of_pronoun(pronoun: Pronoun) -> Self {
        Self::new(match pronoun {
            Pronoun::He => MAN | HE_OR_IT,
            Pronoun::She => WOMAN | SHE_OR_IT,
            Pronoun::It => THING | ORGANISATION | PERSONIFIED,
            Pronoun::They => SEVERAL | ORGANISATION | SOMEONE,
            Pronoun::I => PERSON | PERSONIFIED,
            Pronoun::We => SEVERAL | ORGANISATION,
            Pronoun::You | Pronoun::This | Pronoun::These => u8::MAX,
        })
    }

    fn of_gender(gender: Gender) -> Self {
        Self::of_pronoun(match gender {
            Gender::Masculine => Pronoun::He,
            Gender::Feminine => Pronoun::She,
        })
    }

    fn of_class(class: NounClass) -> Self {
        match class {
            NounClass::Person(Some(gender)) => Self::of_gender(gender),
            NounClass::Person(None) => Self::new(PERSON),
            NounClass::Organisation => Self::new(ORGANISATION | THING | SEVERAL),
            NounClass::Thing => Self::new(THING),
            NounClass::Personifiable => Self {
                is_personifiable: true,
                ..Self::ANY
            },
        }
    }
}

/// What each mention's own words allow.
pub(super) fn referents(mentions: &Mentions<'_>) -> Vec<Referents> {
    let of = |mention: &Mention<'_>| {
        let title = mention.name.as_ref().and_then(Name::gender);
        match (mention.pronoun, &mention.head, title) {
            (Some(pronoun), ..) => Some(Referents::of_pronoun(pronoun)),
            // "Marks and Spencer" is "it".
            (_, Some(Head::Coordination), _) => {
                Some(Referents::new(SEVERAL | ORGANISATION | THING))
            }
            (_, _, Some(gender)) => Some(Referents::of_gender(gender)),
            (_, Some(Head::Noun(noun)), _) if noun.is_proper => of_proper_noun(mentions, noun),
            (_, Some(Head::Noun(noun)), _) => of_common_noun(mentions, mention, noun),
            _ => None,
        }
    };
    let or_any = |mention| of(mention).unwrap_or(Referents::ANY);
    mentions.iter().map(or_any).collect()
}

/// As in "Northgale Bank", "the Queen" and "my uncle Bram", but not "Ilse King".
fn of_proper_noun(mentions: &Mentions<'_>, noun: &Noun) -> Option<Referents> {
    let word = mentions.word(noun.at).trim_end_matches('.');
    let is_common = |&at: &usize| mentions.document.words()[at].starts_with(char::is_lowercase);
    let description = noun.modifiers.clone().rfind(is_common);
    let described = description.and_then(|at| NounClass::of(mentions.word(at)));
    let is_alone = noun.modifiers.is_empty();
    let class = match (described, NounClass::of(word)) {
        (Some(class @ (NounClass::Person(_) | NounClass::Personifiable)), _) => class,
        (_, Some(class @ NounClass::Organisation)) if !SURNAME_NOUNS.contains(word) => class,
        (_, Some(class @ NounClass::Personifiable)) => class,
        (_, Some(class @ NounClass::Person(_)))
            if is_alone && mentions.word_before(noun.at) == "the" =>
        {
            class
        }
        _ => return None,
    };
    // A contract's "Employee" or "Engineer" may be a company.
    (class != NounClass::Person(None)).then(|| Referents::of_class(class))
}

fn of_common_noun(
    mentions: &Mentions<'_>,
    mention: &Mention<'_>,
    noun: &Noun,
) -> Option<Referents> {
    let (word, span) = (mentions.word(noun.at), mention.span);
    let class = match mentions.word_before(noun.at) {
        "-" => NounClass::of(&compound(mentions, noun)),
        _ => NounClass::of(word),
    };
    // As in "a box of letters" and "two kinds of test".
    let is_partitive = noun.at + 1 < span.end() && mentions.word(noun.at + 1) == "of";
    if let Some(class) = class {
        let mut referents = Referents::of_class(class);
        if class == NounClass::Thing && is_partitive {
            referents.kinds |= SEVERAL;
        }
        return Some(referents);
    }
    // One word after a mention may be a verb that stands for an event, or a name in lower case.
    let may_be_verb = span.len() == 1 && mentions.ending_at(span.start()).is_some();
    let is_noun = !may_be_verb && usual_gender(word).is_none();
    (is_noun && is_plural_noun(word)).then(|| match MEASURES.contains(word) {
        true => Referents::new(SEVERAL | THING),
        false => Referents::new(SEVERAL),
    })
}

/// The head with all that hyphens join to it: a "mother-in-law" is no law.
fn compound(mentions: &Mentions<'_>, noun: &Noun) -> String {
    let mut start = noun.at;
    while start >= noun.modifiers.start + 2 && mentions.word(start - 1) == "-" {
        start -= 2;
    }
    mentions.lower[start..=noun.at].concat()
}

/// Narrows each name's referents to the pronoun that a clear majority of its group calls for.
/// Without one, a common given name rules out the other gender.
pub(super) fn narrow_names(
    mentions: &Mentions<'_>,
    mut referents: Vec<Referents>,
    groups: &[Vec<usize>],
) -> Vec<Referents> {
    let names = mentions.iter().filter_map(|mention| mention.name.as_ref());
    let surnames = HashSet::<_>::from_iter(names.filter_map(Name::surname));
    for group in groups {
        let counts = [Pronoun::He, Pronoun::She, Pronoun::It].map(|pronoun| {
            let uses = group
                .iter()
                .filter(|&&at| mentions[at].pronoun == Some(pronoun));
            (pronoun, uses.count())
        });
        let voted = majority(counts).map(|pronoun| Referents {
            is_personifiable: group.iter().any(|&at| referents[at].is_personifiable),
            ..Referents::of_pronoun(pronoun)
        });
        let [(_, he), (_, she), _] = counts;
        let by_given_name = |name: &Name| match name.usual_gender()? {
            _ if matches!(&name.words[..], [only] if surnames.contains(only)) => None,
            Gender::Masculine => (she < OVERRULING).then_some(Referents::new(!(WOMAN | SHE_OR_IT))),
            Gender::Feminine => (he < OVERRULING).then_some(Referents::new(!(MAN | HE_OR_IT))),
        };
        for &at in group {
            if let Some(name) = &mentions[at].name
                && let Some(narrowed) = voted.or_else(|| by_given_name(name))
                && let Some(narrowed) = narrowed.intersect(referents[at])
            {
                referents[at] = narrowed;
            }
        }
    }
    referents
}

/// The pronoun that has enough uses, and two thirds of them all.
fn majority(counts: [(Pronoun, usize); 3]) -> Option<Pronoun> {
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let wins = |&(_, count): &(Pronoun, usize)| count >= FEWEST_VOTES && 3 * count >= 2 * total;
    counts.into_iter().find(wins).map(|(pronoun, _)| pronoun)
}
