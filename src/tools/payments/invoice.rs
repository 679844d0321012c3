//! Sending an invoice again.

use crate::domain::say;
use crate::shop::order::OrderRecord;
use crate::shop::unsupported;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::about_order;

/// Mail an order's current invoice again, as it is, to the buyer or to the address that they named for
/// invoices. To change it first, use update_order or reissue_invoice.
#[derive(Deserialize, JsonSchema)]
pub struct SendArgs {
    event: EventSlug,
    code: OrderCode,
}

pub async fn send(cx: Context, args: SendArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = OrderRecord::gather(&event, &args.code).await?;
    let invoice = order.current_invoice().ok_or_else(|| {
        Problem::conflict(format!("Order {} has no invoice that is in force.", order.code))
            .next("Issue one with reissue_invoice, then call again.")
    })?;
    let number = invoice.number.as_str();
    if !invoice.is_reachable() {
        return Err(unsupported(say!(unsupported_sending_by_number, number)));
    }
    if !invoice.goes_by_email() {
        return Err(unsupported(say!(unsupported_sending_by_network, number)));
    }
    match invoice.transmission_status.as_deref() {
        None => return Err(unsupported(say!(unsupported_sending_in_old_pretix))),
        Some("inflight") => {
            return Err(Problem::conflict(format!(
                "pretix is sending invoice {number} right now."
            ))
            .next("Call again later if it does not arrive."));
        }
        Some(_) => {}
    }
    // Unlike `transmit`, this takes an invoice whether or not it has been sent before.
    let path = event.path.join("invoices").key(number);
    let title = say!(send_invoice_of_order, number, code = order.code);
    let step = Step::post(title.clone(), path.join("retransmit"), Fields::new(&event.locale))?
        .witnessed_by(Probe::object(&path, &["transmission_date"]))
        .reports(Verb::Created, "mail", &[])
        .telling("order", order.code.as_str())
        .telling("invoice", number);
    // Regenerating an invoice in pretix gives it the order's present recipient.
    let raw = event.reader.get(&path).await?.unwrap_or_default();
    let fields = ["transmission_type", "invoice_to_transmission_info"];
    let check = Check::new(number.into(), Source::Object(path), &raw, fields);
    Ok(about_order(&event, &order, title + ".").check(check).step(step))
}
