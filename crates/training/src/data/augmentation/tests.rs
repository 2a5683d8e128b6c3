use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// Its first two words are a name, to which each pronoun refers.
fn document(text: &str) -> Document {
    let words = Vec::from_iter(text.split(' '));
    let pronouns = (0..words.len()).filter(|&at| gender::of_pronoun(words[at]).is_some());
    let mentions = pronouns.map(|at| Span::new(at, at + 1));
    let entity = Vec::from_iter([Span::new(0, 2)].into_iter().chain(mentions));
    let speakers = vec![Some("A"); words.len()];
    let builder = Document::builder("").sentence(words).speakers(speakers);
    builder.entity(entity).build().unwrap()
}

fn augment(config: &str, text: &str, seed: u64) -> Option<Document> {
    let train = [
        "Ilse Marr sold her kayak",
        "Noor Haas said she would",
        "Bram Visser took his time",
        "Captain Holt lost his way , as a captain may",
    ];
    let augmenter = Augmenter::new(toml::from_str(config).unwrap(), train.map(document).iter());
    let rng = &mut SeededRng::new(&[seed]);
    let document = document(text);
    let drawn = augmenter.draw(&document, rng)?;
    Some(drawn.apply(&document).unwrap())
}

#[test]
fn the_other_gender_changes_names_nouns_and_pronouns_and_moves_no_mention() {
    let text =
        "Ilse Marr told her sister that Mrs. Holt would miss her . She gave her a key of hers";
    let augmented = augment("swap_genders = 1.0", text, 0).unwrap();
    assert_eq!(
        augmented.words().join(" "),
        "Bram Marr told his brother that Mr. Holt would miss him . He gave him a key of his"
    );
    assert_eq!(augmented.clusters(), document(text).clusters());
    let back = augment(
        "swap_genders = 1.0",
        "Al Holt took his hat , as it is his .",
        0,
    )
    .unwrap();
    assert_eq!(
        back.words().join(" "),
        "Al Holt took her hat , as it is hers ."
    );
}

#[test]
fn a_name_changes_throughout_within_its_gender_and_two_never_become_one() {
    let text = "Ilse Marr Noor Ilse Bram Captain";
    let augmented = (0..20).map(|seed| augment("swap_names = 1.0", text, seed).unwrap());
    let all = BTreeSet::from_iter(augmented.map(|document| document.words().join(" ")));
    assert_eq!(
        Vec::from_iter(all),
        [text, "Noor Marr Ilse Noor Bram Captain"]
    );
}

#[test]
fn speakers_are_dropped_about_as_often_as_was_asked() {
    let augmented =
        (0..400).filter_map(|seed| augment("drop_speakers = 0.25", "Al Holt left", seed));
    let augmented = Vec::from_iter(augmented);
    assert!((75..125).contains(&augmented.len()), "{}", augmented.len());
    assert!(
        augmented
            .iter()
            .all(|document| document.speakers().is_none())
    );
}

#[test]
fn at_probability_zero_nothing_is_drawn_from_the_rng() {
    let (augmenter, rng) = (
        Augmenter::new(AugmentationConfig::default(), [].iter()),
        &mut SeededRng::new(&[1]),
    );
    assert!(augmenter.draw(&document("Al Holt left"), rng).is_none());
    assert_eq!(rng.permutation(9), SeededRng::new(&[1]).permutation(9));
}

/// Reads sentences in which `[1 Ilse ]` is a mention of entity 1. Each has its own speaker.
fn bracketed(sentences: &[&str]) -> Document {
    let (mut builder, mut speakers) = (Document::builder(""), Vec::new());
    let (mut entities, mut open) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (sentence, speaker) in sentences.iter().zip(["A", "B", "C"]) {
        let mut words = Vec::new();
        for token in sentence.split(' ') {
            if let Some(entity) = token.strip_prefix('[') {
                open.push((entity, speakers.len()));
            } else if token == "]" {
                let (entity, start) = open.pop().unwrap();
                let span = Span::new(start, speakers.len());
                entities.entry(entity).or_default().push(span);
            } else {
                words.push(token);
                speakers.push(Some(speaker));
            }
        }
        builder = builder.sentence(words);
    }
    let builder = builder.speakers(speakers);
    let builder = (entities.into_values()).fold(builder, |builder, spans| builder.entity(spans));
    builder.build().unwrap()
}

fn with_occupations(document: &Document, seed: u64) -> Augmentation {
    let config = toml::from_str("assign_occupations = 1.0").unwrap();
    let drawn = Augmenter::new(config, [].iter()).draw(document, &mut SeededRng::new(&[seed]));
    drawn.unwrap()
}

#[test]
fn each_person_gets_another_occupation_and_every_mention_and_speaker_moves_with_its_words() {
    let document = bracketed(&[
        "\" [1 Ilse ] left , \" [2 Mr. Bram Visser ] told [3 the clerk ] .",
        "[1 She ] took [4 [2 Visser 's ] map ] , and [3 he ] saw [1 the old woman ] sell [4 it ] .",
    ]);
    for seed in 0..200 {
        let augmented = with_occupations(&document, seed).apply(&document).unwrap();
        let [one, two, three] = [2, 7, 10].map(|at| augmented.words()[at].as_str());
        assert_eq!(BTreeSet::from([one, two, three, "clerk"]).len(), 4);
        let expected = bracketed(&[
            &format!("\" [1 The {one} ] left , \" [2 the {two} ] told [3 the {three} ] ."),
            &format!(
                "[1 She ] took [4 [2 the {two} 's ] map ] , and [3 he ] saw [1 the {one} ] sell [4 it ] ."
            ),
        ]);
        assert_eq!(augmented, expected);
    }
}

#[test]
fn speakers_things_and_phrases_that_hold_another_mention_get_no_occupation() {
    for sentence in [
        "[1 Mary ] said , \" [1 I ] am late , \" and [1 she ] ran .",
        "[1 Victoria Square ] is near , and [1 it ] is quiet .",
        "[1 The founder of [2 Acme ] ] said that [1 she ] would sell [2 it ] .",
        "[1 She ] saw [2 Oslo ] .",
        "We met at [1 General Motors ] , near [2 Victoria Square ] .",
    ] {
        let document = bracketed(&[sentence]);
        let augmented = with_occupations(&document, 0).apply(&document).unwrap();
        assert_eq!(augmented, document);
    }
}

#[test]
fn a_second_annotation_moves_too_and_loses_the_mentions_inside_a_replaced_phrase() {
    let first = bracketed(&["[1 Acme founder Ilse Marr ] sold [1 her ] kayak ."]);
    let second = bracketed(&["[1 [2 Acme ] founder [1 Ilse Marr ] ] sold [3 [1 her ] kayak ] ."]);
    let moved = with_occupations(&first, 0).apply(&second).unwrap();
    let expected = format!("[1 The {} ] sold [3 [1 her ] kayak ] .", moved.words()[1]);
    assert_eq!(moved, bracketed(&[&expected]));
}
