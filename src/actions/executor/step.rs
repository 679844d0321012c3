//! One step: check, pass the gate, send, read back and record.

use std::time::Duration;

use sqlx::types::Json;
use tokio::time::Instant;

use super::{Break, Execution, may_recover};
use crate::actions::delivery::{
    Delivery, Doubt, LONGEST_REQUEST, Outcome, PATIENCE, backoff, not_taken,
};
use crate::actions::gate::gate;
use crate::actions::progress::{StepResult, held_back};
use crate::actions::verify::Readings;
use crate::actions::{Place, StepRecord, StepState, letters, marks};
use crate::domain::{Code, Problem, Result, say, token};
use crate::mirror::hints::{self, Hint};
use crate::plan::{IdSource, Part, Step};
use crate::pretix::{Chance, Request};

/// How often a request may fail to arrive before its step fails. More once giving up would leave
/// the action half done.
const MOST_FAULTS: u32 = 4;
const MOST_FAULTS_UNDER_WAY: u32 = 12;
/// How long a target may be unreadable, while the rest of pretix is not, before its change fails.
const UNREADABLE: Duration = Duration::from_secs(3);
const UNREADABLE_HALF_DONE: Duration = Duration::from_secs(60);

/// A step that is ready to leave.
struct Prepared {
    step: Step,
    request: Request,
    /// The digest of its witness.
    witness: Option<String>,
}

