//! Just before a message leaves: does the trigger still hold, and may the person still get it?

use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::compose::Values;
use super::eligibility::Asker;
use super::outbox::Delivery;
use super::read_ahead::{FreshOrder, ReadAhead};
use super::triggers::Candidate;
use super::{Nudge, Nudges};
use crate::clock::{self, Millis};
use crate::domain::{Channel, Code, EventSlug, Id, Personal, Problem, Result, say};
use crate::mirror::Mirrored;
use crate::plan::campaign::{Criteria, Omission, Terms, Trigger};
use crate::pretix::parse;

/// For how long the event's dates and state are taken as read, within one batch.
const EVENT_LASTS: Duration = Duration::from_secs(30);

pub struct Recipient {
    pub email: Personal,
    pub phone: Personal,
    pub language: String,
    pub values: Values,
    /// The waiting list's.
    pub voucher: Option<Id>,
    /// Those that reach them, in fallback order.
    pub channels: Vec<Channel>,
}

#[derive(Deserialize)]
struct Contact {
    code: String,
    url: Personal,
    email: Personal,
    phone: Personal,
    invoice_address: Option<Named>,
    positions: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    #[serde(alias = "attendee_name")]
    name: Personal,
    #[serde(default)]
    canceled: bool,
}

impl Nudges {
    pub(super) async fn recheck(
        &self,
        nudge: &Nudge,
        delivery: &Delivery,
        ahead: &mut ReadAhead,
    ) -> Result<Result<Recipient, Omission>> {
        let criteria = &nudge.terms.criteria;
        let found = match ahead.take(&delivery.subject) {
            Some(order) => Some(self.recipient_of(criteria, order).await?),
            None => self.read_subject(&nudge.terms, delivery, ahead).await?,
        };
        let Some((mut candidates, mut recipient)) = found else {
            return Ok(Err(Omission::NoLongerApplies));
        };
        // An order with several dates is a candidate for each.
        candidates.sort_by_key(|one| {
            (!one.has_product, one.is_date_inactive, one.is_door_unscanned, one.starts_at)
        });
        candidates.truncate(1);
        let asker = Asker { nudge: Some(&nudge.id), delivery: Some(delivery.id) };
        let records = self.records(criteria, &candidates, asker).await?;
        let Some((candidate, record)) = candidates.first().zip(records.first()) else {
            return Ok(Err(Omission::NoLongerApplies));
        };
        if candidate.person() != delivery.person {
            return Ok(Err(Omission::ContactChanged));
        }
        recipient.language.clone_from(&candidate.language);
        recipient.values.date = candidate.starts_at;
        Ok(record
            .judge(criteria, candidate, &self.settings)
            .map(|channels| Recipient { channels, ..recipient }))
    }

    /// Asks pretix for the order or the offer.
    async fn read_subject(
        &self,
        terms: &Terms,
        delivery: &Delivery,
        ahead: &mut ReadAhead,
    ) -> Result<Option<(Vec<Candidate>, Recipient)>> {
        let (slug, key) = delivery.subject.split_once('/').unwrap_or_default();
        let Some(event) = self.open_shop(terms, delivery).await? else { return Ok(None) };
        if let Some(entry) = key.strip_prefix('#') {
            return self.read_offer(&terms.criteria, &event, entry).await;
        }
        let source = match self.mirror.open_event(&slug.parse().map_err(Problem::internal)?).await {
            Err(problem) if problem.code == Code::NotFound => return Ok(None),
            source => source?,
        };
        match self.fresh_order(&terms.criteria, (event, source), key, ahead).await? {
            Some(order) => self.recipient_of(&terms.criteria, order).await.map(Some),
            None => Ok(None),
        }
    }

    async fn read_offer(
        &self,
        criteria: &Criteria,
        event: &Mirrored,
        entry: &str,
    ) -> Result<Option<(Vec<Candidate>, Recipient)>> {
        let offer = self.lapsing_offer(criteria, event, entry).await?;
        Ok(offer.map(|(candidate, entry, voucher)| {
            let values =
                Values { name: entry.name, voucher_code: voucher.code, ..Values::default() };
            let recipient = Recipient::new(entry.email, entry.phone, values);
            (vec![candidate], Recipient { voucher: entry.voucher, ..recipient })
        }))
    }

    /// The nudge's event; `None` if it is too late to invite anyone. Fails while links would be dead.
    async fn open_shop(&self, terms: &Terms, delivery: &Delivery) -> Result<Option<Mirrored>> {
        let (slug, now) = (&terms.criteria.event.slug, clock::now());
        let lately = now.minus(EVENT_LASTS).max(delivery.queued_at);
        let event = match terms.criteria.trigger {
            Trigger::WaitingListOfferExpiring => self.mirror.open_event(slug).await?,
            Trigger::PaymentDue | Trigger::EventUpcoming => self.caught_up(slug, lately).await?,
            // These also rest on the buyer's other orders.
            _ => self.caught_up(slug, now).await?,
        };
        let event =
            self.mirror.with_dates_since(event, lately, terms.criteria.dates_ahead()).await?;
        if terms.invites() && event.ends_at < now {
            return Ok(None);
        } else if !event.is_live && terms.needs_shop() {
            return Err(Problem::conflict(say!(shop_is_offline)));
        }
        Ok(Some(event))
    }

    async fn recipient_of(
        &self,
        criteria: &Criteria,
        FreshOrder { event, source, order }: FreshOrder,
    ) -> Result<(Vec<Candidate>, Recipient)> {
        let Contact { code, url, email, phone, invoice_address, positions } = parse(order)?;
        let mut named = invoice_address.into_iter().chain(positions).filter(|one| !one.canceled);
        let name = named.find(|one| !one.name.is_empty()).map(|one| one.name).unwrap_or_default();
        let candidates = self.orders_meeting(criteria, &event, Some((&source, &code))).await?;
        let values = Values { name, order_code: code, order_url: url, ..Values::default() };
        Ok((candidates, Recipient::new(email, phone, values)))
    }

    /// The event, with orders that were read after that moment.
    pub(super) async fn caught_up(&self, slug: &EventSlug, since: Millis) -> Result<Mirrored> {
        let known = self.mirror.as_it_stands(self.mirror.open_event(slug).await?).await?;
        if known.freshness.current && known.as_of > Some(since) {
            return Ok(known.event);
        }
        let read = self.mirror.current(&known.event, false, Instant::now() + EVENT_LASTS).await?;
        match read.freshness.warning {
            Some(warning) => Err(Problem::new(Code::PretixUnavailable, warning)),
            None => Ok(read.event),
        }
    }
}

impl Recipient {
    fn new(email: Personal, phone: Personal, values: Values) -> Self {
        Self { email, phone, values, language: String::new(), voucher: None, channels: Vec::new() }
    }
}
