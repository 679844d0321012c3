//! One record, and its place in the hash chain. Stored hashes rest on this exact form.

use serde_json::{Value, json};

use crate::clock::Millis;
use crate::domain::{Text, token};

#[derive(sqlx::FromRow)]
pub struct Record {
    pub id: i64,
    pub at: Millis,
    pub kind: String,
    pub actor: String,
    pub action_id: Option<String>,
    pub tool: Option<String>,
    pub event: Option<String>,
    pub detail: String,
    pub hash: String,
    pub(super) message: Option<Text>,
}

impl Record {
    /// The hash covers only `detail`, so a message counts only if it says the same.
    pub fn words(&self) -> Text {
        let message = self.message.clone().filter(|message| message.to_string() == self.detail);
        message.unwrap_or_else(|| self.detail.clone().into())
    }

    pub fn hash_after(&self, previous: &str) -> String {
        token::digest(format!("{previous}{}", self.content()))
    }

    /// With its line break.
    pub fn line(&self) -> String {
        let mut line = self.content();
        line["hash"] = self.hash.as_str().into();
        format!("{line}\n")
    }

    fn content(&self) -> Value {
        json!({
            "id": self.id,
            "ts": format!("{:.3}", self.at.timestamp()),
            "event": self.kind,
            "actor": self.actor,
            "pending_action_id": self.action_id,
            "tool": self.tool,
            "event_slug": self.event,
            "detail": self.detail,
        })
    }
}
