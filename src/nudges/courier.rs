//! Works through the outbox, one message at a time and each nudge or action in turn.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::Nudges;
use super::letters::{self, OpenPlans};
use super::outbox::{self, State};
use crate::channels::Mailer;
use crate::channels::sms::Twilio;
use crate::clock::{self, DAY};
use crate::config::Config;
use crate::db::ExclusiveJob;
use crate::domain::Result;
use crate::plan::campaign::Omission;
use crate::policy::Policy;
use crate::pretix::Writer;

const IDLE: Duration = Duration::from_secs(1);
const LONGEST_HOLD: Duration = Duration::from_secs(300);
pub(super) const LATEST: Duration = DAY.saturating_mul(3);

pub struct Courier {
    pub(super) nudges: Arc<Nudges>,
    /// For the vouchers of an approved discount, and nothing else.
    pub(super) writer: Writer,
    pub(super) mailer: Option<Mutex<Mailer>>,
    pub(super) twilio: Option<Twilio>,
    pub(super) policy: Arc<Policy>,
    look_every: Duration,
    pub(super) job: ExclusiveJob,
}

/// By action: until when its messages rest after a setback, and how long that rest is.
#[derive(Default)]
pub(super) struct Holds(HashMap<String, (Instant, Duration)>);

impl Holds {
    pub fn is_held(&self, id: &str) -> bool {
        self.0.get(id).is_some_and(|(until, _)| Instant::now() < *until)
    }

    pub fn lengthen(&mut self, id: &str) {
        let pause = self.0.get(id).map_or(IDLE, |(_, last)| (*last * 2).min(LONGEST_HOLD));
        self.0.insert(id.to_owned(), (Instant::now() + pause, pause));
    }

    pub fn release(&mut self, id: &str) {
        self.0.remove(id);
    }
}

impl Courier {
    pub fn new(
        nudges: &Arc<Nudges>,
        policy: &Arc<Policy>,
        config: &Config,
        stop: CancellationToken,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            nudges: Arc::clone(nudges),
            writer: Writer::beside(&nudges.reader),
            mailer: config.nudges.mail.as_ref().map(|mail| Mailer::new(mail).into()),
            twilio: config.nudges.sms.as_ref().map(Twilio::new).transpose()?,
            policy: Arc::clone(policy),
            look_every: config.mirror.poll_every().unwrap_or(Duration::from_secs(60)),
            job: ExclusiveJob::new(&config.storage.state_db, "nudge", stop)?,
        })
    }

    /// Returns once it has been stopped and the message in flight is recorded.
    pub async fn run(self) {
        if !self.job.take().await {
            return;
        }
        let standing = self
            .job
            .unless_stopped(self.nudges.watch_standing_rules(&self.policy, self.look_every));
        tokio::join!(self.send_all(), standing);
    }

    async fn send_all(&self) {
        let (mut changes, mut holds) = (self.nudges.audit.changes(), Holds::default());
        let (mut is_tidy, mut plans) = (false, OpenPlans::default());
        while !self.job.is_stopped() {
            // Database errors are logged where they arise, and can leave a message in flight.
            is_tidy = is_tidy || self.give_up_on_those_in_flight().await.is_ok();
            match self.round(&mut holds, &mut plans).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(_) => is_tidy = false,
            }
            if let Some(mailer) = &self.mailer {
                mailer.lock().await.hang_up().await;
            }
            tokio::select! {
                _ = changes.changed() => {}
                _ = self.job.rest(IDLE) => {}
            }
        }
    }

    async fn give_up_on_those_in_flight(&self) -> Result<()> {
        outbox::give_up_on_those_in_flight(self.nudges.db()).await?;
        letters::give_up_on_those_in_flight(&self.nudges.audit).await
    }

    /// Whether there was anything to do.
    async fn round(&self, holds: &mut Holds, plans: &mut OpenPlans) -> Result<bool> {
        Ok(self.round_of_nudges(holds).await? | self.round_of_letters(holds, plans).await?)
    }

    /// Waits out the gap after a message that was started then, and for room at pretix.
    pub(super) async fn keep_pace(&self, started: Instant) {
        self.job.unless_stopped(sleep_until(started + self.nudges.settings.gap)).await;
        self.job.unless_stopped(self.nudges.reader.wait_for_turn()).await;
    }

    async fn round_of_nudges(&self, holds: &mut Holds) -> Result<bool> {
        let (db, mut has_worked) = (self.nudges.db(), false);
        for nudge in self.nudges.with_queue().await? {
            let started = Instant::now();
            if self.job.is_stopped() || holds.is_held(&nudge.id) {
                continue;
            }
            let Some(mut delivery) = outbox::next_due(db, &nudge.id).await? else { continue };
            has_worked = true;
            let attempt = match self.nudges.permit(&self.policy, &nudge).await {
                Ok(()) if clock::now().since(delivery.queued_at) > LATEST => {
                    outbox::skip_all(db, &nudge.id, Omission::TooLate, clock::now().minus(LATEST))
                        .await
                        .map(drop)
                }
                Ok(()) => self.attempt(&nudge, &mut delivery).await,
                refused => refused,
            };
            match &attempt {
                Ok(()) => holds.release(&nudge.id),
                Err(problem) if delivery.state == State::Sending => return Err(problem.clone()),
                Err(_) => {
                    holds.lengthen(&nudge.id);
                    // To the back, in case the fault lies with this one.
                    if delivery.state == State::Queued {
                        delivery.postpone(db, clock::now()).await?;
                    }
                }
            }
            self.nudges.note(&nudge, attempt.err().map(|problem| problem.cause.masked())).await?;
            if delivery.state != State::Queued || !delivery.tried.is_empty() {
                self.keep_pace(started).await;
            }
        }
        Ok(has_worked)
    }
}
