//! Which rules apply to the parts of a plan.
//!
//! A part is looked at in several ways, and the strictest answer counts. So neither bundling calls
//! nor reaching an outcome by another tool makes policy looser.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::file::{PolicyFile, Rule, Ruling, names_agent};
use crate::domain::{Currency, EventSlug, Money, Origin};
use crate::plan::{Effect, Flow, Part, Plan, Sum};

/// Parts that no rule can tell apart.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Kind {
    taken: Taken,
    call: u32,
    tool: String,
    is_undo: bool,
    /// `None` is the organizer, to which no rule applies that names events.
    event: Option<EventSlug>,
    effects: BTreeSet<Effect>,
}

/// Which tool a part is taken for: its own, or the nth of those whose work it does as well.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Taken(Option<usize>);

impl Taken {
    pub fn each(others: usize) -> impl Iterator<Item = Self> {
        [None].into_iter().chain((0..others).map(Some)).map(Self)
    }

    pub fn origin(self, part: &Part) -> Option<&Origin> {
        self.0.and_then(|nth| part.also_stands_for.get(nth)).or(part.origin.as_ref())
    }
}

impl Kind {
    pub fn of(part: &Part, taken: Taken) -> Self {
        Self {
            taken,
            call: part.call,
            tool: taken.origin(part).map(|origin| origin.tool.clone()).unwrap_or_default(),
            is_undo: part.is_undo,
            event: part.scope.slug().cloned(),
            effects: part.effects.kinds(),
        }
    }

    /// Whether the tool is about this sum, rather than causing it along the way. These are the
    /// amounts that the first policy files were written for, so the list is closed.
    fn is_about(&self, flow: Flow) -> bool {
        use Flow::{Canceled, GiveAway, MarkedPaid, OwedByBuyer, OwedToBuyer, Refund};
        let own: &[Flow] = match self.tool.as_str() {
            _ if self.is_undo => &[],
            "cancel_order" => &[Canceled, OwedToBuyer, OwedByBuyer],
            "cancel_orders" | "refund_order" => &[Canceled, OwedToBuyer, Refund],
            "settle_refund" => &[OwedToBuyer, Refund],
            "change_order" => &[OwedToBuyer, OwedByBuyer],
            "create_order" => &[GiveAway, MarkedPaid, OwedByBuyer],
            "mark_order_paid" => &[MarkedPaid],
            "approve_order" | "reactivate_order" => &[OwedByBuyer],
            "create_voucher"
            | "create_vouchers_batch"
            | "update_voucher"
            | "send_lifecycle_nudge" => &[GiveAway],
            _ => &[],
        };
        own.contains(&flow)
    }
}

/// The rules that apply to one kind of part.
pub(super) struct Matches<'a> {
    pub rules: Vec<&'a Rule>,
    /// By one way of looking at it, no rule decides.
    pub defaults_apply: bool,
    /// Also by a rule that an earlier one comes before, so that larger amounts do not lose it.
    pub needs_passkey: bool,
}

type Sums<'a> = BTreeMap<(Flow, &'a Currency), Sum>;

/// One way of adding up the amount that a rule's bounds apply to.
#[derive(Clone, Copy)]
struct View {
    /// Or only the call that the part comes from.
    whole_action: bool,
    /// Only the sums that its own tool is about, on its own event. A file that was written for this
    /// amount must not become looser because a larger one matches a milder rule first.
    is_narrow: bool,
}

struct Matcher<'a> {
    file: &'a PolicyFile,
    agent: &'a str,
    kinds: HashMap<Kind, Sums<'a>>,
}

pub(super) fn matches<'a>(
    file: &'a PolicyFile,
    plan: &'a Plan,
    agent: &'a str,
) -> HashMap<Kind, Matches<'a>> {
    let others = plan.parts.iter().map(|part| part.also_stands_for.len()).max();
    Taken::each(others.unwrap_or(0))
        .flat_map(|taken| matches_when(taken, file, plan, agent))
        .collect()
}

