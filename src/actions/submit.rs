//! Taking a write call in: repeats, policy, and the first state.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use sqlx::SqliteConnection;
use sqlx::types::Json;
use tokio::time::Instant;

use super::life::Trigger;
use super::remainder::{finished_already, finisher_of, reasons_to_ask};
use super::repeats::{by_request_id, remember_request, repeat_of, unknown_twin, waiting_twin};
use super::store::load;
use super::transition::apply;
use super::{
    Action, Actions, Headline, IfResent, State, differences, search, successors, unanswered,
};
use crate::audit::{Actor, Tx};
use crate::auth::{Agent, agents};
use crate::clock;
use crate::domain::{Channel, Code, EventSlug, Problem, Result, Text, say, token};
use crate::nudges;
use crate::plan::Plan;
use crate::policy::usage::{self, Meter};
use crate::policy::{Circumstances, Decision};

const MOST_OPEN: i64 = 50;

/// One call of a write tool.
pub struct Call {
    pub agent: Agent,
    pub tool: &'static str,
    /// As the agent named it, until a plan says better.
    pub event: String,
    /// `None` if a person asked on a page.
    pub arguments: Option<serde_json::Value>,
    /// Of the tool and its arguments.
    pub digest: String,
    pub reason: Option<String>,
    pub request_id: Option<String>,
    pub if_resent: IfResent,
}

/// A plan, with what policy needs from pretix.
pub(super) struct Proposal {
    pub plan: Plan,
    pub drafts: HashSet<EventSlug>,
}

impl Actions {
    /// Returns the action's id. Planning that outlasts the deadline goes on in the background.
    pub async fn submit(
        self: &Arc<Self>,
        call: Call,
        planning: impl Future<Output = Result<Plan>> + Send + 'static,
        deadline: Instant,
    ) -> Result<String> {
        let mut tx = self.store.audit.begin().await?;
        if let Some(id) = repeat_of(tx.db(), &call).await? {
            tx.commit().await?;
            return Ok(id);
        }
        drop(tx);
        let (this, agent) = (Arc::clone(self), call.agent.clone());
        let mut proposing = Box::pin(async move { this.propose(&agent, planning.await?).await });
        if let Ok(proposal) = tokio::time::timeout_at(deadline, &mut proposing).await {
            return match proposal {
                Ok(proposal) => self.admit(&call, proposal).await,
                // A twin of this call may have run meanwhile, and spoilt the planning.
                Err(problem) => self.earlier_twin(&call).await?.ok_or(problem),
            };
        }
        let mut tx = self.store.audit.begin().await?;
        if let Some(id) = repeat_of(tx.db(), &call).await? {
            tx.commit().await?;
            return Ok(id);
        }
        refuse_if_crowded(tx.db(), &call.agent).await?;
        let id = insert(&mut tx, &call).await?.id;
        tx.commit().await?;
        let (this, planned_id) = (Arc::clone(self), id.clone());
        tokio::spawn(async move {
            let proposal = tokio::select! {
                proposal = proposing => proposal,
                problem = this.store.keep_planning(&planned_id) => Err(problem),
            };
            this.admit_late(&call, &planned_id, proposal).await
        });
        Ok(id)
    }

    /// Why the plan would wait for a person. Stores nothing.
    pub async fn assess(&self, agent: &Agent, plan: Plan) -> Result<(Plan, Vec<Text>)> {
        let Proposal { plan, drafts } = self.propose(agent, plan).await?;
        let mut db = self.store.db().acquire().await?;
        let (decision, _) = self.judge(&mut db, agent, &plan, drafts).await?;
        Ok((plan, decision.reasons))
    }

    pub(super) async fn propose(&self, agent: &Agent, plan: Plan) -> Result<Proposal> {
        plan.size().require_within_limits()?;
        for scope in plan.scopes() {
            self.policy.require_scope(scope, &agent.limits)?;
        }
        if plan.has_letters() {
            nudges::require_granted(&agent.limits, Channel::Email)?;
        }
        let case = self.policy.case(&plan, &agent.name)?;
        let spared = plan.parts.iter().filter(|part| case.spares_drafts(part));
        let mut drafts = HashSet::new();
        for slug in spared.filter_map(|part| part.scope.slug()).collect::<HashSet<_>>() {
            if !plan.has_seen_as_real(slug) && !self.reader.is_real(slug).await? {
                drafts.insert(slug.clone());
            }
        }
        Ok(Proposal { plan, drafts })
    }

