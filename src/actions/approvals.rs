//! Who has approved an action, and whether they still may.

use serde::Deserialize;
use sqlx::SqliteConnection;

use super::store::stored_as_open;
use super::{Action, Actions, State};
use crate::audit::Actor;
use crate::auth::{Role, operators};
use crate::clock;
use crate::domain::Result;

#[derive(Clone, Deserialize)]
pub struct Approval {
    pub actor: String,
    /// `None` for the shell.
    operator_id: Option<i64>,
    plan_digest: String,
    pub comment: Option<String>,
}

impl Approval {
    pub fn is_by_operator(&self) -> bool {
        self.operator_id.is_some()
    }
}

impl Action {
    pub fn is_approved_by(&self, actor: Actor<'_>) -> bool {
        self.approvals.iter().any(|approval| approval.actor == actor.to_string())
    }
}

impl Actions {
    /// A rule may have come after the proposal. An approval without a passkey would then be in vain.
    pub async fn follow_passkey_rules(&self) -> Result<()> {
        if self.policy.file.passkey_rule().is_none() {
            return Ok(());
        }
        let waiting = stored_as_open(self.store.db()).await?.into_iter();
        for action in waiting.filter(|it| it.state == State::Pending && !it.needs_passkey) {
            let plan = self.store.plan_or_none(&action).await?;
            if self.policy.case(&plan, &action.agent_name).is_ok_and(|case| case.needs_passkey()) {
                let tighten = sqlx::query!(
                    "UPDATE actions SET needs_passkey = true
                     WHERE id = ?1 AND NOT EXISTS (SELECT * FROM approvals WHERE action_id = ?1)",
                    action.id
                );
                tighten.execute(self.store.db()).await?;
            }
        }
        Ok(())
    }
}

pub(super) async fn add(
    db: &mut SqliteConnection,
    action: &Action,
    actor: Actor<'_>,
    comment: Option<String>,
) -> Result<()> {
    let insert = sqlx::query!(
        "INSERT INTO approvals (action_id, actor, operator_id, plan_digest, comment, at)
         VALUES (?1, ?2,
             iif(?2 = 'shell', NULL,
             coalesce((SELECT id FROM operators WHERE 'operator:' || name = ?2), 0)), ?3, ?4, ?5)",
        action.id,
        actor.to_string(),
        action.plan_digest,
        comment,
        clock::now()
    );
    insert.execute(db).await?;
    Ok(())
}

/// That of one actor, or else all.
pub(super) async fn remove(
    db: &mut SqliteConnection,
    action: &mut Action,
    actor: Option<&str>,
) -> Result<()> {
    let delete = sqlx::query!(
        "DELETE FROM approvals WHERE action_id = ? AND actor = coalesce(?, actor)",
        action.id,
        actor
    );
    delete.execute(db).await?;
    action.approvals.retain(|approval| actor.is_some_and(|actor| actor != approval.actor));
    action.decided_by = None;
    Ok(())
}

/// The actors whose approval no longer counts.
pub(super) async fn lapsed(db: &mut SqliteConnection, action: &Action) -> Result<Vec<String>> {
    let mut lapsed = Vec::new();
    for approval in action.approvals.iter() {
        let has_right = match approval.operator_id {
            Some(id) => may_decide(db, id, action).await?,
            None => true,
        };
        if !has_right || approval.plan_digest != action.plan_digest {
            lapsed.push(approval.actor.clone());
        }
    }
    Ok(lapsed)
}

pub(super) async fn may_decide(
    db: &mut SqliteConnection,
    operator_id: i64,
    action: &Action,
) -> Result<bool> {
    let operator = operators::find(db, operator_id).await?;
    Ok(operator.and_then(|operator| operator.role_on(&action.events)) >= Some(Role::Approver))
}
