//! An approver's edit gives a waiting action a new plan. It keeps its id, which the agent follows.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;

use super::life::Trigger;
use super::repeats::unknown_twin;
use super::store::load;
use super::submit::{Proposal, require_still_allowed};
use super::transition::apply_saying;
use super::{Action, Actions, Store, approvals, search};
use crate::audit::Actor;
use crate::auth::Agent;
use crate::domain::{OrderCode, Problem, Result, Text, say};
use crate::plan::Plan;

/// An agent's call, with what approvers have made of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EditedCall {
    pub arguments: Value,
    /// Orders that the call covers without naming them, and that are to be left alone.
    pub left_out: BTreeSet<OrderCode>,
}

impl Store {
    /// `None` if a person asked for it on a page, or if its call is no longer stored.
    pub async fn current_call(&self, action: &Action) -> Result<Option<EditedCall>> {
        let stored = sqlx::query!(
            r#"SELECT arguments AS "arguments: Json<Value>",
                 edited_call AS "edited: Json<EditedCall>" FROM plans WHERE action_id = ?"#,
            action.id
        );
        let Some(row) = stored.fetch_optional(self.db()).await? else { return Ok(None) };
        let own = |Json(arguments)| EditedCall { arguments, left_out: BTreeSet::new() };
        Ok(row.edited.map(|Json(call)| call).or(row.arguments.map(own)))
    }

    /// For an action that plans an edited one again.
    pub async fn keep_edits(&self, id: &str, call: &EditedCall) -> Result<()> {
        let keep =
            sqlx::query!("UPDATE plans SET edited_call = ? WHERE action_id = ?", Json(call), id);
        keep.execute(self.db()).await?;
        Ok(())
    }
}

impl Actions {
    /// `seen` is the action as the editor saw it, and `changes` says what they changed.
    pub async fn replace_plan(
        &self,
        (seen, agent): (&Action, &Agent),
        (call, plan): (&EditedCall, Plan),
        editor: Actor<'_>,
        changes: Vec<Text>,
    ) -> Result<()> {
        let Proposal { plan, drafts } = self.propose(agent, plan).await?;
        let mut tx = self.store.audit.begin().await?;
        self.shop.require(tx.db()).await?;
        let mut action = load(tx.db(), &seen.id).await?;
        if action.plan_digest != seen.plan_digest {
            return Err(Problem::conflict(say!(not_the_plan_shown)));
        }
        require_still_allowed(tx.db(), agent, &plan).await?;
        let (mut decision, _) = self.judge(tx.db(), agent, &plan, drafts).await?;
        let twin = unknown_twin(tx.db(), &action).await?;
        decision.reasons.extend(twin.map(|id| say!(same_call_is_unknown, id)));
        // Whoever edits has not yet seen what comes of it.
        decision.reasons.push(say!(reason_edited));
        let (json, digest) = plan.freeze()?;
        let replace = sqlx::query!(
            "UPDATE plans SET plan = ?, edited_call = ? WHERE action_id = ?",
            json,
            Json(call),
            action.id
        );
        replace.execute(tx.db()).await?;
        approvals::remove(tx.db(), &mut action, None).await?;
        let before = action.headline.summary.clone();
        self.fill_in(&mut action, (&plan, digest), decision);
        search::reindex(tx.db(), &action, Some(&plan)).await?;
        let detail = say!(edit_record, changes = Text::join(&changes, " "), before)
            + " "
            + say!(edit_record_after, after = plan.summary);
        action.comment = None;
        action.edits.extend(changes);
        apply_saying(&mut tx, &mut action, Trigger::Edit, editor, None, detail).await?;
        tx.commit().await
    }
}
