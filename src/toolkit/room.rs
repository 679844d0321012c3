//! How much an agent can read at once.

use serde::Serialize;

/// With the words on what was cut, an answer stays below 32 kB, or about 10,000 tokens.
pub const ROOM: usize = 31_000;

pub fn bytes_of(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
