//! A nudge or a letter can outlast the policy under which it was approved, so today's is asked again.

use super::{Nudge, Nudges};
use crate::domain::{Class, Origin, Problem, Result, Text, Toolset, say};
use crate::plan::{Part, Plan};
use crate::policy::Policy;

impl Nudges {
    pub(super) async fn permit(&self, policy: &Policy, nudge: &Nudge) -> Result<()> {
        let part = Part {
            origin: Some(Origin {
                tool: "send_lifecycle_nudge".to_owned(),
                toolset: Toolset::Nudges,
                class: Class::HighRisk,
            }),
            effects: nudge.terms.judged_effects(),
            ..Part::new(nudge.terms.criteria.event.clone(), Text::default())
        };
        self.permit_plan(policy, &nudge.id, &Plan::from(part)).await
    }

    /// Fails if policy now refuses it, or asks for more than action `id` was approved with.
    pub(super) async fn permit_plan(&self, policy: &Policy, id: &str, plan: &Plan) -> Result<()> {
        let approval = sqlx::query!(
            r#"SELECT agent_name, iif(why_ask = '[]', 0, approvals_needed) AS "approvals!: u8",
               needs_passkey FROM actions WHERE id = ?"#,
            id
        );
        let action = approval.fetch_one(self.db()).await?;
        let case = policy.case(plan, &action.agent_name)?;
        // Whether the event is a draft was asked when the action ran.
        let reason = plan.parts.iter().find_map(|part| case.reason_for(part, true));
        let lacks_passkey = case.needs_passkey() && !action.needs_passkey;
        match reason.filter(|_| case.approvals() > action.approvals || lacks_passkey) {
            Some(reason) => Err(Problem::not_allowed(say!(nudge_needs_more_approval, reason))),
            None => Ok(()),
        }
    }
}
