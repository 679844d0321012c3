//! The courier's turn at the letters: one of each action.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::control::skip_all;
use super::queue::{self, Queued, tell_operators};
use crate::channels::{Failure, Fault};
use crate::clock;
use crate::domain::{Channel, Code, Id, Personal, Problem, Result, Text, say};
use crate::nudges::compose::Values;
use crate::nudges::contacts::{self, Choice};
use crate::nudges::courier::{Holds, LATEST};
use crate::nudges::outbox::State;
use crate::nudges::{Courier, Message, Nudges};
use crate::plan::Plan;
use crate::plan::campaign::wording_in;
use crate::plan::letter::{Address, Letter, Recipient};
use crate::pretix::permission::GIFT_CARDS;
use crate::pretix::{Path, parse};

/// A large plan takes long to read, and a running action adds its letters one by one.
const PLAN_KEPT: Duration = Duration::from_secs(120);

/// By action: when it was last needed, and its plan if today's policy lets its letters leave.
#[derive(Default)]
pub struct OpenPlans(HashMap<String, (Instant, Result<Plan>)>);

/// The address and the values, or why the letter cannot leave.
type Addressed = Result<(Personal, Values), Text>;

#[derive(Deserialize)]
struct Contacts {
    url: Personal,
    email: Personal,
    invoice_address: Option<Invoiced>,
    positions: Vec<Attendee>,
}

#[derive(Deserialize)]
struct Invoiced {
    name: Personal,
}

#[derive(Deserialize)]
struct Attendee {
    id: Id,
    attendee_name: Personal,
    attendee_email: Personal,
}

impl Courier {
    /// Whether there was anything to do.
    pub(in crate::nudges) async fn round_of_letters(
        &self,
        holds: &mut Holds,
        plans: &mut OpenPlans,
    ) -> Result<bool> {
        let (db, mut has_worked) = (self.nudges.db(), false);
        plans.0.retain(|_, (needed, _)| needed.elapsed() < PLAN_KEPT);
        for (id, noted) in queue::waiting(db).await? {
            let started = Instant::now();
            if self.job.is_stopped() || holds.is_held(&id) {
                continue;
            }
            let Some(mut queued) = queue::next_due(db, &id).await? else { continue };
            has_worked = true;
            let attempt = self.attempt_letter(&mut queued, plans).await;
            match &attempt {
                Ok(()) => holds.release(&id),
                Err(problem) if queued.state == State::Sending => return Err(problem.clone()),
                Err(_) => {
                    holds.lengthen(&id);
                    // To the back, in case the fault lies with this one.
                    if queued.state == State::Queued {
                        queued.postpone(&self.nudges.audit, clock::now()).await?;
                    }
                }
            }
            let problem = attempt.err().map(|problem| problem.cause.masked());
            if problem != noted {
                queue::note(db, &id, problem.as_ref()).await?;
            }
            self.keep_pace(started, 1).await;
            self.wait_for_pretix().await;
        }
        Ok(has_worked)
    }

    /// Fails for what holds up all letters of the action.
    async fn attempt_letter(&self, queued: &mut Queued, plans: &mut OpenPlans) -> Result<()> {
        let (nudges, audit) = (&self.nudges, &self.nudges.audit);
        if queued.is_stopped {
            let why = Some(say!(letter_was_stopped));
            return queued.store(audit, State::Skipped, why).await.map(drop);
        }
        if clock::now().since(queued.queued_at) > LATEST {
            let (mut tx, why) = (audit.begin().await?, say!(letter_too_late));
            skip_all(&mut tx, &queued.action_id, &why, clock::now().minus(LATEST)).await?;
            tell_operators(&mut tx, &queued.action_id, why).await?;
            return tx.commit().await;
        }
        let plan = self.open(&queued.action_id, plans).await?;
        let missing = || Problem::internal("a letter is not in its plan");
        let letter = plan.letter_at((queued.part, queued.step)).ok_or_else(missing)?;
        let recipient = letter.recipients.get(queued.recipient as usize).ok_or_else(missing)?;
        let wording = wording_in(&letter.wordings, &recipient.language).ok_or_else(missing)?;
        nudges.require_channel(Channel::Email)?;
        let (email, values) = match nudges.address(letter, recipient, queued.gift_card).await? {
            Ok(addressed) => addressed,
            Err(why) => return queued.store(audit, State::Skipped, Some(why)).await.map(drop),
        };
        let person = nudges.mirror.pseudonyms.of(&email);
        let reader = person.filter(|_| letter.is_offer());
        let link = reader.map(|it| nudges.preferences_url(it, &recipient.language));
        let message = Message::new(&letter.event, &letter.shop_url, wording, &values, link)?;
        if !queued.store(audit, State::Sending, None).await? {
            return Ok(());
        }
        let outcome = self.by_email(&email, &message).await;
        queued.record(audit, &outcome).await?;
        match (outcome, person) {
            (Err(Failure { fault: Fault::Undeliverable, .. }), Some(person)) => {
                contacts::mark_undeliverable(nudges.db(), person).await
            }
            (Err(Failure { fault: Fault::Outage | Fault::Unknown, cause }), _) => {
                Err(Problem::new(Code::LimitReached, cause))
            }
            _ => Ok(()),
        }
    }

