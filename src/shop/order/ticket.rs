//! One line of an order, and when it is valid.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::{Id, Money, Personal, Result, Text, say};
use crate::pretix::models::{Item, Position};
use crate::shop::{Line, Seat, Shop};

#[derive(Clone)]
pub struct Ticket {
    /// Its place in the order, by which add-ons refer to it.
    pub number: u64,
    pub id: Option<Id>,
    pub parent: Option<u64>,
    pub seat: Seat,
    /// Its product and date in words.
    pub name: Text,
    pub line: Line,
    /// What this buyer would pay for it in the shop.
    pub usual_price: Money,
    pub validity: Validity,
    pub blocks: Vec<String>,
    pub checkins: u64,
    /// Those of them that the door would have refused, or may have.
    pub forced_entries: u64,
    pub exits: u64,
    pub has_new_barcode: bool,
    pub is_gift_card: bool,
    /// pretix has made its gift card.
    pub has_card: bool,
    pub grants_membership: bool,
    pub needs_membership: bool,
    pub has_voucher: bool,
    /// Its id in the seating plan.
    pub numbered_seat: Option<String>,
    /// Such a barcode holds the product, the date and the validity, and changes with them.
    pub(super) has_signed_barcode: bool,
    pub(super) attendee_email: Personal,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Validity {
    Between(Option<Timestamp>, Option<Timestamp>),
    /// It starts when pretix makes the ticket.
    FromIssue(Length),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Length {
    pub months: u32,
    pub days: u32,
    pub hours: u32,
    pub minutes: u32,
}

impl Ticket {
    pub(super) fn new(shop: &Shop, number: u64, seat: Seat, line: Line) -> Self {
        let ticket = Self {
            number,
            id: None,
            parent: None,
            seat,
            name: Text::default(),
            usual_price: line.price,
            line,
            validity: Validity::UNLIMITED,
            blocks: Vec::new(),
            checkins: 0,
            forced_entries: 0,
            exits: 0,
            has_new_barcode: false,
            is_gift_card: false,
            has_card: false,
            grants_membership: false,
            needs_membership: false,
            has_voucher: false,
            numbered_seat: None,
            has_signed_barcode: false,
            attendee_email: Personal::default(),
        };
        ticket.for_product(shop, seat)
    }

    pub(super) fn for_product(self, shop: &Shop, seat: Seat) -> Self {
        let item = shop.names.item(seat.0);
        Self {
            seat,
            name: shop.names.seat(seat),
            is_gift_card: shop.is_gift_card(seat.0),
            grants_membership: item.is_some_and(|item| item.rules.grant_membership_type.is_some()),
            needs_membership: item.is_some_and(|item| item.needs_membership(seat.1)),
            ..self
        }
    }

    /// `raw` is the position as pretix sent it.
    pub(super) fn of(shop: &Shop, position: &Position, raw: &Value) -> Self {
        let line = Line {
            price: position.price,
            net: position.price - position.tax_value,
            correction: Money::ZERO,
            rule: position.tax_rule,
            rate: position.tax_rate,
            code: position.tax_code.clone(),
        };
        let ticket = Self::new(shop, position.positionid, position.seat(), line);
        Self {
            id: Some(position.id),
            validity: Validity::of_position(position),
            blocks: position.blocked.clone().unwrap_or_default(),
            has_card: ticket.is_gift_card && shows_card(raw),
            has_voucher: position.voucher.is_some(),
            numbered_seat: position.seat.as_ref().map(|seat| seat.seat_guid.clone()),
            has_signed_barcode: letter_cases(raw) == (true, true),
            attendee_email: position.attendee_email.clone(),
            ..ticket
        }
    }
}

/// A gift card's code takes the place of the barcode, and is the only kind without small letters.
/// Nothing else tells of the card without a permission for all of the organizer's cards.
pub(super) fn shows_card(position: &Value) -> bool {
    letter_cases(position) == (false, true)
}

/// Whether the barcode has small letters, and whether it has capitals.
fn letter_cases(position: &Value) -> (bool, bool) {
    let secret = position["secret"].as_str().unwrap_or_default();
    (secret.contains(char::is_lowercase), secret.contains(char::is_uppercase))
}

impl Validity {
    pub const UNLIMITED: Self = Self::Between(None, None);

    pub fn of_position(position: &Position) -> Self {
        let [from, until] = [&position.valid_from, &position.valid_until];
        Self::Between(from.as_ref().map(|time| time.at), until.as_ref().map(|time| time.at))
    }

    pub fn of_product(item: &Item) -> Self {
        let rules = &item.rules;
        match rules.validity_mode.as_deref() {
            Some("fixed") => {
                let [from, until] = [&rules.validity_fixed_from, &rules.validity_fixed_until];
                Self::Between(from.as_ref().map(|time| time.at), until.as_ref().map(|time| time.at))
            }
            Some("dynamic") => Self::FromIssue(Length {
                months: rules.validity_dynamic_duration_months.unwrap_or(0),
                days: rules.validity_dynamic_duration_days.unwrap_or(0),
                hours: rules.validity_dynamic_duration_hours.unwrap_or(0),
                minutes: rules.validity_dynamic_duration_minutes.unwrap_or(0),
            }),
            _ => Self::UNLIMITED,
        }
    }

    /// Its start and end, for a ticket that is issued at `start`.
    pub fn from(self, start: Timestamp, zone: &TimeZone) -> Result<[Option<Timestamp>; 2]> {
        match self {
            Self::Between(from, until) => Ok([from, until]),
            Self::FromIssue(length) => {
                let whole_second = Timestamp::from_second(start.as_second());
                let times = whole_second.and_then(|start| Ok([start, length.end(start, zone)?]));
                let too_long = |_| crate::shop::unsupported(say!(unsupported_endless_validity));
                Ok(times.map_err(too_long)?.map(Some))
            }
        }
    }
}

impl Length {
    /// Days and months run to the end of their last day, and the first day counts.
    fn end(self, start: Timestamp, zone: &TimeZone) -> Result<Timestamp, jiff::Error> {
        let mut end = zone.to_datetime(start);
        if self.months > 0 || self.days > 0 {
            let eve = end.date().yesterday()?;
            let moved = eve.checked_add(Span::new().try_months(self.months)?)?;
            let day: Date = if eve == eve.last_of_month() { moved.last_of_month() } else { moved };
            end = day.checked_add(Span::new().try_days(self.days)?)?.at(23, 59, 59, 0);
        }
        let rest = Span::new().try_hours(self.hours)?.try_minutes(self.minutes)?;
        zone.to_timestamp(end.checked_add(rest)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_ends_with_its_last_day() {
        let end = |start: &str, months, days, hours| {
            let length = Length { months, days, hours, minutes: 0 };
            length.end(start.parse().unwrap(), &TimeZone::UTC).unwrap().to_string()
        };
        assert_eq!(end("2027-03-25T10:00:00Z", 0, 1, 0), "2027-03-25T23:59:59Z");
        assert_eq!(end("2027-03-25T10:00:00Z", 0, 0, 2), "2027-03-25T12:00:00Z");
        assert_eq!(end("2027-03-25T10:00:00Z", 12, 0, 0), "2028-03-24T23:59:59Z");
        assert_eq!(end("2027-03-01T10:00:00Z", 1, 0, 0), "2027-03-31T23:59:59Z");
    }
}