fn matches_when<'a>(
    taken: Taken,
    file: &'a PolicyFile,
    plan: &'a Plan,
    agent: &'a str,
) -> HashMap<Kind, Matches<'a>> {
    let mut kinds: HashMap<Kind, Sums> = HashMap::new();
    for part in &plan.parts {
        let sums = kinds.entry(Kind::of(part, taken)).or_default();
        for (flow, currency, amount) in &part.effects.money {
            add(sums, (*flow, currency), *amount);
        }
    }
    let matcher = Matcher { file, agent, kinds };
    let all: Vec<Matches> = matcher.kinds.keys().map(|kind| matcher.matches(kind)).collect();
    matcher.kinds.into_keys().zip(all).collect()
}

fn add<'a>(sums: &mut Sums<'a>, key: (Flow, &'a Currency), amount: Sum) {
    let sum = sums.entry(key).or_insert(Sum::ZERO);
    *sum = *sum + amount;
}

impl<'a> Matcher<'a> {
    fn matches(&self, kind: &Kind) -> Matches<'a> {
        let mut matches =
            Matches { rules: Vec::new(), defaults_apply: false, needs_passkey: false };
        for (whole_action, is_narrow) in
            [(false, false), (true, false), (false, true), (true, true)]
        {
            let view = View { whole_action, is_narrow };
            let fitting: Vec<&Rule> =
                self.file.rules.iter().filter(|rule| self.fits(rule, kind, view)).collect();
            let deciding = fitting.iter().find(|rule| !rule.only_tightens());
            matches.defaults_apply |= deciding.is_none();
            matches.rules.extend(deciding);
            // A rule that runs the change is an exception to the rules on effects after it.
            let exception = deciding.filter(|rule| rule.then == Ruling::Run);
            let before_exception = || {
                fitting
                    .iter()
                    .take_while(|rule| exception.is_none_or(|it| !std::ptr::eq(*it, **rule)))
            };
            matches.needs_passkey |= before_exception().any(|rule| rule.passkey);
            for effect in &kind.effects {
                let own = before_exception()
                    .find(|rule| rule.only_tightens() && rule.effects.contains(effect));
                matches.rules.extend(own);
            }
        }
        matches
    }

    fn fits(&self, rule: &Rule, kind: &Kind, view: View) -> bool {
        if !rule.covers(kind) || !names_agent(&rule.agents, self.agent) {
            return false;
        }
        let amount = self.amount(rule, kind, view);
        rule.above.is_none_or(|bound| amount.is_none_or(|amount| amount > bound))
            && rule.up_to.is_none_or(|bound| amount.is_some_and(|amount| amount <= bound))
    }

    /// The largest sum. `None` is above every bound: it is unpriced, or in another currency.
    fn amount(&self, rule: &Rule, own: &Kind, view: View) -> Option<Money> {
        let is_counted = |other: &Kind| {
            (view.whole_action || other.call == own.call)
                && match view.is_narrow {
                    true => (&other.tool, &other.event) == (&own.tool, &own.event),
                    false => rule.covers(other),
                }
        };
        let counts = |flow: Flow| match flow {
            Flow::Unknown => !view.is_narrow,
            _ if rule.only_tightens() => {
                rule.effects.iter().any(|effect| effect.flows().contains(&flow))
            }
            _ => !view.is_narrow || own.is_about(flow),
        };
        let mut total = Sums::new();
        for (_, sums) in self.kinds.iter().filter(|(other, _)| is_counted(other)) {
            sums.iter()
                .filter(|((flow, _), _)| counts(*flow))
                .for_each(|(key, sum)| add(&mut total, *key, *sum));
        }
        total.into_iter().try_fold(Money::ZERO, |largest, ((_, currency), sum)| {
            sum.most()
                .filter(|_| Some(currency) == self.file.currency.as_ref())
                .map(|sum| sum.max(largest))
        })
    }
}

impl Rule {
    /// A rule on effects that asks or refuses holds beside the rule that decides by tool.
    fn only_tightens(&self) -> bool {
        !self.effects.is_empty() && self.then != Ruling::Run
    }

    fn covers(&self, kind: &Kind) -> bool {
        let is_named = |effect: &Effect| self.effects.contains(effect);
        (self.tools.is_empty() || self.tools.contains(&kind.tool))
            && (self.events.is_empty()
                || kind.event.iter().any(|own| self.events.iter().any(|named| named.matches(own))))
            && match self.then {
                _ if self.effects.is_empty() => true,
                Ruling::Run => kind.effects.iter().all(is_named),
                _ => kind.effects.iter().any(is_named),
            }
    }
}
