//! Takes one action through its parts and steps, from wherever it stands.

use std::time::Duration;

use serde_json::Value;
use sqlx::types::Json;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::delivery::{Delivery, Outcome, PATIENCE, backoff};
use super::progress::{Place, StepResult, held_back};
use super::transition::conclude;
use super::verify::{Readings, Verifier};
use super::{
    Action, POLL, Progress, Runner, State, StepRecord, StepState, differences, marks, read_back,
};
use crate::clock;
use crate::domain::{Code, EventSlug, Problem, Result, token};
use crate::mirror::hints::{self, Hint};
use crate::nudges;
use crate::plan::{IdSource, Part, Plan, Step};

/// An approval used in its last second may still run; one left over from an outage may not.
const EXPIRY_GRACE: Duration = Duration::from_secs(60);

/// How long to try reading back what a step did.
const READ_BACK_PATIENCE: Duration = Duration::from_secs(30);
const UNREAD: &str =
    "pretix could not be read afterwards, so the outcome was not compared with the preview.";

/// Why an execution ends before its steps say how.
enum Halt {
    /// The runner was stopped or writes are paused; it carries on later.
    Stopped,
    /// Nothing has been sent.
    NotStarted(Problem),
    /// The database failed; the runner will try again.
    Broken(Problem),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Broken(problem)
    }
}

struct Execution<'a> {
    runner: &'a Runner,
    action: &'a Action,
    verifier: Verifier<'a>,
    progress: Progress,
    /// How pretix has departed from the preview. After the first, no step is sent.
    differences: &'a mut Vec<String>,
}

pub(super) async fn execute(runner: &Runner, id: &str) -> Result<()> {
    let store = &runner.actions.store;
    let action = store.get(id).await?;
    if action.state != State::Executing {
        return Ok(());
    }
    let progress = store.progress(&action).await?;
    let plan = store.stored_plan(&action).await;
    let mut differences = progress.differences();
    let ended = match plan.clone() {
        Ok(plan) => {
            Execution {
                runner,
                action: &action,
                verifier: runner.actions.verifier(&action, &plan),
                progress,
                differences: &mut differences,
            }
            .run(&plan)
            .await
        }
        Err(problem) if problem.code == Code::Internal => Err(Halt::Broken(problem)),
        Err(problem) if progress.is_empty() => Err(Halt::NotStarted(problem)),
        Err(problem) => Ok((State::Unknown, Some(problem))),
    };
    let (state, problem) = match ended {
        Ok(conclusion) => conclusion,
        Err(Halt::Stopped) => return Ok(()),
        Err(Halt::Broken(problem)) => return Err(problem),
        Err(Halt::NotStarted(problem)) => match problem.code {
            Code::Stale => (State::Stale, Some(problem)),
            Code::Expired => (State::Expired, None),
            // The approval is not spent on an outage.
            Code::PretixUnavailable if action.needed_approval() => (State::Approved, Some(problem)),
            _ => (State::Failed, Some(problem)),
        },
    };
    let mut tx = store.audit.begin().await?;
    if let (State::Executed, Ok(plan)) = (state, plan)
        && let Some(campaign) = &plan.campaign
    {
        nudges::launch(tx.db(), id, &action.agent_id, campaign).await?;
    }
    differences::record(tx.db(), id, &differences).await?;
    conclude(&mut tx, action, state, problem).await?;
    tx.commit().await
}

