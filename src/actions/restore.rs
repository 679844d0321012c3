//! The first start from a backup. What was open in it may have run since, and must not run twice.

use super::life::Trigger;
use super::store::stored_as_open;
use super::transition::apply;
use super::{Store, approvals, pause};
use crate::audit::{Actor, Entry, Kind};
use crate::domain::{Code, Problem, Result, say};
use crate::{db, nudges};

impl Store {
    pub async fn resume_from_backup(&self) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        if !db::take_backup_mark(tx.db()).await? {
            return Ok(());
        }
        tx.record(Entry::new(Kind::Restored, Actor::Server, say!(started_from_a_backup))).await?;
        // Also those that are overdue by now: they were not when the backup was made.
        for mut action in stored_as_open(tx.db()).await? {
            let is_overdue = action.state != action.stored_state;
            if action.state.is_waiting() {
                approvals::remove(tx.db(), &mut action, None).await?;
            }
            action.may_have_run = true;
            let problem = Problem::new(Code::UnknownOutcome, say!(may_have_run));
            apply(
                &mut tx,
                &mut action,
                Trigger::Restore { is_overdue },
                Actor::Server,
                Some(problem),
            )
            .await?;
        }
        nudges::letters::close_all(&mut tx, true).await?;
        nudges::stop_all(&mut tx, None, Actor::Server).await?;
        // Whoever was shut out since the backup, or whatever was paused, is back.
        pause::switch(&mut tx, true, Actor::Server).await?;
        tracing::warn!("restored from a backup; changes are paused until an admin resumes them");
        tx.commit().await
    }
}
