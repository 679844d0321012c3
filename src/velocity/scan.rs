//! Reads from the mirror what the detector needs, and what a spike costs.

use std::time::Duration;

use super::detector::{DAYS, History, Span, Traffic, Use, Verdict};
use crate::clock::{DAY, HOUR, Millis};
use crate::config::Thresholds;
use crate::db::Db;
use crate::domain::{Id, Money, Result, Text, say};
use crate::mirror::Mirrored;

/// A query on the `uses` of a subject up to `?5`, the time of the scan. Further values follow that.
macro_rules! about_subject {
    ($scan:expr, $subject:expr, $row:path, $query:literal $(, $value:expr)*) => {
        sqlx::query_as!(
            $row,
            "WITH subject (id) AS MATERIALIZED (
               SELECT ?2 WHERE ?2 IS NOT NULL UNION ALL
               SELECT id FROM mirror_vouchers INDEXED BY mirror_vouchers_by_tag
               WHERE event = ?1 AND tag = ?3 AND max_usages < ?4
             ), uses AS (
               SELECT voucher, code, placed_at, status, discount FROM subject
               CROSS JOIN mirror_lines INDEXED BY mirror_voucher_uses ON event = ?1 AND voucher = id
               WHERE NOT testmode AND NOT canceled AND status != 'c' AND placed_at <= ?5
             ) " + $query,
            $scan.event.id, $subject.voucher(), $subject.tag(), $scan.thresholds.min_buyers, $scan.at
            $(, $value)*
        )
    };
}

/// A voucher, or those of a tag that each have too few uses to spike alone.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Voucher(Id),
    Tag(String),
}

impl Subject {
    pub fn voucher(&self) -> Option<Id> {
        if let Self::Voucher(id) = self { Some(*id) } else { None }
    }

    pub fn tag(&self) -> Option<&str> {
        if let Self::Tag(tag) = self { Some(tag) } else { None }
    }

    /// Of a batch: the most uses that one of its vouchers has.
    pub fn most_uses(&self, thresholds: &Thresholds) -> Option<u32> {
        self.tag().map(|_| thresholds.min_buyers.saturating_sub(1))
    }

    pub fn title(&self) -> Text {
        match self {
            Self::Voucher(id) => say!(voucher_number, id),
            Self::Tag(tag) => say!(batch_tagged, tag),
        }
    }
}

pub struct Redemption {
    pub code: String,
    pub placed_at: Millis,
    pub status: String,
    pub tickets: u32,
    pub discount: Money,
    buyer: Option<i64>,
}

pub struct Stakes {
    /// Of all time.
    pub redemptions: u32,
    /// In paid and pending orders.
    pub given: Money,
    pub uses_left: i64,
    /// Of a batch: all that were still unused.
    pub has_lapsed: bool,
    /// Its remaining uses at the average discount so far, within any budget.
    pub at_risk: Option<Money>,
    born_at: Option<Millis>,
    /// When the oldest of its terms was read from pretix.
    read_at: Option<Millis>,
}

pub struct Assessment {
    pub subject: Subject,
    pub verdict: Verdict,
    pub history: History,
    pub stakes: Stakes,
    /// The latest first.
    pub orders: Vec<Redemption>,
}

/// One event at one moment.
pub struct Scan<'a> {
    db: &'a Db,
    event: &'a Mirrored,
    at: Millis,
    thresholds: Thresholds,
    traffic: Traffic,
    first_order_at: Millis,
}

impl<'a> Scan<'a> {
    pub async fn new(
        db: &'a Db,
        event: &'a Mirrored,
        at: Millis,
        thresholds: Thresholds,
    ) -> Result<Self> {
        // An order without an address is a buyer of its own.
        let buyers_per = |unit: Duration, units: u32| {
            let counts = sqlx::query!(
                r#"SELECT (?2 - placed_at) / ?3 AS "unit!: u32",
                   count(DISTINCT buyer) + sum(buyer IS NULL) AS "buyers!: u32" FROM mirror_orders
                 WHERE event = ?1 AND testmode = 0 AND placed_at > ?4 AND placed_at <= ?2
                 GROUP BY 1"#,
                event.id,
                at,
                unit.as_millis() as i64,
                at.minus(unit * units)
            );
            counts.map(|row| (row.unit, row.buyers)).fetch_all(db)
        };
        let last_hour = buyers_per(HOUR, 1).await?.first().map_or(0, |(_, buyers)| *buyers);
        let mut traffic = Traffic { daily: [0; DAYS], last_hour };
        for (day, buyers) in buyers_per(DAY, DAYS as u32).await? {
            if let Some(slot) = traffic.daily.get_mut(day as usize) {
                *slot = buyers;
            }
        }
        let first: Option<Millis> = sqlx::query_scalar!(
            r#"SELECT min(placed_at) AS "first?: Millis" FROM mirror_orders
             WHERE event = ? AND testmode = 0"#,
            event.id
        )
        .fetch_one(db)
        .await?;
        Ok(Self { db, event, at, thresholds, traffic, first_order_at: first.unwrap_or(at) })
    }

