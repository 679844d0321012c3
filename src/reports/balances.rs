//! Orders whose money is not as it should be.

use schemars::JsonSchema;
use serde::Serialize;

use crate::db::Db;
use crate::domain::{Money, Result};
use crate::mirror::{Imbalance, Mirrored};

#[derive(Serialize, JsonSchema)]
pub struct Balance {
    pub code: String,
    pub kind: Imbalance,
    pub status: String,
    pub status_name: String,
    pub total: Money,
    pub paid: Money,
    /// Done or on their way.
    pub refunded: Money,
    /// Positive: the buyer owes it. Negative: the organiser does.
    pub due: Money,
    /// Refunds that someone must still complete, cancel or book.
    pub open_refunds: Money,
}

impl Balance {
    /// The amount that its kind is about.
    pub fn at_stake(&self) -> Money {
        match self.kind {
            Imbalance::Overpaid => -self.due,
            Imbalance::Underpaid => self.due,
            Imbalance::OpenRefund => self.open_refunds,
            Imbalance::PaidButUnconfirmed => self.total,
        }
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Totals {
    pub owed_to_buyers: Money,
    pub owed_by_buyers: Money,
    pub open_refunds: Money,
}

/// The largest first.
pub async fn open(db: &Db, event: &Mirrored, with_test_orders: bool) -> Result<Vec<Balance>> {
    let open = sqlx::query_as!(
        Balance,
        r#"SELECT code, imbalance AS "kind!", status, total, paid, refunded, open_refunds,
           CASE status WHEN 'n' THEN 'pending' WHEN 'p' THEN 'paid' WHEN 'e' THEN 'expired'
             ELSE 'canceled' END AS "status_name!: String",
           iif(status IN ('c', 'e'), 0, total) - paid + refunded AS "due!: Money"
         FROM mirror_orders INDEXED BY mirror_imbalances
         WHERE event = ? AND testmode <= ? AND imbalance IS NOT NULL
         ORDER BY abs(iif(status IN ('c', 'e'), 0, total) - paid + refunded) + open_refunds DESC,
           code"#,
        event.id,
        with_test_orders
    );
    Ok(open.fetch_all(db).await?)
}

impl Totals {
    pub fn of(balances: &[Balance]) -> Self {
        let sum = |part: fn(&Balance) -> Money| balances.iter().map(part).sum();
        Self {
            owed_to_buyers: sum(|order| (-order.due).max(Money::ZERO)),
            owed_by_buyers: sum(|order| order.due.max(Money::ZERO)),
            open_refunds: sum(|order| order.open_refunds),
        }
    }
}
