//! Moments, and reading them as people write them.

use std::borrow::Cow;

use jiff::civil::{self, DateTime};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::written_time::{self, Written};
use super::{Language, Problem, Result, Text, excerpt, say};

/// The start of 29 December 9999.
const LAST_SECOND: i64 = 253_402_041_600;

/// A moment from pretix. Results show it in the offset that it was given with.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Time {
    pub at: Timestamp,
    written: String,
}

impl Time {
    /// RFC 3339 with the zone's offset, to the second.
    pub fn local(at: Timestamp, zone: &TimeZone) -> String {
        format!("{:.0}", at.display_with_offset(zone.to_offset(at)))
    }

    /// "Thu 25 Mar 2027, 09:00", in the offset that it was given with.
    pub fn wall_clock(&self) -> Text {
        Text::moment(self.written.parse().unwrap_or(TimeZone::UTC.to_datetime(self.at)), None)
    }

    /// "Thu 25 Mar 2027, 09:00 CET".
    pub fn show(at: Timestamp, zone: &TimeZone) -> Text {
        let local = ZonedDateTime::new(at, zone.clone());
        Text::moment(local.datetime(), Some(local.strftime("%Z").to_string()))
    }

    /// "25 Mar 2027".
    pub fn day(date: civil::Date) -> Text {
        let (month, year) = (say!(month, number = date.month()), date.year().to_string());
        say!(day_month_year, day = date.day(), month, year)
    }
}

impl TryFrom<String> for Time {
    type Error = jiff::Error;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        // People write the year 9999 for "never", and its last day is beyond jiff's range.
        let last = Timestamp::from_second(LAST_SECOND)?;
        let is_late = || written.starts_with("9999-12-3");
        let at = written.parse().or_else(|error| if is_late() { Ok(last) } else { Err(error) })?;
        Ok(Self { at: last.min(at), written })
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.written
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": "date-time"})
    }
}

/// A time as the caller wrote it. Without an offset it is in the event's zone.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct When(pub String);

impl When {
    /// A bare date means the start of that day.
    pub fn start(&self, zone: &TimeZone) -> Result<Timestamp> {
        self.on_day_at(zone, civil::Time::midnight())
    }

    /// A bare date includes that day.
    pub fn end(&self, zone: &TimeZone) -> Result<Timestamp> {
        self.on_day_at(zone, civil::time(23, 59, 59, 0))
    }

    pub fn has_offset(&self) -> bool {
        self.read().is_ok_and(|written| written.iso.parse::<Timestamp>().is_ok())
    }

    /// The day, if it names no time.
    pub fn bare_date(&self) -> Option<civil::Date> {
        self.read().ok().filter(|written| !written.iso.contains('T'))?.iso.parse().ok()
    }

    pub fn on_day_at(&self, zone: &TimeZone, time_of_bare_date: civil::Time) -> Result<Timestamp> {
        let Written { iso: text, zone_name } = self.read()?;
        let at = if let Ok(exact) = text.parse::<Timestamp>() {
            exact
        } else if text.contains('[') {
            text.parse::<ZonedDateTime>().map_err(|_| self.malformed())?.timestamp()
        } else {
            let local: DateTime = text.parse().map_err(|_| self.malformed())?;
            let is_bare_date = !text.contains(['T', 't']);
            if is_bare_date {
                let local = local.date().to_datetime(time_of_bare_date);
                zone.to_timestamp(local).map_err(|_| self.malformed())?
            } else {
                Self::on_the_clock(local, zone)?
            }
        };
        if !(1970..2200).contains(&TimeZone::UTC.to_datetime(at).year()) {
            return Err(self.refuse(say!(time_is_out_of_range)));
        }
        let own = say!(time_zone_abbreviation, zone = zone.to_offset_info(at).abbreviation());
        if zone_name.is_some_and(|name| Language::all().all(|one| own.for_person(one) != name)) {
            return Err(self.refuse(say!(time_is_in_other_zone, zone = own)));
        }
        Timestamp::from_second(at.as_second()).map_err(|_| self.malformed())
    }

    /// The one moment at which the zone's clocks show `local`.
    pub fn on_the_clock(local: DateTime, zone: &TimeZone) -> Result<Timestamp> {
        let name = zone.iana_name().map_or(say!(the_events_time_zone), Text::from);
        let candidates = zone.to_ambiguous_timestamp(local);
        let cause = match candidates.offset() {
            AmbiguousOffset::Gap { .. } => say!(time_is_skipped, zone = name),
            AmbiguousOffset::Fold { before, after } => {
                let (before, after) = (before.to_string(), after.to_string());
                say!(time_happens_twice, zone = name, before, after)
            }
            _ => match candidates.unambiguous() {
                Ok(at) => return Ok(at),
                Err(_) => say!(time_is_out_of_range),
            },
        };
        Err(Problem::invalid(Text::from(local.to_string()) + " " + cause + "."))
    }

