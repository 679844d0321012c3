//! Who gets an announcement. It is read from pretix, since the mirror knows no attendees.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};

use super::audience::{Audience, To};
use crate::clock;
use crate::domain::{Text, say};
use crate::plan::addressees::{MailedOrder, MailedTicket};
use crate::plan::letter::{Address, Recipient};
use crate::toolkit::prelude::*;

const MOST_RECIPIENTS: usize = 50_000;

#[derive(Default)]
pub struct Reached {
    pub recipients: Vec<Recipient>,
    /// Those of them who are not mailed as a buyer.
    pub attendees: usize,
    pub undeliverable: usize,
    pub without_address: usize,
    /// The audience in words.
    pub conditions: Vec<(Text, Text)>,
    /// That the dates which the mail names are still the same.
    pub checks: Vec<Check>,
}

/// An address, with the order and the tickets through which it belongs to the audience.
struct Holder<'a> {
    order: &'a MailedOrder,
    /// The ticket that has the address, unless it is the buyer's.
    ticket: Option<Id>,
    email: &'a Personal,
    tickets: Vec<&'a MailedTicket>,
}

impl Audience {
    /// One recipient for each address, and at least one.
    pub async fn gather(&self, cx: &Context, event: &Event, with_dates: bool) -> Result<Reached> {
        let in_audience = |problem: Problem| problem.at("audience");
        let question = self.question(event).await.map_err(in_audience)?;
        let conditions = self.describe(event, question.as_ref()).await.map_err(in_audience)?;
        // Whether two addresses count as one tells whether they are equal.
        cx.search(event, say!(by_announcement_audience), Some(&"all".to_owned().into())).await?;
        let orders = self.read_orders(event).await?;
        let all = orders.iter().flat_map(|order| self.holders(order, question.as_deref()));
        let mut reached = Reached { conditions, ..Reached::default() };
        let (mut people, mut places) =
            (Vec::<(Pseudonym, Vec<Holder>, bool)>::new(), HashMap::new());
        for holder in all {
            let was_in = holder.tickets.iter().any(|ticket| !ticket.checkins.is_empty());
            let Some(person) = cx.services.mirror.pseudonyms.of(holder.email) else {
                reached.without_address +=
                    usize::from(self.checked_in.is_none_or(|it| it == was_in));
                continue;
            };
            let place = *places.entry(person).or_insert(people.len());
            match people.get_mut(place) {
                Some((_, known, any_in)) => {
                    *any_in |= was_in;
                    known.push(holder);
                }
                None => people.push((person, vec![holder], was_in)),
            }
        }
        people.retain(|(.., was_in)| self.checked_in.is_none_or(|wanted| wanted == *was_in));
        let (dead, all) = (cx.services.nudges.undeliverable().await?, people.len());
        people.retain(|(person, ..)| !dead.contains(person));
        reached.undeliverable = all - people.len();
        let mut starts = BTreeMap::new();
        if with_dates {
            let holders = people.iter().flat_map(|(_, holders, _)| holders);
            let tickets = holders.flat_map(|holder| &holder.tickets);
            let wanted = tickets.filter_map(|ticket| ticket.subevent).collect();
            (starts, reached.checks) = read_starts(event, wanted).await?;
        }
        let now = clock::now().timestamp();
        for (person, holders, _) in &people {
            let Some(holder) = foremost(holders, &starts, now) else { continue };
            reached.attendees += usize::from(holder.ticket.is_some());
            reached.recipients.push(holder.recipient(*person, holder.date(&starts, now)));
        }
        reached.require_sound_size().map(|()| reached)
    }

