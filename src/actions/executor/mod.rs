//! Takes one action through its parts, from wherever it stands.

mod doubt;
mod look_back;
mod step;

use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::delivery::{PATIENCE, backoff};
use super::ending::{Cut, end};
use super::gate::{Gate, gate};
use super::life::{Ending, Trigger};
use super::store::load;
use super::transition::apply;
use super::verify::{Readings, Verifier};
use super::{Action, POLL, Progress, Runner, State, StepState, differences};
use crate::audit::Actor;
use crate::domain::{Code, Problem, Result, Text};
use crate::nudges::letters::{self, Posting};
use crate::plan::{Part, Plan};
use crate::{clock, nudges};

/// An approval used in its last second may still run; one left over from an outage may not.
const EXPIRY_GRACE: Duration = Duration::from_secs(60);
/// A request that hangs must not hold up the whole event.
const LONGEST_TURN: Duration = Duration::from_secs(10);

/// Why an execution does not go on to its next step.
enum Break {
    /// The server is shutting down or changes are paused; it carries on later.
    Later,
    /// pretix is away or turns the token down, and may recover.
    Halt(Problem),
    /// Likewise, but nothing has been sent.
    NotStarted(Problem),
    End(Cut),
    /// The database failed; the runner will try again.
    Broken(Problem),
}

impl From<Problem> for Break {
    fn from(problem: Problem) -> Self {
        Self::Broken(problem)
    }
}

impl Break {
    fn at(gate: Gate) -> Result<(), Self> {
        match gate {
            Gate::Open => Ok(()),
            Gate::NotNow => Err(Self::Later),
            Gate::Never(cause) => Err(Self::End(Cut::Stop(cause))),
        }
    }
}

struct Execution<'a> {
    runner: &'a Runner,
    action: &'a Action,
    plan: &'a Plan,
    verifier: Verifier<'a>,
    progress: Progress,
    /// How pretix has departed from the preview. After the first, no step is sent.
    differences: Vec<Text>,
    /// Within an event, one part at a time is checked and changed, as long as it need not wait.
    turn: Option<OwnedMutexGuard<()>>,
}

pub(super) async fn execute(runner: &Runner, id: &str) -> Result<()> {
    let store = &runner.actions.store;
    let action = store.get(id).await?;
    if action.state != State::Executing {
        return Ok(());
    }
    let progress = store.progress(&action).await?;
    let plan = match store.stored_plan(&action).await {
        Ok(plan) => plan,
        Err(problem) if problem.code == Code::Internal => return Err(problem),
        Err(problem) => {
            let ending = if progress.is_empty() { Ending::Failed } else { Ending::Unknown };
            let (mut tx, mut action) = (store.audit.begin().await?, action);
            apply(&mut tx, &mut action, Trigger::End(ending), Actor::Server, Some(problem)).await?;
            return tx.commit().await;
        }
    };
    let mut execution = Execution {
        runner,
        action: &action,
        plan: &plan,
        verifier: runner.actions.verifier(&action, &plan),
        differences: progress.differences(),
        progress,
        turn: None,
    };
    let ended = execution.run().await;
    execution.let_go();
    match ended {
        Ok(()) => execution.conclude(None).await,
        Err(Break::Later) => Ok(()),
        Err(Break::Broken(problem)) => Err(problem),
        Err(Break::NotStarted(problem)) if action.needed_approval() => {
            execution.postpone(problem).await
        }
        Err(Break::NotStarted(problem) | Break::Halt(problem)) => {
            execution.conclude(Some(Cut::By(problem))).await
        }
        Err(Break::End(cut)) => execution.conclude(Some(cut)).await,
    }
}

