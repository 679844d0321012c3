//! Tickets, gross, net and tax of paid and pending orders, grouped.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use jiff::Span;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::Selection;
use crate::clock::Millis;
use crate::db::Db;
use crate::domain::{Id, Money, Result};
use crate::mirror::{Catalog, CatalogKind, Mirrored};

const FEES: &str = "Fees";
/// Every time zone's days begin on one.
const QUARTER_HOUR: i64 = 900_000;

#[derive(
    Clone,
    Copy,
    PartialEq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GroupBy {
    Day,
    Week,
    Product,
    Date,
    TaxRate,
    SalesChannel,
    PaymentProvider,
    VoucherTag,
}

/// The columns of pretix's order overview. A cancelled ticket is `Canceled` in any order.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    sqlx::Type,
    strum::Display,
    strum::VariantArray,
)]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Paid,
    Pending,
    AwaitingApproval,
    Expired,
    Canceled,
}

pub type PerStatus = BTreeMap<Status, Figures>;

pub fn sold(row: &PerStatus) -> Figures {
    total([Status::Paid, Status::Pending].iter().filter_map(|status| row.get(status)))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
pub struct Figures {
    pub tickets: u32,
    /// Those of `tickets` that let a person in.
    pub admissions: u32,
    pub gross: Money,
    pub net: Money,
    pub tax: Money,
}

impl AddAssign for Figures {
    fn add_assign(&mut self, more: Self) {
        self.tickets += more.tickets;
        self.admissions += more.admissions;
        self.gross += more.gross;
        self.net += more.net;
        self.tax += more.tax;
    }
}

/// In the order in which rows are listed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub day: Option<Date>,
    starts_at: Option<Millis>,
    rate: Option<Money>,
    is_rest: bool,
    pub label: String,
    /// Of the product or the date.
    pub id: Option<Id>,
    pub variation: Option<Id>,
}

impl Key {
    fn named(label: impl Into<String>) -> Self {
        let label = label.into();
        Self {
            day: None,
            starts_at: None,
            rate: None,
            is_rest: false,
            label,
            id: None,
            variation: None,
        }
    }

    /// For what belongs to no group.
    fn rest(label: &str) -> Self {
        Self { is_rest: true, ..Self::named(label) }
    }

    fn of_date(date: Id, catalog: &Catalog) -> Self {
        Self {
            id: Some(date),
            starts_at: catalog.get(CatalogKind::Subevent, date).and_then(|date| date.starts_at),
            ..Self::named(catalog.name(CatalogKind::Subevent, date))
        }
    }

    pub fn is_rest(&self) -> bool {
        self.is_rest
    }

    pub fn of_day(day: Date) -> Self {
        Self { day: Some(day), ..Self::named(day.to_string()) }
    }
}

#[derive(Clone, Copy)]
pub struct Breakdown<'a> {
    pub selection: Selection<'a>,
    pub group_by: GroupBy,
    pub paid_only: bool,
    /// Of the time of ordering; both included.
    pub since: Option<Millis>,
    pub until: Option<Millis>,
    /// Moves days, to line them up with another event's.
    pub days_later: i32,
}

type Keys = (Option<Id>, Option<Id>, Option<String>);

impl<'a> Breakdown<'a> {
    /// All real orders.
    pub fn of(event: &'a Mirrored, group_by: GroupBy) -> Self {
        let selection = Selection { event, subevent: None, with_test_orders: false };
        Self { selection, group_by, paid_only: false, since: None, until: None, days_later: 0 }
    }

    pub async fn rows(self, db: &Db) -> Result<BTreeMap<Key, Figures>> {
        let rows = self.split(db, false).await?;
        Ok(rows.into_iter().map(|(key, row)| (key, sold(&row))).collect())
    }

    /// Also what is not sold.
    pub async fn rows_per_status(self, db: &Db) -> Result<BTreeMap<Key, PerStatus>> {
        self.split(db, true).await
    }

    /// Gives a grouping by date the dates that sold nothing.
    pub fn add_dates<T: Default>(self, rows: &mut BTreeMap<Key, T>, catalog: &Catalog) {
        let event = self.selection.event;
        let dates = catalog.dates().filter(|date| self.selection.includes(date.id));
        let only = (!event.is_series).then(|| Key::named(&event.name));
        for key in dates.map(|date| Key::of_date(date.id, catalog)).chain(only) {
            rows.entry(key).or_default();
        }
    }

