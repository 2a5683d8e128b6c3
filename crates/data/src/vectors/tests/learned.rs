use super::dot;
use crate::vectors::{WordVectors, learn};

fn learn_from(sentences: &[&str]) -> WordVectors {
    let split = |sentence: &&str| sentence.split_whitespace().map(String::from).collect();
    let sentences: Vec<Vec<String>> = sentences.iter().map(split).collect();
    learn(sentences.iter().map(Vec::as_slice))
}

const TEXT: [&str; 6] = [
    "Then Ilse sold the kayak .",
    "Then Bram sold the kayak .",
    "then she painted the canoe .",
    "Then she sold a kayak .",
    "Rain fell all night",
    "Hello",
];

#[test]
fn words_in_the_same_contexts_are_close_but_distinct() {
    let vectors = learn_from(&TEXT);
    let cosine = |a, b| dot(vectors.get(a).unwrap(), vectors.get(b).unwrap());
    assert!((0.7..0.95).contains(&cosine("Ilse", "Bram")));
    assert!(cosine("kayak", "canoe") > cosine("kayak", "sold") + 0.2);
    assert!(cosine("Ilse", "she") > cosine("Ilse", "night") + 0.2);
}

#[test]
fn classes_emerge_among_many_more_words_than_dimensions() {
    // Each of ten classes has 30 nouns and 30 verbs, and a noun meets only six of those verbs.
    let sentence = |index: usize| {
        let (class, noun, step) = (index % 10, index / 10 % 30, index / 300);
        format!(
            "noun{class}-{noun} verb{class}-{}",
            (noun + step * step) % 30
        )
    };
    let text: Vec<String> = (0..1800).map(sentence).collect();
    let vectors = learn_from(&text.iter().map(String::as_str).collect::<Vec<_>>());
    let noun = |class, index| vectors.get(&format!("noun{class}-{index}")).unwrap();
    let likeness = |a, b| (1..30).map(|i| dot(noun(a, 0), noun(b, i))).sum::<f32>() / 29.0;
    for class in 0..10 {
        assert!(likeness(class, class) > likeness(class, (class + 1) % 10) + 0.2);
    }
}

#[test]
fn every_word_has_length_one_even_without_neighbours() {
    for text in [&TEXT[..], &["Hello"], &["a a a", ""]] {
        let vectors = learn_from(text);
        for word in text.iter().flat_map(|sentence| sentence.split_whitespace()) {
            let vector = vectors.get(word).unwrap();
            assert_eq!(vector.len(), 64);
            assert!((dot(vector, vector) - 1.0).abs() < 1e-5, "{word}");
        }
    }
}

#[test]
fn neither_case_nor_the_order_of_sentences_matters() {
    let shouted: Vec<String> = TEXT
        .iter()
        .rev()
        .map(|sentence| sentence.to_uppercase())
        .collect();
    let shouted: Vec<&str> = shouted.iter().map(String::as_str).collect();
    assert_eq!(
        learn_from(&TEXT).fingerprint(),
        learn_from(&shouted).fingerprint()
    );
}

#[test]
fn no_text_gives_no_words() {
    let vectors = learn_from(&[]);
    assert!(vectors.is_empty());
    assert_eq!(vectors.width(), 64);
}
