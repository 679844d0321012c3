//! Judging one plan of one agent.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Policy;
use super::file::{Budget, Ruling, names_agent};
use super::matching::{Kind, Matches, Taken, matches};
use super::usage::Meter;
use crate::domain::{Class, Currency, EventSlug, Money, Origin, Problem, Result, Text, say};
use crate::plan::{Flow, Part, Plan, Scope, Sum};

const MAILS_A_DAY: u32 = 50;
const RESENDS_A_DAY: i64 = 3;
/// What an unpriced amount uses of a budget: more than any, yet many of them add up without overflow.
const UNPRICED: i64 = 10i64.pow(14);

/// What a decision needs to know besides the plan.
#[derive(Default)]
pub struct Circumstances {
    /// Any other event is real.
    pub drafts: HashSet<EventSlug>,
    /// How much of each meter is used up.
    pub used: BTreeMap<Meter, i64>,
}

pub struct Decision {
    /// Why a person must approve; nothing if it may run at once.
    pub reasons: Vec<Text>,
    /// How many different people, if any must.
    pub approvals: u8,
    pub needs_passkey: bool,
    /// The names of the rules that applied.
    pub rules: Vec<String>,
}

/// A plan with the rules that apply to it.
pub struct Case<'a> {
    policy: &'a Policy,
    plan: &'a Plan,
    agent: &'a str,
    matches: HashMap<Kind, Matches<'a>>,
}

impl Policy {
    /// Fails for what no approval can permit.
    pub fn case<'a>(&'a self, plan: &'a Plan, agent: &'a str) -> Result<Case<'a>> {
        plan.parts.iter().try_for_each(|part| self.admits(part))?;
        let case = Case { policy: self, plan, agent, matches: matches(&self.file, plan, agent) };
        let refusing =
            case.rules().filter(|rule| rule.then == Ruling::Refuse).map(|rule| &rule.name).min();
        match refusing {
            Some(name) => Err(Problem::not_allowed(say!(rule_refuses, name))),
            None => Ok(case),
        }
    }
}

