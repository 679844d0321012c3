//! Just before a part runs: is pretix still as previewed, and does policy still agree?

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::Value;

use super::{Action, Actions};
use crate::domain::{Code, Problem, Result};
use crate::plan::{Part, Plan, Source};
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

    pub(super) async fn verify(
        &self,
        action: &Action,
        part: &Part,
        readings: &mut Readings,
    ) -> Result<()> {
        self.policy.admits(part)?;
        let mut drifts = Vec::new();
        for check in &part.checks {
            drifts.extend(check.drift(readings.of(&check.source, &self.reader).await?));
        }
        if !drifts.is_empty() {
            let cause = format!("Since the preview, {}.", drifts.join("; "));
            return Err(Problem::new(Code::Stale, cause));
        }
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
}
