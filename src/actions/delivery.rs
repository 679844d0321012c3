//! Sends one request once, and finds out whether pretix applied it.
//!
//! pretix replays the first answer to an idempotency key, but forgets the key after a 500 or a
//! day. So a request counts as unsent only when its key has been voided, which keeps a delayed
//! copy out, *and* its witness is unchanged. Another attempt then gets a key of its own.

use std::time::Duration;

use serde_json::Value;

use super::{Runner, StepRecord, proof};
use crate::domain::{Code, Problem, Result, Text, say};
use crate::plan::{Part, Probe, Step};
use crate::pretix::{Answer, Chance, Method, Record, Request};

/// How long an outage of pretix is waited out once something may have been applied.
pub(super) const PATIENCE: Duration = Duration::from_secs(6 * 3600);
/// A key that stays locked for longer belongs to a pretix worker that died.
pub(super) const LONGEST_REQUEST: Duration = Duration::from_secs(300);
const GATEWAY_HICCUP: Duration = Duration::from_secs(20);
const BRIEFLY: Duration = Duration::from_secs(3);

pub(super) fn backoff(waited: Duration) -> Duration {
    (waited / 2).clamp(Duration::from_millis(200), Duration::from_secs(15))
}

pub(super) enum Outcome {
    Applied(Value),
    NotApplied(Problem),
    Unknown(Problem),
    /// It has had no effect and can have none, so it may be tried again.
    Unsent {
        cause: Text,
        retry_after: Option<Duration>,
    },
}

impl Outcome {
    pub fn unknown(cause: Text) -> Self {
        Self::Unknown(in_doubt(cause))
    }
}

pub(super) fn not_taken(cause: &Text) -> Problem {
    Problem::new(Code::PretixUnavailable, say!(request_not_taken, cause))
        .next("Nothing of this step was applied. Propose it again once pretix works.")
}

pub(super) fn in_doubt(cause: Text) -> Problem {
    Problem::new(Code::UnknownOutcome, cause + " " + say!(person_must_check))
}

pub(super) struct Doubt {
    pub cause: Text,
    pub chance: Chance,
}

pub(super) struct Delivery<'a> {
    pub runner: &'a Runner,
    pub part: &'a Part,
    pub step: &'a Step,
    /// Holds the key, and the witness's digest from just before the request left.
    pub record: &'a StepRecord,
}

/// What asking pretix about a request in doubt has brought.
pub(super) enum Inquiry {
    Answered(Outcome),
    /// pretix cannot tell at the moment.
    AskAgain {
        until: Duration,
    },
    /// Its witness cannot be read.
    Unreadable(Problem),
    /// It has not arrived, and a gateway turns every write away, even the voiding of its key.
    TurnedAway,
}

