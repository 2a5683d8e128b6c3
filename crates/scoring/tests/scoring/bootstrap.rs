use triad_scoring::{Bootstrap, BootstrapError, Counts, Metric};

use crate::counts::score_letters;

fn system(responses: &[&str]) -> Vec<Counts> {
    responses
        .iter()
        .map(|response| score_letters("abc de", response))
        .collect()
}

fn mixed() -> Vec<Counts> {
    system(&[
        "abc de", "ab cde", "a b c de", "abcde", "ab c de", "ac bd e",
    ])
}

fn quick() -> Bootstrap {
    Bootstrap::default().resamples(500)
}

#[test]
fn both_systems_get_the_same_draw() {
    let same = quick().difference(&mixed(), &mixed()).unwrap();
    assert_eq!([same.estimate, same.low, same.high], [0.0; 3]);
    assert!(same.spans_zero());
}

#[test]
fn a_steady_gain_excludes_zero_and_has_a_sign() {
    let perfect = system(&["abc de"; 6]);
    let gain = quick().difference(&perfect, &mixed()).unwrap();
    assert_eq!(
        gain.estimate,
        100.0 - mixed().iter().sum::<Counts>().conll()
    );
    assert!(gain.low < gain.estimate && gain.estimate < gain.high);
    let loss = quick().difference(&mixed(), &perfect).unwrap();
    assert!((loss.high + gain.low).abs() < 1e-9);
    assert!(!gain.spans_zero() && !loss.spans_zero());
}

/// One system wins half of 16 documents, so a resample's wins are binomial. The 2.5% and 97.5%
/// quantiles of that distribution are 4 and 12, and its quartiles are 7 and 9.
#[test]
fn the_interval_has_the_quantiles_of_the_known_distribution() {
    let (a, b) = (system(&["abc de", ""].repeat(8)), system(&[""; 16]));
    let recall = |counts: &Counts| counts.score(Metric::Muc).recall;
    for (confidence, wins) in [(0.95, [4.0, 12.0]), (0.5, [7.0, 9.0])] {
        let bootstrap = Bootstrap::default().confidence(confidence);
        let difference = bootstrap.difference_by(&a, &b, recall).unwrap();
        assert_eq!(
            [difference.low, difference.high],
            wins.map(|n| 100.0 * n / 16.0)
        );
    }
}

/// Published intervals depend on these draws.
#[test]
fn a_seed_fixes_the_interval() {
    let interval = |bootstrap: Bootstrap| {
        let difference = bootstrap
            .difference(&system(&["abc de"; 6]), &mixed())
            .unwrap();
        format!("{:.6} {:.6}", difference.low, difference.high)
    };
    assert_eq!(interval(quick()), "14.811350 37.307614");
    assert_ne!(interval(quick().seed(1)), interval(quick()));
}

#[test]
fn bad_input_is_an_error() {
    let documents = mixed();
    let error = |bootstrap: Bootstrap, a, b| {
        bootstrap
            .difference(&documents[..a], &documents[..b])
            .unwrap_err()
    };
    assert_eq!(
        error(quick(), 2, 3),
        BootstrapError::Unpaired { a: 2, b: 3 }
    );
    assert_eq!(error(quick(), 0, 0), BootstrapError::NoDocuments);
    assert_eq!(
        error(quick().resamples(0), 2, 2),
        BootstrapError::NoResamples
    );
    for confidence in [0.0, 1.0, 95.0, f64::NAN] {
        let error = error(quick().confidence(confidence), 2, 2);
        assert!(matches!(error, BootstrapError::Confidence(_)));
    }
    let undefined = quick().difference_by(&documents, &documents, |_| f64::NAN);
    assert_eq!(undefined, Err(BootstrapError::NotFinite));
}

/// Five seeds differ by 0, 1, 1, 1 and 1, so a draw of four has a binomial number of ones. Its
/// 0.5% quantile is one, and its 10% quantile two.
#[test]
fn seeds_are_drawn_one_fewer_than_there_are() {
    for (confidence, low) in [(0.99, 0.25), (0.8, 0.5)] {
        let bootstrap = Bootstrap::default().confidence(confidence);
        let found = bootstrap
            .over_seeds(3, 5, |seed, _| f64::from(seed > 0))
            .unwrap();
        assert_eq!([found.estimate, found.low, found.high], [0.8, low, 1.0]);
    }
    assert_eq!(
        quick().over_seeds(3, 0, |_, _| 0.0),
        Err(BootstrapError::NoSeeds)
    );
}

#[test]
fn seeds_that_agree_leave_the_interval_of_the_documents() {
    let wins = |_, draw: &[usize]| draw.iter().filter(|&&document| document < 8).count() as f64;
    let found = Bootstrap::default().over_seeds(16, 3, wins).unwrap();
    assert_eq!([found.estimate, found.low, found.high], [8.0, 4.0, 12.0]);
}
