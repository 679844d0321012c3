//! The sales of many events in a period, against the same days a year earlier.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::breakdown::{Figures, days_after};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Currency, Money, Problem, Result, say};
use crate::mirror::{Mirrored, Reading};

/// Which day puts a ticket in a period.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    #[default]
    Ordered,
    Held,
}

/// Both days are included, and are in each event's own time zone.
#[derive(Clone, Copy)]
pub struct Period {
    pub basis: Basis,
    pub since: Date,
    pub until: Date,
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Pair {
    pub period: Figures,
    pub year_before: Figures,
}

pub struct Across<'a> {
    pub currencies: BTreeMap<Currency, Pair>,
    /// By currency, then the best first. Without those known to have sold nothing in either period.
    pub events: Vec<(&'a Reading, Pair)>,
}

/// The latest day that has begun for one of the events.
pub fn today(readings: &[Reading]) -> Date {
    let day_in = |zone: TimeZone| zone.to_datetime(clock::now().timestamp()).date();
    let days = readings.iter().map(|reading| day_in(reading.event.zone()));
    days.max().unwrap_or_else(|| day_in(TimeZone::UTC))
}

impl Period {
    /// By default it is this year: so far if by the day of ordering, or else all of it.
    pub fn new(
        basis: Basis,
        since: Option<Date>,
        until: Option<Date>,
        today: Date,
    ) -> Result<Self> {
        let until = until.unwrap_or_else(|| match basis {
            Basis::Ordered => today,
            Basis::Held => since.unwrap_or(today).last_of_year(),
        });
        let since = since.unwrap_or_else(|| until.first_of_year());
        if since > until {
            return Err(Problem::invalid(say!(period_ends_before_it_begins)));
        }
        Ok(Self { basis, since, until })
    }

    pub fn year_before(self) -> Self {
        let back = |day: Date| day.saturating_sub(1.year());
        // A period that ends with February does so in a leap year too.
        let is_whole_month = self.until == self.until.last_of_month();
        let until =
            if is_whole_month { back(self.until).last_of_month() } else { back(self.until) };
        Self { since: back(self.since), until, ..self }
    }

    pub async fn compare<'a>(self, db: &Db, readings: &'a [Reading]) -> Result<Across<'a>> {
        let mut across = Across { currencies: BTreeMap::new(), events: Vec::new() };
        for reading in readings {
            let period = self.sales(db, &reading.event).await?;
            let year_before = self.year_before().sales(db, &reading.event).await?;
            if [period, year_before] != [Figures::default(); 2] || !reading.freshness.complete {
                let sum = across.currencies.entry(reading.event.currency.clone()).or_default();
                sum.period += period;
                sum.year_before += year_before;
                across.events.push((reading, Pair { period, year_before }));
            }
        }
        across.events.sort_by_key(|(Reading { event, .. }, pair)| {
            let sums = Reverse((pair.period.gross, pair.year_before.gross));
            (event.currency.clone(), sums, event.id)
        });
        Ok(across)
    }

    async fn sales(self, db: &Db, event: &Mirrored) -> Result<Figures> {
        let start_of = |day: Date| {
            let beyond = Millis::from_unix(if day.year() < 0 { i64::MIN } else { i64::MAX });
            event.zone().to_timestamp(day.into()).map_or(beyond, Millis::from)
        };
        let (from, before) = (start_of(self.since), start_of(days_after(self.until, 1)));
        // A fee has no date of its own, and goes with its order's first.
        let sums = sqlx::query!(
            r#"SELECT count(l.item) AS "tickets!: u32",
                 count(CASE WHEN l.item IN (SELECT id FROM mirror_catalog
                   WHERE event = ?1 AND kind = 'item' AND is_admission) THEN 1 END)
                   AS "admissions!: u32",
                 coalesce(sum(gross), 0) AS "gross!: Money", coalesce(sum(tax), 0) AS "tax!: Money"
               FROM mirror_lines l
               WHERE event = ?1 AND NOT testmode AND status IN ('n', 'p') AND NOT awaits_approval
                 AND NOT canceled
                 AND CASE WHEN ?2 THEN placed_at ELSE coalesce(
                   (SELECT starts_at FROM mirror_catalog
                    WHERE event = ?1 AND kind = 'subevent' AND id = l.subevent),
                   (SELECT min(c.starts_at) FROM mirror_lines own CROSS JOIN mirror_catalog c
                      ON c.event = ?1 AND c.kind = 'subevent' AND c.id = own.subevent
                    WHERE own.event = ?1 AND own.code = l.code),
                   ?3) END BETWEEN ?4 AND ?5 - 1"#,
            event.id,
            self.basis == Basis::Ordered,
            event.starts_at,
            from,
            before,
        );
        let sums = sums.fetch_one(db).await?;
        let (gross, tax) = (sums.gross, sums.tax);
        let (tickets, admissions) = (sums.tickets, sums.admissions);
        Ok(Figures { tickets, admissions, gross, net: gross - tax, tax })
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn the_year_before_has_the_same_days() {
        let days = |basis, today| {
            let earlier = Period::new(basis, None, None, today).unwrap().year_before();
            format!("{} {}", earlier.since, earlier.until)
        };
        assert_eq!(days(Basis::Ordered, date(2027, 5, 9)), "2026-01-01 2026-05-09");
        assert_eq!(days(Basis::Held, date(2027, 5, 9)), "2026-01-01 2026-12-31");
        assert_eq!(days(Basis::Ordered, date(2028, 2, 29)), "2027-01-01 2027-02-28");
        assert_eq!(days(Basis::Ordered, date(2029, 2, 28)), "2028-01-01 2028-02-29");
    }
}
