//! What a change does, as facts. They become sentences only when someone reads them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Row, show_list};
use crate::domain::{Money, Text, ToText, say};
use crate::pretix::Locale;
use crate::shop::order::{Standing, Validity};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// It happens to so many tickets, invoices or vouchers. Those of several parts add up.
    Count(Counted, u64),
    Caution(Caution),
    Status {
        before: Option<Standing>,
        after: Standing,
    },
    /// `after` is `None` when only pretix can work it out.
    Total {
        before: Option<Money>,
        after: Option<Money>,
    },
    Held {
        before: Money,
        after: Money,
    },
    /// Each product, with its date, and how many of it.
    Tickets {
        before: Option<Vec<(Text, u64)>>,
        after: Vec<(Text, u64)>,
    },
    Validity {
        product: Text,
        before: Option<Validity>,
        after: Validity,
    },
    /// What a buyer pays in the shop, tax included.
    Price {
        product: Text,
        before: Money,
        after: Money,
    },
    OnSale {
        product: Text,
        after: bool,
        needs_voucher: bool,
    },
    Unlocks(Vec<Text>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    TicketsIssued,
    TicketsCanceled,
    DoorAdmits,
    DoorRefuses,
    StayValid,
    CheckIns,
    BarcodesReplaced,
    CardsIssued,
    CardsEmptied,
    CardsKeepValue,
    MembershipsGranted,
    MembershipsRestored,
    MembershipsEnded,
    InvoicesCanceled,
    InvoicesIssued,
    PaymentsCanceled,
    DeadlinesRenewed,
    VoucherUsesReturned,
    VouchersStopped,
    VouchersWidened,
    DiscountsChanged,
    AddonsChanged,
    DoorsChanged,
    BundlesChanged,
    ForcedEntries,
    Exits,
    CheckInsUndone,
    ScannersAdded,
    SeatsBlocked,
    SeatsUnblocked,
    SeatsChanged,
    MembershipsGiven,
}

/// Something that the approver should know besides.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    NotRefunded,
    Rounded {
        by: Money,
    },
    TotalUnknown,
    /// A field or setting of pretix that is in use, and whose effect is not known.
    Unsupported {
        field: String,
    },
    UnknownRequest,
    Overbooks {
        quota: String,
    },
    QuotaStaysClosed {
        quota: String,
    },
    SkipsMembership,
    NoMembership,
    UsesMembership,
    AutomaticCheckIn,
    DoorHasRules,
    NoTicketDownload,
    NoCheckinList,
    NoInvoiceSender,
    DoorTimesPassed {
        list: String,
    },
    ProgramTimesNotCopied,
    FixedTimesStay {
        of: Vec<Text>,
    },
    RefundForgotten,
    RefundUnknown,
}

impl Message {
    /// Whether a planner says it of the shop, rather than `diff` of the change.
    pub fn is_planners(&self) -> bool {
        use Caution::{
            DoorHasRules, DoorTimesPassed, NoCheckinList, NoInvoiceSender, NoTicketDownload,
            ProgramTimesNotCopied, RefundUnknown,
        };
        matches!(
            self,
            Self::Caution(
                DoorHasRules
                    | DoorTimesPassed { .. }
                    | NoCheckinList
                    | NoInvoiceSender
                    | NoTicketDownload
                    | ProgramTimesNotCopied
                    | RefundUnknown
            )
        )
    }

    /// As a line of a part's before-and-after table; `None` for one that is a sentence.
    pub fn row(&self, locale: &Locale) -> Option<Row> {
        let money = |amount: &Money| locale.money(*amount);
        let valid = |validity: &Validity| show_validity(validity, locale);
        let (label, before, after) = match self {
            Self::Count(..) | Self::Caution(_) => return None,
            Self::Status { before, after } => {
                (say!(status), before.map(|was| was.to_text()), after.to_text())
            }
            Self::Total { before, after } => (
                say!(order_total),
                before.as_ref().map(money),
                after.as_ref().map_or(say!(not_known), money),
            ),
            Self::Held { before, after } => {
                (say!(paid_and_not_refunded), Some(money(before)), money(after))
            }
            Self::Tickets { before, after } => {
                (say!(tickets), before.as_deref().map(show_tally), show_tally(after))
            }
            Self::Validity { product, before, after } => {
                (say!(product_is_valid, product), before.as_ref().map(valid), valid(after))
            }
            Self::Price { product, before, after } => {
                (say!(buyers_pay_for, product), Some(money(before)), money(after))
            }
            Self::OnSale { product, after, needs_voucher } => {
                let yes = |is_so: bool| {
                    if is_so && *needs_voucher { say!(with_a_voucher) } else { is_so.to_text() }
                };
                (say!(can_be_bought, product), Some(yes(!after)), yes(*after))
            }
            Self::Unlocks(products) => (say!(unlocks), None, Text::join(products, ", ")),
        };
        let before = before.filter(|before| *before != after);
        Some(Row::new(label, before, after))
    }
}

