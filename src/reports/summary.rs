//! Orders, revenue and tickets by status.

use schemars::JsonSchema;
use serde::Serialize;

use crate::db::Db;
use crate::domain::{Id, Money, Result};
use crate::mirror::Mirrored;

#[derive(Default, Serialize, JsonSchema)]
pub struct ByStatus<T> {
    pub pending: T,
    pub paid: T,
    pub expired: T,
    pub canceled: T,
}

impl<T> ByStatus<T> {
    fn of(&mut self, letter: &str) -> &mut T {
        match letter {
            "n" => &mut self.pending,
            "p" => &mut self.paid,
            "e" => &mut self.expired,
            _ => &mut self.canceled,
        }
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Revenue {
    /// Order totals. Do not subtract `refunded`: a refund may have lowered them. For one date, the
    /// prices of its tickets.
    #[serde(flatten)]
    pub totals: ByStatus<Money>,
    /// Done or on their way.
    pub refunded: Money,
    /// The money that you have: all payments less `refunded`. Not for one date.
    pub kept: Option<Money>,
    /// For one date: refunds of orders that also have other dates. Not part of `refunded`.
    pub refunded_on_mixed_orders: Option<Money>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Summary {
    pub orders: ByStatus<u32>,
    pub revenue: Revenue,
    /// Not cancelled, in paid and pending orders.
    pub tickets: u32,
}

#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub event: &'a Mirrored,
    pub subevent: Option<Id>,
    pub with_test_orders: bool,
}

/// The tickets of one product or date.
#[derive(Serialize, JsonSchema, sqlx::FromRow)]
pub struct Share {
    /// Not cancelled, in paid and pending orders.
    pub tickets: u32,
    pub tickets_paid: u32,
    /// Their prices.
    pub revenue: Money,
    pub revenue_paid: Money,
    pub checked_in: u32,
}

#[derive(sqlx::FromRow)]
pub struct Group {
    pub id: Id,
    pub variation: Option<Id>,
    #[sqlx(flatten)]
    pub share: Share,
}

impl Selection<'_> {
    pub async fn summary(self, db: &Db) -> Result<Summary> {
        // Grouping by `testmode` too lets the index give the order.
        let totals = match self.subevent {
            None => sqlx::query_as(
                "SELECT status, count(*), sum(total), sum(tickets), sum(refunded), 0, sum(paid)
                 FROM mirror_orders WHERE event = ?1 AND testmode <= ?2 GROUP BY testmode, status",
            ),
            Some(_) => sqlx::query_as(
                "SELECT status, sum(own > 0), sum(gross), sum(own),
                   sum(refunded * NOT is_mixed), sum(refunded * is_mixed), 0
                 FROM (SELECT code, sum(subevent = ?3 AND NOT canceled) AS own,
                         sum(gross * (subevent = ?3 AND NOT canceled)) AS gross,
                         max(subevent != ?3) AS is_mixed
                       FROM mirror_lines WHERE event = ?1 AND testmode <= ?2 AND item IS NOT NULL
                       GROUP BY code HAVING max(subevent = ?3))
                 CROSS JOIN mirror_orders USING (code) WHERE event = ?1 GROUP BY status",
            ),
        };
        let totals = totals.bind(self.event.id).bind(self.with_test_orders).bind(self.subevent);
        let rows: Vec<(String, u32, Money, u32, Money, Money, Money)> =
            totals.fetch_all(db).await?;
        let (mut summary, mut on_mixed, mut kept) = (Summary::default(), Money::ZERO, Money::ZERO);
        for (status, orders, total, tickets, refunded, mixed, paid) in rows {
            *summary.orders.of(&status) += orders;
            *summary.revenue.totals.of(&status) += total;
            summary.tickets += if matches!(&*status, "n" | "p") { tickets } else { 0 };
            summary.revenue.refunded += refunded;
            on_mixed += mixed;
            kept += paid - refunded;
        }
        match self.subevent {
            None => summary.revenue.kept = Some(kept),
            Some(_) => summary.revenue.refunded_on_mixed_orders = Some(on_mixed),
        }
        Ok(summary)
    }

    /// Best sellers first.
    pub async fn by_item(self, db: &Db) -> Result<Vec<Group>> {
        self.groups(db, "item AS id, variation").await
    }

    pub async fn by_subevent(self, db: &Db) -> Result<Vec<Group>> {
        self.groups(db, "subevent AS id, NULL AS variation").await
    }

    async fn groups(self, db: &Db, keys: &'static str) -> Result<Vec<Group>> {
        let groups = sqlx::query_as(sqlx::AssertSqlSafe(format!(
            "SELECT {keys}, count(*) AS tickets, sum(status = 'p') AS tickets_paid,
               sum(gross) AS revenue, sum(gross * (status = 'p')) AS revenue_paid,
               sum(checked_in) AS checked_in
             FROM mirror_lines WHERE event = ?1 AND testmode <= ?2 AND id IS NOT NULL
               AND status IN ('n', 'p') AND NOT canceled AND (?3 IS NULL OR subevent = ?3)
             GROUP BY 1, 2 ORDER BY revenue DESC, 1, 2"
        )));
        let groups = groups.bind(self.event.id).bind(self.with_test_orders).bind(self.subevent);
        Ok(groups.fetch_all(db).await?)
    }
}
