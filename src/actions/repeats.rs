//! Telling a repeated call from a new one.

use sqlx::SqliteConnection;

use super::life::Trigger;
use super::store::{actions_where, load_plan};
use super::transition::apply;
use super::{Action, Call, IfResent, unanswered};
use crate::audit::{Actor, Tx};
use crate::clock;
use crate::domain::{Code, Problem, Result, say};
use crate::plan::Plan;

/// The action that this call merely repeats: by `request_id`, unanswered, or still at work.
pub(super) async fn repeat_of(db: &mut SqliteConnection, call: &Call) -> Result<Option<String>> {
    if let Some(id) = by_request_id(db, call).await? {
        return Ok(Some(id));
    }
    if call.if_resent == IfResent::GetsFirstAction
        && let Some(id) = unanswered::first_of(db, call).await?
    {
        return Ok(Some(id));
    }
    let Some(twin) = open_twin(db, call, "").await?.filter(|twin| twin.state.is_at_work()) else {
        return Ok(None);
    };
    remember_request(db, call, &twin.id).await?;
    Ok(Some(twin.id))
}

/// The same proposal, if it still waits. One that pretix has since moved away from is retired.
pub(super) async fn waiting_twin(
    tx: &mut Tx<'_>,
    call: &Call,
    plan: &Plan,
) -> Result<Option<String>> {
    let Some(mut twin) = open_twin(tx.db(), call, &plan.freeze()?.1).await? else {
        return Ok(None);
    };
    // An approver's edit outranks the agent's repeat.
    let stays = twin.state.is_at_work() || !twin.edits.is_empty();
    if stays || load_plan(tx.db(), &twin).await?.rests_on_same_facts(plan) {
        remember_request(tx.db(), call, &twin.id).await?;
        return Ok(Some(twin.id));
    }
    let problem = Problem::new(Code::Stale, say!(proposed_afresh));
    apply(tx, &mut twin, Trigger::Outdate, Actor::Server, Some(problem)).await?;
    Ok(None)
}

async fn open_twin(
    db: &mut SqliteConnection,
    call: &Call,
    plan_digest: &str,
) -> Result<Option<Action>> {
    // A request_id of its own says that a call is meant to run beside its twin.
    let twin = actions_where!(
        "agent_id = ?2 AND stored_state IN ('planning', 'pending', 'approved', 'executing')
           AND state = stored_state
           AND (call_digest = ?3 OR plan_digest != '' AND plan_digest = ?4)
           AND NOT (?5 AND state = 'executing' AND why_ask = '[]')",
        call.agent.id,
        call.digest,
        plan_digest,
        call.request_id.is_some(),
    );
    Ok(twin.fetch_optional(db).await?)
}

pub(super) async fn unknown_twin(
    db: &mut SqliteConnection,
    action: &Action,
) -> Result<Option<String>> {
    let twin = sqlx::query_scalar!(
        "SELECT id FROM actions WHERE (state = 'unknown' OR may_have_run) AND id != ?1
           AND call_digest = (SELECT call_digest FROM actions WHERE id = ?1) AND updated_at > ?2",
        action.id,
        clock::now().minus(clock::DAY)
    );
    Ok(twin.fetch_optional(db).await?)
}

pub(super) async fn by_request_id(
    db: &mut SqliteConnection,
    call: &Call,
) -> Result<Option<String>> {
    let known = sqlx::query!(
        "SELECT action_id, call_digest FROM request_ids WHERE agent_id = ? AND request_id = ?",
        call.agent.id,
        call.request_id
    )
    .fetch_optional(db)
    .await?;
    match known.map(|row| (row.action_id, row.call_digest)) {
        Some((id, digest)) if digest != call.digest => {
            Err(Problem::invalid(format!("request_id: was used for another call, action {id}."))
                .next("Use a new request_id for each different call."))
        }
        known => Ok(known.map(|(id, _)| id)),
    }
}

pub(super) async fn remember_request(
    db: &mut SqliteConnection,
    call: &Call,
    action_id: &str,
) -> Result<()> {
    if let Some(request_id) = &call.request_id {
        let insert = sqlx::query!(
            "INSERT INTO request_ids (agent_id, request_id, call_digest, action_id)
             VALUES (?, ?, ?, ?)",
            call.agent.id,
            request_id,
            call.digest,
            action_id
        );
        insert.execute(db).await?;
    }
    Ok(())
}
