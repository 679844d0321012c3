//! The size and shape that a message may have, checked before it is parsed.

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

pub const MOST_BYTES: usize = 4 * 1024 * 1024;
const MOST_DEPTH: usize = 32;
/// A parsed value takes far more memory than its two bytes. 5,000 orders have about 100,000.
const MOST_VALUES: usize = 250_000;
const MOST_HEADER_BYTES: usize = 512;
const MOST_ERROR_BYTES: usize = 1000;

type Refusal = (StatusCode, String);

/// The request with its body read, and the size of that.
pub async fn admit(request: Request) -> Result<(Request, usize), Refusal> {
    let too_large =
        || (StatusCode::PAYLOAD_TOO_LARGE, format!("A request has at most {MOST_BYTES} bytes."));
    let (parts, body) = request.into_parts();
    if parts
        .headers
        .iter()
        .any(|(name, value)| name.as_str().starts_with("mcp-") && value.len() > MOST_HEADER_BYTES)
    {
        return Err((
            StatusCode::BAD_REQUEST,
            format!("An Mcp-* header has at most {MOST_HEADER_BYTES} bytes."),
        ));
    }
    if parts.headers.get("content-length").and_then(|size| size.to_str().ok()?.parse().ok())
        > Some(MOST_BYTES)
    {
        return Err(too_large());
    }
    let bytes =
        to_bytes(body, MOST_BYTES).await.map_err(|error| match error
            .into_inner()
            .is::<http_body_util::LengthLimitError>(
        ) {
            true => too_large(),
            false => (
                StatusCode::REQUEST_TIMEOUT,
                "The body did not arrive within CLIENT_TIMEOUT_SECONDS.".to_owned(),
            ),
        })?;
    check_shape(&bytes).map_err(|cause| (StatusCode::BAD_REQUEST, cause))?;
    let bytes = super::loose::mend(&bytes).map_or(bytes, Bytes::from);
    let size = bytes.len();
    Ok((Request::from_parts(parts, bytes.into()), size))
}

fn check_shape(json: &[u8]) -> Result<(), String> {
    let (mut depth, mut values, mut is_in_text, mut is_escaped) = (0_usize, 0, false, false);
    for byte in json {
        // Also within text, since a list may arrive as a string.
        values += usize::from(matches!(byte, b',' | b'[' | b'{'));
        match (byte, is_in_text) {
            _ if is_escaped => is_escaped = false,
            (b'\\', true) => is_escaped = true,
            (b'"', _) => is_in_text = !is_in_text,
            (b'[' | b'{', false) if depth == MOST_DEPTH => {
                return Err(format!("A request is nested at most {MOST_DEPTH} deep."));
            }
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (values <= MOST_VALUES)
        .then_some(())
        .ok_or_else(|| format!("A request has at most {MOST_VALUES} values."))
}

#[derive(Deserialize)]
struct Failure {
    id: Option<Value>,
    error: Error,
}

#[derive(Deserialize)]
struct Error {
    code: i32,
}

/// rmcp's own errors quote what they refuse, at any length.
pub async fn without_echo(request_bytes: usize, response: Response) -> Response {
    let is_long =
        response.body().size_hint().exact().is_some_and(|size| size > MOST_ERROR_BYTES as u64);
    if !is_long || request_bytes < MOST_ERROR_BYTES / 2 {
        return response;
    }
    let (parts, body) = response.into_parts();
    let mut bytes = to_bytes(body, usize::MAX).await.unwrap_or_default();
    if let Ok(Failure { id, error }) = serde_json::from_slice(&bytes) {
        let id = id.filter(|id| id.to_string().len() < MOST_ERROR_BYTES / 2);
        let error = json!({"code": error.code, "message": "The request is not valid; the part at fault is too long to quote."});
        bytes = Bytes::from(json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string());
    }
    Response::from_parts(parts, Body::from(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_text_are_not_nesting() {
        let deep = "[".repeat(MOST_DEPTH + 1);
        assert!(check_shape(format!(r#"["\"{deep}", "\\"]"#).as_bytes()).is_ok());
        assert!(check_shape(format!(r#"["\\", {deep}"#).as_bytes()).is_err());
    }
}
