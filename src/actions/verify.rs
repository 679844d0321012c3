//! Just before a part runs: is pretix still as previewed, and does policy still agree?

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::Value;

use super::{Action, Actions};
use crate::domain::{Code, Problem, Result};
use crate::plan::{Check, Part, Plan, Source};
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

impl Actions {
    /// Fails with [`Code::Stale`] if any part has drifted. Changes nothing.
    pub async fn verify_all(&self, action: &Action, plan: &Plan) -> Result<()> {
        let mut readings = Readings::default();
        for part in &plan.parts {
            self.verify(action, part, &mut readings).await?;
        }
        Ok(())
    }

    async fn verify(&self, action: &Action, part: &Part, readings: &mut Readings) -> Result<()> {
        self.policy.admits(part)?;
        self.require(&part.checks, readings).await?;
        if action.needed_approval() {
            return Ok(());
        }
        let is_draft =
            self.policy.spares_drafts(part) && !self.reader.is_real(&part.event.slug).await?;
        match self.policy.reason_for(part, is_draft) {
            Some(reason) => {
                Err(Problem::new(Code::Stale, format!("It now needs approval. {reason}")))
            }
            None => Ok(()),
        }
    }

    /// All that must hold just before step `number` of the part is sent.
    pub(super) async fn verify_step(
        &self,
        action: &Action,
        part: &Part,
        number: u32,
        readings: &mut Readings,
    ) -> Result<()> {
        match part.steps.get(number as usize) {
            Some(step) if number > 0 => self.require(&step.checks, readings).await,
            _ => self.verify(action, part, readings).await,
        }
    }

    async fn require(&self, checks: &[Check], readings: &mut Readings) -> Result<()> {
        let mut drifts = Vec::new();
        for check in checks {
            drifts.extend(check.drift(readings.of(&check.source, &self.reader).await?));
        }
        if !drifts.is_empty() {
            let cause = format!("Since the preview, {}.", drifts.join("; "));
            return Err(Problem::new(Code::Stale, cause));
        }
        Ok(())
    }
}
