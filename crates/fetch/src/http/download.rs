//! A response's body, which reports progress as it is read.

use std::io::{self, Read};

use ureq::BodyReader;
use ureq::http::{Method, StatusCode};

use super::{Client, Failure};
use crate::Fetcher;

pub(crate) struct Download<'a> {
    fetcher: &'a Fetcher,
    name: &'a str,
    url: String,
    body: BodyReader<'static>,
    /// The position in the whole file.
    pub(crate) done: u64,
    total: Option<u64>,
    /// Kept here because decoders above this reader would pass it off as damaged data.
    pub(crate) failure: Option<Failure>,
}

impl<'a> Client<'a> {
    /// Asks for the bytes from `offset` on. A server may start from 0 instead: see `done`.
    pub(crate) fn get(&mut self, url: &str, offset: u64) -> Result<Download<'a>, Failure> {
        let response = self.request(&Method::GET, url, offset)?;
        let done = match response.status() {
            StatusCode::OK => 0,
            StatusCode::PARTIAL_CONTENT => offset,
            _ => return Err(Failure::of_status(url, &response, self.login())),
        };
        let total = response
            .body()
            .content_length()
            .map(|rest| done.saturating_add(rest));
        self.fetcher.report(self.name, done, total);
        Ok(Download {
            fetcher: self.fetcher,
            name: self.name,
            url: url.to_owned(),
            body: response.into_body().into_reader(),
            done,
            total,
            failure: None,
        })
    }
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.body.read(buffer) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                let failure = Failure::of_body(&self.url, error, self.done);
                let error = io::Error::other(failure.error.to_string());
                self.failure = Some(failure);
                return Err(error);
            }
            result => result?,
        };
        self.done += count as u64;
        let has_learned_total = count == 0 && !buffer.is_empty() && self.total.is_none();
        if has_learned_total {
            self.total = Some(self.done);
        }
        if count > 0 || has_learned_total {
            self.fetcher.report(self.name, self.done, self.total);
        }
        Ok(count)
    }
}
