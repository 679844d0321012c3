//! The mirror's first sync, and the reports on it. The gala has five orders of 98.00 each: two
//! paid, of which one has an open refund of 10.00, one unpaid, one that awaits approval, and one
//! cancelled.

use serde_json::json;

use super::Example;

#[tokio::test]
async fn the_summary_counts_each_order_by_its_status() {
    let summary = Example::start().await.typical("sales_summary").await;
    assert_eq!([&summary["complete"], &summary["current"]], [true, true]);
    assert_eq!([&summary["orders"]["paid"], &summary["orders"]["canceled"]], [2, 1]);
    assert_eq!(summary["revenue"]["paid"], "196.00");
    assert_eq!(summary["by_item"][0]["item_name"], "Eintritt");
    assert_eq!(summary["by_item"][0]["tickets"], summary["tickets"]);
}

#[tokio::test]
async fn the_report_splits_the_tax_as_pretix_does() {
    let report = Example::start().await.typical("sales_report").await;
    let line = &report["results"][0];
    // Each ticket of 49.00 holds 7.82 of tax.
    let figures = json!([line["group"], line["tickets"], line["gross"], line["tax"]]);
    assert_eq!(figures, json!(["19 %", 6, "294.00", "46.92"]));
}

#[tokio::test]
async fn an_open_refund_is_an_open_balance() {
    let balances = Example::start().await.typical("list_open_balances").await;
    assert_eq!(balances["totals"]["open_refunds"], "10.00");
    assert_eq!(json!([balances["count"], balances["results"][0]["code"]]), json!([1, "RETUR"]));
}
