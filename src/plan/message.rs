//! What a change does, as facts. They become sentences only when someone reads them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Row, show_list};
use crate::domain::{Money, count_of};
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
        before: Option<Vec<(String, u64)>>,
        after: Vec<(String, u64)>,
    },
    Validity {
        product: String,
        before: Option<Validity>,
        after: Validity,
    },
    /// What a buyer pays in the shop, tax included.
    Price {
        product: String,
        before: Money,
        after: Money,
    },
    OnSale {
        product: String,
        after: bool,
        needs_voucher: bool,
    },
    Unlocks(Vec<String>),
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
        of: Vec<String>,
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
                ("Status".to_owned(), before.map(|was| was.to_string()), after.to_string())
            }
            Self::Total { before, after } => (
                "Order total".to_owned(),
                before.as_ref().map(money),
                after.as_ref().map_or("not known".to_owned(), money),
            ),
            Self::Held { before, after } => {
                ("Paid and not refunded".to_owned(), Some(money(before)), money(after))
            }
            Self::Tickets { before, after } => {
                ("Tickets".to_owned(), before.as_deref().map(show_tally), show_tally(after))
            }
            Self::Validity { product, before, after } => {
                (format!("{product} is valid"), before.as_ref().map(valid), valid(after))
            }
            Self::Price { product, before, after } => {
                (format!("Buyers pay for {product}"), Some(money(before)), money(after))
            }
            Self::OnSale { product, after, needs_voucher } => {
                let open = if *needs_voucher { "with a voucher" } else { "yes" };
                let yes = |is_so: bool| if is_so { open } else { "no" }.to_owned();
                (format!("{product} can be bought"), Some(yes(!after)), yes(*after))
            }
            Self::Unlocks(products) => ("Unlocks".to_owned(), None, products.join(", ")),
        };
        let before = before.filter(|before| *before != after);
        Some(Row::new(&label, before.map(Into::into), after.into()))
    }
}

impl Counted {
    pub(super) fn sentence(self, count: u64) -> String {
        let (start, noun, end) = match self {
            Self::TicketsIssued => ("pretix issues", "ticket", ""),
            Self::TicketsCanceled => ("pretix cancels", "ticket", ""),
            Self::DoorAdmits => ("The door starts to admit", "ticket", ""),
            Self::DoorRefuses => ("The door stops admitting", "ticket", ""),
            Self::StayValid => ("The door still admits", "ticket", ""),
            Self::CheckIns => ("pretix records", "check-in", ""),
            Self::BarcodesReplaced => {
                ("pretix replaces", "barcode", ", so old copies stop working")
            }
            Self::CardsIssued => ("pretix loads", "gift card", ""),
            Self::CardsEmptied => {
                ("pretix empties", "gift card", ", and refuses the change if one has been spent")
            }
            Self::CardsKeepValue => ("The buyer keeps the value of", "gift card", ""),
            Self::MembershipsGranted => {
                ("The customer gets", "membership", ", unless they have it from this order already")
            }
            Self::MembershipsRestored => {
                ("The customer gets back", "membership", ", if this order had granted it")
            }
            Self::MembershipsEnded => {
                ("The customer loses", "membership", ", if this order has granted it")
            }
            Self::InvoicesCanceled => ("pretix cancels", "invoice", " for good"),
            Self::InvoicesIssued => ("pretix issues", "invoice", ""),
            Self::PaymentsCanceled => {
                ("pretix cancels", "open payment", ", such as a bank transfer that is awaited")
            }
            Self::DeadlinesRenewed => ("pretix sets a new payment deadline for", "order", ""),
            Self::VoucherUsesReturned => ("Buyers get back", "voucher use", ""),
            Self::VouchersStopped => ("The shop stops taking", "voucher", ""),
            Self::VouchersWidened => ("More products can be bought with", "voucher", ""),
            Self::AddonsChanged => {
                ("This changes what buyers get or pay under", "add-on offer", "")
            }
            Self::DoorsChanged => ("This changes who gets in at", "check-in list", ""),
            Self::DiscountsChanged => {
                ("This changes what buyers pay under", "automatic discount", "")
            }
        };
        format!("{start} {}{end}.", count_of(count, noun))
    }
}

