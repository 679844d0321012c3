//! One attempt at one message.

use tokio::sync::Mutex;

use super::compose::Message;
use super::outbox::{Delivery, State};
use super::read_ahead::ReadAhead;
use super::recheck::Recipient;
use super::{Courier, Nudge};
use crate::channels::{Failure, Fault, Mailer, Outcome};
use crate::clock::{self, Millis};
use crate::domain::{Channel, Code, Personal, Problem, Pseudonym, Result, say};
use crate::plan::campaign::{Omission, wording_in};

impl Courier {
    /// Fails for what holds up the whole nudge.
    pub(super) async fn attempt(
        &self,
        nudge: &Nudge,
        delivery: &mut Delivery,
        ahead: &Mutex<ReadAhead>,
    ) -> Result<()> {
        // Held until it is marked as leaving, so that each check counts the messages before it.
        let mut ahead = ahead.lock().await;
        let (db, terms) = (self.nudges.db(), &nudge.terms);
        if nudge.stopped_by.is_some() {
            return delivery.skip(db, Omission::Stopped).await;
        }
        // Spares pretix a night of needless reads.
        if let Some(morning) =
            self.quiet_until(nudge, delivery.channel).filter(|_| delivery.tried.is_empty())
        {
            return delivery.postpone(db, morning).await;
        }
        let mut recipient = match self.nudges.recheck(nudge, delivery, &mut ahead).await? {
            Ok(recipient) => recipient,
            Err(Omission::Undeliverable | Omission::NoChannel) if !delivery.tried.is_empty() => {
                return delivery.store(db, State::Failed).await.map(drop);
            }
            Err(why) => return delivery.skip(db, why).await,
        };
        let untried = recipient.channels.iter().find(|channel| !delivery.tried.contains(channel));
        let Some((&channel, person)) = untried.zip(delivery.person) else {
            return delivery.store(db, State::Failed).await.map(drop);
        };
        (delivery.channel, delivery.voucher) = (channel, delivery.voucher.or(recipient.voucher));
        if let Some(morning) = self.quiet_until(nudge, channel) {
            return delivery.postpone(db, morning).await;
        }
        // Only now, so that both groups have passed the same checks.
        if delivery.is_holdout {
            return delivery.store(db, State::HeldOut).await.map(drop);
        }
        self.nudges.require_channel(channel)?;
        if let Some(discount) = &terms.discount {
            let (id, code) = self.voucher(nudge, discount, delivery).await?;
            (delivery.voucher, recipient.values.voucher_code) = (Some(id), code);
        }
        let wording = wording_in(&terms.wordings, &recipient.language)
            .ok_or_else(|| Problem::internal("a nudge has no words"))?;
        let link = Some(self.nudges.preferences_url(person, &recipient.language));
        let event = &terms.criteria.event;
        let message = Message::new(event, &terms.shop_url, wording, &recipient.values, link)?;
        if channel == Channel::Sms {
            self.nudges.remember_texted(person, &recipient.phone).await?;
        }
        if !delivery.store(db, State::Sending).await? {
            return Ok(());
        }
        drop(ahead);
        let (outcome, address) = match channel {
            Channel::Email => {
                (self.by_email(&recipient.email, &message).await, Some(&recipient.email))
            }
            Channel::Sms => {
                (self.by_sms(&recipient, &message, delivery.id).await, Some(&recipient.phone))
            }
            Channel::Push => (self.by_push(person, &message.push(&recipient.language)).await, None),
        };
        let address = address.and_then(|address| self.nudges.mirror.pseudonyms.of(address));
        let mut tx = self.nudges.audit.begin().await?;
        delivery.record(tx.db(), &outcome, address).await?;
        tx.commit().await?;
        match outcome {
            // Going on at full speed would turn a provider's bad minute into many unknowns.
            Err(Failure { fault: Fault::Outage | Fault::Unknown, cause }) => {
                Err(Problem::new(Code::LimitReached, cause))
            }
            _ => Ok(()),
        }
    }

    /// Nobody's time zone is known, so it is the event's.
    fn quiet_until(&self, nudge: &Nudge, channel: Channel) -> Option<Millis> {
        let zone = nudge.terms.criteria.event.locale().zone;
        let end = self.nudges.settings.quiet_hours.end(clock::now().timestamp(), &zone);
        end.filter(|_| channel != Channel::Email).map(Millis::from)
    }

    pub(super) async fn by_email(&self, to: &Personal, message: &Message) -> Outcome {
        // There are as many as messages can be in flight.
        let free = self.mailers.iter().find_map(|mailer| mailer.try_lock().ok());
        mail_to(&mut *free.ok_or_else(not_configured)?, to, message).await
    }

    async fn by_sms(&self, recipient: &Recipient, message: &Message, delivery: i64) -> Outcome {
        let to = recipient.phone.as_phone();
        let to = to.map_err(|_| Fault::Undeliverable.because(say!(phone_number_invalid)))?;
        let status_url = format!("{}/webhooks/twilio/status/{delivery}", self.nudges.public_url);
        self.twilio
            .as_ref()
            .ok_or_else(not_configured)?
            .send(&to, &message.sms(), &status_url)
            .await
    }

    /// To the latest of the person's browsers that takes it.
    async fn by_push(&self, person: Pseudonym, message: &str) -> Outcome {
        let pusher = self.nudges.pusher.as_ref().ok_or_else(not_configured)?;
        let unreadable = |_| Fault::Outage.because(say!(the_database_failed));
        for browser in self.nudges.browsers(person).await.map_err(unreadable)? {
            match pusher.send(&browser, message).await {
                Err(Failure { fault: Fault::Undeliverable, .. }) => {
                    let gone = self.nudges.unsubscribe_browsers(person, Some(&browser.endpoint));
                    gone.await.map_err(unreadable)?;
                }
                outcome => return outcome,
            }
        }
        Err(Fault::Undeliverable.because(say!(push_subscription_ended)))
    }
}

pub(super) async fn mail_to(mailer: &mut Mailer, to: &Personal, message: &Message) -> Outcome {
    let to = to.reveal().trim().parse::<lettre::Address>();
    let to = to.map_err(|_| Fault::Undeliverable.because(say!(email_address_invalid)))?;
    let mail = mailer.draft().ok().and_then(|draft| message.mail(draft.to(to.into())));
    mailer.send(&mail.ok_or_else(|| Fault::Refused.because(say!(mail_not_built)))?).await
}

fn not_configured() -> Failure {
    Fault::Outage.because(say!(channel_is_missing))
}
