//! What every HTTP client that leaves this machine starts from.

use reqwest::{Client, ClientBuilder, redirect};

/// Follows no redirect: one can lead to an address that nobody checked, and it turns a POST into
/// a GET, whose 200 would look like success.
pub fn client() -> ClientBuilder {
    Client::builder().redirect(redirect::Policy::none()).user_agent("pretix-mcp")
}
