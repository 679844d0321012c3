//! The placeholders that each trigger can fill.

use crate::nudges::wording::{Slot, slots};
use crate::plan::campaign::{Trigger, Wording};
use crate::toolkit::prelude::*;
use crate::tools::shared::words;

pub fn check(wording: &Wording, trigger: Trigger, has_discount: bool) -> Result<()> {
    let has_order = !matches!(trigger, Trigger::WaitingListOfferExpiring | Trigger::LapsedBuyer);
    let has_voucher = has_discount || trigger == Trigger::WaitingListOfferExpiring;
    words::check(wording, |slot| match slot {
        Slot::OrderCode | Slot::OrderUrl if !has_order => {
            Some(format!("{trigger} has no order for this event"))
        }
        Slot::Date if !matches!(trigger, Trigger::EventUpcoming | Trigger::NoShow) => {
            Some("it is for event_upcoming and no_show".to_owned())
        }
        Slot::VoucherCode | Slot::VoucherUrl if !has_voucher => {
            Some("there is no discount_incentive_pct".to_owned())
        }
        Slot::GiftCardCode => Some("a nudge has no gift card".to_owned()),
        _ => None,
    })?;
    if has_discount { words::require_voucher(wording, "discount") } else { Ok(()) }
}

pub fn names_date(Wording { subject, message, .. }: &Wording) -> bool {
    [subject, message].iter().any(|text| slots(text).is_ok_and(|found| found.contains(&Slot::Date)))
}
