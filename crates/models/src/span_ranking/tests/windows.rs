//! Windowed inference, against inference on the whole document.

use super::super::windows::{SparseRanking, WindowOptions};
use super::*;

/// Its LSTM reads each sentence alone, so that windows change nothing in its given spans.
fn network(fixture: &Fixture) -> SpanRanker {
    let config = changed(|config| config.spans.candidates = Candidates::Gold);
    perturbed(SpanRanker::new(&config, &fixture.vocabulary(), 1, &Device::flex()).unwrap())
}

fn in_windows(
    network: &SpanRanker,
    input: &SpanRankerInput<'_>,
    window: usize,
    threads: usize,
) -> SparseRanking {
    let options = WindowOptions {
        readout: crate::span_ranking::Readout::Nothing,
        candidates: Candidates::Gold,
        window,
        threshold: -1e3,
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    pool.install(|| network.link_in_windows(input, options, &false.into()))
        .unwrap()
}

#[test]
fn links_cross_windows_with_the_scores_that_the_whole_text_gives_them() {
    let fixture = Fixture::new();
    let words = fixture.bare(3).build().unwrap().words().len();
    let mentions = (0..words).step_by(2).map(|at| Span::new(at, at + 1));
    let document = fixture.bare(3).entity(mentions).build().unwrap();
    let (input, network) = (
        SpanRankerInput::new(&document, &fixture.vocabulary()),
        network(&fixture),
    );
    let whole = network.rank(&input).unwrap();
    let longest = document
        .sentences()
        .iter()
        .map(|sentence| sentence.len())
        .max()
        .unwrap();
    for (window, threads) in [(longest, 1), (longest, 3), (3 * longest, 2), (words, 1)] {
        let ranking = in_windows(&network, &input, window, threads);
        assert_eq!(ranking.spans, whole.spans);
        let mut expected = Vec::new();
        for later in 0..whole.spans.len() {
            let mut links = Vec::from_iter(whole.affinities.pairs().filter(|link| link.1 == later));
            links.sort_by_key(|&(earlier, ..)| earlier);
            let scores = links.iter().map(|&(.., score)| score);
            let best = scores.clone().fold(f32::MIN, f32::max);
            expected.extend(scores.filter(|&score| score > best - 7.0));
        }
        assert_close(
            &Vec::from_iter(ranking.links.iter().map(|link| link.margin)),
            &expected,
            1e-4,
        );
    }
}

#[test]
fn work_that_is_told_to_stop_gives_no_links() {
    let fixture = Fixture::new();
    let input = SpanRankerInput::new(&fixture.documents[0], &fixture.vocabulary());
    let options = WindowOptions {
        readout: crate::span_ranking::Readout::Nothing,
        candidates: Candidates::Gold,
        window: 20,
        threshold: 0.0,
    };
    let outcome = network(&fixture).link_in_windows(&input, options, &true.into());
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
    let input = SpanRankerInput::new(&document, &fixture.vocabulary());
    for window in [1, 2, 7, 40] {
        assert_eq!(
            in_windows(&network(&fixture), &input, window, 2).spans,
            spans
        );
    }
}
