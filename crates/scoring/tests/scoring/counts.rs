use triad_scoring::{Counts, Metric, Score, score};

/// Entities are separated by spaces, and each letter is a mention.
pub fn score_letters(key: &str, response: &str) -> Counts {
    let entities = |side: &str| Vec::from_iter(side.split(' ').map(|e| e.as_bytes().to_vec()));
    score(&entities(key), &entities(response))
}

#[test]
fn nothing_scores_zero() {
    for (key, response) in [("", ""), ("ab c", ""), ("", "ab c"), ("ab c", "de f")] {
        let counts = score_letters(key, response);
        for &metric in Metric::ALL {
            let Score {
                recall,
                precision,
                f1,
            } = counts.score(metric);
            assert_eq!(format!("{recall} {precision} {f1}"), "0 0 0", "{metric}");
        }
    }
}

#[test]
fn the_key_scores_100_in_any_order() {
    let counts = score_letters("abc de f", "f  ed cab");
    for &metric in Metric::ALL {
        assert_eq!(counts.score(metric).f1, 100.0, "{metric}");
    }
    assert_eq!(counts.conll(), 100.0);
}

#[test]
fn blanc_leaves_out_a_kind_of_pair_that_the_key_lacks() {
    let one_entity = score_letters("abc", "ab c");
    assert_eq!(
        one_entity.score(Metric::Blanc),
        one_entity.blanc_coref.score()
    );
    let singletons = score_letters("a b c", "ab c");
    assert_eq!(
        singletons.score(Metric::Blanc),
        singletons.blanc_noncoref.score()
    );
    assert_eq!(
        score_letters("a", "a").score(Metric::Blanc),
        Score::default()
    );
}

#[test]
fn a_repeated_response_mention_counts_once_only_if_it_is_in_the_key() {
    assert_eq!(
        score_letters("ab cd", "aab cdb a"),
        score_letters("ab cd", "ab cd")
    );
    let spurious = score_letters("ab", "abxx");
    assert_eq!(spurious.mentions.precision.denominator, 3.0);
    assert_eq!(spurious.bcub.precision.denominator, 4.0);
}

/// The expected counts are the reference scorer's, and CoVal's for LEA.
#[test]
fn a_repeated_key_mention_counts_as_in_the_reference_scorer() {
    let counts = score_letters("abbc cde", "abc de");
    let expected = serde_json::json!({
        "mentions": [5.0, 5.0, 5.0, 5.0],
        "muc": [2.0, 5.0, 2.0, 3.0],
        "bcub": [1.5 + 1.0 / 3.0 + 4.0 / 3.0, 7.0, 2.0 + 1.0 / 3.0 + 2.0, 5.0],
        "ceafm": [6.0, 7.0, 6.0, 5.0],
        "ceafe": [8.0 / 7.0 + 0.8, 2.0, 8.0 / 7.0 + 0.8, 2.0],
        "blanc_coref": [4.0, 7.0, 4.0, 4.0],
        "blanc_noncoref": [6.0, 9.0, 6.0, 6.0],
        "lea": [5.0, 7.0, 3.0, 5.0],
    });
    assert_eq!(serde_json::to_value(counts).unwrap(), expected);
}

#[test]
fn adding_documents_equals_scoring_them_as_one_except_for_non_links() {
    let documents = [
        score_letters("abcd e", "ab cd e"),
        score_letters("wx yz", "wx y z"),
    ];
    let sum: Counts = documents.iter().sum();
    let mut whole = score_letters("abcd e wx yz", "ab cd e wx y z");
    whole.blanc_noncoref = documents[0].blanc_noncoref;
    whole.blanc_noncoref += documents[1].blanc_noncoref;
    for &metric in Metric::ALL {
        assert!(
            (sum.score(metric).f1 - whole.score(metric).f1).abs() < 1e-9,
            "{metric}"
        );
    }
    assert_eq!((sum.key_entities(), sum.response_entities()), (4, 6));
}

#[test]
fn stored_counts_keep_every_bit_and_are_validated() {
    let counts = score_letters("abc defg", "ab cd fghi");
    let stored = serde_json::to_string(&counts).unwrap();
    assert_eq!(serde_json::from_str::<Counts>(&stored).unwrap(), counts);
    let error = serde_json::from_str::<Counts>(&stored.replacen('[', "[-", 1)).unwrap_err();
    assert!(error.to_string().contains("negative"), "{error}");
}

#[test]
fn a_metric_is_stored_by_its_name() {
    for metric in Metric::ALL {
        assert_eq!(serde_json::to_value(metric).unwrap(), metric.name());
    }
}

/// Listing the pairs, or aligning all entities in one matrix, would take gigabytes.
#[test]
fn a_whole_book_is_scored() {
    let mentions = Vec::from_iter(0..30_000);
    let in_runs = |length| Vec::from_iter(mentions.chunks(length).map(<[u32]>::to_vec));
    let counts = score(&in_runs(3), &in_runs(2));
    assert_eq!(counts.ceafm.recall.numerator, 20_000.0);
    assert_eq!(
        counts.blanc_noncoref.recall.denominator,
        30_000.0 * 29_997.0 / 2.0
    );
}