    fn read(&self) -> Result<Written> {
        written_time::read(&self.0).map_err(|cause| self.refuse(cause))
    }

    fn malformed(&self) -> Problem {
        self.refuse(say!(time_is_malformed))
    }

    fn refuse(&self, cause: Text) -> Problem {
        Problem::invalid(Text::from(excerpt(&self.0)) + " " + cause + ".")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::seeded;

    fn berlin() -> TimeZone {
        TimeZone::get("Europe/Berlin").unwrap()
    }

    fn read(text: &str) -> Result<String, String> {
        let at = When(text.to_owned()).start(&berlin());
        at.map(|at| at.to_string()).map_err(|problem| problem.to_string())
    }

    #[test]
    fn a_time_without_an_offset_is_local() {
        for text in [
            "2027-07-01T09:00",
            "2027-07-01 09:00:00",
            "2027/7/1 9:00",
            "1.7.2027, 9:00 Uhr",
            "2027-07-01T07:00:00.000Z",
            "2027-07-01 07:00 UTC",
            "2027-07-01 03:00 -04:00",
            "2027-07-01T08:00[Europe/London]",
            "2027-07-01 03:00:00-04:00",
            "2027-07-01T03:00-04:00",
            "2027-07-01 05:00-02:00",
            "1 Jul 2027 9:00",
            "01-Jul-2027 09:00",
            "Thu 1 Jul 2027, 09:00 CEST",
            "Do., 1. Juli 2027, 09:00 MESZ",
            "Donnerstag, 1. Juli 2027 um 9 Uhr",
            "Thursday, July 1st, 2027 at 9 a.m.",
            "1.7.2027 9.00 Uhr",
            "2027-07-01 9:00 AM",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2027-07-01T07:00:00Z"), "{text}");
        }
    }

    #[test]
    fn noon_and_midnight_are_told_apart() {
        for (clock, hour) in [("12 am", "00:00"), ("12:30 pm", "12:30"), ("7.30pm", "19:30")] {
            assert_eq!(read(&format!("2027-07-01 {clock}")), read(&format!("2027-07-01 {hour}")));
        }
    }

    #[test]
    fn the_last_day_of_the_year_9999_is_read_and_shown_as_written() {
        let time = Time::try_from("9999-12-31T23:59:59+01:00".to_owned()).unwrap();
        assert_eq!(time.at.to_string(), "9999-12-29T00:00:00Z");
        assert_eq!(time.wall_clock().to_string(), "Fri 31 Dec 9999, 23:59");
    }

    #[test]
    fn a_bare_date_starts_and_ends_with_the_local_day() {
        let day = When("2027-01-15".to_owned());
        assert_eq!(day.start(&berlin()).unwrap().to_string(), "2027-01-14T23:00:00Z");
        assert_eq!(day.end(&berlin()).unwrap().to_string(), "2027-01-15T22:59:59Z");
    }

    #[test]
    fn doubtful_times_are_refused_with_the_cause() {
        for (text, cause) in [
            ("2027-03-28 02:30", "skip"),
            ("2027-10-31 02:30", "twice"),
            ("01/02/2027", "day first or month first"),
            ("2027-02-30", "not a valid time"),
            ("2027-07-01 19:00 pm", "not a valid time"),
            ("1 Jul 27", "not a valid time"),
            ("Fri 1 Jul 2027", "weekday"),
            ("2027-07-01 09:00 EST", "CEST"),
            ("06.11.2031 18:00-20:00", "range"),
            ("06.11.2031 22:00-02:00", "range"),
            ("06.11.2031 18-20 Uhr", "range"),
            ("2031-11-06 10:00-12:00", "range"),
            ("2031-11-06 9:00 - 11:00", "range"),
            ("tomorrow", "not a valid time"),
            ("0027-07-01", "between 1970"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_local_time_reads_back_unless_it_happens_twice(
            minute in 20_000_000i64..60_000_000,
            form in prop::sample::select(vec!["%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S", "%-d.%-m.%Y %-H:%M", "%Y-%m-%dT%H:%M%:z"]),
        ) {
            let at = Timestamp::from_second(minute * 60).unwrap();
            match read(&at.to_zoned_datetime(berlin()).strftime(form).to_string()) {
                Ok(read) => prop_assert_eq!(read, at.to_string()),
                Err(error) => prop_assert!(error.contains("twice") && !form.ends_with('z')),
            }
        }

        #[test]
        fn whatever_is_accepted_reads_back_the_same(
            text in "[0-9]{4}[-./][0-9]{1,2}[-./][0-9]{1,2}[T :0-9Z+é-]{0,12}|\\PC{0,40}",
        ) {
            if let Ok(at) = read(&text) {
                prop_assert_eq!(read(&at), Ok(at));
            }
        }
    }
}
