//! Decisions on plans, and what must hold for every policy file.

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;

use super::usage::Meter;
use super::{Circumstances, Policy};
use crate::config::{AccessConfig, Source};
use crate::domain::{Class, Currency, Money, Origin, Toolset, seeded};
use crate::plan::{Effects, EventRef, Flow, Part, Plan, Sum};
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
        effects: Effects::default(),
        ..Part::new(event, "".into())
    }
}

fn refund(amount: &str, currency: &str) -> Part {
    moving(
        part(Class::HighRisk, currency),
        Flow::Refund,
        Sum::Known(amount.to_owned().try_into().unwrap()),
    )
}

fn moving(mut part: Part, flow: Flow, sum: Sum) -> Part {
    part.effects.money.push((flow, part.scope.currency().clone(), sum));
    part
}

fn by(tool: &str, event: &str, mut part: Part) -> Part {
    part.origin.iter_mut().for_each(|origin| origin.tool = tool.to_owned());
    let slug = event.parse().unwrap();
    part.scope = EventRef { slug, ..part.scope.event().unwrap().clone() }.into();
    part
}

/// How many people it waits for; 3 if it is refused.
fn people(file: &str, parts: Vec<Part>, circumstances: &Circumstances) -> u8 {
    let access =
        AccessConfig::read(&Source::of(&[("MCP_CAPABILITIES", "write,write:high-risk")])).unwrap();
    let policy = Policy { access, file: PolicyFile::parse(file, |_| Ok(())).unwrap() };
    let plan = Plan::together("".into(), parts);
    let Ok(case) = policy.case(&plan, "bot") else { return 3 };
    let decision = case.decide(circumstances);
    if decision.reasons.is_empty() { 0 } else { decision.approvals }
}

fn having_used(meter: Meter, amount: i64) -> Circumstances {
    Circumstances { used: BTreeMap::from([(meter, amount)]), ..Default::default() }
}

