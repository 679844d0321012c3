//! A customer account's memberships.

use jiff::{Span, Timestamp};
use serde_json::Value;

use super::membership_types::{MembershipType, MembershipTypes};
use crate::pretix::permission::{CUSTOMERS, MEMBERSHIPS};
use crate::pretix::{Locale, parse};
use crate::toolkit::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[schemars(description = "The account's id from find_buyer, or its whole email address.")]
struct Account(#[schemars(length(min = 1, max = 254))] Personal);

impl Account {
    async fn find(&self, cx: &Context) -> Result<Found<Customer>> {
        let (given, all) = (self.0.reveal().trim(), CUSTOMERS.path());
        let raw = if given.contains('@') {
            let address = self.0.as_email().map_err(|problem| problem.at("customer"))?;
            cx.search_in(None, say!(by_email), Some(&address)).await?;
            cx.reader().all(&all.with("email", address.reveal())).await?.into_iter().next()
        } else if !given.is_empty() && given.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
        {
            cx.reader().get(&all.key(given)).await?
        } else {
            None
        };
        let raw = raw.ok_or_else(|| {
            Problem::not_found("customer: there is no such customer account.")
                .next("Look for it with find_buyer. Only its owner or the organiser can open one.")
        })?;
        let model: Customer = parse(raw.clone())?;
        Ok(Found { path: all.key(&model.identifier), raw, model })
    }
}

/// List the memberships of a customer account, and the types of membership that there are.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    customer: Account,
}

#[derive(Serialize, JsonSchema)]
pub struct About {
    customer: String,
    membership_types: Vec<MembershipType>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<(About, Rows<Membership>)> {
    let locale = cx.organizer(Currency::euro()).await?.locale();
    let customer = args.customer.find(&cx).await?.model.identifier;
    let rows = cx.page_in(&locale, &MEMBERSHIPS.path().with("customer", &customer)).await?;
    let membership_types = MembershipTypes::gather(&cx, &locale).await?.all;
    Ok((About { customer, membership_types }, rows))
}

/// Give a customer account a membership, which lets it buy the products that ask for one. No order is
/// made and no mail is sent.
#[derive(Deserialize, JsonSchema)]
pub struct GrantArgs {
    customer: Account,
    /// Its id or name, from list_memberships.
    #[schemars(length(max = 255))]
    membership_type: String,
    /// Default: now. A time without an offset is in UTC.
    valid_from: Option<When>,
    /// Default: a year after it starts.
    valid_until: Option<When>,
}

pub async fn grant(cx: Context, args: GrantArgs) -> Result<Part> {
    let scope = cx.organizer(Currency::euro()).await?;
    MEMBERSHIPS.require(cx.reader()).await?;
    let locale = scope.locale();
    let (start, end) = args.period(&locale)?;
    let customer = args.customer.find(&cx).await?;
    let kind = MembershipTypes::gather(&cx, &locale).await?.find(&args.membership_type);
    let kind = kind.map_err(|problem| problem.at("membership_type"))?;
    let listing = MEMBERSHIPS.path().with("customer", &customer.identifier);
    let held = cx.reader().all(&listing).await?;
    let mut overlaps = false;
    for old in &held {
        let old: Membership = parse(old.clone())?;
        let is_alike = old.membership_type == kind.id && !old.testmode;
        overlaps |= is_alike && old.date_start.at < end && start < old.date_end.at;
    }
    let fields = Fields::new(&locale)
        .technical("customer", customer.identifier.as_str())
        .put("membership_type", say!(membership_type), kind.id.0, kind.title())
        .time("date_start", say!(membership_starts), Some(start))
        .time("date_end", say!(membership_ends), Some(end))
        .object("attendee_name_parts", say!(name), name_of(&customer, &locale))
        .minor("attendee_name_parts")
        .technical("testmode", false);
    let title = say!(grant_membership, kind = kind.title(), customer = customer.identifier);
    let step = Step::post(title.clone(), MEMBERSHIPS.path(), fields)?
        .witnessed_by(Probe::count(&listing))
        .reports(
            Verb::Created,
            "membership",
            &["id", "customer", "membership_type", "date_start", "date_end"],
        );
    let known = [&customer.name, &customer.email].into_iter().filter(|value| !value.is_empty());
    let account = Source::Object(customer.path.clone());
    Ok(Part::new(scope, title + ".")
        .targeting(&customer.path)
        .check(Check::new(say!(the_customer), account, &customer.raw, ["email", "name"]))
        .check(Check::count(say!(their_memberships), &listing, held.len()))
        .fact(say!(customer), Text::join(known, ", "))
        .fact(say!(membership_opens), first_few_or_none(&kind.opens))
        .when(!kind.sold_as.is_empty(), |part| {
            part.fact(say!(membership_sold_as), first_few_or_none(&kind.sold_as))
        })
        .step(step)
        .irreversible(say!(membership_is_final))
        .when(overlaps, |part| part.note(say!(membership_overlaps)))
        .when(!customer.is_active, |part| part.note(say!(customer_is_inactive)))
        .when(kind.name.is_none(), |part| part.note(say!(membership_type_is_unnamed))))
}

impl GrantArgs {
    fn period(&self, locale: &Locale) -> Result<(Timestamp, Timestamp)> {
        let now = Timestamp::from_second(crate::clock::now().timestamp().as_second());
        let now = now.map_err(Problem::internal)?;
        let start = self.valid_from.as_ref().map_or(Ok(now), |when| when.start(&locale.zone));
        let start = start.map_err(|problem| problem.at("valid_from"))?;
        let end = match &self.valid_until {
            Some(when) => when.end(&locale.zone).map_err(|problem| problem.at("valid_until"))?,
            None => (locale.zone.to_datetime(start).checked_add(Span::new().years(1)))
                .and_then(|end| locale.zone.to_timestamp(end))
                .map_err(|_| Problem::invalid("valid_from: lies too far ahead."))?,
        };
        if end <= start.max(now) {
            return Err(Problem::invalid(
                "valid_until: must lie after valid_from, and in the future.",
            ));
        }
        Ok((start, end))
    }
}

/// A membership that is not transferable holds only for tickets in this name.
fn name_of<'a>(customer: &Found<Customer>, locale: &'a Locale) -> Fields<'a> {
    let parts = customer.raw["name_parts"].as_object().into_iter().flatten();
    parts.fold(Fields::new(locale), |fields, (key, part): (_, &Value)| {
        fields.put(key, key.into(), part.clone(), &Personal::from(Shown::plain(part).to_string()))
    })
}

fn first_few_or_none(products: &[String]) -> Text {
    if products.is_empty() { say!(none) } else { first_few(products.iter(), 20) }
}
