//! Receiving bodies, within limits on their size, their time, and the memory that all of them hold.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;

use crate::Settings;
use crate::queue::SHORT_BYTES;
use crate::refusal::Refusal;

/// The server holds at most so many bodies of the largest size.
const BODIES_IN_MEMORY: usize = 8;

pub(crate) struct Bodies {
    pub max_bytes: usize,
    timeout: Duration,
    free_bytes: Arc<AtomicUsize>,
}

impl Bodies {
    pub fn new(settings: &Settings) -> Self {
        let free_bytes = settings.max_body.saturating_mul(BODIES_IN_MEMORY);
        Self {
            max_bytes: settings.max_body,
            timeout: settings.client_timeout,
            free_bytes: Arc::new(free_bytes.into()),
        }
    }

    pub async fn receive(&self, body: Body) -> Result<(Vec<u8>, Reservation), Refusal> {
        let received = tokio::time::timeout(self.timeout, self.collect(body)).await;
        received.unwrap_or_else(|_| {
            let cause = format!("the body did not arrive within {:?}", self.timeout);
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, cause))
        })
    }

    async fn collect(&self, mut body: Body) -> Result<(Vec<u8>, Reservation), Refusal> {
        let too_large = || Refusal::too_large("the body", self.max_bytes);
        if body.size_hint().lower() > self.max_bytes as u64 {
            return Err(too_large());
        }
        let (mut bytes, free_bytes) = (Vec::new(), self.free_bytes.clone());
        let mut reservation = Reservation {
            free_bytes,
            bytes: 0,
        };
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            let broken = |cause| Refusal::bad_input(format!("the body is incomplete: {cause}"));
            let data = frame.map_err(broken)?.into_data().unwrap_or_default();
            let length = bytes.len() + data.len();
            if length > self.max_bytes {
                return Err(too_large());
            }
            // Only what has arrived counts, so that a mere promise of a book takes nobody's room.
            // A short body is free, so that books never crowd it out.
            if length > SHORT_BYTES {
                reservation.grow_to(length)?;
            }
            bytes.extend_from_slice(&data);
        }
        Ok((bytes, reservation))
    }
}

/// A body's share of the memory, which is given back when this is dropped.
pub(crate) struct Reservation {
    free_bytes: Arc<AtomicUsize>,
    bytes: usize,
}

impl Reservation {
    fn grow_to(&mut self, bytes: usize) -> Result<(), Refusal> {
        let take = |free: usize| free.checked_sub(bytes - self.bytes);
        let taken = (self.free_bytes).fetch_update(Ordering::Relaxed, Ordering::Relaxed, take);
        taken.map_err(|_| Refusal::busy("its memory for long texts is full"))?;
        self.bytes = bytes;
        Ok(())
    }

    /// Lasts until the answer has been sent, so that unread answers cannot pile up either.
    pub fn until_sent(self, answer: String) -> Bytes {
        Bytes::from_owner(Unsent {
            answer,
            _reservation: self,
        })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.free_bytes.fetch_add(self.bytes, Ordering::Relaxed);
    }
}

struct Unsent {
    answer: String,
    _reservation: Reservation,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        self.answer.as_bytes()
    }
}
