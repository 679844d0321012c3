//! Judging past plans once more, in their order, with budgets that are kept in memory.

use std::collections::{HashMap, HashSet};

use super::{Circumstances, Policy, Ruling};
use crate::clock::Millis;
use crate::domain::{EventSlug, Text};
use crate::plan::Plan;

pub struct Replay<'a> {
    policy: &'a Policy,
    /// By the key of each meter, oldest first.
    spent: HashMap<String, Vec<(Millis, i64)>>,
}

/// A plan as it was once proposed.
pub struct Proposed<'a> {
    pub plan: &'a Plan,
    pub agent_id: &'a str,
    pub agent_name: &'a str,
    pub at: Millis,
    pub drafts: HashSet<EventSlug>,
}

impl Ruling {
    /// From why a person must approve, and how many must if any.
    pub fn of(reasons: &[Text], approvals: u8) -> Self {
        match (reasons, approvals) {
            ([], _) => Self::Run,
            (_, 2..) => Self::AskTwo,
            _ => Self::Ask,
        }
    }
}

impl<'a> Replay<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        Self { policy, spent: HashMap::new() }
    }

    /// The ruling, and the reasons for it unless the plan would have run.
    pub fn judge(&mut self, proposed: Proposed) -> (Ruling, Vec<Text>) {
        let Proposed { plan, agent_id, agent_name, at, drafts } = proposed;
        let case = match self.policy.case(plan, agent_name) {
            Ok(case) => case,
            Err(refusal) => return (Ruling::Refuse, vec![refusal.cause]),
        };
        let demand = case.demand(&drafts);
        let mut circumstances = Circumstances { drafts, ..Default::default() };
        for meter in demand.keys() {
            let spent = self.spent.entry(meter.key(agent_id)).or_default();
            spent.retain(|(then, _)| *then > at.minus(meter.window()));
            let used = spent.iter().fold(0, |sum: i64, (_, amount)| sum.saturating_add(*amount));
            circumstances.used.insert(meter.clone(), used);
        }
        let decision = case.decide(&circumstances);
        let ruling = Ruling::of(&decision.reasons, decision.approvals);
        if ruling == Ruling::Run {
            for (meter, amount) in demand {
                self.spent.entry(meter.key(agent_id)).or_default().push((at, amount));
            }
        }
        (ruling, decision.reasons)
    }
}
