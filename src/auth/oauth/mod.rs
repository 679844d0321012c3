//! OAuth 2.1 for agents: who the client is, and the tokens of its grant.

pub mod clients;
pub mod connections;
mod document;
pub mod grants;

use crate::domain::ToolList;

/// Whether a client's `resource` means one of this server's endpoints. A grant opens them all.
pub fn is_own_resource(given: &str, public_url: &str) -> bool {
    let mut endpoints = ToolList::EACH.iter().map(|list| public_url.to_owned() + list.path());
    endpoints.any(|endpoint| given.trim_end_matches('/').eq_ignore_ascii_case(&endpoint))
}
