//! What pretix's API does not tell of its own exporters: what they are for, and the types and
//! defaults of their options.

use crate::domain::say;
use crate::toolkit::prelude::*;

/// What the file holds, and its type unless `_format` chooses that.
pub fn about(exporter: &str) -> Option<(&'static str, &'static [&'static str])> {
    Some(match exporter {
        "accountingreport" => ("The tax report: sales by tax rate, and payments.", &["pdf"]),
        "answerfiles" => ("The files that buyers uploaded as answers.", &["zip"]),
        "badges" => ("A badge for each attendee.", &["pdf"]),
        "checkinlist" => ("Attendees with answers, email, phone, address, price and comment.", &[]),
        "checkinlistcodes" => ("Valid barcodes. Whoever has the file can get in.", &[]),
        "checkinlistpdf" => {
            ("Attendees with answers and no contact details, as for a caterer.", &["pdf"])
        }
        "dekodi_nrei" => ("Invoices for the dekodi accounting software.", &["json"]),
        "invoicedata" => ("A table of invoices and their lines.", &[]),
        "invoices" => ("Every invoice as a PDF, in one ZIP file.", &["zip", "pdf"]),
        "json" => ("All orders, products and questions.", &["json"]),
        "mailaddrs" => ("The addresses of buyers and attendees.", &["txt"]),
        "orderlist" => ("Orders and tickets with all details, barcodes among them.", &[]),
        "ordertaxes" => ("Tax per order, for all time.", &["pdf"]),
        "ordertaxeslist" => ("Tax per order, country and company, as a table.", &[]),
        "pdfoutput_all_tickets" => ("Every ticket. Whoever has the file can get in.", &["pdf"]),
        "pdfreport" => ("Sales by product and order status.", &["pdf"]),
        _ => return None,
    })
}

/// What an attendee list shows whatever its options are; `None` for other exporters.
pub fn attendee_columns(exporter: &str) -> Option<Text> {
    match exporter {
        "checkinlist" => Some(say!(export_table_columns)),
        "checkinlistpdf" => Some(say!(export_print_columns)),
        _ => None,
    }
}

/// The exporter that people mean by these words, which are in lower case and joined by `_`.
pub fn meant_by(words: &str) -> &str {
    match words {
        "tax_report" | "tax" | "taxes" | "vat" | "vat_report" | "accounting" => "accountingreport",
        "attendees" | "attendee_list" | "guest_list" => "checkinlist",
        "caterer" | "catering" => "checkinlistpdf",
        "orders" | "order_list" => "orderlist",
        "payments" => "paymentlist",
        "tickets" => "pdfoutput_all_tickets",
        "attendee_badges" => "badges",
        other => other,
    }
}

/// The exporters that an event has only with a plugin.
pub const FROM_PLUGINS: [(&str, &str); 2] = [
    ("badges", "pretix.plugins.badges"),
    ("pdfoutput_all_tickets", "pretix.plugins.ticketoutputpdf"),
];

/// A yes-or-no option's label, and how pretix's own form presets it. Some exporters crash if
/// one is left out, so all are sent.
pub fn switch(name: &str) -> Option<(Text, bool)> {
    Some(match name {
        "attention_only" => (say!(export_attention_only), false),
        "group_multiple_choice" => (say!(export_group_choices), false),
        "include_addons" => (say!(export_with_addons), false),
        "include_payment_amounts" => (say!(export_with_payments), false),
        "include_pending" => (say!(export_with_pending), false),
        "no_testmode" => (say!(export_without_tests), true),
        "paid_only" => (say!(export_paid_only), true),
        "secrets" => (say!(export_with_barcodes), false),
        "skip_empty_lines" => (say!(export_without_empty_lines), false),
        "split_subevents" => (say!(export_split_dates), false),
        "successful_only" => (say!(export_successful_only), true),
        _ => return None,
    })
}

/// The preset of an option that takes several of its choices; `None` if it takes one.
pub fn several(exporter: &str, name: &str) -> Option<&'static [&'static str]> {
    Some(match (exporter, name) {
        ("mailaddrs", "status") => &["n", "p"],
        ("ordertaxes" | "ordertaxeslist", "status") => &["p"],
        ("paymentlist", "payment_states") => &["confirmed", "refunded"],
        ("paymentlist", "refund_states") => &["done", "created", "transit"],
        _ => return None,
    })
}

/// A word for a choice that pretix names by a letter or a digit.
pub fn word_for<'a>(name: &str, choice: &'a str) -> &'a str {
    match (name, choice) {
        (_, "") => "any",
        ("status", "n") => "pending",
        ("status", "p") => "paid",
        ("status", "e") => "expired",
        ("status", "c") => "canceled",
        ("status", "0") => "not_checked_in",
        ("status", "1") => "checked_in",
        ("status", "2") => "inside",
        ("status", "3") => "left",
        _ => choice,
    }
}

/// A check-in list's `status`, as a person reads it.
pub fn entry_status(choice: &str) -> Option<Text> {
    Some(match choice {
        "0" => say!(export_not_checked_in),
        "1" => say!(export_checked_in),
        "2" => say!(export_inside),
        "3" => say!(export_left),
        _ => return None,
    })
}

/// Whether a range is one of a series' dates, rather than of the days on which things happened.
pub fn is_of_event_dates(exporter: &str, name: &str) -> bool {
    name.contains("event_date")
        || matches!(
            exporter,
            "badges"
                | "checkinlist"
                | "checkinlistcodes"
                | "checkinlistpdf"
                | "pdfoutput_all_tickets"
        )
}

pub fn range_label(exporter: &str, name: &str) -> Text {
    match name {
        _ if is_of_event_dates(exporter, name) => say!(export_event_dates),
        "end_date_range" => say!(export_completed_in),
        "start_date_range" => say!(export_begun_in),
        _ => say!(export_period),
    }
}
