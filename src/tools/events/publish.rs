use super::on_offer::OnOffer;
use crate::domain::{Text, say};
use crate::pretix::Path;
use crate::toolkit::prelude::*;
use crate::tools::shared::readiness::obstacles;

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
    let (on_offer, test_orders) =
        tokio::try_join!(OnOffer::load(&cx, &event), TestOrders::of(&event))?;
    if on_offer.quotas.is_empty() {
        return Err(Problem::conflict("pretix puts no event on sale that has no quota.")
            .next("Add one with create_quota, then call again."));
    }
    let fields = cx.changes(&event, &event).plain("live", say!(shop_is_live), Some(true)).plain(
        "testmode",
        say!(test_mode),
        Some(false),
    );
    // Going live comes first: if pretix refuses it, no test order has been deleted.
    let part = Part::update(&event, &event, fields)?
        .map_steps(Step::without_undo)
        .saying(say!(publish_event, name = event.name))
        .irreversible(say!(orders_become_real));
    let part = obstacles(&on_offer.as_read(&event))
        .await?
        .into_iter()
        .fold(part, |part, it| part.note(it.problem));
    Ok(test_orders.delete_in(&event, on_offer.describe(&event, part)))
}

pub struct TestOrders(Vec<Found<Order>>);

impl TestOrders {
    fn listing(event: &Event) -> Path {
        event.collection::<Order>().with("testmode", true)
    }

    pub async fn of(event: &Event) -> Result<Self> {
        Ok(Self(event.all_in(&Self::listing(event)).await?))
    }

    pub fn delete_in(self, event: &Event, part: Part) -> Part {
        let Self(orders) = self;
        let mut part = part.check(Check::rows(
            say!(the_test_orders),
            &Self::listing(event),
            &orders,
            &["code"],
        ));
        if orders.is_empty() {
            return part;
        }
        let mut rows = Vec::new();
        for order in &orders {
            let step = Step::delete(say!(delete_test_order, code = order.code), &order.path);
            part = part.step(
                step.reports(Verb::Deleted, "test order", &[])
                    .telling("code", order.code.to_string()),
            );
            rows.push(vec![
                order.code.to_string().into(),
                Text::from(&order.email),
                event.locale.money(order.total),
            ]);
        }
        part.table(Table::new(
            say!(test_orders_to_delete),
            [say!(order), say!(buyer), say!(total)],
            rows,
        ))
        .irreversible(say!(
            deletes_test_orders,
            orders = say!(count_test_order, count = orders.len())
        ))
    }
}