impl Counted {
    pub(super) fn sentence(self, count: u64) -> Text {
        match self {
            Self::TicketsIssued => say!(result_tickets_issued, count),
            Self::TicketsCanceled => say!(result_tickets_canceled, count),
            Self::DoorAdmits => say!(result_door_admits, count),
            Self::DoorRefuses => say!(result_door_refuses, count),
            Self::StayValid => say!(result_stay_valid, count),
            Self::CheckIns => say!(result_check_ins, count),
            Self::BarcodesReplaced => say!(result_barcodes_replaced, count),
            Self::CardsIssued => say!(result_cards_issued, count),
            Self::CardsEmptied => say!(result_cards_emptied, count),
            Self::CardsKeepValue => say!(result_cards_keep_value, count),
            Self::MembershipsGranted => say!(result_memberships_granted, count),
            Self::MembershipsRestored => say!(result_memberships_restored, count),
            Self::MembershipsEnded => say!(result_memberships_ended, count),
            Self::InvoicesCanceled => say!(result_invoices_canceled, count),
            Self::InvoicesIssued => say!(result_invoices_issued, count),
            Self::PaymentsCanceled => say!(result_payments_canceled, count),
            Self::DeadlinesRenewed => say!(result_deadlines_renewed, count),
            Self::VoucherUsesReturned => say!(result_voucher_uses_returned, count),
            Self::VouchersStopped => say!(result_vouchers_stopped, count),
            Self::VouchersWidened => say!(result_vouchers_widened, count),
            Self::AddonsChanged => say!(result_addons_changed, count),
            Self::DoorsChanged => say!(result_doors_changed, count),
            Self::BundlesChanged => say!(result_bundles_changed, count),
            Self::ForcedEntries => say!(result_forced_entries, count),
            Self::Exits => say!(result_exits, count),
            Self::CheckInsUndone => say!(result_check_ins_undone, count),
            Self::ScannersAdded => say!(result_scanners_added, count),
            Self::SeatsBlocked => say!(result_seats_blocked, count),
            Self::SeatsUnblocked => say!(result_seats_unblocked, count),
            Self::MembershipsGiven => say!(result_memberships_given, count),
            Self::SeatsChanged => say!(result_seats_changed, count),
            Self::DiscountsChanged => say!(result_discounts_changed, count),
        }
    }
}

impl Caution {
    pub(super) fn sentence(&self, locale: &Locale) -> Text {
        match self {
            Self::Rounded { by } => {
                say!(caution_rounded, amount = locale.money(*by))
            }
            Self::Unsupported { field } => say!(caution_unsupported, field),
            Self::Overbooks { quota } => say!(caution_overbooks, quota),
            Self::QuotaStaysClosed { quota } => {
                say!(caution_quota_closed, quota)
            }
            Self::DoorTimesPassed { list } => say!(caution_door_times_passed, list),
            Self::FixedTimesStay { of } => {
                say!(caution_fixed_times_stay, what = Text::join(of, ", "))
            }
            Self::RefundForgotten => say!(caution_refund_forgotten),
            Self::RefundUnknown => say!(caution_refund_unknown),
            Self::NotRefunded => {
                say!(caution_not_refunded)
            }
            Self::TotalUnknown => say!(caution_total_unknown),
            Self::UnknownRequest => say!(caution_unknown_request),
            Self::SkipsMembership => say!(caution_skips_membership),
            Self::NoMembership => {
                say!(caution_no_membership)
            }
            Self::UsesMembership => say!(caution_uses_membership),
            Self::AutomaticCheckIn => say!(caution_automatic_check_in),
            Self::DoorHasRules => say!(caution_door_has_rules),
            Self::NoTicketDownload => {
                say!(caution_no_ticket_download)
            }
            Self::NoCheckinList => {
                say!(caution_no_check_in_list)
            }
            Self::NoInvoiceSender => say!(caution_no_invoice_sender),
            Self::ProgramTimesNotCopied => say!(caution_program_times),
        }
    }
}

/// Each name once, with how often it comes.
pub fn tally(names: impl IntoIterator<Item = Text>) -> Vec<(Text, u64)> {
    let mut counts: Vec<(Text, u64)> = Vec::new();
    for name in names {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    counts
}

/// "2 × Regular ticket, 1 × Workshop".
pub fn show_tally(products: &[(Text, u64)]) -> Text {
    show_list(products.iter().map(|(name, count)| Text::from(count) + " × " + name))
}

fn show_validity(validity: &Validity, locale: &Locale) -> Text {
    let time = |at: &Timestamp| locale.time(*at);
    match validity {
        Validity::Between(None, None) => say!(without_a_time_limit),
        Validity::Between(Some(from), None) => say!(from_time, from = time(from)),
        Validity::Between(None, Some(until)) => say!(until_time, until = time(until)),
        Validity::Between(Some(from), Some(until)) => {
            say!(from_to, from = time(from), until = time(until))
        }
        Validity::FromIssue(length) => {
            let units = [
                (length.months, say!(count_month, count = length.months)),
                (length.days, say!(count_day, count = length.days)),
                (length.hours, say!(count_hour, count = length.hours)),
                (length.minutes, say!(count_minute, count = length.minutes)),
            ];
            let length =
                show_list(units.into_iter().filter(|(count, _)| *count > 0).map(|(_, unit)| unit));
            say!(valid_from_issue, length)
        }
    }
}
