//! Reading a window at a time, against reading the whole text.

use super::super::windows::{Linked, Plan};
use super::*;

/// Its LSTM reads each sentence alone, so that windows change nothing in its given spans.
fn network(fixture: &Fixture) -> SpanRanker {
    let config = changed(|config| config.spans.candidates = Candidates::Gold);
    shaken(SpanRanker::new(&config, &fixture.vocabulary(), 1, &Device::flex()).unwrap())
}

fn in_windows(
    network: &SpanRanker,
    text: &SpanRankerInput<'_>,
    window: usize,
    threads: usize,
) -> Linked {
    let plan = Plan {
        candidates: Candidates::Gold,
        window,
        threshold: -1e3,
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    pool.install(|| network.link_in_windows(text, plan, &false.into()))
        .unwrap()
}

#[test]
fn links_cross_windows_with_the_scores_that_the_whole_text_gives_them() {
    let fixture = Fixture::new();
    let words = fixture.bare(3).build().unwrap().words().len();
    let mentions = (0..words).step_by(2).map(|at| Span::new(at, at + 1));
    let document = fixture.bare(3).entity(mentions).build().unwrap();
    let (text, network) = (
        SpanRankerInput::new(&document, &fixture.vocabulary()),
        network(&fixture),
    );
    let whole = network.rank(&text).unwrap();
    let longest = document
        .sentences()
        .iter()
        .map(|own| own.len())
        .max()
        .unwrap();
    for (window, threads) in [(longest, 1), (longest, 3), (3 * longest, 2), (words, 1)] {
        let linked = in_windows(&network, &text, window, threads);
        assert_eq!(linked.spans, whole.spans);
        let mut expected = Vec::new();
        for later in 0..whole.spans.len() {
            let mut own = Vec::from_iter(whole.affinities.pairs().filter(|own| own.1 == later));
            let best = own.iter().map(|own| own.2).fold(f32::MIN, f32::max);
            own.sort_by_key(|own| own.0);
            expected.extend(
                own.into_iter()
                    .map(|own| own.2)
                    .filter(|&own| own > best - 7.0),
            );
        }
        assert_close(
            &Vec::from_iter(linked.links.iter().map(|link| link.margin)),
            &expected,
            1e-4,
        );
    }
}

#[test]
fn work_that_is_told_to_stop_gives_no_links() {
    let fixture = Fixture::new();
    let text = SpanRankerInput::new(&fixture.documents[0], &fixture.vocabulary());
    let plan = Plan {
        candidates: Candidates::Gold,
        window: 20,
        threshold: 0.0,
    };
    let outcome = network(&fixture).link_in_windows(&text, plan, &true.into());
    assert!(matches!(outcome, Err(Error::Stopped)));
}

#[test]
fn no_window_is_so_short_that_a_given_span_is_lost() {
    let fixture = Fixture::new();
    let spans = [
        Span::new(0, 30),
        Span::new(2, 3),
        Span::new(29, 41),
        Span::new(50, 51),
    ];
    let document = fixture.bare(2).entity(spans).build().unwrap();
    let text = SpanRankerInput::new(&document, &fixture.vocabulary());
    for window in [1, 2, 7, 40] {
        assert_eq!(
            in_windows(&network(&fixture), &text, window, 2).spans,
            spans
        );
    }
}