impl Caution {
    pub(super) fn sentence(&self, locale: &Locale) -> String {
        match self {
            Self::Rounded { by } => {
                format!("pretix rounds the tax, which moves the total by {}.", locale.money(*by))
            }
            Self::Unsupported { field } => format!(
                "This shop uses pretix's `{field}`, and what that does to this change is not \
                 known."
            ),
            Self::Overbooks { quota } => format!("This overbooks the quota “{quota}”."),
            Self::QuotaStaysClosed { quota } => {
                format!("The quota “{quota}” is closed, so nothing in it can be bought.")
            }
            Self::DoorTimesPassed { list } => format!(
                "The check-in list “{list}” has rules whose times all lie before the event, so \
                 the door may refuse everyone."
            ),
            Self::FixedTimesStay { of } => format!(
                "Fixed times do not move with the start, so the door may refuse tickets. Check \
                 those of: {}.",
                of.join(", ")
            ),
            Self::RefundForgotten => "The payment provider has already sent this money back. \
                                      pretix will count it as paid again, so it could be refunded \
                                      twice."
                .into(),
            Self::RefundUnknown => "An order whose new total is not known gets no refund here. \
                                    Look at it afterwards, and refund it separately."
                .into(),
            Self::NotRefunded => {
                "The money that is left to pay back must be refunded separately.".into()
            }
            Self::TotalUnknown => "pretix works out the payment fee or the tax rounding again, \
                                   from figures that it does not reveal. So the new total is not \
                                   known, nor whether the order then counts as paid."
                .into(),
            Self::UnknownRequest => "What this request does in pretix is not known.".into(),
            Self::SkipsMembership => "This skips the membership that the product asks for in the \
                                      shop, and pretix will refuse later changes to the order."
                .into(),
            Self::NoMembership => {
                "The order belongs to no customer account, so it grants no membership.".into()
            }
            Self::UsesMembership => "The order uses a membership. If that has been cancelled or \
                                     has ended, pretix will refuse this."
                .into(),
            Self::AutomaticCheckIn => "The plugin for automatic check-in is on, and may check \
                                       these tickets in at once."
                .into(),
            Self::DoorHasRules => "The check-in list has rules of its own, by which pretix may \
                                   still refuse the ticket."
                .into(),
            Self::NoTicketDownload => {
                "Ticket download is off, so buyers get no ticket to show at the door.".into()
            }
            Self::NoCheckinList => {
                "There is no check-in list, so tickets cannot be scanned at the door.".into()
            }
            Self::NoInvoiceSender => "Invoices are issued, but have no sender's name or address. \
                                      A person must enter them in pretix."
                .into(),
            Self::ProgramTimesNotCopied => "The program times of products are not copied. A \
                                            person must enter them in pretix."
                .into(),
        }
    }
}

/// Each name once, with how often it comes.
pub fn tally(names: impl IntoIterator<Item = String>) -> Vec<(String, u64)> {
    let mut counts: Vec<(String, u64)> = Vec::new();
    for name in names {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    counts
}

/// "2 × Regular ticket, 1 × Workshop".
pub fn show_tally(products: &[(String, u64)]) -> String {
    show_list(products.iter().map(|(name, count)| format!("{count} × {name}")))
}

fn show_validity(validity: &Validity, locale: &Locale) -> String {
    let time = |at: &Timestamp| locale.time(*at);
    match validity {
        Validity::Between(None, None) => "without a time limit".to_owned(),
        Validity::Between(Some(from), None) => format!("from {}", time(from)),
        Validity::Between(None, Some(until)) => format!("until {}", time(until)),
        Validity::Between(Some(from), Some(until)) => format!("{} to {}", time(from), time(until)),
        Validity::FromIssue(length) => {
            let units = [
                (length.months, "month"),
                (length.days, "day"),
                (length.hours, "hour"),
                (length.minutes, "minute"),
            ];
            let given = units.into_iter().filter(|(count, _)| *count > 0);
            let length = show_list(given.map(|(count, unit)| count_of(count, unit)));
            format!("for {length} from when it is issued")
        }
    }
}
