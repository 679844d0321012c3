//! How nudges leave, and how often and when a person may get one.

use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::values::{parsed, within};
use super::{MailConfig, PushConfig, SmsConfig, Source};
use crate::domain::{Text, say};

#[derive(Clone)]
pub struct NudgeConfig {
    pub mail: Option<MailConfig>,
    pub sms: Option<SmsConfig>,
    pub push: Option<PushConfig>,
    pub most_a_day: u32,
    pub most_a_week: u32,
    pub quiet_hours: QuietHours,
    /// The least time from one message to the next.
    pub gap: Duration,
    /// How many messages of a nudge may be in flight.
    pub at_once: u32,
}

#[derive(Args)]
pub(super) struct Settings {
    #[arg(long = "NUDGE_MAX_PER_DAY", default_value = "2", value_parser = within(1..=100_u32))]
    most_a_day: u32,
    #[arg(long = "NUDGE_MAX_PER_WEEK", default_value = "4", value_parser = within(1..=100_u32))]
    most_a_week: u32,
    #[arg(long = "NUDGE_QUIET_HOURS", default_value = "21-8", value_parser = parsed::<QuietHours>)]
    quiet_hours: QuietHours,
    #[arg(long = "NUDGE_SENDS_PER_MINUTE", default_value = "120", value_parser = within(1..=60_000_u32))]
    sends_a_minute: u32,
    #[arg(long = "NUDGE_SENDS_AT_ONCE", default_value = "1", value_parser = within(1..=20_u32))]
    at_once: u32,
}

impl NudgeConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let Settings { most_a_day, most_a_week, quiet_hours, sends_a_minute, at_once } =
            source.read()?;
        Ok(Self {
            mail: MailConfig::read(source)?,
            sms: SmsConfig::read(source)?,
            push: PushConfig::read(source)?,
            most_a_day,
            most_a_week,
            quiet_hours,
            gap: Duration::from_secs(60) / sends_a_minute,
            // No more than a second's worth, or a burst would break the limit.
            at_once: at_once.min(sends_a_minute / 60).max(1),
        })
    }
}

/// Two equal times are no quiet hours.
#[derive(Clone, Copy, PartialEq)]
pub struct QuietHours {
    from: Time,
    to: Time,
}

impl QuietHours {
    /// When they end, if it is quiet `now`.
    pub fn end(self, now: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        let local = zone.to_datetime(now);
        let (has_begun, is_before_end) = (local.time() >= self.from, local.time() < self.to);
        let days = match self.from <= self.to {
            true => (has_begun && is_before_end).then_some(0),
            false => (has_begun || is_before_end).then_some(i64::from(has_begun)),
        };
        let day = local.date().checked_add(days?.days()).ok()?;
        zone.to_ambiguous_timestamp(day.to_datetime(self.to)).later().ok()
    }

    /// "21:00 to 08:00".
    pub fn describe(self) -> Option<Text> {
        let [from, to] = [self.from, self.to].map(|time| time.strftime("%H:%M"));
        (self.from != self.to)
            .then(|| say!(from_to, from = from.to_string(), until = to.to_string()))
    }
}

impl FromStr for QuietHours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = |text: &str| {
            let (hour, minute) = text.trim().split_once(':').unwrap_or((text.trim(), "0"));
            let hour: i8 = hour.parse().ok()?;
            Time::new(if hour == 24 { 0 } else { hour }, minute.parse().ok()?, 0, 0).ok()
        };
        let text = if text.eq_ignore_ascii_case("off") { "0-0" } else { text };
        let span = text.split_once(['-', '–']).and_then(|(from, to)| time(from).zip(time(to)));
        span.map(|(from, to)| Self { from, to }).ok_or("write it as 21:00-08:00, or off")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_hours_end_by_the_local_clock() {
        let berlin = TimeZone::get("Europe/Berlin").unwrap();
        for (hours, now, end) in [
            ("21-8", "2027-03-27T19:59:00Z", None),
            ("21-8", "2027-03-27T20:00:00Z", Some("2027-03-28T06:00:00Z")),
            ("21:00 – 8:30", "2027-01-05T03:00:00Z", Some("2027-01-05T07:30:00Z")),
            ("21-8", "2027-01-05T07:00:00Z", None),
            ("12-14", "2027-01-05T12:00:00Z", Some("2027-01-05T13:00:00Z")),
            ("22-24", "2027-01-05T22:00:00Z", Some("2027-01-05T23:00:00Z")),
            ("off", "2027-01-05T23:00:00Z", None),
        ] {
            let found = hours.parse::<QuietHours>().unwrap().end(now.parse().unwrap(), &berlin);
            assert_eq!(found.map(|end| end.to_string()).as_deref(), end, "{hours} at {now}");
        }
    }
}
