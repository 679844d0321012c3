use super::showcase::Showcase;
use crate::tools::prelude::*;

/// Put an event on sale: set it live and leave test mode. The approver sees everything that will be
/// on sale, so finish the draft first: any later edit makes this stale. Deletes the test orders.
#[derive(Deserialize, JsonSchema)]
pub struct PublishArgs {
    event: EventSlug,
}

pub async fn publish(cx: Context, args: PublishArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    if event.live && !event.testmode {
        return Err(Problem::conflict(format!("Event {} is already on sale.", event.slug))
            .next("No further call is needed."));
    }
    let test_listing = event.collection::<Order>().with("testmode", true);
    let (showcase, test_orders) =
        tokio::try_join!(Showcase::load(&cx, &event), event.all_in::<Order>(&test_listing))?;
    if showcase.quotas.is_empty() {
        return Err(Problem::conflict("pretix puts no event on sale that has no quota.")
            .next("Add one with create_quota, then call again."));
    }
    let fields = cx.changes(&event, &event).plain("live", "Shop is live", Some(true)).plain(
        "testmode",
        "Test mode",
        Some(false),
    );
    // Going live comes first: if pretix refuses it, no test order has been deleted.
    let mut part = Part::update(&event, &event, fields)?
        .map_steps(Step::without_undo)
        .saying(format!("Put “{}” on sale to the public.", event.name))
        .irreversible("Orders that buyers place from now on are real.")
        .when(showcase.lacks_payment_plugin(&event), |part| {
            part.note(
                "No payment plugin is on. pretix will refuse unless manual payment is set up.",
            )
        });
    part = showcase.describe(&event, part).check(Check::rows(
        "the test orders",
        &test_listing,
        &test_orders,
        &["code"],
    ));
    if test_orders.is_empty() {
        return Ok(part);
    }
    let row = |order: &Found<Order>| {
        vec![
            order.code.to_string().into(),
            Text::from(&order.email),
            event.locale.money(order.total).into(),
        ]
    };
    for order in &test_orders {
        let step = Step::delete(format!("Delete test order {}", order.code), &order.path);
        part = part.step(
            step.reports(Verb::Deleted, "test order", &[]).telling("code", order.code.to_string()),
        );
    }
    Ok(part
        .table(Table::new(
            "Test orders to delete",
            &["Order", "Buyer", "Total"],
            test_orders.iter().map(row).collect(),
        ))
        .irreversible(format!(
            "Deletes {}, whose tickets would open the door.",
            count_of(test_orders.len(), "test order")
        )))
}
