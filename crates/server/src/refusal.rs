//! The answers that are errors.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

pub(crate) const JSON: &str = "application/json";

/// It is sent as `{"error": cause}`.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub status: StatusCode,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self { status, cause }
    }

    pub fn bad_input(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn too_large(what: &str, limit: usize) -> Self {
        let cause = format!("{what} is over the limit of {limit} bytes, which --max-body sets");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    }

    pub fn busy(cause: impl Display) -> Self {
        let cause = format!("the server is busy, since {cause}: try again shortly");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }

    pub fn failure(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = json!({"error": self.cause}).to_string() + "\n";
        let mut response = (self.status, [(header::CONTENT_TYPE, JSON)], body).into_response();
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
        response
    }
}
