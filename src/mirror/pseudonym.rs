//! Keyed hashes that tell buyers apart without naming them.

use crate::db::{self, Db};
use crate::domain::{Personal, Pseudonym, Result, token};

#[derive(Clone)]
pub struct Pseudonyms(String);

impl Pseudonyms {
    pub(super) async fn load(db: &Db) -> Result<Self> {
        Ok(Self(db::key(db, "pseudonyms").await?))
    }

    /// Of an email address or a phone number; `None` if there is none.
    pub fn of(&self, contact: &Personal) -> Option<Pseudonym> {
        let contact = contact.reveal().trim().to_lowercase();
        let hash = token::sign(&self.0, &contact);
        let start = hash.first_chunk().filter(|_| !contact.is_empty())?;
        Some(Pseudonym(i64::from_be_bytes(*start)))
    }
}
