//! Deadlines and sales periods, as pretix reads them.

use jiff::{Span, Timestamp, civil};

use super::Shop;
use crate::domain::{Id, Time, When};

impl Shop {
    /// The time in a setting, which may be relative to the event or to one of its dates.
    pub(super) fn deadline(&self, setting: &str, date: Option<Id>) -> Option<Timestamp> {
        let (text, zone) = (self.setting(setting), &self.event.locale.zone);
        let ["RELDATE", first, second, base, rest @ ..] = &text.split('/').collect::<Vec<_>>()[..]
        else {
            return When(text.to_owned()).start(zone).ok();
        };
        let own = self.dates.iter().find(|known| Some(known.id) == date);
        let own = own.map_or(&self.event.raw, |date| &date.raw);
        let anchors = [&own[*base], &self.event.raw[*base], &own["date_from"]];
        let anchor: Timestamp = anchors.iter().find_map(|time| time.as_str())?.parse().ok()?;
        let sign = if rest.first() == Some(&"after") { 1 } else { -1 };
        if *first == "minutes" {
            let minutes = Span::new().try_minutes(sign * second.parse::<i64>().ok()?).ok()?;
            return anchor.checked_add(minutes).ok();
        }
        let days = Span::new().try_days(sign * first.parse::<i64>().ok()?).ok()?;
        let local = zone.to_datetime(anchor).checked_add(days).ok()?;
        let time = second.parse::<civil::Time>().unwrap_or(local.time());
        zone.to_timestamp(local.date().to_datetime(time)).ok()
    }

    pub(super) fn is_past_day(&self, at: Timestamp) -> bool {
        let zone = &self.event.locale.zone;
        zone.to_datetime(at).date() < zone.to_datetime(self.now).date()
    }

    pub(super) fn is_between(&self, from: &Option<Time>, until: &Option<Time>) -> bool {
        from.as_ref().is_none_or(|from| from.at <= self.now)
            && until.as_ref().is_none_or(|until| self.now <= until.at)
    }

    /// Whether sales are open for this date.
    pub(super) fn is_selling(&self, date: Option<Id>) -> bool {
        let own = self.names.subevent(date);
        own.is_none_or(|date| date.active && self.is_between(&date.presale_start, &None))
            && self.is_between(&self.event.presale_start, &None)
            && !self.have_sales_ended(date)
    }

    /// Without an end of their own, they end with the event.
    pub fn have_sales_ended(&self, date: Option<Id>) -> bool {
        let own = self.names.subevent(date).and_then(|date| date.presale_end.as_ref());
        let first = own.into_iter().chain(&self.event.presale_end).map(|end| end.at).min();
        first.map_or_else(|| self.is_over(date), |end| end < self.now)
    }

    pub fn is_over(&self, date: Option<Id>) -> bool {
        let (event, date) = (&self.event, self.names.subevent(date));
        let (start, end) =
            date.map_or((&event.date_from, &event.date_to), |it| (&it.date_from, &it.date_to));
        end.as_ref().map_or(self.is_past_day(start.at), |end| end.at < self.now)
    }

    pub fn is_past_last_payment_day(&self, date: Option<Id>) -> bool {
        self.deadline("payment_term_last", date).is_some_and(|day| self.is_past_day(day))
    }
}
