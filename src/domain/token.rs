//! Random tokens and digests.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

use super::{Problem, Result};

/// Without the characters that are easily mistaken for one another.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

/// Five bits a character.
pub fn random_code(length: usize) -> Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(Problem::internal)?;
    Ok(spell(&bytes))
}

/// One character for each byte.
pub fn spell(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

pub fn random_secret() -> Result<String> {
    Ok(random_code(48)?.to_ascii_lowercase())
}

/// SHA-256, in hex.
pub fn digest(data: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(data))
}

/// HMAC-SHA-256.
pub fn sign(key: &str, message: &str) -> Vec<u8> {
    // HMAC takes a key of any length, so this cannot fail.
    Hmac::<Sha256>::new_from_slice(key.as_bytes())
        .map(|mac| mac.chain_update(message).finalize().into_bytes().to_vec())
        .unwrap_or_default()
}

pub fn hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

/// A digest that does not depend on the order of keys.
pub fn digest_json(value: &serde_json::Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    digest(sorted.to_string())
}

pub fn same_secret(a: &str, b: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(a.as_bytes(), b.as_bytes()).into()
}
