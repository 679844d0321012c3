//! Reading pretix after a step, with some patience.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::{Break, Execution, may_recover};
use crate::actions::delivery::backoff;
use crate::actions::verify::Readings;
use crate::actions::{StepRecord, read_back};
use crate::domain::Problem;
use crate::plan::{Part, Step};

const PATIENCE: Duration = Duration::from_secs(30);
const UNREAD: &str =
    "pretix could not be read afterwards, so the outcome was not compared with the preview.";

impl Execution<'_> {
    /// How pretix departs from the preview.
    pub(super) async fn read_back(
        &mut self,
        (part, step): (&Part, &Step),
        answer: &Value,
        record: &StepRecord,
        readings: &mut Readings,
    ) -> Result<Vec<String>, Break> {
        let (reader, witness) = (&self.runner.actions.reader, record.witness.as_deref());
        let is_last = record.place().1 as usize + 1 == part.steps.len();
        let started = Instant::now();
        loop {
            match read_back::differences(reader, (part, step), answer, witness, readings).await {
                Ok(found) => return Ok(found),
                // The next step reads the order again, and waits for pretix as long as it takes.
                Err(_) if step.expects.is_some() && !is_last => return Ok(Vec::new()),
                // A revoked token halts the action anyway, and must not also end it as different.
                Err(problem) if problem.is_about_token() => {
                    tracing::warn!(action = self.action.id, "{UNREAD}");
                    return Ok(Vec::new());
                }
                Err(problem) if self.may_read_again(&problem, started).await? => {}
                Err(_) => return Ok(vec![format!("{}: {UNREAD}", step.title)]),
            }
        }
    }

    pub(super) async fn leftovers(&mut self) -> Result<Vec<String>, Break> {
        let started = Instant::now();
        loop {
            match read_back::leftovers(&self.runner.actions.reader, self.plan).await {
                Ok(found) => return Ok(found),
                Err(problem) if self.may_read_again(&problem, started).await? => {}
                Err(_) => return Ok(vec![UNREAD.to_owned()]),
            }
        }
    }

    /// Rests first.
    async fn may_read_again(&mut self, problem: &Problem, started: Instant) -> Result<bool, Break> {
        if !may_recover(problem) || started.elapsed() > PATIENCE {
            return Ok(false);
        }
        self.turn = None;
        self.runner.job.rest(backoff(started.elapsed())).await.then_some(true).ok_or(Break::Later)
    }
}
