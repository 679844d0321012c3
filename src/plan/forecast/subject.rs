//! Which part of the model answers for a request.

use super::holdings;
use crate::plan::{Part, Step};
use crate::pretix::Method::{Delete, Patch, Post};
use crate::shop::fields::are_harmless;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    /// It stores or removes what its rows say, and touches no money, ticket, mail or invoice.
    Nothing,
    Holdings,
    Catalog,
    Order,
    Unknown,
}

impl Subject {
    pub fn of(part: &Part) -> Self {
        let path = part.steps.first().map(|step| step.request.path.pieces());
        // A new event is a draft without buyers, whatever is then set on it.
        if matches!(path.as_deref(), Some(["events"] | ["events", _, "clone"])) {
            return Self::Nothing;
        }
        let subjects = || part.steps.iter().map(Self::of_step);
        match subjects().max().unwrap_or(Self::Nothing) {
            Self::Order if subjects().any(|subject| subject == Self::Catalog) => Self::Unknown,
            Self::Catalog if subjects().any(|subject| subject == Self::Holdings) => Self::Unknown,
            subject => subject,
        }
    }

    pub fn of_step(step: &Step) -> Self {
        let request = &step.request;
        let unless_harmless = |kind, subject| {
            if request.method == Patch && are_harmless(kind, &request.body) {
                Self::Nothing
            } else {
                subject
            }
        };
        if holdings::is_about_them(request) {
            return Self::Holdings;
        }
        let Some(below_event) = request.path.below_event() else {
            // A seating plan does nothing until an event takes it up.
            let is_new_plan = request.method == Post && request.path.pieces() == ["seatingplans"];
            return if is_new_plan { Self::Nothing } else { Self::Unknown };
        };
        match (request.method, &below_event[..]) {
            // Only an event without real orders, and only a test order, can be deleted.
            (Delete, [] | ["orders", _]) | (Patch, ["orderpositions", _]) => Self::Nothing,
            (
                _,
                ["orders" | "orderpositions" | "invoices", ..]
                | ["checkinlists", _, "positions", ..],
            ) => unless_harmless("order", Self::Order),
            // Nothing of these can be bought before it is in a quota. A new date's quota has no buyers yet.
            (
                Post,
                ["items" | "subevents" | "taxrules" | "categories"] | ["items", _, "variations"],
            ) => Self::Nothing,
            (Post, ["quotas"]) if !step.late_ids.is_empty() => Self::Nothing,
            (_, ["questions", ..]) | (Post, ["exporters", _, "run"]) => Self::Nothing,
            // `mail` answers for these.
            (_, ["sendmail_rules", ..]) => Self::Nothing,
            (_, ["checkinlists"] | ["checkinlists", _]) => {
                unless_harmless("checkin_list", Self::Catalog)
            }
            (_, []) => unless_harmless("event", Self::Catalog),
            (_, ["settings"]) => unless_harmless("settings", Self::Catalog),
            (_, ["items", _]) => unless_harmless("item", Self::Catalog),
            (_, ["items", _, "variations", _]) => unless_harmless("variation", Self::Catalog),
            (_, ["items", _, "addons"] | ["items", _, "addons", _]) => {
                unless_harmless("addon", Self::Catalog)
            }
            (Post | Delete, ["items", _, "bundles", ..]) => Self::Catalog,
            (_, ["subevents", _]) => unless_harmless("subevent", Self::Catalog),
            (_, ["taxrules", _]) => unless_harmless("tax_rule", Self::Catalog),
            (_, ["categories", _]) => unless_harmless("category", Self::Catalog),
            (_, ["quotas"] | ["quotas", _]) => unless_harmless("quota", Self::Catalog),
            (_, ["vouchers"] | ["vouchers", _]) => unless_harmless("voucher", Self::Catalog),
            (_, ["discounts"] | ["discounts", _]) => unless_harmless("discount", Self::Catalog),
            (Post, ["waitinglistentries", _, "send_voucher"]) => Self::Catalog,
            _ => Self::Unknown,
        }
    }
}
