use super::chain::{Candidate, Party, Step, marginals};
use super::*;
use crate::SeededRng;
use crate::decoding::Link;

const DECODING: Decoding = Decoding::BestAntecedent { threshold: 0.0 };

/// Each of these words is a mention, and the network links none but those in `links`.
const MENTIONS: &str = "Tove Cor Orla Northgale I me my you You she it";

fn scores(document: &Document, links: &[(usize, usize)], improbable: &str) -> Scores {
    let words = document.words();
    let is_mention = |at: &usize| MENTIONS.split(' ').any(|word| word == words[*at]);
    let places = Vec::from_iter((0..words.len()).filter(is_mention));
    let odds = places
        .iter()
        .map(|&at| if words[at] == improbable { -3.0 } else { 3.0 });
    let links = links.iter().map(|&(earlier, later)| Link {
        earlier,
        later,
        margin: 9.0,
    });
    let spans = places.iter().map(|&at| Span::new(at, at + 1)).collect();
    let rules = Some((document, &vec![0; words.len()][..]));
    Scores::sparse(spans, Some(&Vec::from_iter(odds)), links.collect(), rules)
}

fn predict(text: &str, links: &[(usize, usize)]) -> (Document, Prediction) {
    let document = Document::from_text("", text);
    let prediction = scores(&document, links, "").prediction(&document, DECODING);
    (document, prediction.unwrap())
}

fn words(document: &Document, entity: &[crate::ScoredSpan]) -> Vec<String> {
    let word = |mention: &crate::ScoredSpan| document.words()[mention.span.start()].clone();
    entity.iter().map(word).collect()
}

/// The name of each quotation's speaker, or `-`.
#[track_caller]
fn assert_speakers(text: &str, expected: &str) {
    let (document, prediction) = predict(text, &[]);
    let name = |entity: usize| {
        let mut words = words(&document, &prediction.entities[entity]).into_iter();
        words.find(|word| word.len() > 2 && !word.eq_ignore_ascii_case("you"))
    };
    let speakers = prediction.quotations.iter().flatten();
    let names = speakers.map(|one| one.speaker.and_then(name).unwrap_or("-".into()));
    assert_eq!(Vec::from_iter(names).join(" "), expected, "{text}");
}

#[test]
fn a_tag_names_the_speaker() {
    for text in [
        "Cor sat. \"No,\" said Tove.",
        "Cor sat. \"No?\" Tove then asked.",
        "Cor sat. \"No,\" put in Tove.",
        "Cor sat. \"No,\" Cor heard Tove say.",
        "Tove turned to Cor and said, \"No.\"",
        "Tove, who chairs Northgale, told Cor:\n\n\"No.\"",
        "Cor sat. \"Sales fell,\" Tove, the head of Northgale, said on Monday.",
        "Cor sat. Sales are \"worse than ever\", according to Tove.",
        "Cor read on.\n\n\"Come soon.\n\n\"Tove.\"",
    ] {
        assert_speakers(text, "Tove");
    }
}

#[test]
fn the_subject_of_any_verb_after_a_quotation_may_reply() {
    assert_speakers("\"Late?\" asked Cor.\n\"No,\" Tove smiled.", "Cor Tove");
}

#[test]
fn a_dialogue_alternates_by_paragraphs() {
    let lines =
        "\"Late?\" asked Tove.\n\"No,\" said Cor. \"Early.\"\n\"Why?\"\n\"The tide.\"\n\"Oh.\"";
    assert_speakers(lines, "Tove Cor Cor Tove Cor Tove");
    let tagged_last =
        "Tove met Cor.\n\"Late?\"\n\"No.\"\n\"Why?\" asked Cor.\n\"The tide,\" said Tove.";
    assert_speakers(tagged_last, "Cor Tove Cor Tove");
}

#[test]
fn one_who_is_called_by_name_answers() {
    let text = "\"Up,\" said Orla.\n\"Late,\" said Cor.\n\"Is it far, Orla?\" asked Tove.\n\"No.\"";
    assert_speakers(text, "Orla Cor Tove Orla");
}

#[test]
fn in_the_news_a_speaker_goes_on_in_the_next_paragraph() {
    let text = "Cor resigned on Monday.\n\n\"Sales fell by a third in May,\" said Tove.\n\n\
                \"The board will meet again next week.\"";
    assert_speakers(text, "Tove Tove");
}

#[test]
fn in_the_news_you_means_anyone() {
    let text = "\"The rules are too strict,\" said Cor.\n\n\
        \"In a trade like this one you lose a tenth of the catch in every single warm year,\" said Tove.";
    let (_, prediction) = predict(text, &[]);
    assert!(prediction.entities.iter().all(|one| one.len() == 1));
}

#[test]
fn titles_and_scare_quotes_have_no_speaker() {
    assert_speakers("Tove read \"The Salt Road\" to her \"friend\".", "- -");
    assert_speakers("Tove said that Cor wrote a book called \"Low Tide.\"", "-");
    assert_speakers("\"Nobody knows.\"", "-");
}

#[test]
fn a_nested_quotation_has_its_own_speaker_and_its_own_i() {
    let text = "\"Cor told me, 'I won,' and left,\" said Tove.";
    assert_speakers(text, "Tove Cor");
    let (document, prediction) = predict(text, &[]);
    let entities = prediction.entities.iter().map(|one| words(&document, one));
    assert_eq!(Vec::from_iter(entities), [["Cor", "I"], ["me", "Tove"]]);
}

