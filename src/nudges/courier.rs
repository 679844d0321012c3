//! Works through the outbox, each nudge or action in turn.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::letters::{self, OpenPlans};
use super::outbox::{self, Delivery, State};
use super::read_ahead::ReadAhead;
use super::{Nudge, Nudges};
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
    /// One for each message that may be in flight; none without a mail server.
    pub(super) mailers: Vec<Mutex<Mailer>>,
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

/// By nudge.
type Pages = HashMap<String, Mutex<ReadAhead>>;

impl Courier {
    pub fn new(
        nudges: &Arc<Nudges>,
        policy: &Arc<Policy>,
        config: &Config,
        stop: CancellationToken,
    ) -> anyhow::Result<Self> {
        let mail = (0..config.nudges.at_once).filter_map(|_| config.nudges.mail.as_ref());
        Ok(Self {
            nudges: Arc::clone(nudges),
            writer: Writer::beside(&nudges.reader),
            mailers: mail.map(|mail| Mailer::new(mail).into()).collect(),
            twilio: config.nudges.sms.as_ref().map(Twilio::new).transpose()?,
            policy: Arc::clone(policy),
            look_every: config.mirror.poll_every().unwrap_or(Duration::from_secs(60)),
            job: ExclusiveJob::new(&config.storage.state_db, "nudge", stop)?,
        })
    }

    /// Returns once it has been stopped and the messages in flight are recorded.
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
        let (mut is_tidy, mut plans, mut pages) = (false, OpenPlans::default(), Pages::new());
        while !self.job.is_stopped() {
            // Database errors are logged where they arise, and can leave a message in flight.
            is_tidy = is_tidy || self.give_up_on_those_in_flight().await.is_ok();
            match self.round(&mut holds, &mut plans, &mut pages).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(_) => is_tidy = false,
            }
            pages.clear();
            for mailer in &self.mailers {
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
    async fn round(
        &self,
        holds: &mut Holds,
        plans: &mut OpenPlans,
        pages: &mut Pages,
    ) -> Result<bool> {
        Ok(self.round_of_nudges(holds, pages).await? | self.round_of_letters(holds, plans).await?)
    }

    /// Waits out the gap after so many messages that were started then.
    pub(super) async fn keep_pace(&self, started: Instant, messages: u32) {
        self.job.unless_stopped(sleep_until(started + self.nudges.settings.gap * messages)).await;
    }

    pub(super) async fn wait_for_pretix(&self) {
        self.job.unless_stopped(self.nudges.reader.wait_for_turn()).await;
    }

    async fn round_of_nudges(&self, holds: &mut Holds, pages: &mut Pages) -> Result<bool> {
        let (db, mut has_worked) = (self.nudges.db(), false);
        for nudge in self.nudges.with_queue().await? {
            let started = Instant::now();
            if self.job.is_stopped() || holds.is_held(&nudge.id) {
                continue;
            }
            let mut due = outbox::next_due(db, &nudge.id, self.nudges.settings.at_once).await?;
            if due.is_empty() {
                continue;
            }
            has_worked = true;
            let ahead = pages.entry(nudge.id.clone()).or_default();
            // Asked once for all, so that they reach their checks in order, as pages hold them.
            let attempts = match self.nudges.permit(&self.policy, &nudge).await {
                Ok(()) => {
                    join_all(due.iter_mut().map(|one| self.attempt_in_time(&nudge, one, ahead)))
                        .await
                }
                refused => vec![refused],
            };
            let (mut hindrance, mut count) = (None, 0);
            for (delivery, attempt) in due.iter_mut().zip(attempts) {
                count += u32::from(delivery.was_attempted());
                let Err(problem) = attempt else { continue };
                match delivery.state {
                    State::Sending => return Err(problem),
                    // To the back, in case the fault lies with this one.
                    State::Queued => delivery.postpone(db, clock::now()).await?,
                    _ => {}
                }
                hindrance = Some(problem.cause.masked());
            }
            match hindrance {
                Some(_) => holds.lengthen(&nudge.id),
                None => holds.release(&nudge.id),
            }
            self.nudges.note(&nudge, hindrance).await?;
            self.keep_pace(started, count).await;
            if count > 0 && !ahead.get_mut().is_fresh() {
                self.wait_for_pretix().await;
            }
        }
        Ok(has_worked)
    }

    async fn attempt_in_time(
        &self,
        nudge: &Nudge,
        delivery: &mut Delivery,
        ahead: &Mutex<ReadAhead>,
    ) -> Result<()> {
        let (db, oldest) = (self.nudges.db(), clock::now().minus(LATEST));
        match delivery.queued_at < oldest {
            true => outbox::skip_all(db, &nudge.id, Omission::TooLate, oldest).await.map(drop),
            false => self.attempt(nudge, delivery, ahead).await,
        }
    }
}