impl Execution<'_> {
    async fn run(&mut self) -> Result<(), Break> {
        if self.progress.is_empty() {
            self.start().await?;
        }
        for (index, part) in (0..).zip(&self.plan.parts) {
            let state = self.progress.of_part(index, part).0;
            if state == StepState::Sending
                || state == StepState::NotRun && self.differences.is_empty()
            {
                let took = self.run_part_patiently(index, part).await?;
                self.pace(took).await;
            }
            if !part.skippable && self.progress.of_part(index, part).0 != StepState::Done {
                break;
            }
        }
        if self.progress.has_applied_any() {
            let found = self.leftovers().await?;
            self.differences.extend(found);
        }
        Ok(())
    }

    async fn start(&self) -> Result<(), Break> {
        self.look_at_gate().await?;
        if clock::now().since(self.action.expires_at) > EXPIRY_GRACE {
            return Err(Break::End(Cut::By(Problem::new(Code::Expired, ""))));
        }
        self.verifier.start().await.map_err(|problem| match may_recover(&problem) {
            true => Break::NotStarted(problem),
            false => Break::End(Cut::By(problem)),
        })
    }

    /// Leaves pretix room for its shop and for other work, between the parts of a long action.
    async fn pace(&self, took: Duration) {
        if self.plan.parts.len() > 10 {
            let Runner { job, actions, .. } = self.runner;
            job.rest((took / 5).min(LONGEST_TURN)).await;
            let turn = tokio::time::timeout(2 * LONGEST_TURN, actions.reader.wait_for_turn());
            job.unless_stopped(turn.map(drop)).await;
        }
    }

    /// Returns how long it kept pretix busy.
    async fn run_part_patiently(&mut self, index: u32, part: &Part) -> Result<Duration, Break> {
        loop {
            let ran = self.run_part(index, part).await;
            self.let_go();
            match ran {
                Err(Break::Halt(problem)) if self.progress.is_empty() => {
                    return Err(Break::NotStarted(problem));
                }
                Err(Break::Halt(problem)) => self.halt(problem).await?,
                ran => return ran,
            }
        }
    }

    async fn run_part(&mut self, index: u32, part: &Part) -> Result<Duration, Break> {
        let claims = &self.runner.claims;
        loop {
            let released = claims.released.notified();
            if claims.take(&self.action.id, part) {
                break;
            }
            let _ = tokio::time::timeout(POLL, released).await;
            self.look_at_gate().await?;
        }
        self.turn = tokio::time::timeout(LONGEST_TURN, self.runner.turn(&part.scope)).await.ok();
        let (started, mut readings) = (Instant::now(), Readings::default());
        for (number, step) in (0..).zip(&part.steps) {
            let is_done = self
                .progress
                .get((index, number))
                .is_some_and(|record| record.state == StepState::Done);
            if !is_done
                && self.run_step((index, number), part, step, &mut readings).await?
                    != StepState::Done
            {
                break;
            }
        }
        Ok(started.elapsed())
    }

    /// A step in flight keeps its target.
    fn let_go(&mut self) {
        self.turn = None;
        if self.progress.first_in(StepState::Sending).is_none() {
            self.runner.claims.release(&self.action.id);
        }
    }

    /// Shows why it stands still, and waits a while.
    async fn halt(&mut self, problem: Problem) -> Result<(), Break> {
        self.look_at_gate().await?;
        match self.show_halt(problem.clone()).await? {
            waited if waited > PATIENCE => Err(Break::End(Cut::By(problem))),
            waited => self.rest(backoff(waited)).await,
        }
    }

    /// Returns how long it has been halted.
    async fn show_halt(&self, problem: Problem) -> Result<Duration> {
        let mut tx = self.runner.actions.store.audit.begin().await?;
        let mut action = load(tx.db(), &self.action.id).await?;
        if let Some(since) = action.halted_at {
            return Ok(clock::now().since(since));
        }
        action.halted_at = Some(clock::now());
        apply(&mut tx, &mut action, Trigger::Halt, Actor::Server, Some(problem)).await?;
        tx.commit().await.map(|()| Duration::ZERO)
    }

    /// Lets others have the event meanwhile, and notices a pause or a stop.
    async fn rest(&mut self, span: Duration) -> Result<(), Break> {
        self.turn = None;
        let end = Instant::now() + span;
        while Instant::now() < end {
            self.runner.job.rest(end.duration_since(Instant::now()).min(POLL * 2)).await;
            self.look_at_gate().await?;
        }
        Ok(())
    }

    /// Saves needless work. The look that counts is in the transaction that records a request.
    async fn look_at_gate(&self) -> Result<(), Break> {
        if self.runner.job.is_stopped() {
            return Err(Break::Later);
        }
        let actions = &self.runner.actions;
        let mut db = actions.store.db().acquire().await.map_err(Problem::from)?;
        Break::at(gate(&mut db, &actions.shop, &self.action.id).await?)
    }

    async fn postpone(&self, problem: Problem) -> Result<()> {
        let mut tx = self.runner.actions.store.audit.begin().await?;
        let mut action = load(tx.db(), &self.action.id).await?;
        match gate(tx.db(), &self.runner.actions.shop, &action.id).await? {
            Gate::Never(cause) => drop(
                end(&mut tx, &mut action, self.plan, &self.progress, Some(Cut::Stop(cause)))
                    .await?,
            ),
            _ => {
                apply(&mut tx, &mut action, Trigger::Postpone, Actor::Server, Some(problem)).await?
            }
        }
        tx.commit().await
    }

    async fn conclude(&self, mut cut: Option<Cut>) -> Result<()> {
        let (actions, id) = (&self.runner.actions, &self.action.id);
        let mut tx = actions.store.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        // A nudge or an announcement sends no request here, so this is its gate.
        if cut.is_none() && self.plan.only_sends_messages() {
            match gate(tx.db(), &actions.shop, id).await? {
                Gate::Open => {}
                Gate::NotNow => return Ok(()),
                Gate::Never(cause) => cut = Some(Cut::Stop(cause)),
            }
        }
        let ending = end(&mut tx, &mut action, self.plan, &self.progress, cut).await?;
        if let (Ending::Executed, Some(campaign)) = (ending, &self.plan.campaign) {
            nudges::launch(tx.db(), id, &action.agent_id, campaign).await?;
        }
        if let (Ending::Executed, Some(letter)) = (ending, &self.plan.announcement) {
            let posting = Posting { letter, place: (0, 0), gift_card: None, may_have_left: false };
            letters::enqueue(&mut tx, id, posting).await?;
        }
        differences::record(tx.db(), id, &self.differences).await?;
        tx.commit().await
    }
}

fn may_recover(problem: &Problem) -> bool {
    problem.code == Code::PretixUnavailable || problem.is_about_token()
}
