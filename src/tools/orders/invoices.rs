use crate::domain::say;
use crate::shop::order::OrderRecord;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::about_order;

/// List invoices and their cancellations, of one order or of the whole event.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    code: Option<OrderCode>,
}

#[derive(Serialize, JsonSchema)]
pub struct InvoiceView {
    number: String,
    order: OrderCode,
    date: String,
    is_cancellation: bool,
    /// The invoice that this one cancels.
    refers: Option<String>,
    invoice_to: Option<String>,
    total: Money,
    tax_value: Money,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<InvoiceView>> {
    let event = cx.event(&args.event).await?;
    if let Some(code) = &args.code {
        event.order(code).await?;
    }
    let invoices: Rows<Invoice> =
        cx.page(&event, &event.path.join("invoices").filter("order", args.code)).await?;
    Ok(invoices.map(|invoice| InvoiceView {
        invoice_to: cx.show(&invoice.invoice_to),
        total: invoice.lines.iter().map(|line| line.gross_value).sum(),
        tax_value: invoice.lines.iter().map(|line| line.tax_value).sum(),
        number: invoice.number,
        order: invoice.order,
        date: invoice.date,
        is_cancellation: invoice.is_cancellation,
        refers: invoice.refers,
    }))
}

/// Cancel an order's invoice and issue a new one from its current data, or issue its first.
#[derive(Deserialize, JsonSchema)]
pub struct ReissueArgs {
    event: EventSlug,
    code: OrderCode,
}

pub async fn reissue(cx: Context, args: ReissueArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = OrderRecord::gather(&event, &args.code).await?;
    if let Some(invoice) = order.current_invoice() {
        let part = about_order(&event, &order, say!(reissue_invoice_of_order, code = order.code));
        let part = reissue_in(part, &event, &order, invoice)?;
        return Ok(part.map_steps(|step| {
            step.reports(Verb::Created, "invoice", &[]).telling("replaces", invoice.number.as_str())
        }));
    }
    let step = Step::post(
        say!(issue_invoice, code = order.code),
        order.path.join("create_invoice"),
        Fields::new(&event.locale),
    )?
    .witnessed_by(Probe::count(&OrderRecord::invoice_listing(&event, &order.code)))
    .reports(Verb::Created, "invoice", &["number", "order", "date"]);
    Ok(about_order(&event, &order, step.title.clone() + ".")
        .step(step)
        .irreversible(say!(invoice_is_final)))
}

pub fn reissue_in(part: Part, event: &Event, order: &Order, invoice: &Invoice) -> Result<Part> {
    if !invoice.is_reachable() {
        return Err(crate::shop::unsupported(say!(
            unsupported_invoice_number,
            number = invoice.number
        )));
    }
    let path = event.path.join("invoices").key(&invoice.number).join("reissue");
    let step = Step::post(
        say!(reissue_invoice, number = invoice.number),
        path,
        Fields::new(&event.locale),
    )?;
    Ok(part
        .fact(say!(invoice_to_cancel), invoice.number.as_str())
        .step(step.witnessed_by(Probe::count(&OrderRecord::invoice_listing(event, &order.code))))
        .irreversible(say!(cancelled_invoice_stays)))
}
