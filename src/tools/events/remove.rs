use super::change_event;
use super::publish::TestOrders;
use crate::domain::say;
use crate::pretix::Path;
use crate::toolkit::prelude::*;

/// Take an event's shop offline. Its orders and tickets stay valid. Only publish_event reopens it.
#[derive(Deserialize, JsonSchema)]
pub struct UnpublishArgs {
    event: EventSlug,
}

pub async fn unpublish(cx: Context, args: UnpublishArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let fields = cx.changes(&event, &event).plain("live", say!(shop_is_live), Some(false));
    // Undoing this would be publishing without its review.
    Ok(change_event(&event, fields)?
        .map_steps(Step::without_undo)
        .saying(say!(take_shop_offline, name = event.name))
        .note(say!(order_pages_go_offline)))
}

/// Delete an event that has no real order, with all that it holds. Otherwise use unpublish_event.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let real_orders = event.collection::<Order>().with("testmode", false);
    if cx.reader().count(&real_orders).await? > 0 {
        return Err(Problem::conflict("pretix keeps every event that has real orders.")
            .next("Close its shop with unpublish_event instead."));
    }
    let (test_orders, items) = tokio::try_join!(TestOrders::of(&event), event.all::<Item>())?;
    let part = Part::on(&event, &event, say!(delete_event, event = event.title()))
        .fact(say!(products), show_list(items.iter().map(|item| item.name.clone())))
        .check(Check::fields(&event, &["name", "live", "testmode"]))
        .check(Check::rows(say!(the_products), &event.collection::<Item>(), &items, &[]))
        .check(Check::count(say!(the_real_orders), &real_orders, 0))
        .irreversible(say!(event_contents_are_lost));
    let step = Step::delete(say!(delete_object, title = event.title()), &event.path)
        // A deleted event reads as forbidden, not as gone.
        .witnessed_by(Probe::count(&Path::events()))
        .reports(Verb::Deleted, EventDetails::NOUN, &[])
        .telling("slug", event.slug.to_string());
    Ok(test_orders.delete_in(&event, part).map_steps(Step::unreported).step(step))
}
