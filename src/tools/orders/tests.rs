//! The order planners, from arguments and a shop to the preview.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{change, refund};
use crate::shop::order::OrderRecord;
use crate::shop::patched;
use crate::shop::sample::{money, order, shop, ticket};
use crate::toolkit::prelude::*;

fn arguments<T: serde::de::DeserializeOwned>(own: Value) -> T {
    serde_json::from_value(patched(&json!({"event": "gala", "code": "ABC12"}), &own)).unwrap()
}

fn plain_shop() -> Shop {
    shop(json!({}), &[json!({"default_price": "49.00"})])
}

fn changing(own: Value, shop: &Shop, order: &OrderRecord) -> Result<Part> {
    let plan = change::plan(&arguments(own), shop, order, Default::default(), Default::default());
    Ok(plan?.parts.remove(0))
}

/// The preview, without the request details.
fn preview(part: Result<Part>, shop: &Shop, order: &OrderRecord) -> String {
    let mut part = part.unwrap().following(shop, Some(order)).unwrap();
    part.effects = part.forecast.take().unwrap().effects;
    let text = Plan::from(part).preview(PiiMode::Full);
    text.split("\nRequest details").next().unwrap().to_owned()
}

#[test]
fn a_refund_that_unpays_an_order_counts_its_tickets() {
    let shop = plain_shop();
    let order = order(&shop, json!({}));
    let part = refund::plan(
        arguments(json!({"amount": "0.01", "mark_pending": true})),
        &shop,
        &order,
        None,
    );
    let expected = "\
Refund 0.01 EUR on order ABC12 and make it unpaid again.
Event: Gala (gala)
Money: 0.01 EUR refund
Money: 0.01 EUR left to collect
Money: 49.00 EUR in tickets that stop working
Mail: None
Result: The door stops admitting 1 ticket.
Result: pretix sets a new payment deadline for 1 order.
  Tickets: 1 × Product 1
  Status: paid → pending
  Order total: 49.00 EUR
  Paid and not refunded: 49.00 EUR → 48.99 EUR
  Buyer: ada@example.org";
    assert_eq!(preview(part, &shop, &order), expected);
}

#[test]
fn an_upgrade_pays_for_its_bundled_meal_once() {
    let meal = json!([{"bundled_item": 3, "count": 1, "designated_price": "30.00"}]);
    let prices = ["100.00", "150.00"].map(|price| json!({"default_price": price, "bundles": meal}));
    let shop = shop(json!({}), &[&prices[..], &[json!({"default_price": "35.00"})]].concat());
    let positions = [
        ticket(json!({"price": "70.00", "tax_value": "11.18"})),
        ticket(
            json!({"id": 12, "positionid": 2, "addon_to": 11, "item": 3, "price": "30.00", "tax_value": "4.79"}),
        ),
    ];
    let order = order(&shop, json!({"total": "100.00", "positions": positions}));
    let part = changing(json!({"change": [{"position_id": 11, "item": 2}]}), &shop, &order);
    let preview = preview(part, &shop, &order);
    assert!(preview.contains("Order total: 100.00 EUR → 150.00 EUR"), "{preview}");
    assert!(!preview.contains("give-away"), "{preview}");
}

#[test]
fn a_payment_fee_that_pretix_works_out_again_leaves_the_total_unknown() {
    let shop = plain_shop();
    let fee = json!({"id": 1, "fee_type": "payment", "value": "1.00", "tax_rate": "0.00", "tax_value": "0.00"});
    let awaited =
        json!({"local_id": 1, "state": "created", "amount": "50.00", "provider": "stripe"});
    let order = order(
        &shop,
        json!({"status": "n", "total": "50.00", "fees": [fee], "payments": [awaited]}),
    );
    let preview = preview(changing(json!({"add": [{"item": 1}]}), &shop, &order), &shop, &order);
    assert!(preview.contains("Money: an unknown amount left to collect"), "{preview}");
    assert!(preview.contains("Order total: 50.00 EUR → not known"), "{preview}");
}

#[test]
fn a_refund_lowers_a_rounded_total_by_exactly_its_amount() {
    let shop = plain_shop();
    let modes = prop::sample::select(vec!["line", "sum_by_net", "sum_by_net_keep_gross"]);
    proptest!(seeded(), |(cents in 1..=4900i64, mode in modes)| {
        let (amount, order) = (Money::from_hundredths(cents), order(&shop, json!({"tax_rounding_mode": mode})));
        let part = refund::plan(arguments(json!({"amount": amount, "provider": "original"})), &shop, &order, None).unwrap();
        for after in part.course(&shop, &order).unwrap().outcomes {
            prop_assert_eq!(after.total, money("49.00") - amount);
            prop_assert!(after.opens_the_door());
        }
    });
}
