//! Moments, and reading them as people write them.

use std::borrow::Cow;

use jiff::civil::{self, DateTime};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{Problem, Result, Text, excerpt, say};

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
        self.as_iso().is_ok_and(|text| text.parse::<Timestamp>().is_ok())
    }

    pub fn on_day_at(&self, zone: &TimeZone, time_of_bare_date: civil::Time) -> Result<Timestamp> {
        let text = self.as_iso()?;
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
            return Err(self.refuse("is not between 1970 and 2200"));
        }
        Timestamp::from_second(at.as_second()).map_err(|_| self.malformed())
    }

    /// The one moment at which the zone's clocks show `local`.
    pub fn on_the_clock(local: DateTime, zone: &TimeZone) -> Result<Timestamp> {
        let name = zone.iana_name().unwrap_or("the event's time zone");
        let candidates = zone.to_ambiguous_timestamp(local);
        let cause = match candidates.offset() {
            AmbiguousOffset::Gap { .. } => format!("does not exist in {name}: the clocks skip it"),
            AmbiguousOffset::Fold { before, after } => format!(
                "happens twice in {name} as the clocks go back; add the offset {before} or {after}"
            ),
            _ => match candidates.unambiguous() {
                Ok(at) => return Ok(at),
                Err(_) => "is out of range".to_owned(),
            },
        };
        Err(Problem::invalid(format!("{local} {cause}.")))
    }

    /// Rewrites `25.3.2027 9:00` and `2027/03/25 09:00` in the ISO order.
    fn as_iso(&self) -> Result<String> {
        let text = self.0.trim();
        let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, ""));
        let date = date.trim_end_matches(',');
        let numbers: Vec<&str> = date.split(['-', '/', '.']).collect();
        let (year, month, day) = match numbers[..] {
            [year, month, day] if year.len() == 4 => (year, month, day),
            [day, month, year] if year.len() == 4 && date.contains('.') => (year, month, day),
            [_, _, _] if date.contains('/') => {
                return Err(self.refuse("could be day first or month first; write YYYY-MM-DD"));
            }
            _ => return Err(self.malformed()),
        };
        let time = time.trim().trim_end_matches("Uhr").replace("UTC", "Z").replace(' ', "");
        let date = format!("{year}-{month:0>2}-{day:0>2}");
        Ok(match time.find(':') {
            None if time.is_empty() => date,
            Some(1) => format!("{date}T0{time}"),
            _ => format!("{date}T{time}"),
        })
    }

    fn malformed(&self) -> Problem {
        self.refuse(
            "is not a valid time; write it like 2027-03-25 19:00, with or without an offset",
        )
    }

    fn refuse(&self, cause: &str) -> Problem {
        Problem::invalid(format!("{} {cause}.", excerpt(&self.0)))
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
        ] {
            assert_eq!(read(text).as_deref(), Ok("2027-07-01T07:00:00Z"), "{text}");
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
            ("2027-07-01 7:00 pm", "not a valid time"),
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