impl Delivery<'_> {
    pub async fn send(&self, request: &Request) -> Result<Outcome, Doubt> {
        match self.runner.writer.send(request, self.key()).await {
            Answer::Accepted(answer) => Ok(Outcome::Applied(answer)),
            Answer::Refused(problem) => Ok(self.refused(problem).await),
            Answer::NotTaken { cause, retry_after } => Ok(Outcome::Unsent { cause, retry_after }),
            Answer::Busy => Err(Doubt { cause: say!(still_at_work), chance: Chance::Real }),
            Answer::Doubtful { cause, chance } => Err(Doubt { cause, chance }),
        }
    }

    fn key(&self) -> &str {
        self.record.idempotency_key.as_deref().unwrap_or_default()
    }

    fn witness(&self) -> Option<(&Probe, &str)> {
        self.step.witness.as_ref().zip(self.record.witness.as_deref())
    }

    pub async fn investigate(&self, Doubt { cause, chance }: &Doubt, waited: Duration) -> Inquiry {
        let writer = &self.runner.writer;
        let sent_with = self.record.token_digest.as_deref();
        // Another token can neither ask about the key nor void it.
        let is_same_token = sent_with.is_none_or(|digest| digest == writer.token_digest());
        let record = match writer.recall(self.key()).await {
            Record::Nothing if is_same_token => writer.void(self.key()).await,
            record => record,
        };
        let is_void = match (record, chance) {
            (Record::Answer(answer), _) => return self.judge(answer).await,
            (Record::Void, _) => true,
            (Record::Nothing, _) if !is_same_token => false,
            (Record::Nothing, Chance::Real) => return Inquiry::AskAgain { until: LONGEST_REQUEST },
            (Record::Nothing, Chance::None) if waited < BRIEFLY => {
                return Inquiry::AskAgain { until: PATIENCE };
            }
            (Record::Nothing, Chance::None) => false,
        };
        // A second file harms nobody, so an export needs no witness to be asked for again.
        if self.step.request.path.exporter().is_some() {
            return Inquiry::Answered(Outcome::Unsent { cause: cause.clone(), retry_after: None });
        }
        let lost = || Inquiry::Answered(Outcome::unknown(say!(answer_lost_for_good, cause)));
        let Some((_, before)) = self.witness() else { return lost() };
        let proven = match self.changed_witness().await {
            Ok(None) if is_void => {
                return Inquiry::Answered(Outcome::Unsent {
                    cause: cause.clone(),
                    retry_after: None,
                });
            }
            Ok(None) if is_same_token => return Inquiry::TurnedAway,
            Ok(None) => {
                let cause = say!(sent_with_earlier_token);
                return Inquiry::Answered(Outcome::unknown(cause));
            }
            Ok(Some(current)) => {
                proof::of_applied(
                    &self.runner.actions.reader,
                    (self.part, self.step),
                    before,
                    current,
                )
                .await
            }
            Err(problem) => Err(problem),
        };
        match proven {
            Ok(Some(answer)) => Inquiry::Answered(Outcome::Applied(answer)),
            Err(problem) if problem.code == Code::PretixUnavailable || problem.is_about_token() => {
                Inquiry::Unreadable(problem)
            }
            _ => lost(),
        }
    }

    async fn judge(&self, recalled: Answer) -> Inquiry {
        match recalled {
            Answer::Accepted(answer) => Inquiry::Answered(Outcome::Applied(answer)),
            Answer::Refused(problem) if problem.is_about_token() => {
                Inquiry::AskAgain { until: PATIENCE }
            }
            // This may be a gateway refusing the question rather than pretix's stored answer.
            Answer::Refused(problem) => match self.changed_witness().await {
                Ok(None) if self.witness().is_some() => {
                    Inquiry::Answered(Outcome::NotApplied(problem))
                }
                _ => Inquiry::AskAgain { until: GATEWAY_HICCUP },
            },
            Answer::Busy => Inquiry::AskAgain { until: LONGEST_REQUEST },
            Answer::NotTaken { .. } | Answer::Doubtful { .. } => {
                Inquiry::AskAgain { until: PATIENCE }
            }
        }
    }

    /// Some of pretix's refusals leave a trace, such as a confirmed payment.
    async fn refused(&self, problem: Problem) -> Outcome {
        let can_leave_trace = self.step.request.method == Method::Post
            && problem.code == Code::PretixRefused
            && self.witness().is_some_and(|(probe, _)| probe.is_of_object());
        if can_leave_trace && matches!(self.changed_witness().await, Ok(Some(_))) {
            return Outcome::unknown(problem.cause + " " + say!(yet_target_changed));
        }
        Outcome::NotApplied(problem)
    }

    /// What the witness reads now, if that differs from before.
    async fn changed_witness(&self) -> Result<Option<Value>> {
        let Some((probe, before)) = self.witness() else { return Ok(None) };
        let current = probe.source.read(&self.runner.actions.reader).await?;
        Ok((probe.digest(&current) != before).then_some(current))
    }
}