    async fn split(self, db: &Db, with_unsold: bool) -> Result<BTreeMap<Key, PerStatus>> {
        let Selection { event, subevent, with_test_orders } = self.selection;
        // A group's key is a number, a variation and a text.
        let groups = sqlx::query!(
            r#"SELECT
                 CASE ?7 WHEN 'day' THEN placed_at / ?8 WHEN 'week' THEN placed_at / ?8
                   WHEN 'product' THEN item WHEN 'date' THEN subevent
                   WHEN 'voucher_tag' THEN iif(item IS NULL, NULL, voucher IS NOT NULL)
                 END AS "number?: Id",
                 iif(?7 = 'product', variation, NULL) AS "variation?: Id",
                 CASE ?7 WHEN 'date' THEN iif(item IS NULL, NULL, '') WHEN 'tax_rate' THEN tax_rate
                   WHEN 'sales_channel' THEN channel WHEN 'payment_provider' THEN provider
                   WHEN 'voucher_tag'
                     THEN (SELECT nullif(tag, '') FROM mirror_vouchers WHERE event = ?1 AND id = voucher)
                 END AS "text?: String",
                 CASE WHEN canceled OR status = 'c' THEN 'canceled'
                   WHEN awaits_approval THEN 'awaiting_approval' WHEN status = 'p' THEN 'paid'
                   WHEN status = 'n' THEN 'pending' ELSE 'expired' END AS "status!: Status",
                 count(CASE WHEN item IN (SELECT id FROM mirror_catalog
                   WHERE event = ?1 AND kind = 'item' AND is_admission) THEN 1 END)
                   AS "admissions!: u32",
                 count(item) AS "tickets!: u32", sum(gross) AS "gross!: Money", sum(tax) AS "tax!: Money"
               FROM mirror_lines
               WHERE event = ?1 AND testmode <= ?2 AND (?3 IS NULL OR subevent = ?3)
                 AND (?9 OR NOT canceled AND NOT awaits_approval
                   AND (status = 'p' OR status = 'n' AND NOT ?4))
                 AND (?5 IS NULL OR placed_at >= ?5) AND (?6 IS NULL OR placed_at <= ?6)
               GROUP BY 1, 2, 3, 4"#,
            event.id,
            with_test_orders,
            subevent,
            self.paid_only,
            self.since,
            self.until,
            self.group_by.to_string(),
            QUARTER_HOUR,
            with_unsold,
        );
        let groups = groups.fetch_all(db).await?;
        let (catalog, zone) = (Catalog::of(db, event).await?, event.zone());
        let mut rows = BTreeMap::<Key, PerStatus>::new();
        for group in groups {
            let key = self.key((group.number, group.variation, group.text), &catalog, &zone);
            let (tickets, admissions) = (group.tickets, group.admissions);
            let (gross, tax) = (group.gross, group.tax);
            *rows.entry(key).or_default().entry(group.status).or_default() +=
                Figures { tickets, admissions, gross, net: gross - tax, tax };
        }
        Ok(rows)
    }

    fn key(self, keys: Keys, catalog: &Catalog, zone: &jiff::tz::TimeZone) -> Key {
        match (self.group_by, keys) {
            (GroupBy::Day | GroupBy::Week, (Some(Id(quarter)), ..)) => {
                let at = Millis::from_unix(quarter.cast_signed().saturating_mul(QUARTER_HOUR));
                let day = days_after(zone.to_datetime(at.timestamp()).date(), self.days_later);
                let into_week = i32::from(day.weekday().to_monday_zero_offset());
                Key::of_day(if self.group_by == GroupBy::Week {
                    days_after(day, -into_week)
                } else {
                    day
                })
            }
            (GroupBy::Product, (Some(item), variation, _)) => {
                Key { id: Some(item), variation, ..Key::named(catalog.product(item, variation)) }
            }
            (GroupBy::Date, (Some(date), ..)) => Key::of_date(date, catalog),
            (GroupBy::Date, (.., Some(_))) => Key::named(&self.selection.event.name),
            (GroupBy::TaxRate, (.., Some(rate))) => {
                let rate = Money::try_from(rate).unwrap_or_default();
                Key { rate: Some(rate), ..Key::named(rate.as_percent().to_string()) }
            }
            (GroupBy::VoucherTag, (Some(Id(0)), ..)) => Key::rest("No voucher"),
            (GroupBy::VoucherTag, (Some(_), _, None)) => Key::rest("Voucher without a tag"),
            (_, (.., Some(text))) if text.is_empty() => Key::rest("None"),
            (_, (.., Some(text))) => Key::named(text),
            _ => Key { starts_at: Some(Millis::from_unix(i64::MAX)), ..Key::rest(FEES) },
        }
    }
}

pub fn total<'a>(rows: impl IntoIterator<Item = &'a Figures>) -> Figures {
    let mut total = Figures::default();
    rows.into_iter().for_each(|row| total += *row);
    total
}

pub fn days_after(day: Date, days: i32) -> Date {
    Span::new().try_days(days).and_then(|span| day.checked_add(span)).unwrap_or(day)
}

pub fn days_between(earlier: Date, later: Date) -> i32 {
    earlier.until(later).map_or(0, |span| span.get_days())
}
