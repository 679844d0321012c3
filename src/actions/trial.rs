//! What another policy would have done with the recent actions. It stores nothing.

use std::collections::{HashMap, HashSet};

use super::store::{actions_where, load_plan};
use super::{Action, Actions};
use crate::clock::{self, DAY};
use crate::domain::{Class, EventSlug, Result, Text, say};
use crate::plan::Plan;
use crate::policy::{Policy, Proposed, Replay, Ruling};

pub const TRIAL_DAYS: u32 = 30;
/// Each plan is read and judged while the admin waits.
const MOST_ACTIONS: usize = 5_000;

pub struct Trial {
    /// Newest first.
    pub actions: Vec<Tried>,
    /// There were more, and these are the newest.
    pub is_cut: bool,
}

pub struct Tried {
    pub action: Action,
    pub was: Ruling,
    pub would_be: Ruling,
    pub differs: bool,
    /// Why it would not have run.
    pub reasons: Vec<Text>,
}

impl Actions {
    pub async fn try_policy(&self, policy: &Policy) -> Result<Trial> {
        let recent = actions_where!(
            "created_at > ?2 AND plan_digest != '' AND NOT is_purged
               ORDER BY created_at DESC, number DESC LIMIT ?3",
            clock::now().minus(TRIAL_DAYS * DAY),
            MOST_ACTIONS as i64 + 1,
        );
        let mut recent = recent.fetch_all(self.store.db()).await?;
        let is_cut = recent.len() > MOST_ACTIONS;
        recent.truncate(MOST_ACTIONS);
        let (mut replay, mut is_real, mut actions) = (Replay::new(policy), HashMap::new(), vec![]);
        for action in recent.into_iter().rev() {
            let plan = load_plan(self.store.db(), &action).await?;
            let (would_be, mut reasons) = replay.judge(Proposed {
                plan: &plan,
                agent_id: &action.agent_id,
                agent_name: &action.agent_name,
                at: action.created_at,
                drafts: self.drafts_then(policy, (&action, &plan), &mut is_real).await?,
            });
            let was = Ruling::of(&action.why_ask, action.approvals_needed);
            let needs_passkey =
                policy.case(&plan, &action.agent_name).is_ok_and(|it| it.needs_passkey());
            let differs = was != would_be || needs_passkey != action.needs_passkey;
            if needs_passkey {
                reasons.push(say!(policy_asks_passkey));
            } else if action.needs_passkey && was == would_be {
                reasons.push(say!(policy_asks_no_passkey));
            }
            actions.push(Tried { action, was, would_be, differs, reasons });
        }
        actions.reverse();
        Ok(Trial { actions, is_cut })
    }

    /// Which events were drafts is not stored, and one may have been published since. So pretix is
    /// asked only if the decision of that time does not tell.
    async fn drafts_then(
        &self,
        policy: &Policy,
        (action, plan): (&Action, &Plan),
        is_real: &mut HashMap<EventSlug, bool>,
    ) -> Result<HashSet<EventSlug>> {
        let mut drafts = HashSet::new();
        let Ok(case) = policy.case(plan, &action.agent_name) else { return Ok(drafts) };
        let ran_by_default = !action.needed_approval() && action.rules.is_empty();
        for part in plan.parts.iter().filter(|part| case.spares_drafts(part)) {
            let Some(event) = part.scope.event() else { continue };
            let needs_a_draft = part.origins().any(|origin| {
                origin.class == Class::Guarded && !policy.access.auto_approve.contains(&origin.tool)
            });
            let is_draft = if ran_by_default && needs_a_draft {
                true
            } else if action.why_ask.contains(&say!(event_is_real, event = event.name)) {
                false
            } else if let Some(is_real) = is_real.get(&event.slug) {
                !is_real
            } else {
                let answer = self.reader.is_real(&event.slug).await?;
                is_real.insert(event.slug.clone(), answer);
                !answer
            };
            drafts.extend(is_draft.then(|| event.slug.clone()));
        }
        Ok(drafts)
    }
}
