//! The conditions that choose an announcement's audience.

use std::collections::BTreeSet;

use crate::domain::{Text, ToText, say};
use crate::plan::addressees::MailedOrder;
use crate::pretix::Path;
use crate::toolkit::prelude::*;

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
    pub subevents: Option<Vec<Id>>,
    /// Has one of these products.
    #[schemars(length(max = 500))]
    pub items: Option<Vec<Id>>,
    /// Of the orders. Default: paid and pending.
    status: Option<Vec<OrderStatus>>,
    /// Whether any such ticket of theirs was scanned.
    pub checked_in: Option<bool>,
    /// A question's id.
    unanswered_question: Option<Id>,
}

impl Audience {
    pub fn to(&self) -> To {
        self.to.unwrap_or(To::Buyers)
    }

    pub async fn question(&self, event: &Event) -> Result<Option<Found<Question>>> {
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
    pub async fn describe(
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
        let dates = self.subevents.iter().flatten().copied().map(Some).collect();
        let names = event.names(self.items.clone().unwrap_or_default(), dates).await?;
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

    pub async fn read_orders(&self, event: &Event) -> Result<Vec<MailedOrder>> {
        let (listing, mut orders) = (event.collection::<Order>(), Vec::new());
        let whole = |path: Path| path.with("include_canceled_positions", true);
        if let Some(codes) = &self.orders {
            for code in BTreeSet::from_iter(codes.iter().map(OrderCode::as_str)) {
                let order = MailedOrder::one(&event.reader, &whole(listing.key(code))).await?;
                orders.push(order.ok_or_else(|| event.lacks::<Order>(code).at("audience"))?);
            }
        } else {
            let only =
                |ids: &Option<Vec<Id>>| ids.as_ref().filter(|it| it.len() == 1)?.first().copied();
            let listing = listing.with("testmode", false).filter("item", only(&self.items));
            let listing = listing.filter("subevent", only(&self.subevents));
            orders = MailedOrder::all(&event.reader, &whole(listing)).await?;
        }
        orders.iter_mut().for_each(MailedOrder::count_cancellations);
        orders.retain(|order| self.statuses().is_none_or(|wanted| wanted.contains(&order.status)));
        Ok(orders)
    }
}