    async fn admit(&self, call: &Call, proposal: Proposal) -> Result<String> {
        let mut tx = self.store.audit.begin().await?;
        let earlier = match repeat_of(tx.db(), call).await? {
            Some(id) => Some(id),
            None => waiting_twin(&mut tx, call, &proposal.plan).await?,
        };
        let id = match earlier {
            Some(id) => id,
            None => {
                let action = insert(&mut tx, call).await?;
                self.place(&mut tx, call, action, proposal).await?
            }
        };
        tx.commit().await?;
        Ok(id)
    }

    async fn admit_late(&self, call: &Call, id: &str, proposal: Result<Proposal>) -> Result<()> {
        let placed = async {
            let proposal = proposal?;
            let mut tx = self.store.audit.begin().await?;
            let action = load(tx.db(), id).await?;
            if action.state == State::Planning {
                self.place(&mut tx, call, action, proposal).await?;
            }
            tx.commit().await
        };
        let Err(problem) = placed.await else { return Ok(()) };
        let mut tx = self.store.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        if action.state == State::Planning {
            apply(&mut tx, &mut action, Trigger::FailPlanning, Actor::Server, Some(problem))
                .await?;
        }
        tx.commit().await
    }

    /// Gives a planning action its plan, and sends it to the inbox or to the runner.
    async fn place(
        &self,
        tx: &mut Tx<'_>,
        call: &Call,
        mut action: Action,
        Proposal { plan, drafts }: Proposal,
    ) -> Result<String> {
        self.shop.require(tx.db()).await?;
        require_still_allowed(tx.db(), &call.agent, &plan).await?;
        if let Some(id) = &plan.finishes
            && let Some(finisher) = finisher_of(tx.db(), id).await?
        {
            return Err(finished_already(id, &finisher));
        }
        if let Some(id) = &plan.repeats {
            if let Some(repeat) = successors::repeat_of(tx.db(), id, &action.id).await? {
                return Err(Problem::conflict(say!(planned_again_already, id = repeat)));
            }
            action.edits = load(tx.db(), id).await?.edits;
        }
        action.repeats = match &plan.repeats {
            Some(id) => Some(id.clone()),
            None => successors::same_call_that_did_not_run(tx.db(), call).await?,
        };
        if let Some(id) = &action.repeats {
            differences::clear_from_inbox(tx.db(), id).await?;
        }
        action.finishes.clone_from(&plan.finishes);
        action.undoes.clone_from(&plan.undoes);
        let (mut decision, demand) = self.judge(tx.db(), &call.agent, &plan, drafts).await?;
        if let Some(id) = unknown_twin(tx.db(), &action).await? {
            decision.reasons.push(say!(same_call_is_unknown, id));
        }
        let (json, digest) = plan.freeze()?;
        let insert = sqlx::query!(
            "INSERT INTO plans (action_id, plan, arguments) VALUES (?, ?, ?)",
            action.id,
            json,
            call.arguments.as_ref().map(Json)
        );
        insert.execute(tx.db()).await?;
        self.fill_in(&mut action, (&plan, digest), decision);
        search::reindex(tx.db(), &action, Some(&plan)).await?;
        if action.needed_approval() {
            refuse_if_crowded(tx.db(), &call.agent).await?;
        } else {
            // In the transaction that read the meters, so that parallel calls cannot overspend.
            for (meter, amount) in demand {
                usage::spend(tx.db(), &call.agent.id, (&meter, amount), Some(&action.id)).await?;
            }
        }
        let trigger = Trigger::Plan { needs_approval: action.needed_approval() };
        apply(tx, &mut action, trigger, call.agent.actor(), None).await?;
        Ok(action.id)
    }

