//! Gets one request into pretix at most once, and finds out whether it did.
//!
//! pretix replays the first answer to an idempotency key, but forgets the key after a 500 or a
//! day. So a request is sent again only when pretix has no record of its key *and* its witness
//! is unchanged. The first copy may still be on its way, so its key is voided before that look and
//! the repeat gets a new one: with a shared key, a 500 for either would let the other through.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::verify::{Readings, Verifier};
use super::{Runner, StepRecord};
use crate::domain::{Code, Problem, Result, Text, token};
use crate::plan::{Part, Probe, field_digest};
use crate::pretix::{Answer, Method, Record, Request};

/// How long an outage of pretix is waited out once something may have been applied.
pub(super) const PATIENCE: Duration = Duration::from_secs(6 * 3600);
/// A key that stays locked for longer belongs to a pretix worker that died.
const LONGEST_REQUEST: Duration = Duration::from_secs(300);
const GATEWAY_HICCUP: Duration = Duration::from_secs(20);
const MOST_FAULTS: u32 = 4;

pub(super) fn backoff(started: Instant) -> Duration {
    (started.elapsed() / 2).clamp(Duration::from_millis(200), Duration::from_secs(15))
}

pub(super) enum Outcome {
    Applied(Value),
    NotApplied(Problem),
    Unknown(Problem),
}

impl Outcome {
    pub fn unknown(cause: impl Into<Text>) -> Self {
        let cause = cause.into() + " A person must check in pretix whether it was applied.";
        Self::Unknown(Problem::new(Code::UnknownOutcome, cause))
    }
}

pub(super) struct Delivery<'a> {
    pub runner: &'a Runner,
    pub request: &'a Request,
    pub action_id: &'a str,
    /// Holds the key, and the witness's digest from just before the first attempt.
    pub record: &'a mut StepRecord,
    pub witness: Option<&'a Probe>,
    /// The step's place, whose checks are read again before a later attempt.
    pub origin: (&'a Verifier<'a>, &'a Part, u32),
    /// Giving up would leave the action half done.
    pub is_patient: bool,
}

enum Finding {
    Settled(Outcome),
    /// So far it has had no effect.
    Untouched {
        is_void: bool,
    },
    /// pretix cannot tell at the moment.
    AskAgain {
        until: Duration,
    },
}