impl Case<'_> {
    pub fn decide(&self, circumstances: &Circumstances) -> Decision {
        let is_draft = |part: &Part| is_among(&part.scope, &circumstances.drafts);
        let for_parts =
            self.plan.parts.iter().filter_map(|part| self.reason_for(part, is_draft(part)));
        let for_meters =
            self.demand(&circumstances.drafts).into_iter().filter_map(|(meter, amount)| {
                let (limit, exceeded) = self.limit(&meter)?;
                (circumstances.used.get(&meter).unwrap_or(&0).saturating_add(amount) > limit)
                    .then_some(exceeded)
            });
        let mut seen = std::collections::BTreeSet::new();
        let mut rules: Vec<String> = self.rules().map(|rule| rule.name.clone()).collect();
        rules.sort();
        rules.dedup();
        let reasons =
            for_parts.chain(for_meters).filter(|reason| seen.insert(reason.clone())).collect();
        Decision {
            reasons,
            approvals: self.approvals(),
            needs_passkey: self.needs_passkey(),
            rules,
        }
    }

    fn rules(&self) -> impl Iterator<Item = &super::Rule> {
        self.matches.values().flat_map(|matches| matches.rules.iter().copied())
    }

    /// How many people it takes, if it takes any.
    pub fn approvals(&self) -> u8 {
        if self.rules().any(|rule| rule.then == Ruling::AskTwo) { 2 } else { 1 }
    }

    pub fn needs_passkey(&self) -> bool {
        self.matches.values().any(|matches| matches.needs_passkey)
    }

    /// Why a person must approve this part, meters aside.
    pub fn reason_for(&self, part: &Part, is_draft: bool) -> Option<Text> {
        Taken::each(part.also_stands_for.len())
            .find_map(|taken| self.reason_when(taken, part, is_draft))
    }

    fn reason_when(&self, taken: Taken, part: &Part, is_draft: bool) -> Option<Text> {
        let Some(Origin { tool, class, .. }) = taken.origin(part) else {
            return Some(say!(no_risk_class));
        };
        if let Some(Matches { rules, defaults_apply, .. }) =
            self.matches.get(&Kind::of(part, taken))
        {
            let asking = |ruling| rules.iter().find(|rule| rule.then == ruling);
            if let Some(rule) = asking(Ruling::AskTwo).or(asking(Ruling::Ask)) {
                return Some(match rule.then {
                    Ruling::AskTwo => say!(rule_asks_two, name = rule.name),
                    _ => say!(rule_asks_one, name = rule.name),
                });
            }
            if !defaults_apply {
                return None;
            }
        }
        let (event, gifts) = (part.scope.name(), &part.effects.gives_away);
        // Only a discount has a price that a budget can cover.
        let is_on_budget = gifts.len() == 1
            && !part.effects.money.is_empty()
            && self.budget(|budget| budget.vouchers).is_some();
        match class {
            _ if self.policy.access.auto_approve.contains(tool) => None,
            Class::HighRisk | Class::Read => Some(say!(tool_is_high_risk, tool)),
            _ if is_draft => None,
            Class::Guarded => Some(say!(event_is_real, event)),
            Class::Write if gifts.is_empty() || is_on_budget => None,
            Class::Write => Some(say!(gives_something_away, gifts = Text::join(gifts, "; "))),
        }
    }

    /// Whether it makes a difference to `part` that its event is a draft.
    pub fn spares_drafts(&self, part: &Part) -> bool {
        let gives_away = part.effects.has(Flow::GiveAway) || part.effects.has(Flow::Unknown);
        self.reason_for(part, true).is_none()
            && (gives_away || self.reason_for(part, false).is_some())
    }

    /// What running the plan unasked would use. Publishing answers for a draft's give-aways.
    pub fn demand(&self, drafts: &HashSet<EventSlug>) -> BTreeMap<Meter, i64> {
        let mut demand = BTreeMap::<Meter, i64>::new();
        for Part { effects, scope, .. } in &self.plan.parts {
            let mails = i64::try_from(effects.mails()).ok().filter(|mails| *mails > 0);
            let mails = mails.map(|mails| (Meter::Mail, mails));
            let resend = effects.resends.clone().map(|order| (Meter::Resend(order), 1));
            let money = effects.money.iter().flat_map(|(flow, currency, amount)| {
                let amount = Sum::most(*amount).map_or(UNPRICED, Money::hundredths);
                let may_be = |other| [other, Flow::Unknown].contains(flow);
                let gives_away = may_be(Flow::GiveAway) && !is_among(scope, drafts);
                let refunds = may_be(Flow::Refund).then(|| Meter::Refunds(currency.clone()));
                let gifts = gives_away.then(|| Meter::GiveAways(currency.clone()));
                refunds.into_iter().chain(gifts).map(move |meter| (meter, amount))
            });
            for (meter, amount) in mails.into_iter().chain(resend).chain(money) {
                let sum = demand.entry(meter).or_default();
                *sum = sum.saturating_add(amount).min(UNPRICED);
            }
        }
        demand
    }

    /// The limit, and what to say when it is exceeded.
    fn limit(&self, meter: &Meter) -> Option<(i64, Text)> {
        let money = |budget: Option<Money>, currency: &Currency, word: fn(Text) -> Text| {
            let own = self.policy.file.currency.as_ref()?;
            let limit = if own == currency { budget?.hundredths() } else { 0 };
            Some((limit, word(own.show(budget?))))
        };
        match meter {
            Meter::Mail => {
                let mails = self.budget(|budget| budget.mails).unwrap_or(MAILS_A_DAY);
                Some((mails.into(), say!(mail_budget, mails)))
            }
            Meter::Resend(_) => {
                Some((RESENDS_A_DAY, say!(resend_budget, resends_a_day = RESENDS_A_DAY)))
            }
            Meter::Refunds(currency) => {
                money(self.budget(|budget| budget.refunds), currency, |amount| {
                    say!(refund_budget, amount)
                })
            }
            Meter::GiveAways(currency) => {
                money(self.budget(|budget| budget.vouchers), currency, |amount| {
                    say!(give_away_budget, amount)
                })
            }
            Meter::Search => None,
        }
    }

    /// From the first budget that names the agent and sets this figure.
    fn budget<T>(&self, figure: fn(&Budget) -> Option<T>) -> Option<T> {
        self.policy
            .file
            .budgets
            .iter()
            .filter(|budget| names_agent(&budget.agents, self.agent))
            .find_map(figure)
    }
}

fn is_among(scope: &Scope, events: &HashSet<EventSlug>) -> bool {
    scope.slug().is_some_and(|slug| events.contains(slug))
}
