//! `POLICY_FILE`: rules and budgets in TOML. Every mistake is reported with its line.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;

use crate::config::{HttpConfig, read_text};
use crate::domain::{Amount, Currency, EventSlug, Money};
use crate::plan::Effect;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Run,
    Ask,
    AskTwo,
    Refuse,
}

#[derive(Default)]
pub struct PolicyFile {
    /// Of all amounts in the file.
    pub currency: Option<Currency>,
    pub rules: Vec<Rule>,
    pub budgets: Vec<Budget>,
}

/// An empty list matches everything.
pub struct Rule {
    pub name: String,
    pub tools: Vec<String>,
    pub events: Vec<EventSlug>,
    pub agents: Vec<String>,
    pub effects: Vec<Effect>,
    pub above: Option<Money>,
    pub up_to: Option<Money>,
    pub then: Ruling,
    /// Each approval must be confirmed with one.
    pub passkey: bool,
}

/// What each of these agents may use unasked in 24 hours.
pub struct Budget {
    pub agents: Vec<String>,
    pub refunds: Option<Money>,
    pub vouchers: Option<Money>,
    pub mails: Option<u32>,
}

pub(super) fn names_agent(names: &[String], agent: &str) -> bool {
    names.is_empty() || names.iter().any(|name| is_name_of(name, agent))
}

fn is_name_of(name: &str, agent: &str) -> bool {
    name.trim().eq_ignore_ascii_case(agent)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawFile {
    currency: Option<Currency>,
    #[serde(default)]
    rule: Vec<Spanned<RawRule>>,
    #[serde(default)]
    budget: Vec<RawBudget>,
}

type RawList<T> = Option<Spanned<Vec<Spanned<T>>>>;
type RawAmount = Option<Spanned<toml::Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawRule {
    name: Option<String>,
    tools: RawList<String>,
    events: RawList<EventSlug>,
    agents: RawList<String>,
    effects: RawList<Effect>,
    above: RawAmount,
    up_to: RawAmount,
    then: Ruling,
    #[serde(default)]
    passkey: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawBudget {
    agents: RawList<String>,
    refunds: RawAmount,
    vouchers: RawAmount,
    mails: Option<u32>,
}

/// Fails for a name that is not that of a tool which changes pretix.
pub type ToolCheck = fn(&str) -> crate::domain::Result<()>;

struct Reading<'a> {
    text: &'a str,
    currency: Option<Currency>,
    check_tool: ToolCheck,
}

impl PolicyFile {
    pub fn load(path: Option<&Path>, check_tool: ToolCheck) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let file = read_text(path).and_then(|text| Self::parse(&text, check_tool));
        file.with_context(|| format!("POLICY_FILE: {}", path.display()))
    }

    /// The first that asks for a passkey.
    pub fn passkey_rule(&self) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.passkey)
    }

    /// Refuses a rule under which nobody could approve.
    pub fn require_usable(&self, http: &HttpConfig) -> Result<()> {
        let Some(rule) = self.passkey_rule().filter(|_| http.passkey_origin().is_none()) else {
            return Ok(());
        };
        Err(anyhow!(
            "the rule \"{}\" asks for a passkey, which browsers offer only if PUBLIC_URL is https \
             with a host name, or localhost",
            rule.name
        ))
    }

    /// The names in rules and budgets that fit none of `known`.
    pub fn agents_other_than(&self, known: &[&str]) -> BTreeSet<&String> {
        let of_rules = self.rules.iter().flat_map(|rule| &rule.agents);
        let named = of_rules.chain(self.budgets.iter().flat_map(|budget| &budget.agents));
        named.filter(|name| !known.iter().any(|agent| is_name_of(name, agent))).collect()
    }

    pub fn parse(text: &str, check_tool: ToolCheck) -> Result<Self> {
        let mut reading = Reading { text, currency: None, check_tool };
        let raw: RawFile = toml::from_str(text).map_err(|error| {
            reading.fault(error.span().unwrap_or_default().start, error.message())
        })?;
        reading.currency = raw.currency;
        Ok(Self {
            rules: raw.rule.into_iter().map(|rule| reading.rule(rule)).collect::<Result<_>>()?,
            budgets: raw
                .budget
                .into_iter()
                .map(|budget| reading.budget(budget))
                .collect::<Result<_>>()?,
            currency: reading.currency,
        })
    }
}

