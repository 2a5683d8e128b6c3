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
    augmenter.augment(&document(text), rng).unwrap()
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
    let all =
        std::collections::BTreeSet::from_iter(augmented.map(|document| document.words().join(" ")));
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
    assert_eq!(
        augmenter.augment(&document("Al Holt left"), rng).unwrap(),
        None
    );
    assert_eq!(rng.permutation(9), SeededRng::new(&[1]).permutation(9));
}
