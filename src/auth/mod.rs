//! Who is calling: agents by bearer token, operators by password or passkey, and session.

pub mod agents;
pub mod asker;
mod challenges;
pub mod oauth;
pub mod operators;
pub mod passkeys;
mod password;
pub mod people;
mod per_address;
pub mod sessions;
pub mod sign_in;
mod throttle;
mod tokens;

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;

pub use agents::Agent;
pub use challenges::Challenges;
pub use operators::{Operator, Role};
pub use password::MIN_PASSWORD_CHARS;
pub use per_address::PerAddress;
pub use throttle::Throttle;
pub use tokens::Tokens;

use crate::domain::{Problem, Result, say};

/// The token of an `Authorization: Bearer` header.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Names appear in the audit log and on pages, so they are kept plain.
fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_plain = |c: char| c.is_alphanumeric() || " .-_@+".contains(c);
    let is_valid = (1..=64).contains(&name.chars().count())
        && name.chars().all(is_plain)
        && crate::domain::visible(name) == name;
    is_valid.then_some(name).ok_or_else(|| Problem::invalid(say!(name_rule)))
}
