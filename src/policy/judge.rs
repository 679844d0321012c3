//! Judging one plan of one agent.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Policy;
use super::file::{Budget, Rule, Ruling, names_agent};
use super::usage::Meter;
use crate::domain::{Class, Currency, EventSlug, Money, Origin, Problem, Result};
use crate::plan::{Flow, Part, Plan};

const MAILS_A_DAY: u32 = 50;
const RESENDS_A_DAY: i64 = 3;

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
    pub reasons: Vec<String>,
    /// How many different people, if any must.
    pub approvals: u8,
    /// The names of the rules that applied.
    pub rules: Vec<String>,
}

/// A plan with the rules that apply to it.
pub struct Case<'a> {
    policy: &'a Policy,
    plan: &'a Plan,
    agent: &'a str,
    rules: HashMap<(&'a str, &'a EventSlug), &'a Rule>,
}

fn kind(part: &Part) -> (&str, &EventSlug) {
    (part.origin.as_ref().map_or("", |origin| &origin.tool), &part.event.slug)
}

impl Policy {
    /// Fails for what no approval can permit. The parts that one tool makes on one event are
    /// judged by their total, so that bundling does not slip under an amount.
    pub fn case<'a>(&'a self, plan: &'a Plan, agent: &'a str) -> Result<Case<'a>> {
        let mut sums: HashMap<_, BTreeMap<(Flow, &Currency), Money>> = HashMap::new();
        for part in &plan.parts {
            self.admits(part)?;
            let flows = sums.entry(kind(part)).or_default();
            for (flow, currency, amount) in &part.effects.money {
                let sum = flows.entry((*flow, currency)).or_default();
                *sum += *amount;
            }
        }
        let mut rules = HashMap::new();
        for ((tool, event), flows) in sums {
            // An amount in another currency cannot be compared, so it is above every bound.
            let is_comparable =
                flows.keys().all(|(_, currency)| Some(*currency) == self.file.currency.as_ref());
            let amount = is_comparable.then(|| flows.into_values().max().unwrap_or_default());
            let Some(rule) =
                self.file.rules.iter().find(|rule| rule.matches(tool, event, agent, amount))
            else {
                continue;
            };
            if rule.then == Ruling::Refuse {
                return Err(Problem::not_allowed(format!(
                    "The policy rule “{}” refuses this.",
                    rule.name
                )));
            }
            rules.insert((tool, event), rule);
        }
        Ok(Case { policy: self, plan, agent, rules })
    }
}

impl Rule {
    fn matches(&self, tool: &str, event: &EventSlug, agent: &str, amount: Option<Money>) -> bool {
        (self.tools.is_empty() || self.tools.iter().any(|named| named == tool))
            && (self.events.is_empty() || self.events.iter().any(|named| named.matches(event)))
            && names_agent(&self.agents, agent)
            && self.above.is_none_or(|bound| amount.is_none_or(|amount| amount > bound))
            && self.up_to.is_none_or(|bound| amount.is_some_and(|amount| amount <= bound))
    }
}

