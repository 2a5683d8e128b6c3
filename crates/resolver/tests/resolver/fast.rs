//! The shipped models, on the inputs at which other tools fail.

use std::sync::LazyLock;

use triad_data::{Corpus, Locations, Split};
use triad_resolver::{ModelSource, Options, Resolution, Resolver, RewriteOptions};

use crate::support::{TABLE, annotated};

static RESOLVER: LazyLock<Resolver> = LazyLock::new(|| Resolver::new().unwrap());
static ACCURATE: LazyLock<Resolver> = LazyLock::new(|| {
    Options::default()
        .model(ModelSource::Accurate)
        .open()
        .unwrap()
});

fn mentions(resolution: &Resolution) -> Vec<Vec<&str>> {
    let entities = resolution.entities().iter();
    (entities.map(|entity| {
        entity
            .mentions
            .iter()
            .map(|mention| mention.text.as_str())
            .collect()
    }))
    .collect()
}

#[test]
fn all_are_small_and_learned_from_no_text_that_forbids_commercial_use_nor_from_the_books() {
    use {triad_model_accurate as accurate, triad_model_fast as fast, triad_model_large as large};
    for (source, bytes) in [
        (
            ModelSource::Fast,
            fast::WEIGHTS.len() + fast::MANIFEST.len(),
        ),
        (
            ModelSource::Accurate,
            accurate::WEIGHTS.len() + accurate::MANIFEST.len(),
        ),
        (
            ModelSource::Large,
            large::WEIGHTS.len() + large::MANIFEST.len(),
        ),
    ] {
        assert!(bytes < 9_000_000);
        let files = source.files().unwrap();
        let left_out = r#"["essay","fiction","letter","podcast","reddit","whow"]"#;
        let last = files.training();
        assert_eq!(last["data"]["without_genres"].to_string(), left_out);
        // Each stage's record holds that of the model that it started from.
        let stages =
            std::iter::successors(Some(last), |one| one.pointer("/fine_tuned_from/training"));
        let first = stages.last().unwrap();
        assert_eq!(first["data"]["without_genres"].to_string(), left_out);
        assert_eq!(first["corpus"], "ontogum");
        assert_eq!(first["data"]["also"]["litbank"]["documents"], 78);
    }
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn offsets_slice_the_untouched_text() {
    let text = "🙂 Zoë lost her café key. She found it.";
    for text in [
        text.into(),
        text.replace('ë', "e\u{308}").replace('é', "e\u{301}"),
        text.replace(". ", ".\r\n"),
        format!("\u{feff}{text}"),
        text.replace(' ', "\u{a0}"),
    ] {
        let resolution = RESOLVER.resolve(&text).unwrap();
        assert_eq!(mentions(&resolution)[0][1..], ["her", "She"]);
        for mention in resolution
            .entities()
            .iter()
            .flat_map(|entity| &entity.mentions)
        {
            let counted = text.chars().take(mention.end.0).skip(mention.start.0);
            assert_eq!(String::from_iter(counted), mention.text);
            assert_eq!(text[mention.bytes.clone()], mention.text);
            assert!((0.0..=1.0).contains(&mention.score));
        }
    }
}

#[test]
#[ignore = "downloads the encoders from the hub"]
fn entities_have_types() {
    let text = "Ilse Marr joined Northgale Bank in Norway. She left Norway when the bank closed \
                the fund, because the fund had failed.";
    let large = Options::default().model(ModelSource::Large).open().unwrap();
    for resolver in [&*RESOLVER, &*ACCURATE, &large] {
        let resolution = resolver.resolve(text).unwrap();
        let types = resolution
            .entities()
            .iter()
            .map(|one| one.entity_type.unwrap().name());
        assert_eq!(Vec::from_iter(types), ["PER", "ORG", "GPE", "OTHER"]);
    }
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn a_tiny_text_has_no_entities_and_is_rewritten_as_itself() {
    for text in ["", "\n", "Hello", "..."] {
        let resolution = RESOLVER.resolve(text).unwrap();
        assert_eq!(
            (resolution.entities(), resolution.rewrite().text.as_str()),
            (&[][..], text)
        );
    }
    let unfinished = RESOLVER.resolve("Ilse sold her kayak and she").unwrap();
    assert_eq!(mentions(&unfinished), [["Ilse", "her", "she"]]);
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn speakers_decide_who_i_and_you_are() {
    let said = |second| {
        [
            ("A", "I packed the tent."),
            (second, "You forgot my stove."),
        ]
    };
    let [two, one] = ["B", "A"].map(|second| RESOLVER.resolve_dialogue(said(second)).unwrap());
    assert_eq!(mentions(&two), [["I", "You"]]);
    assert_eq!(mentions(&one), [["I", "my"]]);

    let accurate = ACCURATE.resolve_dialogue(said("B")).unwrap();
    assert_eq!(mentions(&accurate), [["I", "You"]]);

    let pasted = "Ilse: I packed my tent and I am ready.\nBram: Did you see my stove?\nIlse: No.";
    let resolution = RESOLVER.resolve(pasted).unwrap();
    let entities = mentions(&resolution);
    let speaker = entities
        .iter()
        .find(|entity| entity.contains(&"I"))
        .unwrap();
    assert_eq!(
        speaker.iter().filter(|&&text| text == "my").count(),
        1,
        "{entities:?}"
    );
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn a_chat_has_the_same_speakers_however_it_is_laid_out() {
    for (title, [ana, bo]) in [
        ("", ["Ana", "Bo"]),
        ("", ["ana", "bo"]),
        ("", ["10:02 Ana", "10:03 Bo"]),
        ("Monday call\n", ["Ana", "Bo"]),
    ] {
        let chat = format!(
            "{title}{ana}: I sold my kayak.\n{bo}: I kept my canoe.\n{ana}: You were wise."
        );
        let resolution = RESOLVER.resolve(&chat).unwrap();
        let [ana, bo] = [ana, bo].map(|label| label.rsplit(' ').next().unwrap());
        assert_eq!(
            mentions(&resolution),
            [[ana, "I", "my", ana], [bo, "I", "my", "You"]]
        );
    }
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn only_the_rules_keep_the_speakers_of_a_pasted_chat_apart() {
    let chat = "ana: I am late\nbo: I am late too";
    let most_in_one_entity = |resolver: &Resolver| {
        let resolution = resolver.resolve(chat).unwrap();
        let count = |entity: &Vec<&str>| entity.iter().filter(|&&text| text == "I").count();
        mentions(&resolution).iter().map(count).max()
    };
    assert_eq!(most_in_one_entity(&RESOLVER), Some(1));
    let without_rules = Options::default().rules(false).open().unwrap();
    assert_eq!(most_in_one_entity(&without_rules), Some(2));
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn they_find_the_entities_that_these_rewritings_need() {
    let every_pronoun = RewriteOptions::default().min_score(0.0).unwrap();
    // The card of `fast` names its one failure.
    let known = "Ilse Marr, a welder from the coast, spoke. She left.";
    for (resolver, known) in [(&*ACCURATE, None), (&*RESOLVER, Some(known))] {
        for (marked, expected) in TABLE {
            let resolution = resolver.resolve(annotated(marked).text()).unwrap();
            let found = resolution.rewrite_with(&every_pronoun).text;
            assert!(found == expected || Some(&*found) == known, "{found}");
        }
    }
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn a_text_gives_the_same_alone_in_a_batch_and_on_any_threads() {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    let documents = corpus.split(Split::Dev).iter();
    let texts = Vec::from_iter(documents.map(|document| document.layout().text().to_owned()));
    let batch = RESOLVER.resolve_batch(&texts).unwrap();
    assert!(
        batch
            .iter()
            .all(|resolution| resolution.entities().len() > 1)
    );
    std::thread::scope(|scope| {
        for (threads, (text, expected)) in (1..).zip(texts.iter().zip(&batch)) {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            scope.spawn(move || {
                assert_eq!(&pool.install(|| RESOLVER.resolve(text)).unwrap(), expected)
            });
        }
    });
}

#[test]
#[ignore = "downloads the encoder from the hub"]
fn singletons_come_back_as_if_they_had_been_kept() {
    let text = "A storm hit Oslo. \"I sold the boat,\" said Ilse Marr. She was sorry. \"Why?\" Bram asked.";
    let keeper = Options::default().keep_singletons(true).open().unwrap();
    let (without, kept) = (
        RESOLVER.resolve(text).unwrap(),
        keeper.resolve(text).unwrap(),
    );
    assert!(without.entities().len() < kept.entities().len());
    assert_eq!(without.with_singletons(), kept);
}
