//! A nudge can outlast the policy under which it was approved, so today's is asked again.

use super::{Nudge, Nudges};
use crate::domain::{Class, Origin, Problem, Result, Text, Toolset, say};
use crate::plan::{Part, Plan};
use crate::policy::Policy;

impl Nudges {
    /// Fails if policy now refuses it, or asks more people than approved it.
    pub(super) async fn permit(&self, policy: &Policy, nudge: &Nudge) -> Result<()> {
        let approval = sqlx::query!(
            r#"SELECT agent_name, iif(why_ask = '[]', 0, approvals_needed) AS "approvals!: u8"
             FROM actions WHERE id = ?"#,
            nudge.id
        );
        let action = approval.fetch_one(self.db()).await?;
        let part = Part {
            origin: Some(Origin {
                tool: "send_lifecycle_nudge".to_owned(),
                toolset: Toolset::Nudges,
                class: Class::HighRisk,
            }),
            effects: nudge.terms.judged_effects(),
            ..Part::new(nudge.terms.criteria.event.clone(), Text::default())
        };
        let plan = Plan::from(part);
        let case = policy.case(&plan, &action.agent_name)?;
        let reason = plan.parts.iter().find_map(|part| case.reason_for(part, false));
        match reason.filter(|_| case.approvals() > action.approvals) {
            Some(reason) => Err(Problem::not_allowed(say!(nudge_needs_more_approval, reason))),
            None => Ok(()),
        }
    }
}
