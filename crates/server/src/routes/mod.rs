//! Which path does what.

mod answers;
mod parameters;
mod reading;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde_json::{Value, json};
use triad_data::Format;

use self::answers::Prepare;
use self::parameters::Parameters;
use self::reading::Reading;
use crate::access::Access;
use crate::body::Bodies;
use crate::queue::Queues;
use crate::refusal::{JSON, Refusal};
use crate::{Event, Model};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const OPENAPI: &str = include_str!("../openapi.json");
const PAGE: &str = concat!(
    include_str!("../page/index.html"),
    "<style>\n",
    include_str!("../page/page.css"),
    "</style>\n<script>\n",
    include_str!("../page/page.js"),
    "</script>\n",
);

/// The page's frame inherits the policy, and the report in it has its script and style inline.
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// What all requests share.
pub(crate) struct Service {
    pub access: Access,
    pub bodies: Bodies,
    pub queues: Queues,
    pub model: Arc<dyn Model>,
    pub on_event: Box<dyn Fn(Event) + Send + Sync>,
}

pub(crate) fn router(service: Arc<Service>) -> Router {
    Router::new()
        .route("/", document_route(answers::page).get(Html(PAGE)))
        .route("/v1/resolve", document_route(answers::resolve))
        .route("/v1/rewrite", document_route(answers::rewrite))
        .route("/v1/chunk", document_route(answers::chunk))
        .route("/health", get(health))
        .route("/openapi.json", get(openapi))
        .method_not_allowed_fallback(wrong_method)
        .fallback(wrong_path)
        .layer(middleware::from_fn_with_state(service.clone(), guard))
        .with_state(service)
}

async fn guard(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let mut response = match service.access.check_host(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

fn document_route(prepare: Prepare) -> MethodRouter<Arc<Service>> {
    post(
        move |State(service): State<Arc<Service>>, request: Request| async move {
            let outcome = answer(&service, prepare, request).await;
            outcome.inspect_err(|refusal| {
                if refusal.status == StatusCode::INTERNAL_SERVER_ERROR {
                    (service.on_event)(Event::Failed(refusal.cause.clone()));
                }
            })
        },
    )
}

async fn answer(
    service: &Service,
    prepare: Prepare,
    request: Request,
) -> Result<Response, Refusal> {
    service.access.check_caller(request.headers())?;
    let mut parameters = Parameters::of(request.uri())?;
    let (task, max_bytes) = (prepare(&mut parameters)?, service.bodies.max_bytes);
    let reading = Reading::new(&mut parameters, task.given, task.guesses_format, max_bytes)?;
    parameters.finish()?;

    let (body, reservation) = service.bodies.receive(request.into_body()).await?;
    let (model, bytes) = (service.model.clone(), reading::text_bytes(&body)?);
    let answer = service.queues.run(bytes, move |stop| {
        let input = reading.input(body)?;
        let resolution = task.given.resolve(&*model, &input, stop)?;
        (task.write)(&input, resolution)
    });
    Ok(json_response(reservation.until_sent(answer.await?)))
}

async fn health(State(service): State<Arc<Service>>) -> Response {
    let (running, waiting) = (service.queues.running(), service.queues.waiting());
    let health =
        json!({"status": "ok", "version": VERSION, "running": running, "waiting": waiting});
    json_response(health.to_string() + "\n")
}

async fn openapi() -> Response {
    let formats = Value::from_iter(Format::ALL.iter().map(|format| format.name()));
    let document = OPENAPI.replace("{version}", VERSION);
    json_response(document.replace(r#"["{formats}"]"#, &formats.to_string()))
}

async fn wrong_method(method: Method) -> Refusal {
    let cause = format!("this path does not take {method}: see /openapi.json");
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause)
}

async fn wrong_path() -> Refusal {
    let cause = "there is no such path: see /openapi.json";
    Refusal::new(StatusCode::NOT_FOUND, cause)
}

fn json_response(body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, JSON)], body).into_response()
}