    async fn open<'a>(&self, id: &str, plans: &'a mut OpenPlans) -> Result<&'a Plan> {
        let plan = match plans.0.remove(id) {
            Some((_, known)) => known,
            None => {
                let stored = sqlx::query!(
                    "SELECT plan, plan_digest FROM plans JOIN actions ON id = action_id WHERE id = ?",
                    id
                );
                let stored = stored.fetch_one(self.nudges.db()).await?;
                let plan = Plan::thaw(&stored.plan, &stored.plan_digest)?;
                match self.nudges.permit_plan(&self.policy, id, &plan).await {
                    Err(problem) if problem.code == Code::Internal => return Err(problem),
                    permit => permit.map(|()| plan),
                }
            }
        };
        let (_, plan) = plans.0.entry(id.to_owned()).or_insert((Instant::now(), plan));
        plan.as_ref().map_err(Problem::clone)
    }
}

impl Nudges {
    async fn address(
        &self,
        letter: &Letter,
        to: &Recipient,
        card: Option<Id>,
    ) -> Result<Addressed> {
        let (email, mut values) = match &to.address {
            Address::Given { email, name } => {
                (email.clone().into(), Values { name: name.clone().into(), ..Values::default() })
            }
            _ => match self.address_in_order(letter, to).await? {
                Ok(addressed) => addressed,
                unreachable => return Ok(unreachable),
            },
        };
        if let Some(person) = self.mirror.pseudonyms.of(&email).filter(|_| letter.is_offer())
            && self.choice(person).await? == Some(Choice::OptedOut)
        {
            return Ok(Err(say!(letter_opted_out)));
        }
        if letter.gift_card.is_some() {
            let Some(id) = card else { return Ok(Err(say!(letter_card_not_on_record))) };
            let card = self.reader.get(&GIFT_CARDS.path().key(id)).await?;
            let Some(secret) = card.as_ref().and_then(|card| card["secret"].as_str()) else {
                return Ok(Err(say!(letter_card_is_gone)));
            };
            values.gift_card_code = secret.to_owned().into();
        }
        values.order_code = to.order.as_ref().map(ToString::to_string).unwrap_or_default();
        (values.date, values.voucher_code) =
            (to.date.map(Into::into), to.voucher_code.clone().into());
        Ok(Ok((email, values)))
    }

    /// The audience is frozen, so an order or a ticket that has been cancelled since still counts.
    async fn address_in_order(&self, letter: &Letter, to: &Recipient) -> Result<Addressed> {
        let code = to.order.as_ref().ok_or_else(|| Problem::internal("a letter has no order"))?;
        let path = Path::event(&letter.event.slug).join("orders").key(code);
        let Some(order) = self.reader.get(&path.with("include_canceled_positions", true)).await?
        else {
            return Ok(Err(say!(letter_order_is_gone)));
        };
        let Contacts { url, email, invoice_address, positions } = parse(order)?;
        let (email, values) = match to.address {
            // The order's link opens all its tickets, so only the buyer gets it.
            Address::Attendee { ticket, .. } => {
                let own = positions.into_iter().find(|one| one.id == ticket);
                let (email, name) =
                    own.map(|one| (one.attendee_email, one.attendee_name)).unwrap_or_default();
                (email, Values { name, ..Values::default() })
            }
            _ => {
                let invoiced = invoice_address.into_iter().map(|address| address.name);
                let mut names = invoiced.chain(positions.into_iter().map(|one| one.attendee_name));
                let name = names.find(|name| !name.is_empty()).unwrap_or_default();
                (email, Values { name, order_url: url, ..Values::default() })
            }
        };
        if self.mirror.pseudonyms.of(&email) != to.address.person() {
            return Ok(Err(say!(letter_address_changed)));
        }
        Ok(Ok((email, values)))
    }
}