    fn holders<'a>(&self, order: &'a MailedOrder, question: Option<&Question>) -> Vec<Holder<'a>> {
        let is_wanted = |ticket: &&MailedTicket| {
            let is_open = |question: &Question| {
                question.items.contains(&ticket.item)
                    && ticket.answers.iter().all(|answer| answer.question != question.id)
            };
            self.subevents
                .as_ref()
                .is_none_or(|ids| ticket.subevent.is_some_and(|it| ids.contains(&it)))
                && self.items.as_ref().is_none_or(|ids| ids.contains(&ticket.item))
                && question.is_none_or(is_open)
        };
        let tickets: Vec<&MailedTicket> = order.positions.iter().filter(is_wanted).collect();
        let buyer = |tickets| Holder { order, ticket: None, email: &order.email, tickets };
        let mut holders = Vec::new();
        let has_buyer = !tickets.is_empty() && self.to() != To::Attendees;
        holders.extend(has_buyer.then(|| buyer(tickets.clone())));
        for ticket in tickets.into_iter().filter(|_| self.to() != To::Buyers) {
            let main = order.positions.iter().filter(|other| Some(other.id) == ticket.addon_to);
            match [ticket].into_iter().chain(main).find(|one| !one.attendee_email.is_empty()) {
                Some(own) => holders.push(Holder {
                    ticket: Some(own.id),
                    email: &own.attendee_email,
                    ..buyer(vec![ticket])
                }),
                None => match holders.iter_mut().find(|known| known.ticket.is_none()) {
                    Some(known) => known.tickets.push(ticket),
                    None => holders.push(buyer(vec![ticket])),
                },
            }
        }
        holders
    }
}

type Starts = BTreeMap<Option<Id>, Timestamp>;

/// The event's start, or those of the wanted dates.
async fn read_starts(event: &Event, wanted: BTreeSet<Id>) -> Result<(Starts, Vec<Check>)> {
    if !event.has_subevents {
        let check = Check::fields(&event.details, &["date_from"]);
        return Ok((Starts::from([(None, event.date_from.at)]), vec![check]));
    }
    let mut dates = event.dates(wanted.clone()).await?;
    dates.retain(|date| wanted.contains(&date.id));
    let starts = dates.iter().map(|date| (Some(date.id), date.date_from.at)).collect();
    Ok((starts, dates.iter().map(|date| Check::fields(date, &["date_from"])).collect()))
}

/// Sorts the next date first, and past ones last, from the latest.
fn nearness(start: Timestamp, now: Timestamp) -> (bool, SignedDuration) {
    (start < now, start.duration_since(now).abs())
}

/// The one of a person's orders that the mail speaks of, so that its code and its date belong together.
fn foremost<'a>(holders: &'a [Holder], starts: &Starts, now: Timestamp) -> Option<&'a Holder<'a>> {
    holders.iter().min_by_key(|holder| {
        let is_over = matches!(holder.order.status, OrderStatus::Canceled | OrderStatus::Expired);
        let date = holder.date(starts, now).map(|start| nearness(start, now));
        (is_over, date, holder.ticket.is_some())
    })
}

impl Holder<'_> {
    fn date(&self, starts: &Starts, now: Timestamp) -> Option<Timestamp> {
        let own = self.tickets.iter().filter_map(|ticket| starts.get(&ticket.subevent).copied());
        own.min_by_key(|start| nearness(*start, now))
    }

    fn recipient(&self, person: Pseudonym, date: Option<Timestamp>) -> Recipient {
        Recipient {
            address: match self.ticket {
                Some(ticket) => Address::Attendee { ticket, person },
                None => Address::Buyer(person),
            },
            language: self.order.locale.clone().unwrap_or_default(),
            order: Some(self.order.code.clone()),
            date,
            voucher_code: None,
        }
    }
}

impl Reached {
    fn require_sound_size(&self) -> Result<()> {
        let (dead, missing) = (self.undeliverable, self.without_address);
        let (cause, advice) = match self.recipients.len() {
            0 if dead + missing == 0 => ("Nobody is in this audience.".to_owned(), "Widen it."),
            0 => (
                format!(
                    "Nobody would get it. Left out: {dead} undeliverable, {missing} without an address."
                ),
                "Correct the address with update_order, or widen the audience.",
            ),
            count if count > MOST_RECIPIENTS => (
                format!(
                    "An announcement reaches at most {MOST_RECIPIENTS} people, and this has {count}."
                ),
                "Split it by date or product.",
            ),
            _ => return Ok(()),
        };
        Err(Problem::conflict(cause).next(advice))
    }
}
