//! What an agent may see of pretix's answer to a write. Like a read, it goes through a typed view.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Device, GiftCard, Membership, Payment, Refund, VoucherTerms};
use crate::domain::{Id, Money, OrderCode, Time};
use crate::pretix::Path;

#[derive(Serialize, Deserialize)]
struct OrderOutline {
    code: OrderCode,
    status: String,
    total: Money,
    testmode: bool,
    expires: Time,
    locale: Option<String>,
    valid_if_pending: bool,
}

#[derive(Serialize, Deserialize)]
struct TicketOutline {
    id: Id,
    order: OrderCode,
    positionid: u64,
    blocked: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct InvoiceOutline {
    number: String,
    order: OrderCode,
    date: String,
}

#[derive(Serialize, Deserialize)]
struct ScanOutline {
    status: String,
}

/// The view for answers from this path; `None` for the catalog, which holds nothing personal.
fn view_for(path: &Path) -> Option<fn(&Value) -> Value> {
    match path.pieces()[..] {
        ["giftcards", ..] => return Some(through::<GiftCard>),
        ["memberships", ..] => return Some(through::<Membership>),
        ["devices", ..] => return Some(through::<Device>),
        _ => {}
    }
    Some(match path.below_event().unwrap_or_default()[..] {
        ["orders", _, "payments"] => through::<Payment>,
        ["orders", _, "refunds" | "payments", ..] => through::<Refund>,
        ["orders", _, "create_invoice"] | ["invoices", ..] => through::<InvoiceOutline>,
        ["orders", ..] => through::<OrderOutline>,
        ["orderpositions", ..] => through::<TicketOutline>,
        ["checkinlists", _, "positions", ..] => through::<ScanOutline>,
        ["vouchers", ..] => through::<VoucherTerms>,
        ["waitinglistentries" | "exporters", ..] => |_| Value::Null,
        _ => return None,
    })
}

fn through<T: Serialize + DeserializeOwned>(answer: &Value) -> Value {
    T::deserialize(answer).and_then(serde_json::to_value).unwrap_or_default()
}

pub fn public_view(path: &Path, answer: &Value) -> Value {
    view_for(path).map_or_else(|| answer.clone(), |view| view(answer))
}

/// Whether this field of the object at `path` may be quoted to anyone.
pub fn is_public(path: &Path, field: &str) -> bool {
    let is_voucher = path.below_event().is_some_and(|below| below.first() == Some(&"vouchers"));
    view_for(path).is_none() || is_voucher && !matches!(field, "code" | "comment")
}
