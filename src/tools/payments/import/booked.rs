//! Which of an order's transfers are in pretix already.
//!
//! pretix's API does not show a payment's `info`, and dates a payment by when it was recorded. So
//! any payment of the same amount since about the day of a transfer may be that transfer. Only a
//! mark, which says which transfer this server has booked as that payment, can rule it out.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::domain::{Id, Money, OrderCode, token};
use crate::pretix::models::{Order, Payment};
use crate::tools::payments::statement::Transfer;

/// How far the dates of one transfer lie apart at most, as over Easter.
pub const LEEWAY_DAYS: i32 = 5;

/// What tells two transfers of one amount apart, in whichever format they come.
pub struct Trace {
    day: Date,
    is_booking_day: bool,
    /// Four digits of a digest of the IBAN, which is too little to identify anyone.
    account: String,
}

impl Trace {
    pub fn of(transfer: &Transfer) -> Self {
        let iban = &transfer.payer.iban;
        let length = if iban.is_empty() { 0 } else { 4 };
        let account = token::digest(iban.reveal()).chars().take(length).collect();
        Self { day: transfer.day, is_booking_day: transfer.is_booking_day, account }
    }

    fn marked(marks: &BTreeSet<String>, code: &OrderCode, payment: Id) -> Option<Self> {
        let start = format!("{code}/{payment}/");
        let rest = marks.range(start.clone()..).next()?.strip_prefix(&start)?;
        let [day, is_booking_day, account] = rest.split('/').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            day: day.parse().ok()?,
            is_booking_day: is_booking_day == "true",
            account: account.to_owned(),
        })
    }

    /// `None` if they are two transfers. Otherwise, the less the likelier they are one.
    pub fn distance(&self, other: &Self) -> Option<(i32, bool)> {
        let days = days_from(self.day, other.day).abs();
        let leeway = if self.is_booking_day && other.is_booking_day { 0 } else { LEEWAY_DAYS };
        let differ = self.account != other.account;
        let are_known = !self.account.is_empty() && !other.account.is_empty();
        (days <= leeway && !(differ && are_known)).then_some((days, differ))
    }
}

pub fn days_from(earlier: Date, later: Date) -> i32 {
    earlier.until(later).map_or(0, |span| span.get_days())
}

/// The key of the mark that is kept once the transfer has become this payment.
pub fn mark(code: &OrderCode, payment: Id, transfer: &Transfer) -> String {
    let Trace { day, is_booking_day, account } = Trace::of(transfer);
    format!("{code}/{payment}/{day}/{is_booking_day}/{account}")
}

/// For each of the transfers, which are in the order of their days, the payment that stands for it.
pub fn payments_for(
    order: &Order,
    marks: &BTreeSet<String>,
    transfers: &[&Transfer],
    zone: &TimeZone,
) -> Vec<Option<Id>> {
    let could_be_transfer = |payment: &&Payment| {
        payment.is_received() && matches!(payment.provider.as_str(), "banktransfer" | "manual")
    };
    let is_since = |payment: &Payment, transfer: &Transfer| {
        let recorded = payment.payment_date.as_ref().map(|time| zone.to_datetime(time.at).date());
        recorded.is_none_or(|recorded| days_from(recorded, transfer.day) <= LEEWAY_DAYS)
    };
    let (mut ours, mut others) = (Vec::new(), Vec::new());
    for payment in order.payments.iter().filter(could_be_transfer) {
        let Some(trace) = Trace::marked(marks, &order.code, payment.local_id) else {
            others.push(payment);
            continue;
        };
        for (index, transfer) in
            transfers.iter().enumerate().filter(|(_, one)| one.amount == payment.amount)
        {
            ours.extend(
                trace.distance(&Trace::of(transfer)).map(|far| (far, index, payment.local_id)),
            );
        }
    }
    ours.sort();
    let mut paired: Vec<(&Transfer, Option<Id>)> =
        transfers.iter().map(|one| (*one, None)).collect();
    let mut used = BTreeSet::new();
    for (_, index, payment) in ours {
        if let Some((_, free @ None)) = paired.get_mut(index)
            && used.insert(payment)
        {
            *free = Some(payment);
        }
    }
    others.retain(|payment| {
        let fits = |(one, known): &&mut (&Transfer, Option<Id>)| {
            known.is_none() && one.amount == payment.amount && is_since(payment, one)
        };
        paired.iter_mut().find(fits).map(|(_, free)| *free = Some(payment.local_id)).is_none()
    });
    // A person may have entered the first few as one sum.
    for payment in others {
        let mut open: Vec<_> = paired
            .iter_mut()
            .filter(|(one, known)| known.is_none() && is_since(payment, one))
            .collect();
        let mut sum = Money::ZERO;
        let last = open.iter().position(|(one, _)| {
            sum += one.amount;
            sum == payment.amount
        });
        for (_, free) in open.iter_mut().take(last.map_or(0, |last| last + 1)) {
            *free = Some(payment.local_id);
        }
    }
    paired.into_iter().map(|(_, payment)| payment).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::shop::sample::{money, order, shop};
    use crate::tools::payments::statement::Payer;

    fn transfer(day: i8, amount: &str, iban: &str) -> Transfer {
        Transfer {
            day: jiff::civil::date(2031, 3, day),
            is_booking_day: true,
            amount: money(amount),
            currency: None,
            is_reversal: false,
            payer: Payer { iban: iban.to_owned().into(), ..Payer::default() },
            reference: String::new().into(),
        }
    }

    /// Which of them count as booked, if a payment of 20.00 was recorded on 20 March.
    fn known(marked_as: Option<&Transfer>, transfers: &[Transfer]) -> Vec<bool> {
        let payment = json!({
            "local_id": 1, "state": "confirmed", "amount": "20.00", "provider": "banktransfer",
            "payment_date": "2031-03-20T12:00:00Z",
        });
        let order = order(&shop(json!({}), &[]), json!({"payments": [payment]}));
        let marks = marked_as.iter().map(|one| mark(&order.code, Id(1), one)).collect();
        let found = payments_for(&order, &marks, &Vec::from_iter(transfers), &TimeZone::UTC);
        found.iter().map(Option::is_some).collect()
    }

    #[test]
    fn a_payment_of_others_stands_for_one_earlier_transfer_or_for_their_sum() {
        let twenty = |day| transfer(day, "20.00", "");
        assert_eq!(known(None, &[twenty(1), twenty(1)]), [true, false]);
        assert_eq!(known(None, &[transfer(1, "19.00", ""), twenty(28)]), [false, false]);
        let parts = ["5.00", "15.00", "1.00"].map(|amount| transfer(1, amount, ""));
        assert_eq!(known(None, &parts), [true, true, false]);
    }

    #[test]
    fn a_mark_tells_instalments_and_payers_apart() {
        let by = |day, iban| transfer(day, "20.00", iban);
        let booked = by(10, "DE1");
        assert_eq!(known(Some(&booked), &[by(9, "DE1"), by(10, "DE1")]), [false, true]);
        assert_eq!(known(Some(&booked), &[by(10, "DE2"), by(10, "")]), [false, true]);
        let valued = |day| Transfer { is_booking_day: false, ..by(day, "") };
        assert_eq!(known(Some(&booked), &[valued(1), valued(8)]), [false, true]);
    }
}
