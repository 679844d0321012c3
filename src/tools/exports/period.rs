//! Ranges of days, as people write them.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, ToSpan};

use crate::domain::{Problem, Result, Text, Time, When, excerpt, month_named, say};

/// Both days are included. An end that is absent is open.
#[derive(Clone, Copy)]
pub struct Period {
    pub first: Option<Date>,
    pub last: Option<Date>,
}

/// What words such as "last month" are relative to.
pub struct Calendar {
    pub zone: TimeZone,
    pub today: Date,
    /// Whether a month without a year is the coming one, rather than the latest.
    pub looks_ahead: bool,
}

impl Period {
    pub fn in_order(self) -> Result<Self> {
        match self.first.zip(self.last) {
            Some((first, last)) if last < first => {
                Err(Problem::invalid(format!("ends on {last}, before it starts on {first}.")))
            }
            _ => Ok(self),
        }
    }

    pub fn for_pretix(self) -> String {
        let [first, last] =
            [self.first, self.last].map(|day| day.map(|day| day.to_string()).unwrap_or_default());
        format!("{first}/{last}")
    }

    pub fn show(self) -> Text {
        match (self.first.map(Time::day), self.last.map(Time::day)) {
            (Some(first), Some(last)) if first == last => first,
            (Some(first), Some(last)) => say!(export_from_to, first, last),
            (Some(first), None) => say!(export_from, first),
            (None, Some(last)) => say!(export_until, last),
            (None, None) => say!(export_all_time),
        }
    }
}

impl Calendar {
    pub fn period(&self, text: &str) -> Result<Period> {
        let text = text.trim();
        if let Some((first, last)) = self.named(text) {
            return Ok(Period { first: Some(first), last: Some(last) });
        }
        let end = |half: &str| match half.trim() {
            "" => Some(None),
            half => self.named(half).map(Some),
        };
        let bare = text.strip_prefix("from ").unwrap_or(text);
        let ends =
            [" to ", " until ", " bis ", " - ", "–", "..", "/", "-"].iter().find_map(|mark| {
                let (first, last) = bare.split_once(mark)?;
                let (first, last) = (end(first)?, end(last)?);
                // "2027-" is a slip, and no open end.
                (*mark != "-" || first.is_some() && last.is_some()).then_some((first, last))
            });
        let (first, last) = ends.ok_or_else(|| {
            Problem::invalid(format!(
                "{} is not a period; write it like 2027-03, March 2027, 2027-Q1, last month, or \
                 2027-03-01 to 2027-03-15.",
                excerpt(text)
            ))
        })?;
        Period { first: first.map(|days| days.0), last: last.map(|days| days.1) }.in_order()
    }

    /// The first and last day of one day, week, month, quarter or year.
    fn named(&self, text: &str) -> Option<(Date, Date)> {
        // A time of day would be dropped without a word.
        if !text.contains(|c: char| c.is_alphabetic() || c == ':' || c == ' ')
            && let Ok(at) = When(text.to_owned()).start(&self.zone)
        {
            let day = self.zone.to_datetime(at).date();
            return Some((day, day));
        }
        let lower = text.to_lowercase();
        let mut words: Vec<&str> = lower.split([' ', '-', '_', '/', '.']).collect();
        let year = words.iter().position(|word| word.len() == 4 && word.parse::<u16>().is_ok());
        let year: Option<i16> = year.and_then(|place| words.remove(place).parse().ok());
        if year.is_some_and(|year| !(1970..2200).contains(&year)) {
            return None;
        }
        let (first, length) = match (year, &words[..]) {
            (Some(year), []) => (Date::new(year, 1, 1).ok()?, 1.years()),
            (None, ["today"]) => (self.today, 1.days()),
            (None, ["yesterday"]) => (self.today.yesterday().ok()?, 1.days()),
            (None, ["tomorrow"]) => (self.today.tomorrow().ok()?, 1.days()),
            (None, [one, other]) => self.relative(one, other).or(self.relative(other, one))?,
            (year, [word]) => self.part_of_year(year, word)?,
            _ => return None,
        };
        Some((first, first.checked_add(length).ok()?.yesterday().ok()?))
    }

    fn relative(&self, which: &str, unit: &str) -> Option<(Date, Span)> {
        let today = self.today;
        let (first, length) = match unit {
            "week" => {
                let since_monday = today.weekday().to_monday_zero_offset();
                (today.checked_sub(since_monday.days()).ok()?, 7.days())
            }
            "month" => (today.first_of_month(), 1.months()),
            "quarter" => {
                (Date::new(today.year(), (today.month() - 1) / 3 * 3 + 1, 1).ok()?, 3.months())
            }
            "year" => (today.first_of_year(), 1.years()),
            _ => return None,
        };
        let first = match which {
            "this" => first,
            "last" | "previous" => first.checked_sub(length).ok()?,
            "next" => first.checked_add(length).ok()?,
            _ => return None,
        };
        Some((first, length))
    }

    /// A month or a quarter.
    fn part_of_year(&self, year: Option<i16>, word: &str) -> Option<(Date, Span)> {
        let named = month_named(word).and_then(|month| i8::try_from(month).ok());
        let (month, months): (i8, i8) = match word.strip_prefix('q') {
            Some(quarter) => {
                (quarter.parse().ok().filter(|q: &i8| (1..=4).contains(q))? * 3 - 2, 3)
            }
            None => (named.or(year.and(word.parse().ok()).filter(|m| (1..=12).contains(m)))?, 1),
        };
        let (this_year, this_month) = (self.today.year(), self.today.month());
        let year = year.unwrap_or(match self.looks_ahead {
            true => this_year + i16::from(month + months <= this_month),
            false => this_year - i16::from(month > this_month),
        });
        Some((Date::new(year, month, 1).ok()?, months.months()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, looks_ahead: bool) -> Result<String, String> {
        let today = jiff::civil::date(2028, 2, 10);
        let period = Calendar { zone: TimeZone::UTC, today, looks_ahead }.period(text);
        period.map(Period::for_pretix).map_err(|problem| problem.to_string())
    }

    #[test]
    fn every_usual_spelling_gives_the_same_days() {
        for text in [
            "March",
            " mar 2027",
            "März 2027",
            "2027-03",
            "3/2027",
            "2027-03-01/2027-03-31",
            "from 2027-03-01 to 2027-03-31",
            "1.3.2027-31.3.2027",
            "2027/03/01 – 2027/03/31",
        ] {
            assert_eq!(read(text, false).as_deref(), Ok("2027-03-01/2027-03-31"), "{text}");
        }
        for (text, days) in [
            ("this month", "2028-02-01/2028-02-29"),
            ("quarter_previous", "2027-10-01/2027-12-31"),
            ("last week", "2028-01-31/2028-02-06"),
            ("Q2 2027", "2027-04-01/2027-06-30"),
            ("2027", "2027-01-01/2027-12-31"),
            ("2027-01 to 2027-02", "2027-01-01/2027-02-28"),
            ("2027-03-05/", "2027-03-05/"),
        ] {
            assert_eq!(read(text, false).as_deref(), Ok(days), "{text}");
        }
        assert_eq!(read("March", true).as_deref(), Ok("2028-03-01/2028-03-31"));
    }

    #[test]
    fn a_doubtful_period_is_refused() {
        for text in ["spring", "2027-13", "2027-02-30", "01/02/2027", "q127", "2027-", "3", "9999"]
        {
            assert!(read(text, false).unwrap_err().contains("is not a period"), "{text}");
        }
        assert!(read("2027-04 to 2027-03", false).unwrap_err().contains("before it starts"));
    }
}