#[test]
fn i_and_you_go_to_the_speaker_and_the_addressee_whatever_their_links() {
    let text = "\"Am I late?\" asked Tove.\n\"You are,\" said Cor.\n\"Did you see my van?\"";
    let document = Document::from_text("", text);
    let scores = scores(&document, &[(2, 4), (3, 5)], "");
    let prediction = scores.prediction(&document, DECODING).unwrap();
    let entities = prediction.entities.iter().map(|one| words(&document, one));
    let expected = [vec!["I", "Tove", "You", "my"], vec!["Cor", "you"]];
    assert_eq!(Vec::from_iter(entities), expected);
    // The tag leaves no doubt, and the alternation some.
    let [tagged, .., alternating] = prediction.entities[0][..] else {
        unreachable!()
    };
    assert!(tagged.score > 0.9 && (0.5..tagged.score).contains(&alternating.score));

    let spans = |entity: &Vec<crate::ScoredSpan>| Vec::from_iter(entity.iter().map(|one| one.span));
    let clusters = scores.clusters(&document, &[DECODING], true).next();
    assert_eq!(
        clusters.unwrap().unwrap(),
        Vec::from_iter(prediction.entities.iter().map(spans))
    );
}

#[test]
fn an_improbable_singleton_is_kept_only_if_it_speaks() {
    for (text, entities) in [("\"No,\" said Tove.", 1), ("\"No.\" So much for Tove.", 0)] {
        let document = Document::from_text("", text);
        let prediction = scores(&document, &[], "Tove").prediction(&document, DECODING);
        assert_eq!(prediction.unwrap().entities.len(), entities);
    }
}

#[test]
fn any_mix_of_marks_and_mentions_gives_speakers_that_are_entities() {
    let parts =
        Vec::from_iter("\"|'|“|”|,|.|:|\n\n|Tove|Cor|I|you|she|said|heard|Yours".split('|'));
    let mut rng = SeededRng::new(&[1]);
    for _ in 0..500 {
        let part = |_| {
            format!(
                "{}{}",
                parts[rng.below(parts.len())],
                ["", " ", " "][rng.below(3)]
            )
        };
        let (_, prediction) = predict(&String::from_iter((0..25).map(part)), &[]);
        let mut speakers = prediction
            .quotations
            .iter()
            .flatten()
            .filter_map(|one| one.speaker);
        assert!(speakers.all(|speaker| speaker < prediction.entities.len()));
        let mut mentions = prediction.entities.iter().flatten();
        assert!(mentions.all(|mention| (0.0..=1.0).contains(&mention.score)));
    }
}

/// The number of a transition, straight from the definition.
fn transition([one, other]: [Party; 2], [speaker, addressee]: [Party; 2]) -> usize {
    let cases = [
        one == speaker && other == addressee,
        one == speaker,
        other == speaker && one == addressee,
        other == speaker,
        one == addressee,
        other == addressee,
    ];
    cases.iter().position(|&holds| holds).unwrap_or(cases.len())
}

#[test]
fn the_marginals_are_the_sums_over_all_sequences() {
    let mut rng = SeededRng::new(&[1]);
    let mut random = move || rng.below(100) as f32 / 100.0 - 0.5;
    let weights = Weights(std::array::from_fn(|_| random().into()));
    let steps = [[0, 1, 2], [3, 1, 0], [1, 2, 3]].map(|entities| Step {
        candidates: Vec::from(entities.map(|entity| Candidate {
            party: Party::Entity(entity),
            mention: None,
            features: std::array::from_fn(|_| random()),
        })),
        change: std::array::from_fn(|_| 4.0 * random()),
        is_public: false,
    });
    let pairs = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]];
    let (mut roles, mut transitions, mut total) = ([[[0.0; 3]; 2]; 3], [[0.0; 7]; 3], 0.0);
    for number in 0..6 * 6 * 6 {
        let path = [number % 6, number / 6 % 6, number / 36].map(|at| pairs[at]);
        let chosen = |at: usize| path[at].map(|one| &steps[at].candidates[one]);
        let parties = |at: usize| chosen(at).map(|one| one.party);
        let kind = |at: usize| transition(parties(at - 1), parties(at));
        let own = (0..6).map(|at| weights.of_candidate(at % 2, &chosen(at / 2)[at % 2].features));
        let between = (1..3).map(|at| weights.of_transition(kind(at), &steps[at].change));
        let odds = own.chain(between).sum::<f64>().exp();
        total += odds;
        (0..6).for_each(|at| roles[at / 2][at % 2][path[at / 2][at % 2]] += odds);
        (1..3).for_each(|at| transitions[at][kind(at)] += odds);
    }
    for (at, found) in marginals(&weights, &steps, |_, _, _| true)
        .iter()
        .enumerate()
    {
        let found = found.roles.iter().flatten().chain(&found.transitions);
        let wanted = roles[at].iter().flatten().chain(&transitions[at]);
        assert!(
            found
                .zip(wanted)
                .all(|(found, odds)| (found - odds / total).abs() < 1e-9)
        );
    }
}

#[test]
#[ignore = "needs LitBank in TRIAD_DATA"]
fn weights_that_are_fitted_on_a_few_books_find_most_speakers_in_others() {
    let locations = triad_data::Locations::from_env();
    let books = triad_data::labels::litbank(&locations, triad_data::Split::Dev).unwrap();
    let examples = Vec::from_iter(books[..5].iter().map(SpeakerExamples::of_gold));
    let (ranker, mut are_right) = (SpeakerRanker::fitted(&examples), Vec::new());
    for book in &books[5..] {
        let pairs = book
            .quotations()
            .unwrap()
            .iter()
            .zip(ranker.speakers_among_gold(book));
        are_right.extend(pairs.map(|(gold, found)| gold.speaker == found));
    }
    assert!(3 * are_right.iter().filter(|&&one| one).count() > 2 * are_right.len());
}