impl Delivery<'_> {
    /// `None` if the runner was stopped or cannot record; the step then stays in flight.
    pub async fn run(mut self, is_resumed: bool) -> Option<Outcome> {
        let started = Instant::now();
        let mut doubt = is_resumed.then(|| "the server restarted".to_owned());
        let mut may_arrive = is_resumed;
        let mut faults = 0;
        loop {
            let mut pause = backoff(started);
            let cause = match doubt.take() {
                Some(cause) => cause,
                None => match self.runner.writer.send(self.request, self.key()).await {
                    Answer::Accepted(answer) => return Some(Outcome::Applied(answer)),
                    Answer::Refused(problem) => return Some(self.refused(problem).await),
                    Answer::Busy => "pretix was still at work on it".to_owned(),
                    Answer::Doubtful { cause, may_still_arrive } => {
                        may_arrive = may_still_arrive;
                        cause
                    }
                    Answer::NotTaken { cause, retry_after } => {
                        faults += u32::from(retry_after.is_none() && !self.is_patient);
                        if faults >= MOST_FAULTS || started.elapsed() > PATIENCE {
                            return Some(Outcome::NotApplied(not_taken(&cause)));
                        }
                        pause =
                            retry_after.map_or(pause, |asked| asked.clamp(pause, LONGEST_REQUEST));
                        if let Err(problem) = self.wait_and_recheck(pause).await? {
                            return Some(Outcome::NotApplied(problem));
                        }
                        continue;
                    }
                },
            };
            tracing::warn!("settling a request to pretix: {cause}");
            match self.settle(&cause, may_arrive).await? {
                Finding::Settled(outcome) => return Some(outcome),
                Finding::Untouched { is_void: true } => self.renew_key().await.ok()?,
                _ => {}
            }
            faults += 1;
            if faults >= MOST_FAULTS * if self.is_patient { 3 } else { 1 } {
                return Some(Outcome::NotApplied(not_taken(&cause)));
            }
            if let Err(problem) = self.wait_and_recheck(pause).await? {
                return Some(Outcome::NotApplied(problem));
            }
        }
    }

    fn key(&self) -> &str {
        self.record.idempotency_key.as_deref().unwrap_or_default()
    }

    async fn renew_key(&mut self) -> Result<()> {
        self.record.idempotency_key = Some(token::random_secret()?);
        let mut db = self.runner.actions.store.db().acquire().await?;
        self.record.save(&mut db, self.action_id).await
    }

    /// Time passes before another attempt, and pretix may change meanwhile.
    async fn wait_and_recheck(&self, pause: Duration) -> Option<Result<()>> {
        let started = Instant::now();
        self.runner.duty.rest(pause).await.then_some(())?;
        let (verifier, part, number) = self.origin;
        loop {
            match verifier.step(part, number, &mut Readings::default()).await {
                Err(problem)
                    if problem.code == Code::PretixUnavailable && started.elapsed() < PATIENCE =>
                {
                    self.runner.duty.rest(backoff(started)).await.then_some(())?;
                }
                verified => return self.runner.may_send().await.then_some(verified),
            }
        }
    }

    /// Asks until pretix can tell what became of the request.
    async fn settle(&self, cause: &str, may_arrive: bool) -> Option<Finding> {
        let started = Instant::now();
        loop {
            match self.investigate(cause, may_arrive).await {
                Finding::AskAgain { until } if started.elapsed() > until => {
                    let cause = format!(
                        "pretix's answer was lost, and asking again has not helped: {cause}."
                    );
                    return Some(Finding::Settled(Outcome::unknown(cause)));
                }
                Finding::AskAgain { .. } => {
                    self.runner.duty.rest(backoff(started)).await.then_some(())?
                }
                finding => return Some(finding),
            }
        }
    }

    async fn investigate(&self, cause: &str, may_arrive: bool) -> Finding {
        let writer = &self.runner.writer;
        let record = match writer.recall(self.key()).await {
            Record::Nothing => writer.void(self.key()).await,
            record => record,
        };
        let is_void = match record {
            Record::Answer(answer) => return self.judge(answer).await,
            Record::Nothing if may_arrive => return Finding::AskAgain { until: LONGEST_REQUEST },
            // A gateway that turns every write away turns this one away too.
            Record::Nothing => false,
            Record::Void => true,
        };
        let changed = match self.changed_witness().await {
            Ok(None) if self.witness.is_some() => return Finding::Untouched { is_void },
            Ok(changed) => changed,
            Err(problem) if problem.code == Code::PretixUnavailable => {
                return Finding::AskAgain { until: PATIENCE };
            }
            Err(_) => None,
        };
        // It may have arrived between the two looks.
        if let Record::Answer(answer) = writer.recall(self.key()).await {
            return self.judge(answer).await;
        }
        Finding::Settled(match changed.filter(|current| self.shows_applied(current)) {
            Some(current) => Outcome::Applied(current),
            None => Outcome::unknown(format!("pretix's answer is lost for good: {cause}.")),
        })
    }

    async fn judge(&self, recalled: Answer) -> Finding {
        match recalled {
            Answer::Accepted(answer) => Finding::Settled(Outcome::Applied(answer)),
            // This may be a gateway refusing the question rather than pretix's stored answer.
            Answer::Refused(problem) => match self.changed_witness().await {
                Ok(None) if self.witness.is_some() => {
                    Finding::Settled(Outcome::NotApplied(problem))
                }
                _ => Finding::AskAgain { until: GATEWAY_HICCUP },
            },
            Answer::Busy => Finding::AskAgain { until: LONGEST_REQUEST },
            Answer::NotTaken { .. } | Answer::Doubtful { .. } => {
                Finding::AskAgain { until: PATIENCE }
            }
        }
    }

    /// Some of pretix's refusals leave a trace, such as a confirmed payment.
    async fn refused(&self, problem: Problem) -> Outcome {
        let can_leave_trace =
            self.request.method == Method::Post && self.witness.is_some_and(Probe::is_of_object);
        if can_leave_trace && matches!(self.changed_witness().await, Ok(Some(_))) {
            return Outcome::unknown(problem.cause + " Yet the target has changed.");
        }
        Outcome::NotApplied(problem)
    }

    /// What the witness reads now, if that differs from before.
    async fn changed_witness(&self) -> Result<Option<Value>> {
        let Some((probe, before)) = self.witness.zip(self.record.witness.as_deref()) else {
            return Ok(None);
        };
        let current = probe.source.read(&self.runner.actions.reader).await?;
        Ok((probe.digest(&current) != before).then_some(current))
    }

    fn shows_applied(&self, current: &Value) -> bool {
        let body = &self.request.body;
        let holds = |field: &String| field_digest(body, field) == field_digest(current, field);
        match self.request.method {
            Method::Delete => current.is_null(),
            Method::Patch => body.as_object().is_some_and(|fields| fields.keys().all(holds)),
            Method::Post => false,
        }
    }
}

fn not_taken(cause: &str) -> Problem {
    Problem::new(Code::PretixUnavailable, format!("pretix did not take the request: {cause}."))
        .next("Nothing of this step was applied. Propose it again once pretix works.")
}
