//! An action whose outcome differs from its preview stays in the inbox until a person has seen it.
//! A letter that did not leave sets the same flag, as does an approved action that could not run.

use sqlx::SqliteConnection;
use sqlx::types::Json;

use super::Store;
use super::store::load;
use crate::audit::{Actor, Kind};
use crate::domain::{Result, Text, say};

pub(super) async fn record(
    db: &mut SqliteConnection,
    id: &str,
    differences: &[Text],
) -> Result<()> {
    if !differences.is_empty() {
        tracing::warn!(action = id, "pretix differs from the preview");
        sqlx::query!(
            "UPDATE actions SET differences = ?, has_unseen_differences = true WHERE id = ?",
            Json(differences),
            id
        )
        .execute(db)
        .await?;
    }
    Ok(())
}

pub(super) async fn keep_in_inbox(db: &mut SqliteConnection, id: &str) -> Result<()> {
    let keep = sqlx::query!("UPDATE actions SET has_unseen_differences = true WHERE id = ?", id);
    keep.execute(db).await?;
    Ok(())
}

pub(super) async fn clear_from_inbox(db: &mut SqliteConnection, id: &str) -> Result<()> {
    let clear = sqlx::query!("UPDATE actions SET has_unseen_differences = false WHERE id = ?", id);
    clear.execute(db).await?;
    Ok(())
}

impl Store {
    pub async fn mark_differences_seen(&self, id: &str, actor: Actor<'_>) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        let action = load(tx.db(), id).await?;
        if action.has_unseen_differences {
            clear_from_inbox(tx.db(), &action.id).await?;
            let what = match action.differences.is_empty() {
                true if action.did_not_run() => say!(nothing_was_changed),
                true => say!(letters_not_all_sent),
                false => Text::join(action.differences.iter(), " "),
            };
            tx.record(action.entry(Kind::DifferencesSeen, actor, what)).await?;
        }
        tx.commit().await
    }
}