    /// Sets all that follows from a plan and from the policy's view of it.
    pub(super) fn fill_in(
        &self,
        action: &mut Action,
        (plan, digest): (&Plan, String),
        Decision { reasons, approvals, needs_passkey, rules }: Decision,
    ) {
        if let Some(part) = plan.parts.first() {
            action.event = part.scope.key().to_owned();
        }
        action.events = Json(plan.scopes().iter().map(|scope| scope.key().to_owned()).collect());
        action.plan_digest = digest;
        action.headline = Json(Headline::from(plan));
        (action.why_ask, action.approvals_needed, action.rules) =
            (Json(reasons), approvals, Json(rules));
        action.needs_passkey = needs_passkey;
        action.expires_at = clock::now().plus(self.store.lifetimes.to_decide());
    }

    async fn earlier_twin(&self, call: &Call) -> Result<Option<String>> {
        let db = &mut *self.store.db().acquire().await?;
        Ok(by_request_id(db, call).await?.or(unanswered::first_of(db, call).await?))
    }

    /// The decision, and what running the plan unasked would use.
    pub(super) async fn judge(
        &self,
        db: &mut SqliteConnection,
        agent: &Agent,
        plan: &Plan,
        drafts: HashSet<EventSlug>,
    ) -> Result<(Decision, BTreeMap<Meter, i64>)> {
        let case = self.policy.case(plan, &agent.name)?;
        let demand = case.demand(&drafts);
        let mut circumstances = Circumstances { drafts, ..Default::default() };
        for meter in demand.keys() {
            circumstances.used.insert(meter.clone(), usage::used(db, &agent.id, meter).await?);
        }
        let mut decision = case.decide(&circumstances);
        if let Some(id) = &plan.finishes {
            decision.reasons.extend(reasons_to_ask(db, id, agent).await?);
        }
        decision.reasons.extend(plan.repeats.as_ref().map(|_| say!(reason_planned_again)));
        Ok((decision, demand))
    }
}

/// While its call was being planned, the agent may have been revoked or given narrower limits.
pub(super) async fn require_still_allowed(
    db: &mut SqliteConnection,
    agent: &Agent,
    plan: &Plan,
) -> Result<()> {
    if agents::is_revoked(db, &agent.id).await? {
        return Err(Problem::not_allowed(say!(agent_is_revoked)));
    }
    match agents::limits_now(db, &agent.id).await? {
        Some(now) if !now.cover(&agent.limits) && !plan.is_within(&now) => {
            Err(Problem::not_allowed(say!(limits_changed_meanwhile)))
        }
        _ => Ok(()),
    }
}

async fn insert(tx: &mut Tx<'_>, call: &Call) -> Result<Action> {
    let id = token::random_code(12)?.to_ascii_lowercase();
    let headline = Headline { summary: say!(preparing, tool = call.tool), ..Default::default() };
    sqlx::query!(
        "INSERT INTO actions (id, agent_id, agent_name, tool, event, state, call_digest,
             plan_digest, headline, agent_reason, why_ask, created_at, updated_at, expires_at,
             events) VALUES (?1, ?2, ?3, ?4, ?5, 'planning', ?6, '', ?7, ?8, '[]', ?9, ?9, ?10,
             json_array(?5))",
        id,
        call.agent.id,
        call.agent.name,
        call.tool,
        call.event,
        call.digest,
        Json(headline),
        call.reason,
        clock::now(),
        clock::now().plus(super::planning::LEASE)
    )
    .execute(tx.db())
    .await?;
    remember_request(tx.db(), call, &id).await?;
    unanswered::expect_answer(tx.db(), call, &id).await?;
    load(tx.db(), &id).await
}

async fn refuse_if_crowded(db: &mut SqliteConnection, agent: &Agent) -> Result<()> {
    let waiting = sqlx::query_scalar!(
        "SELECT count(*) FROM actions
         WHERE agent_id = ? AND state IN ('pending', 'approved') AND expires_at > ?",
        agent.id,
        clock::now(),
    );
    if waiting.fetch_one(db).await? < MOST_OPEN {
        return Ok(());
    }
    Err(Problem::new(Code::LimitReached, say!(too_many_open_actions, most_open = MOST_OPEN))
        .next("Wait for decisions, or withdraw some with withdraw_pending_action."))
}
