//! Calling the people of a document by random occupations: "Ilse Marr" becomes "the welder".
//!
//! Gender swapping alone leaves a model its encoder's stereotypes, since few texts make a pronoun
//! choose between two occupations. With this many do, and which occupation is which says nothing.

use triad_data::english::{
    AMBIGUOUS_RANKS, Gender, OCCUPATIONS, PLACE_NOUNS, POSSESSIVE_MARKERS, is_personal_title,
    usual_gender,
};
use triad_data::{Document, MentionKind, Span};
use triad_models::SeededRng;

/// Replaces each name and description of a person in `words`, which has the new words for each word
/// of `document`. Two people never get one occupation.
pub(super) fn assign(document: &Document, words: &mut [Vec<String>], rng: &mut SeededRng) {
    let occupations = Vec::from_iter(OCCUPATIONS.words());
    let drawn = rng.permutation(occupations.len());
    let is_in_text = |word: &&str| document.words().iter().any(|used| used == word);
    let unused = (drawn.into_iter().map(|at| occupations[at])).filter(|word| !is_in_text(word));

    let entities = document.clusters();
    let mut mentions = entities.concat();
    mentions.sort_by_key(|span| span.start());
    let people = (entities.iter())
        .filter_map(|entity| noun_phrases_of_person(document, entity))
        .filter(|phrases| !phrases.iter().any(|&span| hides_another(span, &mentions)));
    for (phrases, occupation) in people.zip(unused) {
        for span in phrases {
            let has_marker = span.len() > 1 && is_possessive_marker(document, span.last());
            words[span.start()..span.end() - usize::from(has_marker)].fill(Vec::new());
            let article = match opens_sentence(document, span.start()) {
                true => "The",
                false => "the",
            };
            words[span.start()] = vec![article.into(), occupation.into()];
        }
    }
}

/// The mentions other than pronouns, if the entity is one person who neither speaks nor is spoken to.
fn noun_phrases_of_person(document: &Document, entity: &[Span]) -> Option<Vec<Span>> {
    let kind = |span: Span| document.kind(&span.into());
    let first_word = |span: &Span| document.words()[span.start()].to_lowercase();
    let (pronouns, phrases): (Vec<Span>, Vec<Span>) =
        (entity.iter()).partition(|&&span| kind(span) == MentionKind::Pronoun);
    let is_he_or_she = |span| Gender::of_pronoun(&first_word(span)).is_some();
    let is_personal_name = |span: &Span| {
        let (first, last) = (
            first_word(span),
            document.words()[span.last()].to_lowercase(),
        );
        kind(*span) == MentionKind::Name
            && !(AMBIGUOUS_RANKS.contains(&first) || PLACE_NOUNS.contains(&last))
            && (usual_gender(&first).is_some() || is_personal_title(&first))
    };
    let is_person = match pronouns.is_empty() {
        true => phrases.iter().any(is_personal_name),
        false => pronouns.iter().all(is_he_or_she),
    };
    (is_person && !phrases.is_empty()).then_some(phrases)
}

/// Whether another of `mentions`, which are sorted by their starts, starts inside `span` and is
/// no phrase around it. Replacing `span` would take that mention from its entity.
fn hides_another(span: Span, mentions: &[Span]) -> bool {
    let from = mentions.partition_point(|other| other.start() < span.start());
    (mentions[from..].iter())
        .take_while(|other| other.start() < span.end())
        .any(|other| !other.contains(span))
}

fn is_possessive_marker(document: &Document, word: usize) -> bool {
    POSSESSIVE_MARKERS.contains(&document.words()[word])
}

/// Whether only punctuation stands before a word in its sentence.
fn opens_sentence(document: &Document, word: usize) -> bool {
    let sentences = document.sentences();
    let sentence = sentences[sentences.partition_point(|sentence| sentence.end() <= word)];
    let before = &document.words()[sentence.start()..word];
    !before
        .iter()
        .any(|word| word.contains(char::is_alphanumeric))
}
