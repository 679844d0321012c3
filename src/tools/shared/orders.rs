//! What several toolsets do to an order.

use crate::domain::say;
use crate::shop::order::{OrderRecord, Standing};
use crate::toolkit::prelude::*;

/// A mail leaves no trace that the API shows, so this step has no witness.
pub fn mail_link(part: Part, event: &Event, order: &Found<Order>) -> Result<Part> {
    let step = Step::post(
        say!(mail_link, code = order.code),
        order.path.join("resend_link"),
        Fields::new(&event.locale),
    )?;
    Ok(part.step(step))
}

/// The default of `send_email`.
pub fn yes() -> bool {
    true
}

/// One order, and the part of the catalog that it needs.
pub async fn gather(
    cx: &Context,
    event: &EventSlug,
    code: &OrderCode,
) -> Result<(Shop, OrderRecord)> {
    let event = cx.event(event).await?;
    let order = OrderRecord::gather(&event, code).await?;
    Ok((Shop::gather_to(Detail::Taxes, &event, order.dates(), order.products()).await?, order))
}

/// The start of a change to an order, which says whose it is.
pub fn about_order(event: &Event, order: &Found<Order>, summary: Text) -> Part {
    with_buyer(Part::on(event, order, summary), order)
}

pub fn with_buyer(part: Part, order: &Order) -> Part {
    let known = [order.buyer_name(), order.email.clone()];
    let buyer = Text::join(known.iter().filter(|value| !value.is_empty()).map(Text::from), ", ");
    part.when(buyer != Text::default(), |part| part.fact(say!(buyer), buyer))
        .when(order.testmode, |part| part.note(say!(is_test_order)))
}

/// A POST to one of the order's own endpoints, such as `mark_paid`.
pub fn order_step(
    order: &Found<Order>,
    title: Text,
    endpoint: &'static str,
    fields: Fields,
) -> Result<Step> {
    Ok(Step::post(title, order.path.join(endpoint), fields)?
        .witnessed_by(Probe::object(&order.path, Order::ACCOUNT))
        .reports(Verb::Updated, Order::NOUN, &["code", "status", "total"]))
}

pub fn mail_flag(event: &Event, send: bool) -> Fields<'_> {
    Fields::new(&event.locale)
        .plain("send_email", say!(tell_the_buyer), Some(send))
        .minor("send_email")
}

pub fn wrong_state(order: &Order, needed: &str) -> Problem {
    let state = Standing::of(order.status, order.require_approval).to_text();
    Problem::conflict(format!("Order {} is {state}; {needed}.", order.code))
}