impl Execution<'_> {
    /// `readings` carries what was read back after one step over to the checks of the next.
    pub(super) async fn run_step(
        &mut self,
        place: Place,
        part: &Part,
        planned: &Step,
        readings: &mut Readings,
    ) -> Result<StepState, Break> {
        let (started, mut faults) = (Instant::now(), 0);
        let (step, mut record, mut outcome) = loop {
            let (step, record, outcome) =
                self.attempt(place, part, planned, std::mem::take(readings)).await?;
            match outcome {
                Outcome::NotApplied(problem) if self.concerns_all(&problem) => {
                    self.forget(place).await?;
                    return Err(self.break_for(problem));
                }
                Outcome::Unsent { cause, retry_after } => {
                    faults += u32::from(retry_after.is_none());
                    let most = if self.progress.has_applied_any() {
                        MOST_FAULTS_UNDER_WAY
                    } else {
                        MOST_FAULTS
                    };
                    if faults >= most || started.elapsed() > PATIENCE {
                        break (step, record, Outcome::NotApplied(not_taken(&cause)));
                    }
                    self.forget(place).await?;
                    let pause = backoff(started.elapsed());
                    self.rest(
                        retry_after.map_or(pause, |asked| asked.clamp(pause, LONGEST_REQUEST)),
                    )
                    .await?;
                }
                outcome => break (step, record, outcome),
            }
        };
        if let (Outcome::Applied(answer), Some(probe), true) =
            (&mut outcome, &step.witness, step.answers_stale)
            && let Ok(current) = probe.source.read(&self.runner.actions.reader).await
        {
            *answer = current;
        }
        if let Outcome::Applied(answer) = &outcome {
            let differences = self.read_back((part, &step), answer, &record, readings).await?;
            record.result =
                Some(Json(StepResult { differences, ..StepResult::of(part, &step, answer) }));
        }
        self.record(record, part, &step, outcome).await
    }

    /// Whether every other part would fail in the same way.
    fn concerns_all(&self, problem: &Problem) -> bool {
        problem.is_about_token() || problem.code == Code::NotAllowed && self.plan.is_bulk()
    }

    /// An administrator can mend a token. Before anything is applied, a lacking permission just fails.
    fn break_for(&self, problem: Problem) -> Break {
        match problem.is_about_token()
            || self.progress.has_applied_any() && self.verifier.is_allowed()
        {
            true => Break::Halt(problem),
            false => Break::End(crate::actions::ending::Cut::By(problem)),
        }
    }

    /// Sends the step, or finds out what became of it if an earlier process has sent it.
    async fn attempt(
        &mut self,
        place: Place,
        part: &Part,
        planned: &Step,
        readings: Readings,
    ) -> Result<(Step, StepRecord, Outcome), Break> {
        let runner = self.runner;
        let (step, record, request) = match self.progress.get(place).cloned() {
            Some(record) => match self.with_late_ids(place.0, planned).await {
                Ok(step) => (step, record, None),
                Err(problem) if may_recover(&problem) => {
                    runner.job.rest(UNREADABLE).await;
                    return Err(Break::Later);
                }
                Err(problem) => {
                    return Ok((planned.clone(), record, Outcome::unknown(problem.cause)));
                }
            },
            None => match self.prepare_patiently(place, part, planned, readings).await? {
                Ok(Prepared { step, request, witness }) => {
                    (step, self.pass_gate(place, witness).await?, Some(request))
                }
                Err(problem) => {
                    return Ok((
                        planned.clone(),
                        StepRecord::new(place, StepState::NotRun),
                        Outcome::NotApplied(problem),
                    ));
                }
            },
        };
        let delivery = Delivery { runner, part, step: &step, record: &record };
        let sent = match request {
            Some(request) => delivery.send(&request).await,
            None => Err(Doubt { cause: say!(the_server_restarted), chance: Chance::Real }),
        };
        let outcome = match sent {
            Ok(outcome) => outcome,
            Err(doubt) => self.resolve(&delivery, &doubt).await?,
        };
        Ok((step, record, outcome))
    }

    /// The only way to an idempotency key, and so to sending anything.
    async fn pass_gate(
        &mut self,
        place: Place,
        witness: Option<String>,
    ) -> Result<StepRecord, Break> {
        let (actions, id) = (&self.runner.actions, &self.action.id);
        let mut record = StepRecord::new(place, StepState::Sending);
        (record.idempotency_key, record.witness) = (Some(token::random_secret()?), witness);
        record.token_digest = Some(self.runner.writer.token_digest().to_owned());
        let mut tx = actions.store.audit.begin().await?;
        if self.runner.job.is_stopped() {
            return Err(Break::Later);
        }
        Break::at(gate(tx.db(), &actions.shop, id).await?)?;
        record.save(tx.db(), id).await?;
        tx.commit().await?;
        self.progress.insert(record.clone());
        Ok(record)
    }

    /// An outage halts the action. One target that cannot be read fails only its own change.
    async fn prepare_patiently(
        &mut self,
        place: Place,
        part: &Part,
        step: &Step,
        mut readings: Readings,
    ) -> Result<Result<Prepared>, Break> {
        if !self.differences.is_empty() {
            return Ok(Err(held_back(&self.differences)));
        }
        let started = Instant::now();
        loop {
            self.look_at_gate().await?;
            let problem = match self.prepare(place, part, step, std::mem::take(&mut readings)).await
            {
                Err(problem) if problem.code == Code::PretixUnavailable => problem,
                prepared => return Ok(prepared),
            };
            self.turn = None;
            let can_go_on = part.skippable || self.progress.has_applied_any();
            if !can_go_on || !self.can_read_others().await {
                return Err(Break::Halt(problem));
            }
            if started.elapsed() > if place.1 == 0 { UNREADABLE } else { UNREADABLE_HALF_DONE } {
                return Ok(Err(problem));
            }
            self.rest(backoff(started.elapsed())).await?;
        }
    }

    async fn prepare(
        &self,
        place: Place,
        part: &Part,
        step: &Step,
        mut readings: Readings,
    ) -> Result<Prepared> {
        self.verifier.step(part, place.1, &mut readings).await?;
        let step = self.with_late_ids(place.0, step).await?;
        let (mut request, mut witness) = (step.request.clone(), None);
        if let Some(probe) = &step.witness {
            let current = readings.of(&probe.source, &self.runner.actions.reader).await?;
            (request.body, witness) = (step.body_for(current), Some(probe.digest(current)));
        }
        Ok(Prepared { step, request, witness })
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
            let id =
                id.ok_or_else(|| Problem::not_found(say!(object_is_lacking, step = step.title)))?;
            ready.fill(&late.slot, id);
            filled.push((&late.slot, id));
        }
        Ok(ready)
    }

    /// An attempt that has had no effect leaves no record.
    pub(super) async fn forget(&mut self, place: Place) -> Result<()> {
        let mut db = self.runner.actions.store.db().acquire().await?;
        self.progress.remove(&mut db, &self.action.id, place).await
    }

    async fn record(
        &mut self,
        mut record: StepRecord,
        part: &Part,
        step: &Step,
        outcome: Outcome,
    ) -> Result<StepState, Break> {
        let (state, problem) = match outcome {
            Outcome::Applied(_) => (StepState::Done, None),
            Outcome::NotApplied(problem) if problem.code == Code::Partial => {
                let differences = vec![problem.cause.masked()];
                let problem = held_back(&differences);
                record.result = Some(Json(StepResult { differences, ..StepResult::default() }));
                (StepState::Skipped, Some(problem))
            }
            Outcome::NotApplied(problem) if problem.code == Code::Stale => {
                (StepState::Skipped, Some(problem))
            }
            Outcome::NotApplied(problem) => (StepState::Failed, Some(problem)),
            Outcome::Unsent { cause, .. } => {
                (StepState::Failed, Some(Problem::new(Code::PretixUnavailable, cause)))
            }
            Outcome::Unknown(problem) => {
                (StepState::Unknown, Some(problem.about(step.title.clone())))
            }
        };
        (record.state, record.problem) = (state, problem.map(Json));
        let mut tx = self.runner.actions.store.audit.begin().await?;
        record.save(tx.db(), &self.action.id).await?;
        if state == StepState::Done {
            marks::record(tx.db(), &part.scope, &self.action.agent_id, &step.marks).await?;
            let (id, made) = (&self.action.id, record.result.as_ref().and_then(|result| result.id));
            letters::post(&mut tx, id, (record.place(), step), made, &self.progress).await?;
        }
        // Many writes, refunds among them, leave no trace that a catch-up would find.
        if let Some(slug) = part.scope.slug() {
            hints::add(tx.db(), slug, &Hint::of_write(step.request.path.without_query())).await?;
        }
        let moving_again = sqlx::query!(
            "UPDATE actions SET halted_at = NULL, problem = NULL
             WHERE id = ? AND halted_at IS NOT NULL",
            self.action.id
        );
        moving_again.execute(tx.db()).await.map_err(Problem::from)?;
        tx.commit().await?;
        self.differences.extend(record.result.iter().flat_map(|result| result.differences.clone()));
        self.progress.insert(record);
        Ok(state)
    }
}