impl Case<'_> {
    pub fn decide(&self, circumstances: &Circumstances) -> Decision {
        let is_draft = |part: &Part| circumstances.drafts.contains(&part.event.slug);
        let for_parts =
            self.plan.parts.iter().filter_map(|part| self.reason_for(part, is_draft(part)));
        let for_meters =
            self.demand(&circumstances.drafts).into_iter().filter_map(|(meter, amount)| {
                let (limit, exceeded) = self.limit(&meter)?;
                (circumstances.used.get(&meter).unwrap_or(&0).saturating_add(amount) > limit)
                    .then_some(exceeded)
            });
        let mut seen = HashSet::new();
        let mut rules: Vec<String> = self.rules.values().map(|rule| rule.name.clone()).collect();
        rules.sort();
        rules.dedup();
        let reasons =
            for_parts.chain(for_meters).filter(|reason| seen.insert(reason.clone())).collect();
        Decision { reasons, approvals: self.approvals(), rules }
    }

    /// How many people it takes, if it takes any.
    pub fn approvals(&self) -> u8 {
        if self.rules.values().any(|rule| rule.then == Ruling::AskTwo) { 2 } else { 1 }
    }

    /// Why a person must approve this part, meters aside.
    pub fn reason_for(&self, part: &Part, is_draft: bool) -> Option<String> {
        let Some(Origin { tool, class, .. }) = &part.origin else {
            return Some("This change has no risk class.".to_owned());
        };
        if let Some(rule) = self.rules.get(&kind(part)) {
            let whom =
                if rule.then == Ruling::AskTwo { "two different people" } else { "a person" };
            return (rule.then != Ruling::Run)
                .then(|| format!("The policy rule “{}” asks {whom}.", rule.name));
        }
        let (event, gifts) = (&part.event.name, &part.effects.gives_away);
        // Only a discount has a price that a budget can cover.
        let is_on_budget = gifts.len() == 1
            && !part.effects.money.is_empty()
            && self.budget(|budget| budget.vouchers).is_some();
        match class {
            _ if self.policy.access.auto_approve.contains(tool) => None,
            Class::HighRisk | Class::Read => {
                Some(format!("{tool} is high-risk, so it always waits."))
            }
            _ if is_draft => None,
            Class::Guarded => Some(format!(
                "“{event}” is a real event: it is out of test mode or holds real orders."
            )),
            Class::Write if gifts.is_empty() || is_on_budget => None,
            Class::Write => {
                Some(format!("It gives something away on a real event: {}.", gifts.join("; ")))
            }
        }
    }

    /// Whether it makes a difference to `part` that its event is a draft.
    pub fn spares_drafts(&self, part: &Part) -> bool {
        let gives_away = part.effects.money.iter().any(|(flow, ..)| *flow == Flow::GiveAway);
        self.reason_for(part, true).is_none()
            && (gives_away || self.reason_for(part, false).is_some())
    }

    /// What running the plan unasked would use. Publishing answers for a draft's give-aways.
    pub fn demand(&self, drafts: &HashSet<EventSlug>) -> BTreeMap<Meter, i64> {
        let mut demand = BTreeMap::<Meter, i64>::new();
        for Part { effects, event, .. } in &self.plan.parts {
            let mails = effects
                .mail_to
                .iter()
                .map(|_| Meter::Mail)
                .chain(effects.resends.clone().map(Meter::Resend));
            let money = effects.money.iter().filter_map(|(flow, currency, amount)| match flow {
                Flow::Refund => Some((Meter::Refunds(currency.clone()), amount.hundredths())),
                Flow::GiveAway if !drafts.contains(&event.slug) => {
                    Some((Meter::GiveAways(currency.clone()), amount.hundredths()))
                }
                _ => None,
            });
            let nudges = (effects.nudges > 0).then_some((Meter::Mail, effects.nudges.into()));
            for (meter, amount) in mails.map(|meter| (meter, 1)).chain(nudges).chain(money) {
                let sum = demand.entry(meter).or_default();
                *sum = sum.saturating_add(amount);
            }
        }
        demand
    }

    /// The limit, and what to say when it is exceeded.
    fn limit(&self, meter: &Meter) -> Option<(i64, String)> {
        let money = |budget: Option<Money>, currency: &Currency, verb: &str| {
            let own = self.policy.file.currency.as_ref()?;
            let limit = if own == currency { budget?.hundredths() } else { 0 };
            Some((
                limit,
                format!("The agent may {verb} {} in 24 hours unasked.", own.show(budget?)),
            ))
        };
        match meter {
            Meter::Mail => {
                let mails = self.budget(|budget| budget.mails).unwrap_or(MAILS_A_DAY);
                Some((
                    mails.into(),
                    format!("The agent may send {mails} mails to buyers in 24 hours unasked."),
                ))
            }
            Meter::Resend(_) => Some((
                RESENDS_A_DAY,
                format!("An order's link may be resent {RESENDS_A_DAY} times in 24 hours unasked."),
            )),
            Meter::Refunds(currency) => {
                money(self.budget(|budget| budget.refunds), currency, "refund")
            }
            Meter::GiveAways(currency) => {
                money(self.budget(|budget| budget.vouchers), currency, "give away")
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{AccessConfig, Source};
    use crate::domain::{Personal, Toolset};
    use crate::plan::EventRef;
    use crate::policy::PolicyFile;

    const EXAMPLE: &str = "currency = 'EUR'
        [[rule]]\ntools = ['tool']\nup_to = 20\nthen = 'run'
        [[rule]]\nabove = 500\nthen = 'ask_two'
        [[budget]]\nrefunds = 200";

    fn part(class: Class, currency: &str) -> Part {
        let event = EventRef {
            slug: "gala".parse().unwrap(),
            name: "Gala".into(),
            currency: currency.to_owned().try_into().unwrap(),
            timezone: "UTC".into(),
            language: "en".into(),
        };
        Part {
            origin: Some(Origin { tool: "tool".into(), toolset: Toolset::Orders, class }),
            ..Part::new(event, "")
        }
    }

    fn refund(amount: &str, currency: &str) -> Part {
        part(Class::HighRisk, currency).money(Flow::Refund, amount.to_owned().try_into().unwrap())
    }

    /// How many people it waits for.
    fn people(file: &str, parts: Vec<Part>, circumstances: &Circumstances) -> u8 {
        let access =
            AccessConfig::read(&Source::of(&[("MCP_CAPABILITIES", "write,write:high-risk")]))
                .unwrap();
        let policy = Policy { access, file: PolicyFile::parse(file, |_| Ok(())).unwrap() };
        let decision =
            policy.case(&Plan::together("", parts), "bot").unwrap().decide(circumstances);
        if decision.reasons.is_empty() { 0 } else { decision.approvals }
    }

    fn having_used(meter: Meter, amount: i64) -> Circumstances {
        Circumstances { used: BTreeMap::from([(meter, amount)]), ..Default::default() }
    }

    #[test]
    fn classes_decide_by_whether_the_event_is_a_draft() {
        let draft = Circumstances {
            drafts: HashSet::from(["gala".parse().unwrap()]),
            ..Default::default()
        };
        let on_both = |class| {
            [&draft, &Circumstances::default()]
                .map(|event| people("", vec![part(class, "EUR")], event))
        };
        assert_eq!(
            [Class::Write, Class::Guarded, Class::HighRisk].map(on_both),
            [[0, 0], [0, 1], [1, 1]]
        );
        let unclassified = Part { origin: None, ..part(Class::Write, "EUR") };
        assert_eq!(people("", vec![unclassified], &draft), 1);
    }

    #[test]
    fn the_fifty_first_mail_waits_even_if_a_rule_runs_it() {
        let mail = || vec![refund("1", "EUR").mail_to(&Personal::from("a@b.c".to_owned()))];
        assert_eq!(
            [49, 50].map(|used| people(EXAMPLE, mail(), &having_used(Meter::Mail, used))),
            [0, 1]
        );
    }

    #[test]
    fn amounts_are_bounded_exactly_and_added_up_within_a_plan() {
        let fresh = Circumstances::default();
        let alone = |amount| people(EXAMPLE, vec![refund(amount, "EUR")], &fresh);
        assert_eq!(["20.00", "20.01", "500.00", "500.01"].map(alone), [0, 1, 1, 2]);
        assert_eq!(people(EXAMPLE, vec![refund("20", "EUR"); 26], &fresh), 2);
        assert_eq!(people(EXAMPLE, vec![refund("1", "KRW")], &fresh), 2);
    }

    #[test]
    fn a_budget_holds_to_the_cent() {
        let after = |used| {
            people(
                EXAMPLE,
                vec![refund("20", "EUR")],
                &having_used(Meter::Refunds(Currency::euro()), used),
            )
        };
        assert_eq!([18_000, 18_001].map(after), [0, 1]);
    }
}
