//! Reads each ticket's answer to one question. The mirror holds no answers, so pretix is asked.

use std::collections::HashSet;

use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

use crate::pretix::{PAGE_SIZE, Path, parse};
use crate::toolkit::prelude::*;

const FIELDS: &str =
    "code status testmode require_approval positions.item positions.subevent positions.answers";
/// Few, because the shop's buyers need pretix's workers too.
const PAGES_AT_ONCE: usize = 2;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Paid,
    Pending,
    AwaitingApproval,
    Expired,
    #[serde(alias = "cancelled")]
    Canceled,
}

pub struct Ticket {
    /// The same for all tickets of an order.
    pub order: usize,
    pub standing: Standing,
    pub is_test: bool,
    pub item: Id,
    pub subevent: Option<Id>,
    pub answer: Option<Given>,
}

#[derive(Deserialize)]
pub struct Given {
    question: Id,
    pub answer: Personal,
    pub options: Vec<Id>,
}

#[derive(Deserialize)]
struct OrderRow {
    code: String,
    status: OrderStatus,
    testmode: bool,
    require_approval: bool,
    positions: Vec<TicketRow>,
}

#[derive(Deserialize)]
struct TicketRow {
    item: Id,
    subevent: Option<Id>,
    answers: Vec<Given>,
}

/// The tickets that the question is for, or that have answered it.
#[derive(Default)]
pub struct Tickets {
    pub all: Vec<Ticket>,
    /// How many orders could not be read in time.
    pub orders_unread: usize,
    codes: HashSet<String>,
}

impl Tickets {
    /// `listing` is the event's orders, with any filters.
    pub async fn read(
        event: &Event,
        listing: Path,
        question: &Question,
        deadline: Instant,
    ) -> Result<Self> {
        // Unlike a field that is merely not included, an excluded one costs no query.
        let listing = listing.with("exclude", "invoice_address").with("exclude", "customer");
        let listing = FIELDS.split(' ').fold(listing, |path, field| path.with("include", field));
        let (first, mut tickets) = (event.reader.page(&listing, 1).await?, Self::default());
        tickets.add(first.results, question)?;
        let mut pages = stream::iter(2..=first.count.div_ceil(PAGE_SIZE))
            .map(|number| event.reader.page(&listing, number))
            .buffered(PAGES_AT_ONCE);
        loop {
            match timeout_at(deadline, pages.next()).await {
                Ok(Some(Ok(page))) => tickets.add(page.results, question)?,
                Ok(Some(Err(problem))) if problem.code != Code::PretixUnavailable => {
                    return Err(problem);
                }
                _ => break,
            }
        }
        tickets.orders_unread = first.count.saturating_sub(tickets.codes.len());
        Ok(tickets)
    }

    fn add(&mut self, rows: Vec<serde_json::Value>, question: &Question) -> Result<()> {
        for row in rows {
            let order: OrderRow = parse(row)?;
            // An order that is placed meanwhile can push another onto the next page.
            if !self.codes.insert(order.code) {
                continue;
            }
            let standing = match order.status {
                OrderStatus::Paid => Standing::Paid,
                OrderStatus::Pending if order.require_approval => Standing::AwaitingApproval,
                OrderStatus::Pending => Standing::Pending,
                OrderStatus::Expired => Standing::Expired,
                OrderStatus::Canceled => Standing::Canceled,
            };
            for TicketRow { item, subevent, answers } in order.positions {
                let answer = answers.into_iter().find(|given| given.question == question.id);
                if answer.is_some() || question.items.contains(&item) {
                    let (order, is_test) = (self.codes.len(), order.testmode);
                    self.all.push(Ticket { order, standing, is_test, item, subevent, answer });
                }
            }
        }
        Ok(())
    }
}
