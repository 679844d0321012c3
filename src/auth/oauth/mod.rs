//! OAuth 2.1 for agents: who the client is, and the tokens of its grant.

pub mod clients;
mod document;
pub mod grants;

/// Whether a client's `resource` means this endpoint.
pub fn is_own_resource(given: &str, endpoint: &str) -> bool {
    given.trim_end_matches('/').eq_ignore_ascii_case(endpoint)
}
