//! An order's contact details, comment and link.

use serde_json::Value;

use super::invoices;
use crate::domain::say;
use crate::shop::order::OrderRecord;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, mail_link, with_buyer, yes};

/// Correct an order's contact details or invoice address. A new email also renews the order link and
/// the barcodes and mails the new link; a new invoice address reissues the invoice.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    code: OrderCode,
    /// The buyer's address.
    email: Option<Personal>,
    /// Starting with +.
    phone: Option<Personal>,
    /// Language of its mails.
    locale: Option<String>,
    /// Only the parts that change.
    invoice_address: Option<Address>,
    /// Tickets work while unpaid.
    valid_if_pending: Option<bool>,
    /// On a new email, void the old link.
    #[serde(default = "yes")]
    renew_link: bool,
    /// On a new email, mail the link.
    #[serde(default = "yes")]
    send_email: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Address {
    /// The person's whole name.
    name: Option<Personal>,
    /// Company name.
    company: Option<Personal>,
    /// With house number.
    street: Option<Personal>,
    /// Postcode.
    zipcode: Option<Personal>,
    /// Town or city.
    city: Option<Personal>,
    /// Two letters.
    country: Option<String>,
    /// VAT number, such as DE123456789.
    vat_id: Option<Personal>,
    /// The buyer's reference on invoices, such as a purchase order number.
    internal_reference: Option<Personal>,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = OrderRecord::gather(&event, &args.code).await?;
    let was_given = args.email.is_some();
    let email = args
        .email
        .map(|email| email.as_email())
        .transpose()
        .map_err(|problem| problem.at("email"))?;
    let email = unless_same(&cx, &event, &order, email).await?;
    let is_only_same_email = was_given && email.is_none();
    let phone = args
        .phone
        .map(|phone| phone.as_phone())
        .transpose()
        .map_err(|problem| problem.at("phone"))?;
    let language = args
        .locale
        .map(|language| event.locale.offered(&language))
        .transpose()
        .map_err(|problem| problem.at("locale"))?;
    let address = args
        .invoice_address
        .map(|address| address.fields(&event, &order.raw["invoice_address"]))
        .transpose()?;
    let address = address.filter(|address| !address.is_empty());
    let has_new_address = address.is_some();
    let mut fields = cx
        .changes(&event, &order.order)
        .personal("email", say!(email), email.clone())
        .personal("phone", say!(phone), phone)
        .plain("locale", say!(language), language)
        .plain("valid_if_pending", say!(valid_while_unpaid), args.valid_if_pending);
    if let Some(address) = address {
        fields = fields.object("invoice_address", say!(invoice), address);
    }
    if is_only_same_email && fields.is_empty() {
        return Err(already_so(&order.title()));
    }
    // pretix does not take an address back in the form in which it shows one.
    let mut part = change_order(&event, &order, fields)?
        .when(has_new_address, |part| part.map_steps(Step::without_undo));
    if has_new_address && let Some(invoice) = order.current_invoice() {
        part = match invoice.is_reachable() {
            true => invoices::reissue_in(part, &event, &order, invoice)?,
            false => part.note(say!(invoice_keeps_address)),
        };
    }
    if email.is_none() {
        return Ok(part);
    }
    part = part.when(!order.customer.is_empty(), |part| part.note(say!(order_stays_in_account)));
    if args.renew_link {
        let step = Step::post(
            say!(renew_link),
            order.path.join("regenerate_secrets"),
            Fields::new(&event.locale),
        )?;
        part = part
            .step(step.witnessed_by(Probe::object(&order.path, &["secret"])))
            .irreversible(say!(old_link_stops));
    }
    if args.send_email { mail_link(part, &event, &order) } else { Ok(part) }
}

/// The address that the order has already must not void its barcodes. Telling so confirms a guess,
/// which counts as a search and which a dry run does not do.
async fn unless_same(
    cx: &Context,
    event: &Event,
    order: &Order,
    email: Option<Personal>,
) -> Result<Option<Personal>> {
    if cx.dry_run && cx.pii_mode() == PiiMode::Redacted {
        return Ok(email);
    }
    cx.search(event, say!(by_email), email.as_ref()).await?;
    Ok(email.filter(|email| !email.reveal().eq_ignore_ascii_case(order.email.reveal())))
}

impl Address {
    fn fields<'a>(self, event: &'a Event, current: &'a Value) -> Result<Fields<'a>> {
        let country = self
            .country
            .as_deref()
            .map(country_code)
            .transpose()
            .map_err(|problem| problem.at("invoice_address.country"))?;
        let is_business = self.company.as_ref().map(|company| !company.is_empty());
        let keeps_vat_id = self.vat_id.is_none() && current["vat_id_validated"] == true;
        let fields = Fields::new(&event.locale)
            .changing(current)
            .personal("name", say!(name), self.name)
            .personal("company", say!(company), self.company)
            .personal("street", say!(street), self.street)
            .personal("zipcode", say!(postcode), self.zipcode)
            .personal("city", say!(city), self.city)
            .plain("country", say!(country), country)
            .personal("vat_id", say!(vat_id), self.vat_id)
            .personal("internal_reference", say!(invoice_reference), self.internal_reference)
            .plain("is_business", say!(business), is_business);
        // pretix would otherwise forget that it has checked the VAT ID.
        let is_sent = !fields.is_empty();
        Ok(fields
            .when(is_sent && keeps_vat_id, |fields| fields.technical("vat_id_validated", true)))
    }
}

/// Add an internal note to an order. It is appended to those already there; buyers never see it.
#[derive(Deserialize, JsonSchema)]
pub struct CommentArgs {
    event: EventSlug,
    code: OrderCode,
    /// The note.
    #[schemars(length(min = 1, max = 5000))]
    comment: String,
}

pub async fn add_comment(cx: Context, args: CommentArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    let line = Personal::from(args.comment.trim().to_owned());
    if line.is_empty() {
        return Err(Problem::invalid("comment: is empty."));
    }
    let fields = Fields::new(&event.locale).replace(
        "comment",
        say!(new_comment),
        line.reveal(),
        Some(say!(none)),
        &line,
    );
    let step = Step::append(say!(change_object, title = order.title()), &order.path, fields)?
        .reports(Verb::Updated, Order::NOUN, &[])
        .telling("code", order.code.to_string());
    Ok(about_order(&event, &order, say!(add_comment, code = order.code)).step(step))
}

/// Mail the buyer the link to their order and tickets again. Beyond three a day per order it needs approval.
#[derive(Deserialize, JsonSchema)]
pub struct ResendArgs {
    event: EventSlug,
    code: OrderCode,
}

pub async fn resend(cx: Context, args: ResendArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    if order.email.is_empty() {
        return Err(Problem::conflict(format!("Order {} has no email address.", order.code))
            .next("Set one with update_order."));
    }
    let part = about_order(&event, &order, say!(mail_link_again, code = order.code));
    let part = mail_link(part.check(Check::fields(&order, &["email"])), &event, &order)?;
    Ok(part.map_steps(|step| {
        step.reports(Verb::Created, "mail", &[]).telling("order", order.code.to_string())
    }))
}

fn change_order(event: &Event, order: &Found<Order>, fields: Fields) -> Result<Part> {
    let part = Part::update(event, order, fields)?
        .map_steps(|step| step.telling("code", order.code.to_string()));
    Ok(with_buyer(part, order))
}
