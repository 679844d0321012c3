//! Reading pretix after a step, with some patience.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::{Break, Execution, may_recover};
use crate::actions::delivery::{PATIENCE, backoff};
use crate::actions::verify::Readings;
use crate::actions::{StepRecord, read_back};
use crate::domain::{Problem, Text, say};
use crate::plan::{Part, Step};
use crate::pretix::Path;

/// How long one object may be unreadable while the rest of pretix is not.
const UNREADABLE_ALONE: Duration = Duration::from_secs(15);
/// A longer wait is shown as a halt.
const HICCUP: Duration = Duration::from_secs(5);

/// How long pretix has been waited for.
pub(super) struct Wait {
    started: Instant,
    /// When all of pretix was last found to be away.
    last_outage: Instant,
}

impl Wait {
    pub fn start() -> Self {
        Self { started: Instant::now(), last_outage: Instant::now() }
    }

    pub fn so_far(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Execution<'_> {
    /// How pretix departs from the preview.
    pub(super) async fn read_back(
        &mut self,
        (part, step): (&Part, &Step),
        answer: &Value,
        record: &StepRecord,
        readings: &mut Readings,
    ) -> Result<Vec<Text>, Break> {
        let (reader, witness) = (&self.runner.actions.reader, record.witness.as_deref());
        let is_last = record.place().1 as usize + 1 == part.steps.len();
        let mut wait = Wait::start();
        loop {
            match read_back::differences(reader, (part, step), answer, witness, readings).await {
                Ok(found) => return Ok(found),
                // The next step reads the order again, and waits for pretix as long as it takes.
                Err(_) if step.expects.is_some() && !is_last => return Ok(Vec::new()),
                // A revoked token halts the action anyway, and must not also end it as different.
                Err(problem) if problem.is_about_token() => {
                    tracing::warn!(action = self.action.id, "{}", say!(not_read_back));
                    return Ok(Vec::new());
                }
                Err(problem) if self.may_read_again(problem.clone(), &mut wait).await? => {}
                Err(_) => return Ok(vec![step.title.clone() + ": " + say!(not_read_back)]),
            }
        }
    }

    pub(super) async fn leftovers(&mut self) -> Result<Vec<Text>, Break> {
        let mut wait = Wait::start();
        loop {
            match read_back::leftovers(&self.runner.actions.reader, self.plan).await {
                Ok(found) => return Ok(found),
                Err(problem) if self.may_read_again(problem.clone(), &mut wait).await? => {}
                Err(_) => return Ok(vec![say!(not_read_back)]),
            }
        }
    }

    /// Rests first. An outage is waited out, but not one object that cannot be read.
    pub(super) async fn may_read_again(
        &mut self,
        problem: Problem,
        wait: &mut Wait,
    ) -> Result<bool, Break> {
        if !may_recover(&problem) {
            return Ok(false);
        }
        if !self.can_read_others().await {
            wait.last_outage = Instant::now();
        }
        Ok(wait.last_outage.elapsed() <= UNREADABLE_ALONE
            && self.wait_for_pretix(problem, wait).await?)
    }

    /// Only reads follow, so a pause or a stop does not end the wait. False once it is hopeless.
    pub(super) async fn wait_for_pretix(
        &mut self,
        problem: Problem,
        wait: &Wait,
    ) -> Result<bool, Break> {
        self.turn = None;
        if wait.so_far() > PATIENCE {
            return Ok(false);
        }
        if wait.so_far() > HICCUP {
            self.show_halt(problem).await?;
        }
        self.runner.job.rest(backoff(wait.so_far())).await.then_some(true).ok_or(Break::Later)
    }

    pub(super) async fn can_read_others(&self) -> bool {
        let listing = match self.plan.events().first() {
            Some(event) => Path::event(&event.slug).join("orders").with("include", "code"),
            None => Path::events(),
        };
        let read = self.runner.actions.reader.count(&listing).await;
        !read.is_err_and(|problem| may_recover(&problem))
    }
}
