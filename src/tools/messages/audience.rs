//! Who gets an announcement. It is read from pretix, since the mirror knows no attendees.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;

use crate::clock;
use crate::domain::{Text, ToText, say};
use crate::plan::addressees::{MailedOrder, MailedTicket};
use crate::plan::letter::{Address, Recipient};
use crate::toolkit::prelude::*;

const MOST_RECIPIENTS: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum To {
    Buyers,
    Attendees,
    Both,
}

impl ToText for To {
    fn to_text(&self) -> Text {
        match self {
            Self::Buyers => say!(announced_to_buyers),
            Self::Attendees => say!(mail_to_attendees),
            Self::Both => say!(mail_to_both),
        }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Audience {
    /// A ticket without its own address counts as the buyer's.
    to: Option<To>,
    /// Order codes. They count in any status.
    #[schemars(length(max = 500))]
    orders: Option<Vec<OrderCode>>,
    /// Has a ticket for one of these dates.
    #[schemars(length(max = 500))]
    subevents: Option<Vec<Id>>,
    /// Has one of these products.
    #[schemars(length(max = 500))]
    items: Option<Vec<Id>>,
    status: Option<Vec<OrderStatus>>,
    /// Whether any such ticket of theirs was scanned.
    checked_in: Option<bool>,
    /// A question's id.
    unanswered_question: Option<Id>,
}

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
    pub fn to(&self) -> To {
        self.to.unwrap_or(To::Buyers)
    }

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
        let (mut people, mut places) = (Vec::<(Pseudonym, Holder, bool)>::new(), HashMap::new());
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
                    if known.ticket.is_some() && holder.ticket.is_none() {
                        *known = holder;
                    }
                }
                None => people.push((person, holder, was_in)),
            }
        }
        people.retain(|(.., was_in)| self.checked_in.is_none_or(|wanted| wanted == *was_in));
        let (dead, all) = (cx.services.nudges.undeliverable().await?, people.len());
        people.retain(|(person, ..)| !dead.contains(person));
        reached.undeliverable = all - people.len();
        let mut starts = BTreeMap::new();
        if with_dates {
            let tickets = people.iter().flat_map(|(_, holder, _)| &holder.tickets);
            let wanted = tickets.filter_map(|ticket| ticket.subevent).collect();
            (starts, reached.checks) = read_starts(event, wanted).await?;
        }
        reached.attendees = people.iter().filter(|(_, it, _)| it.ticket.is_some()).count();
        reached.recipients =
            people.iter().map(|(person, holder, _)| holder.recipient(*person, &starts)).collect();
        reached.require_sound_size().map(|()| reached)
    }

    async fn question(&self, event: &Event) -> Result<Option<Found<Question>>> {
        let question = event.find_optional::<Question>(self.unanswered_question).await?;
        if question.as_ref().is_some_and(|it| !it.raw["dependency_question"].is_null()) {
            return Err(Problem::invalid(
                "unanswered_question: depends on the answer to another question, and an audience \
                 cannot be chosen by answers.",
            ));
        }
        Ok(question)
    }

    fn statuses(&self) -> Option<&[OrderStatus]> {
        let usual: &[OrderStatus] = &[OrderStatus::Paid, OrderStatus::Pending];
        self.status.as_deref().or(self.orders.is_none().then_some(usual))
    }

    /// A mistyped id must not read as a smaller audience, nor an empty list as everybody.
    async fn describe(
        &self,
        event: &Event,
        question: Option<&Found<Question>>,
    ) -> Result<Vec<(Text, Text)>> {
        for (name, length) in [
            ("orders", self.orders.as_ref().map(Vec::len)),
            ("subevents", self.subevents.as_ref().map(Vec::len)),
            ("items", self.items.as_ref().map(Vec::len)),
            ("status", self.status.as_ref().map(Vec::len)),
        ] {
            if length == Some(0) {
                return Err(Problem::invalid(format!(
                    "{name}: is empty; fill it, or leave it out."
                )));
            }
        }
        if self.subevents.is_some() && !event.has_subevents {
            return Err(Problem::invalid("subevents: this event is not a series; leave it out."));
        }
        let names =
            event.names(self.subevents.iter().flatten().copied().map(Some).collect()).await?;
        let date = |id: &Id| names.date_name(Some(*id)).ok_or_else(|| event.lacks::<Subevent>(id));
        let item = |id: &Id| names.item_name(*id).ok_or_else(|| event.lacks::<Item>(id));
        let dates = self.subevents.iter().flatten().map(date).collect::<Result<Vec<_>>>()?;
        let items = self.items.iter().flatten().map(item).collect::<Result<Vec<_>>>()?;
        let all = [
            (say!(mail_goes_to), Some(self.to().to_text())),
            (say!(orders), self.orders.as_ref().map(show_list)),
            (say!(dates), (!dates.is_empty()).then(|| show_list(dates))),
            (say!(products), (!items.is_empty()).then(|| show_list(items))),
            (say!(status), self.statuses().map(show_list)),
            (say!(checked_in), self.checked_in.map(|wanted| wanted.to_text())),
            (say!(has_not_answered), question.map(|question| question.name())),
        ];
        Ok(all.into_iter().filter_map(|(label, value)| Some((label, value?))).collect())
    }

    async fn read_orders(&self, event: &Event) -> Result<Vec<MailedOrder>> {
        let (listing, mut orders) = (event.collection::<Order>(), Vec::new());
        if let Some(codes) = &self.orders {
            for code in BTreeSet::from_iter(codes.iter().map(OrderCode::as_str)) {
                let order = MailedOrder::one(&event.reader, &listing.key(code)).await?;
                orders.push(order.ok_or_else(|| event.lacks::<Order>(code).at("audience"))?);
            }
        } else {
            let only =
                |ids: &Option<Vec<Id>>| ids.as_ref().filter(|it| it.len() == 1)?.first().copied();
            let listing = listing.with("testmode", false).filter("item", only(&self.items));
            let listing = listing.filter("subevent", only(&self.subevents));
            orders = MailedOrder::all(&event.reader, &listing).await?;
        }
        orders.retain(|order| self.statuses().is_none_or(|wanted| wanted.contains(&order.status)));
        Ok(orders)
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
        let needs_ticket = self.subevents.is_some() || self.items.is_some() || question.is_some();
        let buyer = |tickets| Holder { order, ticket: None, email: &order.email, tickets };
        let mut holders = Vec::new();
        // An order that was cancelled for a fee has no tickets left.
        let has_buyer = if tickets.is_empty() { !needs_ticket } else { self.to() != To::Attendees };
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

impl Holder<'_> {
    fn recipient(&self, person: Pseudonym, starts: &Starts) -> Recipient {
        let now = clock::now().timestamp();
        let own = self.tickets.iter().map(|ticket| ticket.subevent).chain([None]);
        let own = own.filter_map(|date| starts.get(&date).copied());
        Recipient {
            address: match self.ticket {
                Some(ticket) => Address::Attendee { ticket, person },
                None => Address::Buyer(person),
            },
            language: self.order.locale.clone().unwrap_or_default(),
            order: Some(self.order.code.clone()),
            // The next one, or else the latest.
            date: own.min_by_key(|start| (*start < now, start.duration_since(now).abs())),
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
