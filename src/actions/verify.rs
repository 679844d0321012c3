//! Just before a step runs: is pretix still as previewed, and does policy still agree?

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::{Action, Actions, read_back};
use crate::domain::{Code, EventSlug, Problem, Result, Text, say};
use crate::plan::{Check, EventRef, Part, Plan, Source};
use crate::policy::Case;
use crate::pretix::Reader;

/// What has been read from pretix since the last write.
#[derive(Default)]
pub(super) struct Readings(HashMap<Source, Value>);

impl Readings {
    pub async fn of(&mut self, source: &Source, reader: &Reader) -> Result<&Value> {
        Ok(match self.0.entry(source.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(source.read(reader).await?),
        })
    }
}

pub struct Verifier<'a> {
    reader: &'a Reader,
    action: &'a Action,
    plan: &'a Plan,
    /// As today's policy sees the plan.
    case: Result<Case<'a>>,
    /// Those that are still the ones of the preview.
    known_events: Mutex<HashSet<EventSlug>>,
}

impl Actions {
    pub fn verifier<'a>(&'a self, action: &'a Action, plan: &'a Plan) -> Verifier<'a> {
        Verifier {
            reader: &self.reader,
            action,
            plan,
            case: self.policy.case(plan, &action.agent_name),
            known_events: Mutex::default(),
        }
    }
}

impl Verifier<'_> {
    /// Fails with [`Code::Stale`] if a part that cannot be skipped has drifted. Changes nothing.
    pub async fn all(&self) -> Result<()> {
        self.plan_and(&self.plan.parts).await
    }

    /// Like [`Self::all`], but a single part is left to be checked when its turn comes.
    pub(super) async fn start(&self) -> Result<()> {
        let is_single = self.plan.parts.len() == 1 && !self.plan.only_sends_messages();
        self.plan_and(if is_single { &[] } else { &self.plan.parts }).await
    }

    async fn plan_and(&self, parts: &[Part]) -> Result<()> {
        let mut readings = Readings::default();
        self.case.as_ref().map_err(Problem::clone)?;
        for event in self.plan.events() {
            self.require_same(event).await?;
        }
        self.require(&self.plan.checks, &mut readings).await?;
        for part in parts.iter().filter(|part| !part.skippable) {
            self.step(part, 0, &mut readings).await?;
        }
        Ok(())
    }

    /// All that must hold just before step `number` of the part is sent.
    pub(super) async fn step(
        &self,
        part: &Part,
        number: u32,
        readings: &mut Readings,
    ) -> Result<()> {
        let case = self.case.as_ref().map_err(Problem::clone)?;
        if let Some(event) = part.scope.event() {
            self.require_same(event).await?;
        }
        self.as_previewed(part, number, readings).await?;
        let reason = if self.action.needed_approval() {
            let lacks_passkey = case.needs_passkey() && !self.action.needs_passkey;
            (case.approvals() > self.action.approvals_needed)
                .then(|| say!(policy_asks_two))
                .or(lacks_passkey.then(|| say!(policy_asks_passkey)))
        } else {
            // An earlier step may have ended the draft, as publishing does.
            let is_draft = match part.scope.slug().filter(|_| case.spares_drafts(part)) {
                Some(slug) => number > 0 || !self.reader.is_real(slug).await?,
                None => false,
            };
            case.reason_for(part, is_draft)
        };
        reason.map_or(Ok(()), |reason| {
            Err(Problem::new(Code::Stale, say!(now_needs_approval, reason)))
        })
    }

    /// False if today's policy refuses the plan.
    pub(super) fn is_allowed(&self) -> bool {
        self.case.is_ok()
    }

    /// Whether pretix stands as it should before step `number` of the part.
    pub(super) async fn as_previewed(
        &self,
        part: &Part,
        number: u32,
        readings: &mut Readings,
    ) -> Result<()> {
        match part.steps.get(number as usize) {
            Some(step) if number > 0 => {
                self.require_as_left(part, number - 1, readings).await?;
                self.require(&step.checks, readings).await
            }
            _ => self.require(&part.checks, readings).await,
        }
    }

    /// Asks pretix once for each run, and so again after a pause or a restart.
    async fn require_same(&self, event: &EventRef) -> Result<()> {
        let known = || self.known_events.lock().unwrap_or_else(PoisonError::into_inner);
        if !known().contains(&event.slug) {
            self.plan.require_same_event(self.reader, event).await?;
            known().insert(event.slug.clone());
        }
        Ok(())
    }

    /// The order must still be as the step before left it. A difference fails with [`Code::Partial`].
    async fn require_as_left(
        &self,
        part: &Part,
        earlier: u32,
        readings: &mut Readings,
    ) -> Result<()> {
        let expected = part.steps.get(earlier as usize).and_then(|step| step.expects.as_ref());
        let Some((expected, code)) = expected.and_then(|it| Some((it, it.order.as_ref()?))) else {
            return Ok(());
        };
        let found = read_back::of_order(self.reader, part, expected, code, readings).await?;
        if found.is_empty() {
            Ok(())
        } else {
            Err(Problem::new(Code::Partial, Text::join(found, " ")))
        }
    }

    async fn require(&self, checks: &[Check], readings: &mut Readings) -> Result<()> {
        let mut drifts = Vec::new();
        for check in checks {
            drifts.extend(check.drift(readings.of(&check.source, self.reader).await?));
        }
        if drifts.is_empty() {
            return Ok(());
        }
        Err(Problem::new(Code::Stale, say!(since_the_preview, changes = Text::join(drifts, "; "))))
    }
}
