//! Just before a message leaves: does the trigger still hold, and may the person still get it?

use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::compose::Values;
use super::outbox::Delivery;
use super::respect::Asker;
use super::triggers::Candidate;
use super::{Nudge, Nudges};
use crate::clock;
use crate::domain::{Channel, Code, EventSlug, Id, Personal, Problem, Result};
use crate::mirror::Mirrored;
use crate::plan::campaign::{Aim, Omission, Trigger};
use crate::pretix::parse;

/// For a trigger that rests on the order itself, and on the mirror only for the event's dates.
const DATES_LAST: Duration = Duration::from_secs(60);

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
    ) -> Result<Result<Recipient, Omission>> {
        let aim = &nudge.terms.aim;
        let (slug, key) = delivery.subject.split_once('/').unwrap_or_default();
        let found = match key.strip_prefix('#') {
            Some(entry) => self.read_offer(aim, entry).await?,
            None => self.read_order(aim, &slug.parse().map_err(Problem::internal)?, key).await?,
        };
        let Some((mut candidates, mut recipient)) = found else {
            return Ok(Err(Omission::NoLongerApplies));
        };
        // An order with several dates is a candidate for each.
        candidates.sort_by_key(|one| (!one.has_product, one.is_door_unscanned));
        candidates.truncate(1);
        let asker = Asker { nudge: Some(&nudge.id), delivery: Some(delivery.id) };
        let records = self.records(aim, &candidates, asker).await?;
        let Some((candidate, record)) = candidates.first().zip(records.first()) else {
            return Ok(Err(Omission::NoLongerApplies));
        };
        if candidate.person() != delivery.person {
            return Ok(Err(Omission::ContactChanged));
        }
        recipient.language.clone_from(&candidate.language);
        Ok(record
            .judge(aim, candidate, &self.settings)
            .map(|channels| Recipient { channels, ..recipient }))
    }

    async fn read_offer(
        &self,
        aim: &Aim,
        entry: &str,
    ) -> Result<Option<(Vec<Candidate>, Recipient)>> {
        let offer = self.lapsing_offer(aim, entry).await?;
        Ok(offer.map(|(candidate, entry, voucher)| {
            let values =
                Values { name: entry.name, voucher_code: voucher.code, ..Values::default() };
            let recipient = Recipient::new(entry.email, entry.phone, values);
            (vec![candidate], Recipient { voucher: entry.voucher, ..recipient })
        }))
    }

    async fn read_order(
        &self,
        aim: &Aim,
        slug: &EventSlug,
        code: &str,
    ) -> Result<Option<(Vec<Candidate>, Recipient)>> {
        let rests_on_other_orders =
            !matches!(aim.trigger, Trigger::PaymentDue | Trigger::EventUpcoming);
        let event = self
            .caught_up(
                &aim.event.slug,
                if rests_on_other_orders { Duration::ZERO } else { DATES_LAST },
            )
            .await?;
        let Some(source) = self.mirror.find(slug).await? else { return Ok(None) };
        let Some(order) = self.mirror.read_with_contact(&source, code).await? else {
            return Ok(None);
        };
        let Contact { code, url, email, phone, invoice_address, positions } = parse(order)?;
        let mut named = invoice_address.into_iter().chain(positions).filter(|one| !one.canceled);
        let name = named.find(|one| !one.name.is_empty()).map(|one| one.name).unwrap_or_default();
        let candidates = self.orders_meeting(aim, &event, Some((&source, &code))).await?;
        let values = Values { name, order_code: code, order_url: url, ..Values::default() };
        Ok(Some((candidates, Recipient::new(email, phone, values))))
    }

    /// The event in a mirror that is no older than `age`.
    pub(super) async fn caught_up(&self, slug: &EventSlug, age: Duration) -> Result<Mirrored> {
        let gone = || Problem::not_found(format!("Event {slug} is gone, or not on the allowlist."));
        let known =
            self.mirror.as_it_stands(self.mirror.find(slug).await?.ok_or_else(gone)?).await?;
        if known.freshness.current && known.as_of.is_some_and(|at| clock::now().since(at) < age) {
            return Ok(known.event);
        }
        let read = self.mirror.current(&known.event, false, Instant::now() + DATES_LAST).await?;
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
