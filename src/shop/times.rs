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
        let event = &self.event;
        let (start, end, own_end) = match self.names.subevent(date) {
            Some(date)
                if !date.active || !self.is_between(&date.presale_start, &date.presale_end) =>
            {
                return false;
            }
            Some(date) => (&date.date_from, &date.date_to, &date.presale_end),
            None => (&event.date_from, &event.date_to, &None),
        };
        let is_over = end.as_ref().map_or(self.is_past_day(start.at), |end| end.at < self.now);
        let has_own_end = own_end.is_some() || event.presale_end.is_some();
        self.is_between(&event.presale_start, &event.presale_end) && (has_own_end || !is_over)
    }
}