#[test]
fn classes_decide_by_whether_the_event_is_a_draft() {
    let draft =
        Circumstances { drafts: HashSet::from(["gala".parse().unwrap()]), ..Default::default() };
    let on_both = |class| {
        [&draft, &Circumstances::default()].map(|event| people("", vec![part(class, "EUR")], event))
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
    let mail = || {
        let mut part = refund("1", "EUR");
        part.effects.mail_to.push("a@b.c".into());
        vec![part]
    };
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

#[test]
fn an_unpriced_amount_is_above_every_bound() {
    let fresh = Circumstances::default();
    let unpriced = moving(refund("1", "EUR"), Flow::OwedByBuyer, Sum::Unpriced);
    let unforeseen =
        Part { effects: Part::new(unpriced.scope.clone(), "".into()).effects, ..unpriced.clone() };
    assert_eq!([unpriced, unforeseen].map(|part| people(EXAMPLE, vec![part], &fresh)), [2, 2]);
}

#[test]
fn a_rule_that_runs_is_an_exception_only_for_what_it_names() {
    let file = "currency = 'EUR'
        [[rule]]\ntools = ['tool']\neffects = ['refund']\nup_to = 20\nthen = 'run'
        [[rule]]\neffects = ['refund']\nthen = 'ask_two'";
    let small = || refund("5", "EUR");
    let voiding = moving(small(), Flow::Voided, Sum::Known(Money::from_hundredths(100)));
    let parts = [small(), refund("21", "EUR"), by("other", "gala", small()), voiding];
    assert_eq!(parts.map(|part| people(file, vec![part], &Circumstances::default())), [0, 2, 2, 2]);
}

const TOOLS: [&str; 3] = ["refund_order", "change_order", "deny_order"];
const EVENTS: [&str; 2] = ["gala", "fair"];
const FLOWS: [(Flow, &str); 4] = [
    (Flow::Refund, "refund"),
    (Flow::GiveAway, "give_away"),
    (Flow::Canceled, "cancel_tickets"),
    (Flow::Voided, "void_tickets"),
];

/// Any rule that loads. One that runs names its tools among `runnable`.
fn any_rule(runnable: &'static [&'static str]) -> impl Strategy<Value = String> {
    use prop::option::of;
    use prop::sample::select;
    let scope =
        (of(select(&TOOLS[..])), select(runnable), of(select(&EVENTS[..])), of(select(&FLOWS[..])));
    let rulings = select(vec!["run", "ask", "ask_two", "refuse"]);
    (scope, of(0..300u32), of(300..900u32), rulings).prop_map(
        |((tool, run, event, effect), above, up_to, then)| {
            let tool = if then == "run" { Some(run) } else { tool };
            let lines = [
                Some(format!("[[rule]]\nthen = '{then}'")),
                tool.map(|tool| format!("tools = ['{tool}']")),
                event.map(|event| format!("events = ['{event}']")),
                effect.map(|(_, effect)| format!("effects = ['{effect}']")),
                above.map(|above| format!("above = {above}")),
                up_to.map(|up_to| format!("up_to = {up_to}")),
            ];
            Vec::from_iter(lines.into_iter().flatten()).join("\n")
        },
    )
}

fn any_rules(runnable: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(any_rule(runnable), 0..5).prop_map(|rules| rules.join("\n"))
}

fn any_part() -> impl Strategy<Value = Part> {
    use prop::sample::select;
    let flows = prop::collection::vec(
        (select(&FLOWS[..]), prop::option::weighted(0.95, 1..50_000i64)),
        0..3,
    );
    let class = select(vec![Class::Write, Class::Guarded, Class::HighRisk]);
    (select(&TOOLS[..]), select(&EVENTS[..]), class, flows).prop_map(
        |(tool, event, class, flows)| {
            flows.into_iter().fold(
                by(tool, event, part(class, "EUR")),
                |part, ((flow, _), cents)| {
                    moving(
                        part,
                        flow,
                        cents.map_or(Sum::Unpriced, |cents| {
                            Sum::Known(Money::from_hundredths(cents))
                        }),
                    )
                },
            )
        },
    )
}

fn strictness(rules: &str, parts: Vec<Part>) -> u8 {
    people(&format!("currency = 'EUR'\n{rules}"), parts, &Circumstances::default())
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} on {}: {:?}", self.origin, self.scope.key(), self.effects.money)
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_bundle_is_never_looser_than_one_of_its_calls(
        rules in any_rules(&TOOLS),
        calls in prop::collection::vec(prop::collection::vec(any_part(), 1..3), 1..4),
    ) {
        let numbered = (0..).zip(calls.clone()).flat_map(|(call, parts)| parts.into_iter().map(move |part| Part { call, ..part }));
        let together = strictness(&rules, numbered.collect());
        for call in calls {
            prop_assert!(together >= strictness(&rules, call));
        }
    }

    /// Only the first tool is ever excepted, so the outcome comes by the others.
    #[test]
    fn a_rule_on_an_effect_holds_however_its_sum_is_split_over_tools_events_and_calls(
        (earlier, later) in (any_rules(&TOOLS[..1]), any_rules(&TOOLS)),
        (flow, effect) in prop::sample::select(&FLOWS[..]),
        (then, least) in prop::sample::select(vec![("ask", 1), ("ask_two", 2), ("refuse", 3)]),
        shares in prop::collection::vec((any_part(), prop::sample::select(&TOOLS[1..]), 1..30_000i64), 1..4),
    ) {
        // The first rule on an effect decides for that effect.
        prop_assume!(!earlier.contains(effect));
        let bound = Money::from_hundredths(shares.iter().map(|(.., cents)| cents).sum::<i64>() - 1);
        let rules = format!("{earlier}\n[[rule]]\neffects = ['{effect}']\nabove = {bound}\nthen = '{then}'\n{later}");
        let parts = (0..).zip(shares).map(|(call, (part, tool, cents))| {
            let event = part.scope.key().to_owned();
            Part { call, ..moving(by(tool, &event, part), flow, Sum::Known(Money::from_hundredths(cents))) }
        });
        prop_assert!(strictness(&rules, parts.collect()) >= least);
    }

    /// The first release took the first rule that matched one tool's largest sum on one event.
    #[test]
    fn a_file_without_effects_is_never_looser_than_its_first_matching_rule(
        rules in any_rules(&TOOLS),
        part in any_part(),
    ) {
        let rules = Vec::from_iter(rules.lines().filter(|line| !line.starts_with("effects"))).join("\n");
        let file = PolicyFile::parse(&format!("currency = 'EUR'\n{rules}"), |_| Ok(())).unwrap();
        let sum = |flow| part.effects.money.iter().filter(|(own, ..)| *own == flow).map(|(.., sum)| sum.most()).sum::<Option<Money>>();
        let origin = part.origin.clone().unwrap();
        // Of the flows that these parts have, it counted only those of refund_order.
        let counted = [Flow::Refund, Flow::Canceled].into_iter().filter(|_| origin.tool == "refund_order");
        let sums: Option<Vec<Money>> = counted.map(sum).collect();
        prop_assume!(sums.is_some());
        let amount = sums.unwrap().into_iter().max().unwrap_or_default();
        let first = file.rules.iter().find(|rule| {
            rule.tools.iter().all(|tool| *tool == origin.tool)
                && rule.events.iter().all(|event| Some(event) == part.scope.slug())
                && rule.above.is_none_or(|bound| amount > bound)
                && rule.up_to.is_none_or(|bound| amount <= bound)
        });
        let least = first.map_or(u8::from(origin.class != Class::Write), |rule| rule.then as u8);
        prop_assert!(strictness(&rules, vec![part]) >= least);
    }
}
