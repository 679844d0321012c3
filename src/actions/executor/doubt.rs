//! Asking pretix what became of a request, until it can tell.

use tokio::time::Instant;

use super::look_back::Wait;
use super::{Break, Execution};
use crate::actions::delivery::{Delivery, Doubt, Inquiry, Outcome, PATIENCE, not_taken};
use crate::actions::ending::Cut;
use crate::domain::{Code, Problem, say};

impl Execution<'_> {
    /// If the server shuts down first, the step stays in flight.
    pub(super) async fn resolve(
        &mut self,
        delivery: &Delivery<'_>,
        doubt: &Doubt,
    ) -> Result<Outcome, Break> {
        let (runner, cause) = (self.runner, &doubt.cause);
        tracing::warn!("asking pretix what became of a request: {cause}");
        self.turn = None;
        let mut wait = Wait::start();
        // A short limit counts from when pretix began to answer in that way.
        let mut limit = (PATIENCE, Instant::now());
        loop {
            if !runner.job.unless_stopped(runner.actions.reader.wait_out_break()).await {
                return Err(Break::Later);
            }
            let may_ask_again = match delivery.investigate(doubt, wait.so_far()).await {
                Inquiry::Answered(outcome) => return Ok(outcome),
                Inquiry::Unreadable(problem) => self.may_read_again(problem, &mut wait).await?,
                Inquiry::AskAgain { until } => {
                    if until != limit.0 {
                        limit = (until, Instant::now());
                    }
                    let why = say!(request_in_doubt, cause);
                    let problem = Problem::new(Code::PretixUnavailable, why);
                    limit.1.elapsed() <= until && self.wait_for_pretix(problem, &wait).await?
                }
                Inquiry::TurnedAway => {
                    self.wait_for_gateway(delivery, not_taken(cause)).await?;
                    true
                }
            };
            if !may_ask_again {
                let cause = say!(asking_again_failed, cause);
                return Ok(Outcome::unknown(cause));
            }
        }
    }

    /// Every other step would be turned away too, so the action halts or ends as a whole.
    async fn wait_for_gateway(
        &mut self,
        delivery: &Delivery<'_>,
        problem: Problem,
    ) -> Result<(), Break> {
        let waited = match self.progress.has_applied_any() {
            true => self.halt(problem).await,
            false => Err(Break::End(Cut::By(problem))),
        };
        if matches!(waited, Err(Break::End(_))) {
            self.forget(delivery.record.place()).await?;
        }
        waited
    }
}
