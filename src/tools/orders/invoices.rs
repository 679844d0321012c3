use super::about_order;
use crate::pretix::Path;
use crate::tools::prelude::*;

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
    let order = event.order(&args.code).await?;
    if let Some(invoice) = current(&event, &order).await? {
        let part =
            about_order(&event, &order, format!("Reissue the invoice of order {}.", order.code));
        let part = reissue_in(
            part.check(Check::fields(&order, &["total", "invoice_address"])),
            &event,
            &order,
            &invoice,
        )?;
        return Ok(part.map_steps(|step| {
            step.reports(Verb::Created, "invoice", &[]).telling("replaces", invoice.number.as_str())
        }));
    }
    if event.settings["invoice_generate"] == "False" {
        return Err(Problem::conflict("This event issues no invoices.")
            .next("Set invoice_generate with update_event_settings first."));
    }
    if order.awaits_approval() || !matches!(order.status, OrderStatus::Paid | OrderStatus::Pending)
    {
        return Err(super::wrong_state(&order, "only a paid or pending order gets an invoice"));
    }
    let step = Step::post(
        format!("Issue an invoice for order {}", order.code),
        order.path.join("create_invoice"),
        Fields::new(&event.locale),
    )?
    .witnessed_by(Probe::count(&of_order(&event, &order)))
    .reports(Verb::Created, "invoice", &["number", "order", "date"]);
    Ok(super::order_part(&event, &order, format!("{}.", step.title))
        .step(step)
        .irreversible("An invoice can be cancelled, but not deleted."))
}

/// The invoice that no cancellation refers to.
pub async fn current(event: &Event, order: &Order) -> Result<Option<Invoice>> {
    let rows = event.reader.all(&of_order(event, order)).await?;
    let invoices: Vec<Invoice> =
        rows.into_iter().map(|row| event.locale.parse(row)).collect::<Result<_>>()?;
    let is_canceled = |invoice: &Invoice| {
        invoices
            .iter()
            .any(|other| other.is_cancellation && other.refers.as_ref() == Some(&invoice.number))
    };
    Ok(invoices.iter().rfind(|invoice| !invoice.is_cancellation && !is_canceled(invoice)).cloned())
}

pub fn reissue_in(part: Part, event: &Event, order: &Order, invoice: &Invoice) -> Result<Part> {
    let path = event.path.join("invoices").key(&invoice.number).join("reissue");
    let step = Step::post(
        format!("Reissue invoice {}", invoice.number),
        path,
        Fields::new(&event.locale),
    )?;
    let cancellations = event.path.join("invoices").with("refers", &invoice.number);
    Ok(part
        .outcome("Invoice", invoice.number.as_str(), "cancelled and issued anew")
        .check(Check::count(format!("invoice {}", invoice.number), &cancellations, 0))
        .step(step.witnessed_by(Probe::count(&of_order(event, order))))
        .irreversible("A cancelled invoice stays in the books."))
}

fn of_order(event: &Event, order: &Order) -> Path {
    event.path.join("invoices").with("order", &order.code)
}