    /// The worst first.
    pub async fn spikes(&self) -> Result<Vec<Assessment>> {
        let Thresholds { min_buyers, repeat_orders, .. } = self.thresholds;
        // Offers to the waiting list and to nudged buyers are personal, and go out in bursts.
        let busy = sqlx::query!(
            r#"WITH recent AS MATERIALIZED (
               SELECT voucher, count(*) AS uses FROM mirror_lines INDEXED BY mirror_voucher_uses
               WHERE event = ?1 AND voucher IS NOT NULL AND placed_at > ?2 AND placed_at <= ?3
               GROUP BY voucher)
             SELECT voucher AS "voucher?: Id", NULL AS "tag?: String" FROM recent WHERE uses >= ?4 UNION ALL
             SELECT NULL, tag FROM recent CROSS JOIN mirror_vouchers ON event = ?1 AND id = voucher
             WHERE max_usages < ?5 AND tag NOT IN ('', 'waiting-list') AND tag NOT GLOB 'nudge-*'
             GROUP BY tag HAVING sum(uses) >= ?4"#,
            self.event.id,
            self.at.minus(3 * DAY),
            self.at,
            min_buyers.min(repeat_orders),
            min_buyers
        );
        let busy = busy.map(|row| (row.voucher, row.tag)).fetch_all(self.db).await?;
        let mut spikes = Vec::new();
        for (voucher, tag) in busy {
            let subject =
                voucher.map_or_else(|| Subject::Tag(tag.unwrap_or_default()), Subject::Voucher);
            spikes.extend(Some(self.assess(subject).await?).filter(|one| one.verdict.is_anomaly));
        }
        spikes.sort_by(|a, b| b.verdict.ratio.total_cmp(&a.verdict.ratio));
        Ok(spikes)
    }

    pub async fn assess(&self, subject: Subject) -> Result<Assessment> {
        let orders = about_subject!(
            self,
            subject,
            Redemption,
            r#"SELECT code AS "code!", o.placed_at AS "placed_at!", o.status AS "status!", buyer,
                 count(*) AS "tickets!: u32", sum(discount) AS "discount!: Money"
               FROM uses u CROSS JOIN mirror_orders o USING (code)
               WHERE event = ?1 AND u.placed_at > ?6 GROUP BY code ORDER BY o.placed_at DESC"#,
            self.at.minus(DAY * DAYS as u32)
        );
        let stakes = about_subject!(
            self,
            subject,
            Stakes,
            r#", each AS MATERIALIZED (
                   SELECT voucher, count(*) AS used, sum(discount) AS discounts,
                     sum(discount * (status != 'e')) AS given, min(placed_at) AS first_used
                   FROM uses GROUP BY voucher
                 ), terms AS MATERIALIZED (
                   SELECT each.*, created_at, read_at, coalesce(valid_until > ?5, true) AS is_valid,
                     max(0, coalesce(max_usages, 0) - coalesce(used, 0)) AS unused,
                     max(0, budget - coalesce(given, 0)) AS budget_left
                   FROM subject s LEFT JOIN mirror_vouchers v ON event = ?1 AND v.id = s.id
                   LEFT JOIN each ON voucher = s.id
                 ), usual AS (SELECT total(discounts) / sum(used) AS discount FROM each)
                 SELECT coalesce(sum(used), 0) AS "redemptions!: u32", coalesce(sum(given), 0) AS "given!: Money",
                   coalesce(sum(unused * is_valid), 0) AS "uses_left!: i64",
                   NOT coalesce(min(is_valid), false) AND NOT coalesce(max(is_valid AND unused > 0), false) AS "has_lapsed!: bool",
                   min(min(coalesce(first_used, ?5), coalesce(created_at, 0))) AS "born_at?: Millis",
                   min(read_at) AS "read_at?: Millis",
                   CAST(round(sum(is_valid * min(unused * discount, coalesce(budget_left, 1e15)))) AS INTEGER) AS "at_risk?: Money"
                 FROM terms, usual"#
        );
        let (orders, stakes): (Vec<Redemption>, Stakes) =
            tokio::try_join!(orders.fetch_all(self.db), stakes.fetch_one(self.db))?;
        let uses = (0..).zip(&orders).map(|(number, order)| Use {
            age: self.at.since(order.placed_at),
            buyer: order.buyer.unwrap_or(number),
            tickets: order.tickets,
        });
        let age = self.at.since(stakes.born_at.unwrap_or(self.at).max(self.first_order_at));
        let history = History::new(&Vec::from_iter(uses), &self.traffic, age, self.thresholds);
        Ok(Assessment { subject, verdict: history.verdict(), history, stakes, orders })
    }
}

impl Assessment {
    pub fn was_used_after(&self, moment: Millis) -> bool {
        self.orders.first().is_some_and(|latest| latest.placed_at > moment)
    }

    /// It seems to be at its end, yet was used since it was read: pretix may have other terms.
    pub fn has_doubtful_terms(&self) -> bool {
        let Stakes { has_lapsed, uses_left, read_at, .. } = self.stakes;
        (has_lapsed || uses_left == 0) && read_at.is_some_and(|at| self.was_used_after(at))
    }

    /// The verdict in words.
    pub fn reason(&self) -> Text {
        let Verdict { windows, repeats: (repeats, is_repeating), baseline_days, .. } =
            &self.verdict;
        let alarming = windows.iter().filter(|one| one.alarm);
        let worst = alarming.min_by(|a, b| a.p_value.total_cmp(&b.p_value));
        let window = worst.unwrap_or(&windows[1]);
        let count = window.buyers;
        let seen = match window.window {
            Span::Hour => say!(used_in_hour, count),
            Span::Day => say!(used_in_day, count),
            Span::ThreeDays => say!(used_in_three_days, count),
        };
        let (expected, count) =
            (Text::decimal(format!("{:.1}", window.expected_buyers)), window.other_buyers);
        let yardstick = match baseline_days {
            ..7 => say!(allowed_for_new_code, count, expected),
            _ => say!(would_be_usual, count, expected),
        };
        match worst {
            Some(_) => seen + ". " + yardstick,
            None if *is_repeating => {
                say!(one_buyer_repeats, repeats)
            }
            None if self.stakes.redemptions == 0 => {
                say!(never_redeemed)
            }
            None => say!(not_remarkable, seen, yardstick),
        }
    }
}
