//! Who may use the server.
//!
//! Any web page can make a browser send requests to loopback. It can do so across origins, which
//! the browser's own headers reveal. Or it can point its own name at loopback, which is DNS
//! rebinding, and which the `Host` header reveals.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use subtle::ConstantTimeEq;

use crate::refusal::Refusal;
use crate::settings::Token;

pub(crate) struct Access {
    /// The name that the server was started with, if it listens on loopback.
    pub loopback_host: Option<String>,
    pub token: Option<Token>,
}

impl Access {
    /// Any port will do, since a tunnel changes it. A request without the header is no browser's.
    pub fn check_host(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Some(own) = &self.loopback_host else {
            return Ok(());
        };
        let is_local = |header: &HeaderValue| {
            Authority::try_from(header.as_bytes()).is_ok_and(|authority| {
                let host = without_brackets(authority.host());
                host.parse().is_ok_and(is_loopback)
                    || host.eq_ignore_ascii_case("localhost")
                    || host.eq_ignore_ascii_case(own)
            })
        };
        if headers.get_all(header::HOST).iter().all(is_local) {
            return Ok(());
        }
        let cause = "this server listens on loopback, so the Host header must be localhost or a \
                     loopback address";
        Err(Refusal::new(StatusCode::FORBIDDEN, cause))
    }

    /// For a request that would run the model.
    pub fn check_caller(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        if is_cross_origin(headers) {
            let cause = "a web page of another origin cannot use this server";
            return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        }
        let Some(Token(token)) = &self.token else {
            return Ok(());
        };
        let cause = match bearer(headers) {
            Some(given) if given.as_bytes().ct_eq(token.as_bytes()).into() => return Ok(()),
            Some(_) => "the token is wrong",
            None => "this server needs a token: send the header `Authorization: Bearer TOKEN`",
        };
        Err(Refusal::new(StatusCode::UNAUTHORIZED, cause))
    }
}

pub(crate) fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

/// A URL has brackets around an IPv6 address.
pub(crate) fn without_brackets(host: &str) -> &str {
    let inside = host.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    inside.unwrap_or(host)
}

/// `Sec-Fetch-Site` is right even behind a proxy that changes `Host`, but browsers send it only to
/// loopback and over HTTPS. Other programs send neither header.
fn is_cross_origin(headers: &HeaderMap) -> bool {
    if let Some(site) = headers.get("sec-fetch-site") {
        return site != "same-origin" && site != "none";
    }
    headers.get(header::ORIGIN).is_some_and(|origin| {
        let authority = origin.to_str().ok().and_then(|it| it.split_once("://"));
        let pair = authority.zip(headers.get(header::HOST));
        pair.is_none_or(|((_, origin), host)| host != origin)
    })
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let value = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = value.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