impl Reading<'_> {
    fn rule(&self, raw: Spanned<RawRule>) -> Result<Rule> {
        let (start, raw) = (raw.span().start, raw.into_inner());
        for tool in raw.tools.iter().flat_map(Spanned::get_ref) {
            (self.check_tool)(tool.get_ref())
                .map_err(|problem| self.fault(tool.span().start, problem))?;
        }
        let (above, up_to) = (self.amount(raw.above)?, self.amount(raw.up_to)?);
        if above.zip(up_to).is_some_and(|(above, up_to)| above >= up_to) {
            return Err(self.fault(start, "no amount is both above `above` and up to `up_to`"));
        }
        // An amount alone would also let through every change that moves no money.
        if raw.then == Ruling::Run && raw.tools.is_none() {
            return Err(self.fault(start, "a rule that runs changes unasked must name its `tools`"));
        }
        if raw.passkey && !matches!(raw.then, Ruling::Ask | Ruling::AskTwo) {
            return Err(self.fault(start, "`passkey` belongs to a rule with `ask` or `ask_two`"));
        }
        let effects = self.list(raw.effects)?;
        let has_bound = above.or(up_to).is_some() && raw.then != Ruling::Run;
        if let Some(effect) = effects.iter().find(|effect| has_bound && effect.flows().is_empty()) {
            return Err(self.fault(
                start,
                format_args!("the effect `{effect}` has no amount for `above` or `up_to`"),
            ));
        }
        Ok(Rule {
            effects,
            name: raw.name.unwrap_or_else(|| format!("line {}", self.line(start))),
            tools: self.list(raw.tools)?,
            events: self.list(raw.events)?,
            agents: self.list(raw.agents)?,
            above,
            up_to,
            then: raw.then,
            passkey: raw.passkey,
        })
    }

    fn budget(&self, raw: RawBudget) -> Result<Budget> {
        Ok(Budget {
            agents: self.list(raw.agents)?,
            refunds: self.amount(raw.refunds)?,
            vouchers: self.amount(raw.vouchers)?,
            mails: raw.mails,
        })
    }

    fn list<T>(&self, raw: RawList<T>) -> Result<Vec<T>> {
        match raw {
            Some(list) if list.get_ref().is_empty() => Err(self.fault(
                list.span().start,
                "an empty list could mean all or none; leave it out for all",
            )),
            list => Ok(list
                .into_iter()
                .flat_map(Spanned::into_inner)
                .map(Spanned::into_inner)
                .collect()),
        }
    }

    fn amount(&self, raw: RawAmount) -> Result<Option<Money>> {
        let Some(raw) = raw else { return Ok(None) };
        let start = raw.span().start;
        let currency = self.currency.as_ref().ok_or_else(|| {
            self.fault(start, "an amount needs `currency = \"…\"` at the top of the file")
        })?;
        // As written, so that no float comes between.
        let written = raw.get_ref().as_str().map_or_else(
            || self.text.get(raw.span()).unwrap_or_default().replace('_', ""),
            str::to_owned,
        );
        Amount(written).money(currency).map(Some).map_err(|problem| self.fault(start, problem))
    }

    fn line(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }

    fn fault(&self, offset: usize, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("line {}: {cause}", self.line(offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (rule, expected) in [
            ("then = 'maybe'", "line 3: unknown variant `maybe`"),
            ("then = 'ask'\ntool = ['x']", "line 4: unknown field `tool`"),
            ("then = 'ask'\nup_to = '1,234'", "line 4: \"1,234\" is ambiguous"),
            ("then = 'ask'\nabove = -5", "line 4: \"-5\" is negative"),
            ("then = 'ask'\nevents = []", "line 4: an empty list"),
            ("then = 'ask'\nevents = ['a/b']", "line 4: a slug has"),
            ("then = 'ask'\nabove = 9\nup_to = 5", "line 2: no amount is both"),
            ("then = 'run'\nup_to = 20", "line 2: a rule that runs"),
            ("then = 'ask'\neffects = ['refunds']", "line 4: unknown variant `refunds`"),
            (
                "then = 'ask'\neffects = ['mail']\nabove = 5",
                "line 2: the effect `mail` has no amount",
            ),
            ("then = 'run'\neffects = ['mail']", "line 2: a rule that runs"),
            ("then = 'refuse'\npasskey = true", "line 2: `passkey` belongs"),
            ("name = 'x'", "line 2: missing field `then`"),
            ("then = ask", "line 3: "),
        ] {
            let text = format!("currency = 'EUR'\n[[rule]]\n{rule}");
            let error = PolicyFile::parse(&text, |_| Ok(())).err().expect(rule).to_string();
            assert!(error.starts_with(expected), "{rule}: {error}");
        }
    }
}
