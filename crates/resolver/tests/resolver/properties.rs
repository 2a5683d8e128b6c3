//! What holds of rewriting or chunking any words, however wrong their entities are.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use triad_resolver::{ChunkOptions, RewriteOptions, Style};

use crate::support::read;

/// Words that the rules look at, so that random texts reach them.
const WORDS: &str = "her Her his it IT its they them their he 's ’s 'd 're ' \" “ ( ) , . - / \n a An \
    the The every another one two 200 of and or to than more all my your own Mr. Ilse Marr Inc. \
    İstanbul ß president gave took named back last week years is are have do n't who sold pumps";

fn texts() -> impl Strategy<Value = (String, Vec<Vec<[usize; 2]>>)> {
    let word = prop::sample::select(Vec::from_iter(WORDS.split(' ')));
    let words = prop::collection::vec((word, prop::bool::weighted(0.9)), 1..30);
    let length = prop_oneof![3 => Just(1), 2 => 2..8usize];
    let mentions = prop::collection::vec((0..3usize, any::<prop::sample::Index>(), length), 0..30);
    (words, mentions).prop_map(|(words, mentions)| {
        let (mut text, mut places) = (String::new(), Vec::new());
        for (word, is_spaced) in words {
            let start = text.chars().count();
            text.push_str(word);
            places.extend((word != "\n").then(|| [start, text.chars().count()]));
            text.extend(is_spaced.then_some(' '));
        }
        let mut clusters = vec![Vec::new(); 3];
        for (entity, first, length) in mentions.into_iter().filter(|_| !places.is_empty()) {
            let first = first.index(places.len());
            let last = (first + length).min(places.len()) - 1;
            clusters[entity].push([places[first][0], places[last][1]]);
        }
        (text, clusters)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_start_at_pronouns_and_copy_mentions_of_their_entities((text, clusters) in texts()) {
        let resolution = read(&serde_json::json!({"text": text, "clusters": clusters}));
        for &style in Style::ALL {
            let rewritten = resolution.rewrite_with(&RewriteOptions::default().style(style));
            let (mut new, mut done) = (text.clone(), text.len());
            for edit in rewritten.edits.iter().rev() {
                let mentions = &resolution.entities()[edit.entity - 1].mentions;
                prop_assert!(mentions.iter().any(|one| one.start == edit.start && one.words.len() == 1));
                prop_assert!(mentions.iter().any(|one| Some(one.start..one.end) == edit.source));
                prop_assert!(edit.bytes.end <= done);
                prop_assert!(style == Style::Replace || edit.replacement.starts_with(&edit.text));
                new.replace_range(edit.bytes.clone(), &edit.replacement);
                done = edit.bytes.start;
            }
            prop_assert_eq!(new, rewritten.text);
        }
    }

    #[test]
    fn a_chunk_has_at_most_one_edit_for_each_of_its_entities((text, clusters) in texts(), words in 1..9usize) {
        let resolution = read(&serde_json::json!({"text": text, "clusters": clusters}));
        for chunk in resolution.chunks_with(&ChunkOptions::new(words, words / 2).unwrap()) {
            let mut unnamed = Vec::from_iter(chunk.entities.iter().map(|entity| entity.id));
            let mut new = text[..chunk.bytes.end].to_owned();
            for edit in chunk.edits.iter().rev() {
                prop_assert!(unnamed.extract_if(.., |id| *id == edit.entity).count() == 1);
                new.replace_range(edit.bytes.clone(), &edit.replacement);
            }
            prop_assert_eq!(&new[chunk.bytes.start..], chunk.rewritten);
        }
    }
}
