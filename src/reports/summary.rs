//! Orders, revenue and tickets by status.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::db::Db;
use crate::domain::{Id, Money, Result};
use crate::mirror::{Catalog, Mirrored};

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
    /// Those of `tickets` that let a person in, so without merchandise.
    pub admissions: u32,
    /// Not sold yet, so not part of `orders`, the totals in `revenue`, or `tickets`.
    pub awaiting_approval: Unapproved,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Unapproved {
    pub orders: u32,
    pub revenue: Money,
    pub tickets: u32,
}

#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub event: &'a Mirrored,
    pub subevent: Option<Id>,
    pub with_test_orders: bool,
}

/// The tickets of one product or date.
#[derive(Default, Serialize, JsonSchema)]
pub struct Share {
    /// Not cancelled, in paid and pending orders.
    pub tickets: u32,
    pub tickets_paid: u32,
    /// Those of `tickets` that let a person in.
    pub admissions: u32,
    /// Their prices.
    pub revenue: Money,
    pub revenue_paid: Money,
    pub checked_in: u32,
}

pub struct Group {
    pub id: Id,
    pub variation: Option<Id>,
    pub share: Share,
}

/// The orders of one status.
struct StatusRow {
    status: String,
    awaits_approval: bool,
    orders: u32,
    total: Money,
    tickets: u32,
    refunded: Money,
    /// Refunds of orders that also have other dates.
    mixed: Money,
    paid: Money,
}

impl Selection<'_> {
    pub async fn summary(self, db: &Db) -> Result<Summary> {
        // Grouping by `testmode` too lets the index give the order.
        let rows = match self.subevent {
            None => {
                sqlx::query_as!(
                    StatusRow,
                    r#"SELECT status, count(*) AS "orders!: u32", sum(total) AS "total!: Money",
                     sum(tickets) AS "tickets!: u32", sum(refunded) AS "refunded!: Money",
                     0 AS "mixed!: Money", sum(paid) AS "paid!: Money",
                     awaits_approval AS "awaits_approval!: bool"
                   FROM mirror_orders WHERE event = ? AND testmode <= ?
                   GROUP BY testmode, status, awaits_approval"#,
                    self.event.id,
                    self.with_test_orders,
                )
                .fetch_all(db)
                .await?
            }
            Some(date) => {
                sqlx::query_as!(
                    StatusRow,
                    r#"SELECT status AS "status!", sum(own > 0) AS "orders!: u32", sum(gross) AS "total!: Money",
                     sum(own) AS "tickets!: u32", sum(refunded * NOT is_mixed) AS "refunded!: Money",
                     sum(refunded * is_mixed) AS "mixed!: Money", 0 AS "paid!: Money",
                     awaits_approval AS "awaits_approval!: bool"
                   FROM (SELECT code, sum(subevent = ?3 AND NOT canceled) AS own,
                           sum(gross * (subevent = ?3 AND NOT canceled)) AS gross,
                           max(subevent != ?3) AS is_mixed
                         FROM mirror_lines WHERE event = ?1 AND testmode <= ?2 AND item IS NOT NULL
                         GROUP BY code HAVING max(subevent = ?3))
                   CROSS JOIN mirror_orders USING (code) WHERE event = ?1
                   GROUP BY status, awaits_approval"#,
                    self.event.id,
                    self.with_test_orders,
                    date,
                )
                .fetch_all(db)
                .await?
            }
        };
        let mut summary = Summary { admissions: self.admissions(db).await?, ..Summary::default() };
        let (mut on_mixed, mut kept) = (Money::ZERO, Money::ZERO);
        for row in rows {
            let StatusRow { status, orders, total, tickets, refunded, mixed, paid, .. } = row;
            if row.awaits_approval {
                summary.awaiting_approval.orders += orders;
                summary.awaiting_approval.revenue += total;
                summary.awaiting_approval.tickets += tickets;
            } else {
                *summary.orders.of(&status) += orders;
                *summary.revenue.totals.of(&status) += total;
                summary.tickets += if matches!(&*status, "n" | "p") { tickets } else { 0 };
            }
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

    async fn admissions(self, db: &Db) -> Result<u32> {
        let count = sqlx::query_scalar!(
            r#"SELECT count(*) AS "count!: u32" FROM mirror_catalog c
               CROSS JOIN mirror_lines l ON l.event = c.event AND l.item = c.id
               WHERE c.event = ?1 AND kind = 'item' AND is_admission AND testmode <= ?2
                 AND status IN ('n', 'p') AND NOT awaits_approval AND NOT canceled
                 AND (?3 IS NULL OR subevent = ?3)"#,
            self.event.id,
            self.with_test_orders,
            self.subevent,
        );
        Ok(count.fetch_one(db).await?)
    }

    /// Best sellers first.
    pub async fn by_item(self, db: &Db) -> Result<Vec<Group>> {
        self.groups(db, false).await
    }

    /// Those that sold nothing come last.
    pub async fn by_subevent(self, db: &Db, catalog: &Catalog) -> Result<Vec<Group>> {
        let mut groups = self.groups(db, true).await?;
        let sold: HashSet<Id> = groups.iter().map(|group| group.id).collect();
        let dates = catalog.dates_in_order().into_iter().map(|date| date.id);
        let unsold = dates.filter(|id| !sold.contains(id) && self.includes(*id));
        groups.extend(unsold.map(|id| Group { id, variation: None, share: Share::default() }));
        Ok(groups)
    }

    pub fn includes(self, date: Id) -> bool {
        self.subevent.is_none_or(|only| only == date)
    }

    async fn groups(self, db: &Db, by_date: bool) -> Result<Vec<Group>> {
        let groups = sqlx::query!(
            r#"SELECT iif(?4, subevent, item) AS "id!: Id",
               iif(?4, NULL, variation) AS "variation?: Id", count(*) AS "tickets!: u32",
               sum(status = 'p') AS "tickets_paid!: u32", sum(gross) AS "revenue!: Money",
               sum(gross * (status = 'p')) AS "revenue_paid!: Money",
               sum(checked_in) AS "checked_in!: u32",
               count(CASE WHEN item IN (SELECT id FROM mirror_catalog
                 WHERE event = ?1 AND kind = 'item' AND is_admission) THEN 1 END)
                 AS "admissions!: u32"
             FROM mirror_lines
             WHERE event = ?1 AND testmode <= ?2 AND iif(?4, subevent, item) IS NOT NULL
               AND status IN ('n', 'p') AND NOT awaits_approval AND NOT canceled
               AND (?3 IS NULL OR subevent = ?3)
             GROUP BY 1, 2 ORDER BY sum(gross) DESC, 1, 2"#,
            self.event.id,
            self.with_test_orders,
            self.subevent,
            by_date,
        );
        let groups = groups.map(|row| Group {
            id: row.id,
            variation: row.variation,
            share: Share {
                tickets: row.tickets,
                tickets_paid: row.tickets_paid,
                admissions: row.admissions,
                revenue: row.revenue,
                revenue_paid: row.revenue_paid,
                checked_in: row.checked_in,
            },
        });
        Ok(groups.fetch_all(db).await?)
    }
}
