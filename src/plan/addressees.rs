//! Orders, read for no more than deciding who gets a mail.

use serde::Deserialize;

use crate::domain::{Id, OrderCode, Personal, Result};
use crate::pretix::models::OrderStatus;
use crate::pretix::{PAGE_SIZE, Path, Reader, parse};

const FIELDS: [&str; 14] = [
    "code",
    "status",
    "email",
    "locale",
    "require_approval",
    "valid_if_pending",
    "positions.id",
    "positions.canceled",
    "positions.item",
    "positions.subevent",
    "positions.addon_to",
    "positions.attendee_email",
    "positions.checkins",
    "positions.answers",
];

#[derive(Deserialize)]
pub struct MailedOrder {
    pub code: OrderCode,
    pub status: OrderStatus,
    pub email: Personal,
    pub locale: Option<String>,
    pub require_approval: bool,
    pub valid_if_pending: bool,
    pub positions: Vec<MailedTicket>,
}

#[derive(Deserialize)]
pub struct MailedTicket {
    pub id: Id,
    #[serde(default)]
    pub canceled: bool,
    pub item: Id,
    pub subevent: Option<Id>,
    pub addon_to: Option<Id>,
    pub attendee_email: Personal,
    pub checkins: Vec<Scan>,
    pub answers: Vec<Answered>,
}

#[derive(Deserialize)]
pub struct Scan {
    pub list: Id,
}

/// Without the answer, so that no audience can depend on one.
#[derive(Deserialize)]
pub struct Answered {
    pub question: Id,
}

impl MailedOrder {
    /// Oldest first. `listing` must not filter by what changes, or pages would shift meanwhile.
    pub async fn all(reader: &Reader, listing: &Path) -> Result<Vec<Self>> {
        let (listing, mut all) = (narrowed(listing), Vec::new());
        for number in 1.. {
            let page = reader.page(&listing, number).await?;
            all.extend(parse::<Vec<Self>>(page.results.into())?);
            if number * PAGE_SIZE >= page.count {
                break;
            }
        }
        Ok(all)
    }

    /// For an order that was read with its cancelled tickets. pretix keeps one that was cancelled
    /// for a fee as paid or pending, and cancels all its tickets instead.
    pub fn count_cancellations(&mut self) {
        if self.positions.iter().any(|ticket| !ticket.canceled) {
            self.positions.retain(|ticket| !ticket.canceled);
        } else {
            self.status = OrderStatus::Canceled;
        }
    }

    pub async fn one(reader: &Reader, path: &Path) -> Result<Option<Self>> {
        reader.get(&narrowed(path)).await?.map(parse).transpose()
    }
}

fn narrowed(path: &Path) -> Path {
    FIELDS.iter().fold(path.clone(), |path, field| path.with("include", field))
}
