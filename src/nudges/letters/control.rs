//! Stopping an action's letters, and trying again those that did not leave.

use super::queue::tell_operators;
use crate::audit::{Actor, Entry, Kind, Tx};
use crate::clock::{self, Millis};
use crate::domain::{Problem, Result, Text, say};

/// Ends those that were queued up to that time. Returns how many, and whether one was owed.
pub(super) async fn skip_all(
    tx: &mut Tx<'_>,
    id: &str,
    why: &Text,
    up_to: Millis,
) -> Result<(usize, bool)> {
    let skip = sqlx::query_scalar!(
        "UPDATE letters SET state = 'skipped', reason = ?
         WHERE action_id = ? AND state = 'queued' AND queued_at <= ? RETURNING is_owed",
        why,
        id,
        up_to
    );
    let owed: Vec<bool> = skip.fetch_all(tx.db()).await?;
    Ok((owed.len(), owed.contains(&true)))
}

/// Returns false if the action had nothing left to send.
pub async fn stop(tx: &mut Tx<'_>, id: &str, actor: Actor<'_>) -> Result<bool> {
    let stopping = sqlx::query!(
        "UPDATE mailings SET is_stopped = true, problem = NULL WHERE action_id = ?1
           AND (EXISTS (SELECT * FROM letters WHERE action_id = ?1 AND state IN ('queued', 'sending'))
             OR (SELECT state = 'executing' FROM actions WHERE id = ?1))",
        id
    );
    if stopping.execute(tx.db()).await?.rows_affected() == 0 {
        return Ok(false);
    }
    let why = say!(letter_was_stopped);
    let (unsent, is_owed) = skip_all(tx, id, &why, clock::now()).await?;
    if unsent > 0 {
        record(tx, id, Entry::new(Kind::MailStopped, actor, say!(letters_stopped, unsent))).await?;
    }
    if is_owed {
        tell_operators(tx, id, why).await?;
    }
    Ok(true)
}

/// Those of one agent, or of all.
pub async fn stop_all(tx: &mut Tx<'_>, agent_id: Option<&str>, actor: Actor<'_>) -> Result<()> {
    let own = sqlx::query_scalar!(
        "SELECT id FROM mailings JOIN actions ON id = action_id
         WHERE NOT is_stopped AND agent_id = coalesce(?, agent_id)",
        agent_id
    );
    let own: Vec<String> = own.fetch_all(tx.db()).await?;
    for id in own {
        stop(tx, &id, actor).await?;
    }
    Ok(())
}

/// Nothing that is on record can be tried again. In a backup, what waited may have left since.
pub async fn close_all(tx: &mut Tx<'_>, is_backup: bool) -> Result<()> {
    sqlx::query!("UPDATE mailings SET is_closed = true").execute(tx.db()).await?;
    let reason = say!(letter_may_have_left);
    let doubt = sqlx::query_scalar!(
        "UPDATE letters SET state = 'unknown', reason = ? WHERE state = 'queued' AND ?
         RETURNING action_id",
        reason,
        is_backup
    );
    let actions: Vec<String> = doubt.fetch_all(tx.db()).await?;
    for id in std::collections::BTreeSet::from_iter(actions) {
        tell_operators(tx, &id, reason.clone()).await?;
    }
    Ok(())
}

/// Queues anew the owed letters that have certainly not left.
pub async fn retry(tx: &mut Tx<'_>, id: &str, actor: Actor<'_>) -> Result<()> {
    let again = sqlx::query!(
        "UPDATE letters SET state = 'queued', reason = NULL, attempts = 0, queued_at = ?2, due_at = ?2
         WHERE action_id = ?1 AND is_owed AND state IN ('failed', 'skipped')
           AND (SELECT NOT is_closed AND NOT is_purged FROM mailings JOIN actions ON id = action_id
             WHERE id = ?1)",
        id,
        clock::now()
    );
    let count = again.execute(tx.db()).await?.rows_affected();
    if count == 0 {
        return Err(Problem::conflict(say!(no_letter_to_retry)));
    }
    let resume = sqlx::query!("UPDATE mailings SET is_stopped = false WHERE action_id = ?", id);
    resume.execute(tx.db()).await?;
    record(tx, id, Entry::new(Kind::MailRetried, actor, say!(letters_retried, count))).await
}

pub(super) async fn record(tx: &mut Tx<'_>, id: &str, entry: Entry<'_>) -> Result<()> {
    let event = sqlx::query_scalar!("SELECT event FROM actions WHERE id = ?", id);
    let event: String = event.fetch_one(tx.db()).await?;
    tx.record(Entry { action_id: Some(id), event: Some(&event), ..entry }).await
}
