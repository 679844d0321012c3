//! Static files, compiled into the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::page;
use crate::domain::token;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 6] = [
    ("app.css", "text/css; charset=utf-8", include_str!("../../static/app.css")),
    ("app.js", SCRIPT, include_str!("../../static/app.js")),
    ("passkey.js", SCRIPT, include_str!("../../static/passkey.js")),
    ("push.js", SCRIPT, include_str!("../../static/push.js")),
    ("push-worker.js", SCRIPT, include_str!("../../static/push-worker.js")),
    ("icon.svg", "image/svg+xml", include_str!("../../static/icon.svg")),
];

static VERSION: LazyLock<String> = LazyLock::new(|| {
    token::digest(FILES.map(|(.., content)| content).concat()).chars().take(8).collect()
});

/// Changes with the content, so browsers may keep the file for good.
pub fn url(name: &str) -> String {
    format!("/static/{name}?v={}", *VERSION)
}

pub async fn serve(Path(name): Path<String>) -> Response {
    match FILES.into_iter().find(|(known, ..)| *known == name) {
        Some((_, kind, content)) => {
            ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=31536000")], content).into_response()
        }
        None => page::not_found().await.into_response(),
    }
}
