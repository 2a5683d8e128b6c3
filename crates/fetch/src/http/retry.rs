//! When to try a request again, and after how long.

use std::time::{Duration, SystemTime};

use httpdate::parse_http_date;
use ureq::http::{Response, StatusCode};

use super::header;

/// A server that asks for a longer wait gets no retry. The hub's rate limits last five minutes.
pub(super) const MAX_WAIT: Duration = Duration::from_secs(600);

/// What a failure says about the next attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Permanent,
    /// The name lookup or the connection failed or timed out.
    Unreachable,
    Transient,
    /// The server said when to come back.
    Wait(Duration),
    /// The body broke off, but further on than ever before.
    Resumable,
}

/// Exponential backoff, with the waits of the hub's own client: 1, 2, 4, 8, 8... seconds.
pub(super) struct Backoff {
    limit: u32,
    used: u32,
    /// Until it is set, the machine may simply have no network, and should fail soon.
    pub(super) has_reached_server: bool,
}

impl Backoff {
    pub(super) fn new(limit: u32) -> Self {
        Self {
            limit,
            used: 0,
            has_reached_server: false,
        }
    }

    pub(super) fn reset(&mut self) {
        self.used = 0;
    }

    /// The wait before the next attempt, if there is to be one.
    pub(super) fn next(&mut self, kind: Kind) -> Option<Duration> {
        let doubling = Duration::from_secs(1 << self.used.min(3));
        let (limit, wait) = match kind {
            Kind::Permanent => return None,
            Kind::Wait(wait) if wait > MAX_WAIT => return None,
            Kind::Resumable => {
                self.reset();
                return (self.limit > 0).then_some(Duration::ZERO);
            }
            Kind::Unreachable if !self.has_reached_server => (self.limit.min(1), doubling),
            Kind::Wait(wait) => (self.limit, wait),
            Kind::Unreachable | Kind::Transient => (self.limit, doubling),
        };
        self.used = self.used.saturating_add(1);
        (self.used <= limit).then_some(wait)
    }
}

/// The wait that an answer asks for. `Retry-After` takes precedence, as the draft of `RateLimit`
/// requires.
pub(super) fn requested_wait<B>(response: &Response<B>) -> Option<Duration> {
    let is_limited = response.status() == StatusCode::TOO_MANY_REQUESTS;
    retry_after(response).or_else(|| rate_limit(response).filter(|_| is_limited))
}

/// Seconds, or a date by the server's own clock.
fn retry_after<B>(response: &Response<B>) -> Option<Duration> {
    let value = header(response, "retry-after")?;
    if let Ok(seconds) = value.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let now = header(response, "date").and_then(|date| parse_http_date(date).ok());
    let wait = (parse_http_date(value).ok()?).duration_since(now.unwrap_or_else(SystemTime::now));
    wait.ok()
}

/// In `"resolvers";r=0;t=55`, no request remains of a quota that is renewed in 55 seconds.
fn rate_limit<B>(response: &Response<B>) -> Option<Duration> {
    let renewal = |quota: &str| {
        let number = |key| {
            let mut parameters = quota.split(';').map(str::trim);
            parameters.find_map(|text| text.strip_prefix(key)?.parse::<u64>().ok())
        };
        number("t=").filter(|_| number("r=") == Some(0))
    };
    let quotas = header(response, "ratelimit")?.split(',');
    // The server may have rounded down.
    let seconds = quotas.filter_map(renewal).max()?.saturating_add(1);
    Some(Duration::from_secs(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of each wait, if every attempt fails in the same way.
    fn waits(limit: u32, has_reached_server: bool, kind: Kind) -> Vec<u64> {
        let mut backoff = Backoff::new(limit);
        backoff.has_reached_server = has_reached_server;
        let waits = std::iter::from_fn(|| backoff.next(kind)).take(7);
        waits.map(|wait| wait.as_secs()).collect()
    }

    #[test]
    fn waits_double_and_a_machine_without_a_network_fails_soon() {
        for kind in [Kind::Transient, Kind::Unreachable] {
            assert_eq!(waits(5, true, kind), [1, 2, 4, 8, 8]);
            assert_eq!(waits(0, false, kind), []);
        }
        assert_eq!(waits(5, false, Kind::Transient), [1, 2, 4, 8, 8]);
        assert_eq!(waits(5, false, Kind::Unreachable), [1]);
        assert_eq!(waits(5, true, Kind::Permanent), []);
        assert_eq!(waits(2, true, Kind::Wait(MAX_WAIT)), [600, 600]);
        assert_eq!(waits(2, true, Kind::Wait(MAX_WAIT * 2)), []);
        assert_eq!(waits(1, true, Kind::Resumable), [0; 7]);
        assert_eq!(waits(0, true, Kind::Resumable), []);
    }

    #[test]
    fn the_requested_wait_is_read_from_either_header() {
        let now = ("date", "Sun, 06 Nov 1994 08:49:37 GMT");
        let later = ("retry-after", "Sun, 06 Nov 1994 08:50:07 GMT");
        let spent = ("ratelimit", "\"resolvers\";r=0;t=55");
        let several = ("ratelimit", "\"a\";r=3;t=90, \"b\"; t=7; r=0");
        for (status, headers, seconds) in [
            (503, &[("retry-after", "12")][..], Some(12)),
            (503, &[now, later], Some(30)),
            (503, &[later], None),
            (503, &[("retry-after", "-1")], None),
            (503, &[spent], None),
            (429, &[spent], Some(56)),
            (429, &[spent, ("retry-after", "3")], Some(3)),
            (429, &[spent, ("retry-after", "soon")], Some(56)),
            (429, &[several], Some(8)),
            (429, &[("ratelimit", "\"api\";r=9;t=55")], None),
        ] {
            let mut response = Response::builder().status(status);
            for (name, value) in headers {
                response = response.header(*name, *value);
            }
            let wait = requested_wait(&response.body(()).unwrap());
            assert_eq!(wait, seconds.map(Duration::from_secs), "{headers:?}");
        }
    }
}
