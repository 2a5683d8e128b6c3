//! Who waits for whom, who is turned away, and what happens when a client or the server leaves.

use std::io::Read;
use std::net::TcpStream;

use triad_server::{Error, Event, Settings};

use crate::support::{Pending, Served, THREADS, until};

const SHORT: usize = 0;
const ARTICLE: usize = 50_000;
const BOOK: usize = 300_000;

fn occupy_threads(served: &Served) -> [Pending; THREADS] {
    let running = [(); THREADS].map(|()| served.submit("wait", SHORT));
    served.wait_for(THREADS, 0);
    running
}

#[test]
fn books_hold_up_no_shorter_text_and_articles_no_sentence() {
    let served = Served::new(Settings::default().max_queue(1));
    let books = [(); 2].map(|()| served.submit("wait on every thread", BOOK));
    served.wait_for(1, 1);
    (served.submit("a", BOOK).answer()).refused(503, "queue of long texts");
    served.submit("b", ARTICLE).answer().ok();
    let article = served.submit("wait on every thread", ARTICLE);
    served.wait_for(2, 1);
    served.submit("c", SHORT).answer().ok();
    served.release();
    for pending in books.into_iter().chain([article]) {
        pending.answer().ok();
    }
}

#[test]
fn a_full_queue_is_a_503_until_there_is_room() {
    let served = Served::new(Settings::default().max_queue(2));
    let _running = occupy_threads(&served);
    let waiting = ["a", "b"].map(|id| served.submit(id, SHORT));
    served.wait_for(THREADS, 2);
    let answer = served.submit("c", SHORT).answer();
    assert_eq!(answer.headers["retry-after"], "1");
    answer.refused(503, "queue of short texts is full");
    served.release();
    assert_eq!(waiting.map(|it| it.answer().ok()["id"].take()), ["a", "b"]);
    served.submit("c", SHORT).answer().ok();
}

#[test]
fn long_bodies_share_a_limit_on_memory_that_spares_short_ones() {
    let served = Served::new(Settings::default().max_body(BOOK + 100));
    // The second round shows that all of the first one's memory came back.
    for _ in 0..2 {
        let books = [(); 8].map(|()| served.submit("wait", BOOK));
        served.wait_for(1, 7);
        (served.submit("a", ARTICLE).answer()).refused(503, "memory");
        served.submit("b", 10_000).answer().ok();
        drop(books);
        served.wait_for(0, 0);
    }
}

#[test]
fn a_client_that_leaves_frees_its_work_whether_waiting_or_running() {
    let served = Served::new(Settings::default());
    let running = occupy_threads(&served);
    let waiting = served.submit("left", SHORT);
    served.wait_for(THREADS, 1);
    drop(waiting);
    served.wait_for(THREADS, 0);
    drop(running);
    served.wait_for(0, 0);
    assert_eq!(*served.model.started.lock().unwrap(), ["wait"; THREADS]);
    assert_eq!(*served.events.lock().unwrap(), [Event::Ready]);
}

#[test]
fn a_panic_or_a_failure_costs_only_its_own_request() {
    let served = Served::new(Settings::default());
    let other = served.submit("wait", SHORT);
    served.wait_for(1, 0);
    for _ in 0..=THREADS {
        (served.submit("panic", SHORT).answer()).refused(500, "no such luck");
    }
    (served.submit("fail", SHORT).answer()).refused(500, "finds no mentions");
    served.release();
    other.answer().ok();
    let failure = Event::Failed("internal error: no such luck".into());
    assert_eq!(served.events.lock().unwrap()[1], failure);
}

#[test]
fn a_signal_closes_the_port_and_finishes_what_is_running_or_waiting() {
    let served = Served::new(Settings::default());
    let (running, waiting) = (occupy_threads(&served), served.submit("a", SHORT));
    let mut idle = served.connect();
    served.wait_for(THREADS, 1);
    served.signals.send(()).unwrap();
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
    assert!(TcpStream::connect(served.address).is_err());
    assert_eq!(served.events.lock().unwrap()[1], Event::Stopping(3));
    assert!(!served.outcome.is_finished());

    served.release();
    for pending in running.into_iter().chain([waiting]) {
        pending.answer().ok();
    }
    until(|| served.outcome.is_finished());
    served.outcome.join().unwrap().unwrap();
}

#[test]
fn a_second_signal_does_not_wait() {
    let served = Served::new(Settings::default());
    let _running = occupy_threads(&served);
    (0..2).for_each(|_| served.signals.send(()).unwrap());
    let outcome = served.outcome.join().unwrap();
    assert!(matches!(outcome, Err(Error::Interrupted)));
}
