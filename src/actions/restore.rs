//! The first start from a backup. What was open in it may have run since, and must not run twice.

use sqlx::types::Json;

use super::store::{OPEN, select};
use super::transition::{conclude, transition};
use super::{Action, State, Store, pause};
use crate::audit::{Actor, Entry, Kind};
use crate::domain::{Code, Problem, Result};
use crate::{db, nudges};

const DOUBT: &str =
    "The database was restored from a backup, so this may have run already. Check in pretix.";

impl Store {
    pub async fn resume_from_backup(&self) -> Result<()> {
        let mut tx = self.audit.begin().await?;
        if !db::take_backup_mark(tx.db()).await? {
            return Ok(());
        }
        tx.record(Entry::new(Kind::Restored, Actor::Server, "Started from a backup.")).await?;
        let mut open = select("*");
        for mut action in open.push(OPEN).build_query_as::<Action>().fetch_all(tx.db()).await? {
            let problem = Problem::new(Code::UnknownOutcome, DOUBT);
            if action.state == State::Executing {
                conclude(&mut tx, action, State::Unknown, Some(problem)).await?;
            } else if action.state.is_waiting() {
                let from = std::mem::replace(&mut action.state, State::Pending);
                (action.decided_by, action.first_approver) = (None, None);
                action.problem = Some(Json(problem));
                transition(&mut tx, from, &action, Kind::Restored, Actor::Server).await?;
            }
        }
        nudges::stop_all(&mut tx, None, Actor::Server).await?;
        // Whoever was shut out since the backup, or whatever was paused, is back.
        pause::switch(&mut tx, true, Actor::Server).await?;
        tracing::warn!("restored from a backup; changes are paused until an admin resumes them");
        tx.commit().await
    }
}
