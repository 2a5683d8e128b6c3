//! The shipped model on long texts, and its default inference against exact inference.

use std::collections::HashSet;
use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_resolver::{Entity, Options, Resolver};
use triad_scoring::{Counts, score};

pub fn book(name: &str) -> String {
    let data = PathBuf::from(std::env::var_os("TRIAD_DATA").expect("TRIAD_DATA is set"));
    fs::read_to_string(data.join("litbank/original").join(name)).unwrap()
}

/// One entity must hold nine in ten of all the places where the word `name` stands, and no mention
/// that ends in one of the `others`.
fn assert_one_character(text: &str, name: &str, others: &str) {
    let resolution = Resolver::new().unwrap().resolve(text).unwrap();
    let bare = |text: &str| {
        text.trim_end_matches("'s")
            .trim_end_matches("’s")
            .to_owned()
    };
    let entities = resolution.entities().iter();
    let entities = entities
        .map(|entity| Vec::from_iter(entity.mentions.iter().map(|mention| bare(&mention.text))));
    let count =
        |mentions: &Vec<String>| mentions.iter().filter(|text| text.ends_with(name)).count();
    let entity = entities.max_by_key(count).unwrap();
    let all = resolution
        .document()
        .words()
        .iter()
        .filter(|word| *word == name)
        .count();
    println!("{name}: {} of {all}", count(&entity));
    assert!(10 * count(&entity) >= 9 * all);
    let is_other = |text: &&String| {
        !text.contains(name) && others.split(' ').any(|other| text.ends_with(other))
    };
    assert_eq!(Vec::from_iter(entity.iter().filter(is_other)), [""; 0]);
}

#[test]
#[ignore = "needs LitBank's books in TRIAD_DATA, and the encoder from the hub"]
fn each_character_of_pride_and_prejudice_is_one_entity_and_no_one_else() {
    let text = book("1342_pride_and_prejudice.txt");
    let resolution = Resolver::new().unwrap().resolve(&text).unwrap();
    // The entity that has nine in ten of the mentions with these words.
    let entity_of = |name: &str| {
        let count = |entity: &Entity| {
            let texts = entity.mentions.iter().map(|mention| &mention.text);
            (texts.filter(|text| text.split_whitespace().eq(name.split(' ')))).count()
        };
        let entities = resolution.entities().iter();
        let all: usize = entities.clone().map(count).sum();
        let entity = entities.max_by_key(|entity| count(entity)).unwrap();
        assert!(all > 0 && 10 * count(entity) >= 9 * all, "{name}");
        entity
    };
    let cast = [
        "Elizabeth, Lizzy, Eliza, Miss Eliza, Miss Elizabeth Bennet",
        "Jane",
        "Lydia",
        "Kitty",
        "Mary",
        "Mr. Bennet",
        "Mrs. Bennet",
        "Mr. Darcy, Darcy",
        "Miss Darcy, Georgiana",
        "Colonel Fitzwilliam",
        "Mr. Bingley, Bingley",
        "Miss Bingley, Caroline",
        "Mr. Wickham, Wickham",
        "Charlotte, Miss Lucas, Charlotte Lucas",
        "Lady Lucas",
        "Sir William, Sir William Lucas",
        "Mr. Collins",
        "Lady Catherine, Lady Catherine de Bourgh",
        "Miss de Bourgh",
        "Mr. Gardiner",
        "Mrs. Gardiner",
    ];
    let mut ids = HashSet::new();
    for names in cast {
        let found = HashSet::<_>::from_iter(names.split(", ").map(|name| entity_of(name).id));
        assert!(found.len() == 1 && found.is_disjoint(&ids), "{names}");
        ids.extend(found);
    }
    let elizabeth = entity_of("Elizabeth");
    assert_eq!(elizabeth.name, "Elizabeth Bennet");
    let is_other = |alias: &&String| !["Eliz", "Lizz"].iter().any(|own| alias.contains(own));
    assert_eq!(
        Vec::from_iter(elizabeth.aliases.iter().filter(is_other)),
        [""; 0]
    );
}

#[test]
#[ignore = "needs LitBank's books in TRIAD_DATA, and the encoder from the hub"]
fn alice_is_one_entity_and_no_one_else() {
    let others = "Queen King Duchess Hatter Hare Rabbit Dormouse Gryphon Turtle Caterpillar Cat \
                  Mouse Dodo Lory Pigeon Footman Knave Bill Dinah Mabel Ada Ann";
    assert_one_character(
        &book("11_alices_adventures_in_wonderland.txt"),
        "Alice",
        others,
    );
}

fn corpus(name: &str) -> Corpus {
    Corpus::load(&name.into(), &Locations::from_env()).unwrap()
}

/// CoNLL F1 without singletons, with the options that each document is given.
fn conll(documents: &[&Document], options: impl Fn(&Document) -> Options) -> f64 {
    let counts = documents.iter().map(|&document| {
        let resolver = options(document).open().unwrap();
        let found = resolver.resolve_document(document.clone()).unwrap();
        let entities = found.entities().iter();
        let response: Vec<Vec<Span>> = entities
            .map(|entity| {
                entity
                    .mentions
                    .iter()
                    .map(|mention| mention.words)
                    .collect()
            })
            .collect();
        let mut key = document.clusters();
        key.retain(|cluster| cluster.len() > 1);
        score(&key, &response)
    });
    Vec::from_iter(counts).iter().sum::<Counts>().conll()
}

#[test]
#[ignore = "needs LitBank, and the encoder from the hub"]
fn windows_of_a_quarter_of_a_document_lose_at_most_two_points() {
    let corpus = corpus("litbank");
    let [whole, quarters] = [1, 4].map(|parts| {
        conll(&Vec::from_iter(corpus.split(Split::Dev)), |document| {
            Options::default().window(NonZeroUsize::new(document.words().len() / parts).unwrap())
        })
    });
    println!("whole {whole:.2}, in quarters {quarters:.2}");
    assert!(whole > 40.0 && whole != quarters && whole - quarters <= 2.0);
}

#[test]
#[ignore = "needs OntoGUM, and the encoder from the hub"]
fn int8_and_pruning_lose_at_most_three_tenths_of_a_point() {
    // The dev split is too small to tell so little, so the genres that it never saw are added.
    let (corpus, unseen) = (
        corpus("ontogum"),
        ["essay", "fiction", "letter", "podcast", "whow"],
    );
    let is_unseen = |document: &&Document| {
        document
            .genre()
            .is_some_and(|genre| unseen.contains(&genre))
    };
    let more = corpus.split(Split::Train).iter().filter(is_unseen);
    let documents = Vec::from_iter(corpus.split(Split::Dev).iter().chain(more));
    let [exact, default] =
        [true, false].map(|is_exact| conll(&documents, |_| Options::default().exact(is_exact)));
    println!("exact {exact:.2}, default {default:.2}");
    assert!(exact > 55.0 && exact != default && exact - default <= 0.3);
}
