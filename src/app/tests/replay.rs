//! Answers requests as pretix did when `dev/recording` asked it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Json, Router};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use tokio::net::TcpListener;

#[derive(Deserialize)]
pub struct Recording {
    pub now: Timestamp,
    pub settings: BTreeMap<String, String>,
    pub calls: BTreeMap<String, Value>,
    /// Each request's answers, by how many writes came before.
    pub answers: BTreeMap<String, BTreeMap<u32, Answer>>,
}

#[derive(Deserialize)]
pub struct Answer {
    status: u16,
    at: Option<String>,
    pub body: Value,
}

pub static RECORDING: LazyLock<Recording> = LazyLock::new(|| {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/examples/recording.json");
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
});

/// Returns its address.
pub async fn serve() -> String {
    listen(Router::new().fallback(answer).with_state(Arc::default())).await
}

pub async fn listen(routes: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (patience, stop) = (crate::clock::HOUR, Default::default());
    tokio::spawn(crate::web::listen::serve(listener, routes, patience, stop));
    url
}

async fn answer(State(writes): State<Arc<AtomicU32>>, request: Request) -> Response {
    let is_write = u32::from(!request.method().is_safe());
    let writes = writes.fetch_add(is_write, Ordering::Relaxed) + is_write;
    let language = request.headers().get("accept-language").map_or("", |tag| tag.to_str().unwrap());
    let key = format!("{} {} {language}", request.method(), request.uri());
    let known = RECORDING.answers.get(key.trim()).and_then(|all| all.range(..=writes).next_back());
    let Some((_, Answer { status, at, body })) = known else {
        eprintln!("This request is not in the recording: {key}");
        return StatusCode::IM_A_TEAPOT.into_response();
    };
    let headers = AppendHeaders(at.iter().map(|at| ("x-page-generated", at.as_str())));
    (StatusCode::from_u16(*status).unwrap(), headers, Json(body)).into_response()
}
