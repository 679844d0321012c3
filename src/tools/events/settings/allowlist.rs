//! The settings that agents may read and write. Whatever decides where money or mail goes is
//! left out, and so are the texts in which a shop states its bank account.

use crate::domain::{Problem, Result, excerpt, nearest, say};

#[derive(Clone, Copy)]
pub enum Kind {
    Flag,
    Count(i64, i64),
    Money,
    Percent,
    /// Translated.
    Text,
    /// A list of translated texts.
    Texts,
    Choice(&'static [&'static str]),
    Languages,
    Colour,
    /// A time, or pretix's own notation for one relative to the event.
    Deadline,
}

pub const LANGUAGES: &[&str] = &[
    "ar",
    "ca",
    "cs",
    "da",
    "de",
    "de-informal",
    "el",
    "en",
    "es",
    "es-419",
    "eu",
    "fi",
    "fr",
    "he",
    "hr",
    "hu",
    "id",
    "it",
    "ja",
    "lv",
    "nb-no",
    "nl",
    "nl-informal",
    "pl",
    "pt-pt",
    "ro",
    "ru",
    "sk",
    "sv",
    "th",
    "tr",
    "uk",
    "zh-hans",
    "zh-hant",
];

const FLAGS: &[&str] = &[
    "allow_modifications_after_checkin",
    "attendee_addresses_asked",
    "attendee_addresses_required",
    "attendee_company_asked",
    "attendee_company_required",
    "attendee_emails_asked",
    "attendee_emails_required",
    "attendee_names_asked",
    "attendee_names_required",
    "cancel_allow_user",
    "cancel_allow_user_paid",
    "cancel_allow_user_paid_keep_fees",
    "cancel_allow_user_paid_require_approval",
    "cancel_allow_user_unpaid_keep_fees",
    "change_allow_attendee",
    "change_allow_user_addons",
    "change_allow_user_variation",
    "display_net_prices",
    "event_calendar_future_only",
    "event_list_available_only",
    "event_list_filters",
    "hide_prices_from_attendees",
    "hide_sold_out",
    "invoice_address_asked",
    "invoice_address_company_required",
    "invoice_address_not_asked_free",
    "invoice_address_required",
    "invoice_address_vatid",
    "invoice_attendee_name",
    "invoice_include_free",
    "invoice_name_required",
    "mail_attach_ical",
    "mail_attach_tickets",
    "meta_noindex",
    "order_email_asked_twice",
    "order_phone_asked",
    "order_phone_required",
    "payment_term_accept_late",
    "payment_term_expire_automatically",
    "payment_term_weekdays",
    "presale_start_show_date",
    "redirect_to_checkout_directly",
    "show_date_to",
    "show_dates_on_frontpage",
    "show_items_outside_presale_period",
    "show_quota_left",
    "show_times",
    "show_variations_expanded",
    "theme_round_borders",
    "ticket_download",
    "ticket_download_addons",
    "ticket_download_nonadm",
    "ticket_download_pending",
    "waiting_list_auto",
    "waiting_list_enabled",
    "waiting_list_names_asked",
    "waiting_list_names_required",
    "waiting_list_phones_asked",
    "waiting_list_phones_required",
];

const TEXTS: &[&str] = &[
    "attendee_data_explanation_text",
    "banner_text",
    "banner_text_bottom",
    "cancel_terms_paid",
    "cancel_terms_unpaid",
    "checkout_email_helptext",
    "checkout_phone_helptext",
    "checkout_success_text",
    "event_info_text",
    "frontpage_text",
    "presale_has_ended_text",
    "voucher_explanation_text",
    "waiting_list_phones_explanation_text",
];

const OTHERS: &[(&str, Kind)] = &[
    ("allow_modifications", Kind::Choice(&["no", "order", "attendee"])),
    ("cancel_allow_user_paid_keep", Kind::Money),
    ("cancel_allow_user_paid_keep_percentage", Kind::Percent),
    ("cancel_allow_user_paid_until", Kind::Deadline),
    ("cancel_allow_user_unpaid_keep", Kind::Money),
    ("cancel_allow_user_unpaid_keep_percentage", Kind::Percent),
    ("cancel_allow_user_until", Kind::Deadline),
    ("change_allow_user_price", Kind::Choice(&["gte", "gt", "eq", "gte_paid", "any"])),
    ("change_allow_user_until", Kind::Deadline),
    ("confirm_texts", Kind::Texts),
    ("event_list_type", Kind::Choice(&["list", "week", "calendar"])),
    ("invoice_generate", Kind::Choice(&["False", "admin", "user", "user_paid", "True", "paid"])),
    ("last_order_modification_date", Kind::Deadline),
    ("locale", Kind::Choice(LANGUAGES)),
    ("locales", Kind::Languages),
    ("mail_days_order_expire_warning", Kind::Count(0, 1000)),
    ("max_items_per_order", Kind::Count(1, 500)),
    ("payment_term_days", Kind::Count(0, 1_000_000)),
    ("payment_term_expire_delay_days", Kind::Count(0, 30)),
    ("payment_term_minutes", Kind::Count(0, 1440)),
    ("payment_term_mode", Kind::Choice(&["days", "minutes"])),
    ("primary_color", Kind::Colour),
    ("reservation_time", Kind::Count(0, 10_080)),
    ("theme_color_background", Kind::Colour),
    ("theme_color_danger", Kind::Colour),
    ("theme_color_success", Kind::Colour),
    ("ticket_download_date", Kind::Deadline),
    ("waiting_list_auto_disable", Kind::Deadline),
    ("waiting_list_hours", Kind::Count(1, 100_000)),
    ("waiting_list_limit_per_user", Kind::Count(1, 100_000)),
];

/// pretix refuses the first without the second.
pub const REQUIRES: [(&str, &str); 4] = [
    ("attendee_names_required", "attendee_names_asked"),
    ("attendee_emails_required", "attendee_emails_asked"),
    ("invoice_address_required", "invoice_address_asked"),
    ("invoice_address_company_required", "invoice_address_required"),
];

pub fn all() -> impl Iterator<Item = (&'static str, Kind)> {
    let flags = FLAGS.iter().map(|key| (*key, Kind::Flag));
    flags.chain(TEXTS.iter().map(|key| (*key, Kind::Text))).chain(OTHERS.iter().copied())
}

pub fn find(key: &str) -> Result<(&'static str, Kind)> {
    let wanted = key.trim().to_ascii_lowercase();
    all().find(|(known, _)| *known == wanted).ok_or_else(|| {
        let routing = ["payment", "mail", "smtp", "invoice", "contact"];
        let meant = nearest(&wanted, all().map(|(known, _)| known)).unwrap_or_default();
        let is_typo = wanted.len() < 80 && strsim::levenshtein(&wanted, meant) <= 2;
        if !is_typo && routing.iter().any(|word| wanted.contains(word)) {
            return Problem::not_allowed(say!(setting_is_closed, key = excerpt(key)))
                .next("Ask the organiser to change it in pretix.");
        }

        Problem::not_allowed(say!(setting_is_not_open, key = excerpt(key), meant))
            .next("get_event_settings lists the open ones.")
    })
}
