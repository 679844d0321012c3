//! A field that has changed since the preview, in a person's words.

use serde_json::Value;

use super::Shown;
use crate::domain::{Money, Text, Time, ToText, say};
use crate::pretix::models::OrderStatus;

/// Whether its value is short and never personal, so that a check may keep it.
pub(super) fn is_plain(field: &str) -> bool {
    plain_label(field).is_some()
}

pub(super) fn describe(field: &str, was: Option<&Value>, now: Option<&Value>) -> Text {
    match (plain_label(field), was.zip(now)) {
        (Some(label), Some((was, now))) => {
            say!(drifted_from_to, label, before = show(field, was), after = show(field, now))
        }
        (label, _) => label.unwrap_or_else(|| other_label(field)),
    }
}

fn show(field: &str, value: &Value) -> Text {
    let Some(text) = value.as_str() else {
        return if value.is_null() { say!(none) } else { Shown::plain(value) };
    };
    let status = serde_json::from_value::<OrderStatus>(value.clone()).ok();
    let status = status.filter(|_| field == "status").map(|status| status.to_text());
    let time = || Time::try_from(text.to_owned()).ok();
    let amount = || Money::try_from(text.to_owned()).ok().map(Text::decimal);
    let moment = || time().map(|time| Time::show(time.at, &jiff::tz::TimeZone::UTC));
    status.or_else(moment).or_else(amount).unwrap_or_else(|| text.into())
}

fn plain_label(field: &str) -> Option<Text> {
    Some(match field {
        "status" => say!(drifted_status),
        "total" => say!(drifted_total),
        "default_price" => say!(drifted_default_price),
        "price" => say!(drifted_price),
        "value" => say!(drifted_value),
        "size" => say!(drifted_size),
        "rate" => say!(drifted_rate),
        "currency" => say!(drifted_currency),
        "max_usages" => say!(drifted_max_usages),
        "redeemed" => say!(drifted_redeemed),
        "active" => say!(drifted_active),
        "live" => say!(drifted_live),
        "testmode" => say!(drifted_testmode),
        "closed" => say!(drifted_closed),
        "require_approval" => say!(drifted_require_approval),
        "date_from" => say!(drifted_date_from),
        "date_to" => say!(drifted_date_to),
        "date_admission" => say!(drifted_date_admission),
        "presale_start" => say!(drifted_presale_start),
        "presale_end" => say!(drifted_presale_end),
        "expires" => say!(drifted_expires),
        "valid_from" => say!(drifted_valid_from),
        "valid_until" => say!(drifted_valid_until),
        "available_from" => say!(drifted_available_from),
        "available_until" => say!(drifted_available_until),
        _ => return None,
    })
}

fn other_label(field: &str) -> Text {
    match field {
        "positions" => say!(drifted_positions),
        "payments" => say!(drifted_payments),
        "refunds" => say!(drifted_refunds),
        "fees" => say!(drifted_fees),
        "email" => say!(drifted_email),
        "invoice_address" => say!(drifted_invoice_address),
        "name" => say!(drifted_name),
        "description" => say!(drifted_description),
        "comment" => say!(drifted_comment),
        "location" => say!(drifted_location),
        "items" => say!(drifted_items),
        "variations" => say!(drifted_variations),
        "tax_rule" => say!(drifted_tax_rule),
        "attendee_name" => say!(drifted_attendee_name),
        "attendee_email" => say!(drifted_attendee_email),
        "checkins" => say!(drifted_checkins),
        "blocked" => say!(drifted_blocked),
        "orderposition" => say!(drifted_orderposition),
        "cartposition" => say!(drifted_cartposition),
        "voucher" => say!(drifted_voucher),
        "seat_category_mapping" => say!(drifted_seat_category_mapping),
        _ => say!(quoted, words = field.replace('_', " ")),
    }
}
