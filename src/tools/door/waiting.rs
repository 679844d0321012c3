use crate::domain::say;
use crate::toolkit::prelude::*;

/// List the people who wait for a sold-out product, in the order in which they joined.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    /// Has had an offer.
    has_voucher: Option<bool>,
    /// Product id.
    item: Option<Id>,
    /// Date id.
    subevent: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
pub struct EntryView {
    id: Id,
    created: Time,
    priority: i64,
    name: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    item: Id,
    item_name: Option<String>,
    variation: Option<Id>,
    variation_name: Option<String>,
    subevent: Option<Id>,
    subevent_name: Option<String>,
    /// The id of the voucher that they were sent.
    voucher: Option<Id>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<EntryView>> {
    let event = cx.event(&args.event).await?;
    tokio::try_join!(
        event.find_optional::<Item>(args.item),
        event.find_optional::<Subevent>(args.subevent)
    )?;
    let listing = event
        .collection::<WaitingEntry>()
        .filter("has_voucher", args.has_voucher)
        .filter("item", args.item);
    let entries: Rows<WaitingEntry> =
        cx.page(&event, &listing.filter("subevent", args.subevent)).await?;
    let (items, dates) = entries.rows.iter().map(|entry| (entry.item, entry.subevent)).unzip();
    let names = event.names(items, dates).await?;
    Ok(entries.map(|entry| EntryView {
        id: entry.id,
        created: entry.created,
        priority: entry.priority,
        name: cx.show(&entry.name),
        email: cx.show(&entry.email),
        phone: cx.show(&entry.phone),
        item: entry.item,
        item_name: names.item_name(entry.item),
        variation: entry.variation,
        variation_name: names.variation_name(entry.variation),
        subevent: entry.subevent,
        subevent_name: names.date_name(entry.subevent).map(|name| name.to_string()),
        voucher: entry.voucher,
    }))
}

/// Offer a free seat to one person on the waiting list: pretix holds it and mails them a voucher.
#[derive(Deserialize, JsonSchema)]
pub struct SendArgs {
    event: EventSlug,
    /// From list_waiting_list.
    entry_id: Id,
}

pub async fn send_voucher(cx: Context, args: SendArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let entry = event.find::<WaitingEntry>(args.entry_id).await?;
    if entry.voucher.is_some() {
        return Err(Problem::conflict("This person has had an offer already.")
            .next("No further call is needed."));
    }
    let seat = (entry.item, entry.variation, entry.subevent);
    let product = event.names(vec![entry.item], vec![entry.subevent]).await?.seat(seat);
    let step = Step::post(
        say!(send_voucher_to, entry = entry.title()),
        entry.path.join("send_voucher"),
        Fields::new(&event.locale),
    )?
    .witnessed_by(Probe::object(&entry.path, &["voucher"]))
    .reports(Verb::Updated, WaitingEntry::NOUN, &[])
    .telling("id", entry.id.0);
    Ok(Part::on(&event, &entry, say!(offer_to_waiting_list, product))
        .check(Check::fields(&entry, &["voucher", "email", "item", "variation", "subevent"]))
        .fact(
            say!(seat_held_for),
            say!(count_hour, count = Shown::plain(&event.settings["waiting_list_hours"])),
        )
        .step(step))
}