impl Execution<'_> {
    async fn run(&mut self, plan: &Plan) -> Result<(State, Option<Problem>), Halt> {
        if self.progress.is_empty() {
            if clock::now().since(self.action.expires_at) > EXPIRY_GRACE {
                return Err(Halt::NotStarted(Problem::new(Code::Expired, "")));
            }
            self.verifier.start().await.map_err(Halt::NotStarted)?;
        }
        for (index, part) in (0..).zip(&plan.parts) {
            let state = self.progress.of_part(index, part).0;
            if state == StepState::Sending
                || state == StepState::NotRun && self.differences.is_empty()
            {
                let took = self.run_part(index, part).await?;
                self.pace(plan, took).await;
            }
            if !part.skippable && self.progress.of_part(index, part).0 != StepState::Done {
                break;
            }
        }
        if self.progress.has_applied_any() {
            let found = self.leftovers(plan).await?;
            self.differences.extend(found);
        }
        Ok(self.progress.conclusion(plan))
    }

    /// Leaves pretix room for its shop during a long action.
    async fn pace(&self, plan: &Plan, took: Duration) {
        if plan.parts.len() > 10 {
            let hosted_pause =
                Duration::from_secs(self.runner.is_hosted.into()).saturating_sub(took);
            self.runner.duty.rest(hosted_pause.max(took / 5)).await;
        }
    }

    /// Returns how long it kept pretix busy.
    async fn run_part(&mut self, index: u32, part: &Part) -> Result<Duration, Halt> {
        let _turn = self.turn(&part.event.slug).await?;
        let (started, mut readings) = (Instant::now(), Readings::default());
        for (number, step) in (0..).zip(&part.steps) {
            let place = (index, number);
            if self.progress.get(place).is_some_and(|record| record.state == StepState::Done) {
                continue;
            }
            if !self.differences.is_empty() {
                let outcome = Outcome::NotApplied(held_back(self.differences));
                self.record(StepRecord::new(place, StepState::NotRun), part, step, outcome).await?;
                break;
            }
            if !self.runner.may_send().await {
                return Err(Halt::Stopped);
            }
            if self.run_step(place, part, step, &mut readings).await? != StepState::Done {
                break;
            }
        }
        Ok(started.elapsed())
    }

    /// After a restart, a step that was in flight goes first: another change could disturb its witness.
    async fn turn(&self, event: &EventSlug) -> Result<OwnedMutexGuard<()>, Halt> {
        loop {
            let turn = self.runner.turn(event).await;
            if self.progress.has_step_in_flight()
                || !self.runner.actions.store.has_step_in_flight(event).await?
            {
                return Ok(turn);
            }
            drop(turn);
            if !self.runner.duty.rest(POLL).await || !self.runner.may_send().await {
                return Err(Halt::Stopped);
            }
        }
    }

    /// `readings` carries what was read back after one step over to the checks of the next.
    async fn run_step(
        &mut self,
        place: Place,
        part: &Part,
        step: &Step,
        readings: &mut Readings,
    ) -> Result<StepState, Halt> {
        let in_flight = self.progress.get(place).cloned();
        let is_resumed = in_flight.is_some();
        let (step, witness) =
            match self.prepare_patiently(place, part, step, std::mem::take(readings)).await? {
                Ok(prepared) => prepared,
                Err(problem) => {
                    let outcome = if is_resumed {
                        Outcome::unknown(problem.cause)
                    } else {
                        Outcome::NotApplied(problem)
                    };
                    return self
                        .record(StepRecord::new(place, StepState::NotRun), part, step, outcome)
                        .await;
                }
            };
        let mut record = match in_flight {
            Some(record) => record,
            None => {
                let mut record = StepRecord::new(place, StepState::Sending);
                record.idempotency_key = Some(token::random_secret()?);
                record.witness = witness;
                self.save(record.clone(), part, &step).await?;
                record
            }
        };
        let delivery = Delivery {
            runner: self.runner,
            request: &step.request,
            action_id: &self.action.id,
            witness: step.witness.as_ref().filter(|_| record.witness.is_some()),
            record: &mut record,
            origin: (&self.verifier, part, place.1),
            is_patient: self.progress.has_applied_any(),
        };
        let mut outcome = delivery.run(is_resumed).await.ok_or(Halt::Stopped)?;
        if let (Outcome::Applied(answer), Some(probe), true) =
            (&mut outcome, &step.witness, step.answers_stale)
            && let Ok(current) = probe.source.read(&self.runner.actions.reader).await
        {
            *answer = current;
        }
        if let Outcome::Applied(answer) = &outcome {
            let found = self.read_back(place, (part, &step), answer, &record, readings).await?;
            record.result = Some(Json(StepResult {
                differences: found,
                ..StepResult::of(part, &step, answer)
            }));
        }
        self.record(record, part, &step, outcome).await
    }

    async fn read_back(
        &self,
        place: Place,
        (part, step): (&Part, &Step),
        answer: &Value,
        record: &StepRecord,
        readings: &mut Readings,
    ) -> Result<Vec<String>, Halt> {
        let (reader, witness) = (&self.runner.actions.reader, record.witness.as_deref());
        let started = Instant::now();
        loop {
            match read_back::differences(reader, (part, step), answer, witness, readings).await {
                Ok(found) => return Ok(found),
                // The next step reads the order again, and waits for pretix as long as it takes.
                Err(_) if step.expects.is_some() && place.1 as usize + 1 < part.steps.len() => {
                    return Ok(Vec::new());
                }
                Err(problem) if self.may_read_again(&problem, started).await? => {}
                Err(_) => return Ok(vec![format!("{}: {UNREAD}", step.title)]),
            }
        }
    }

    async fn leftovers(&self, plan: &Plan) -> Result<Vec<String>, Halt> {
        let started = Instant::now();
        loop {
            match read_back::leftovers(&self.runner.actions.reader, plan).await {
                Ok(found) => return Ok(found),
                Err(problem) if self.may_read_again(&problem, started).await? => {}
                Err(_) => return Ok(vec![UNREAD.to_owned()]),
            }
        }
    }

    /// Rests first.
    async fn may_read_again(&self, problem: &Problem, started: Instant) -> Result<bool, Halt> {
        if problem.code != Code::PretixUnavailable || started.elapsed() > READ_BACK_PATIENCE {
            return Ok(false);
        }
        self.runner.duty.rest(backoff(started)).await.then_some(true).ok_or(Halt::Stopped)
    }

    /// Once the action is under way, an outage of pretix is waited out.
    async fn prepare_patiently(
        &self,
        place: Place,
        part: &Part,
        step: &Step,
        mut readings: Readings,
    ) -> Result<Result<(Step, Option<String>)>, Halt> {
        let started = Instant::now();
        loop {
            match self.prepare(place, part, step, std::mem::take(&mut readings)).await {
                Err(problem) if problem.code == Code::PretixUnavailable => {
                    if self.progress.is_empty() {
                        return Err(Halt::NotStarted(problem));
                    } else if started.elapsed() > PATIENCE {
                        return Ok(Err(problem));
                    } else if !self.runner.duty.rest(backoff(started)).await {
                        return Err(Halt::Stopped);
                    }
                }
                prepared => return Ok(prepared),
            }
        }
    }

    /// The step as it is sent, and the digest of its witness.
    async fn prepare(
        &self,
        place: Place,
        part: &Part,
        step: &Step,
        mut readings: Readings,
    ) -> Result<(Step, Option<String>)> {
        let actions = &self.runner.actions;
        let step = self.with_late_ids(place.0, step).await?;
        if self.progress.get(place).is_some() {
            // It may have been applied already, which would look like drift.
            return Ok((step, None));
        }
        self.verifier.step(part, place.1, &mut readings).await?;
        let Some(probe) = &step.witness else { return Ok((step, None)) };
        let witness = probe.digest(readings.of(&probe.source, &actions.reader).await?);
        Ok((step, Some(witness)))
    }

    async fn with_late_ids(&self, part: u32, step: &Step) -> Result<Step> {
        let mut ready = step.clone();
        let mut filled: Vec<(&str, u64)> = Vec::new();
        for late in &step.late_ids {
            let id = match &late.source {
                IdSource::Step(earlier) => self
                    .progress
                    .get((part, *earlier))
                    .and_then(|record| record.result.as_ref()?.id),
                IdSource::Row { listing, like, nth } => {
                    let listing = filled
                        .iter()
                        .fold(listing.clone(), |path, (slot, id)| path.fill(slot, *id));
                    let rows = self.runner.actions.reader.all(&listing).await?;
                    let alike = rows
                        .iter()
                        .filter(|row| like.iter().all(|(key, value)| row[key] == *value));
                    let mut ids: Vec<u64> = alike.filter_map(|row| row["id"].as_u64()).collect();
                    ids.sort_unstable();
                    ids.get(*nth).copied()
                }
            };
            let id = id.ok_or_else(|| {
                Problem::not_found(format!("pretix lacks the object for: {}.", step.title))
            })?;
            ready.fill(&late.slot, id);
            filled.push((&late.slot, id));
        }
        Ok(ready)
    }

    async fn record(
        &mut self,
        mut record: StepRecord,
        part: &Part,
        step: &Step,
        outcome: Outcome,
    ) -> Result<StepState, Halt> {
        let (state, problem) = match outcome {
            Outcome::Applied(_) => (StepState::Done, None),
            Outcome::NotApplied(problem) if problem.code == Code::Partial => {
                let differences = vec![problem.to_string()];
                let problem = held_back(&differences);
                record.result = Some(Json(StepResult { differences, ..StepResult::default() }));
                (StepState::Skipped, Some(problem))
            }
            Outcome::NotApplied(problem) if problem.code == Code::Stale => {
                (StepState::Skipped, Some(problem))
            }
            Outcome::NotApplied(problem) => (StepState::Failed, Some(problem)),
            Outcome::Unknown(problem) => (StepState::Unknown, Some(problem.at(&step.title))),
        };
        record.state = state;
        record.problem = problem.map(Json);
        self.differences.extend(record.result.iter().flat_map(|result| result.differences.clone()));
        self.save(record, part, step).await?;
        Ok(state)
    }

    async fn save(&mut self, record: StepRecord, part: &Part, step: &Step) -> Result<()> {
        let mut tx = self.runner.actions.store.audit.begin().await?;
        record.save(tx.db(), &self.action.id).await?;
        if record.state == StepState::Done {
            marks::record(tx.db(), &part.event.slug, &self.action.agent_id, &step.marks).await?;
        }
        if record.state != StepState::Sending {
            // Many writes, refunds among them, leave no trace that a catch-up would find.
            let hint = Hint::of_write(step.request.path.without_query());
            hints::add(tx.db(), &part.event.slug, &hint).await?;
        }
        tx.commit().await?;
        self.progress.insert(record);
        Ok(())
    }
}
