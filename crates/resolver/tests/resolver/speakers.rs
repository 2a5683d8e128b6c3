//! Quoted first-person pronouns over a whole novel, against evidence that is not the ranker's.

use std::collections::HashMap;

use triad_data::{Locations, Span, Split, labels};
use triad_resolver::{Resolution, Resolver};

use crate::books::book;

fn is_first_person(word: &str) -> bool {
    ["i", "me", "my"].contains(&word.to_lowercase().as_str())
}

/// Each quoted pronoun in a paragraph with one `” said Name`, and the words of that name.
fn tagged_pronouns(resolution: &Resolution) -> Vec<(usize, Span)> {
    let (words, layout) = (
        resolution.document().words(),
        resolution.document().layout(),
    );
    let positions = Vec::from_iter(0..words.len());
    let mut found = Vec::new();
    for paragraph in positions.chunk_by(|_, &next| !layout.gap_before(next).contains("\n\n")) {
        let name = |pair: &[usize]| {
            let is_tag =
                words[pair[0]] == "”" && ["said", "cried", "replied"].contains(&&*words[pair[1]]);
            let capitals = words[pair[1] + 1..]
                .iter()
                .take_while(|word| word.starts_with(char::is_uppercase));
            is_tag.then(|| Span::non_empty(pair[1] + 1, pair[1] + 1 + capitals.count()))?
        };
        let [name] = Vec::from_iter(paragraph.windows(2).filter_map(name))[..] else {
            continue;
        };
        let mut is_quoted = false;
        for &at in paragraph {
            is_quoted = words[at] == "“" || is_quoted && words[at] != "”";
            found.extend((is_quoted && is_first_person(&words[at])).then_some((at, name)));
        }
    }
    found
}

/// Each pronoun of LitBank's excerpt, which is the book's start, and its annotated entity's name.
fn annotated_pronouns(resolution: &Resolution) -> Vec<(usize, String)> {
    let excerpts = labels::litbank(&Locations::from_env(), Split::Train).unwrap();
    let excerpt = (excerpts.iter().find(|one| one.id().starts_with("1342_"))).unwrap();
    let pronouns = |words: &[String]| {
        let start = words.iter().position(|word| word == "universally").unwrap();
        Vec::from_iter((start..words.len()).filter(|&at| is_first_person(&words[at])))
    };
    let clusters = excerpt.clusters();
    let named = |(own, at): (usize, usize)| {
        let cluster = clusters
            .iter()
            .find(|one| one.contains(&Span::new(own, own + 1)))?;
        let name = excerpt.name(cluster.iter().copied())?;
        Some((at, excerpt.words()[name.range()].join(" ")))
    };
    let in_book = pronouns(resolution.document().words());
    (pronouns(excerpt.words()).into_iter().zip(in_book))
        .filter_map(named)
        .collect()
}

#[test]
#[ignore = "needs LitBank and its books in TRIAD_DATA, and the encoder from the hub"]
fn in_a_novel_a_quoted_i_goes_to_its_speaker() {
    let text = book("1342_pride_and_prejudice.txt");
    let resolution = Resolver::new().unwrap().resolve(&text).unwrap();
    let mut entity_of = HashMap::new();
    for entity in resolution.entities() {
        entity_of.extend(
            entity
                .mentions
                .iter()
                .map(|mention| (mention.words, entity.id)),
        );
    }
    let entity_at = |at: usize| entity_of.get(&Span::new(at, at + 1));

    let tagged = tagged_pronouns(&resolution);
    let is_right = |(at, name): &&(usize, Span)| {
        entity_at(*at).is_some() && entity_at(*at) == entity_of.get(name)
    };
    let right = tagged.iter().filter(is_right).count();
    println!("With a tag in their paragraph: {right} of {}", tagged.len());
    assert!(tagged.len() > 300 && 10 * right >= 9 * tagged.len());

    let bearer = |name: &str| {
        let entities = resolution.entities().iter();
        let uses = entities.map(|one| {
            (
                one.mentions.iter().filter(|one| one.text == name).count(),
                one.id,
            )
        });
        uses.max().map(|(_, id)| id)
    };
    let annotated = annotated_pronouns(&resolution);
    let is_right = |(at, name): &&(usize, String)| entity_at(*at).copied() == bearer(name);
    let right = annotated.iter().filter(is_right).count();
    println!("In the annotated excerpt: {right} of {}", annotated.len());
    assert!(annotated.len() > 50 && 3 * right >= annotated.len());
}
