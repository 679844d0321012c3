//! What money that left the account means for an order's credits.

use super::unbooked::{Concern, Doubt};
use crate::domain::{Money, OrderCode, say};
use crate::tools::payments::statement::{Place, Transfer, squeezed};

pub struct Debit<'a> {
    pub place: Place,
    pub transfer: &'a Transfer,
    /// The orders of this event that it names. If there are none, it names no order at all.
    pub codes: Vec<OrderCode>,
}

/// Adds a doubt to each credit that may have gone back. `refunds` are those on the order's record.
pub fn hold_back(
    debits: &[Debit],
    code: &OrderCode,
    mut refunds: Vec<Money>,
    credits: &[&Transfer],
    doubts: &mut [Option<Doubt>],
) {
    let mut unexplained = None;
    for Debit { place, transfer: debit, codes } in debits {
        let is_named = codes.contains(code);
        if !is_named && !codes.is_empty() {
            continue;
        }
        let takes_back = |credit: &Transfer| {
            debit.amount == -credit.amount
                && debit.day >= credit.day
                && (is_named || are_related(debit, credit, code))
        };
        let mut all = credits.iter().zip(doubts.iter_mut()).rev();
        if let Some((_, doubt)) = all.find(|(credit, doubt)| doubt.is_none() && takes_back(credit))
        {
            *doubt = Some((Concern::Order, say!(bank_taken_back, place = place.name())));
        } else if is_named {
            match refunds.iter().position(|refund| *refund == -debit.amount) {
                Some(index) => drop(refunds.swap_remove(index)),
                None => unexplained = unexplained.or(Some(place)),
            }
        }
    }
    if let Some(place) = unexplained {
        let reason = say!(bank_partly_taken_back, code, place = place.name());
        for doubt in doubts {
            doubt.get_or_insert_with(|| (Concern::Order, reason.clone()));
        }
    }
}

fn are_related(debit: &Transfer, credit: &Transfer, code: &OrderCode) -> bool {
    let [reference, original] = [debit, credit].map(|one| squeezed(one.reference.reveal()));
    let iban = &credit.payer.iban;
    let is_same_account = !iban.is_empty() && iban.reveal() == debit.payer.iban.reveal();
    is_same_account || reference.contains(code.as_str()) || reference.contains(&original)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shop::sample::money;
    use crate::tools::payments::statement::Payer;

    /// Which credits of order AAAAA are held back, if 49.00 went back to their payer.
    fn held(credits: &[&str], named: &[&str], refunds: &[&str]) -> Vec<bool> {
        let transfer = |amount| Transfer {
            day: jiff::civil::date(2031, 3, 1),
            is_booking_day: true,
            amount,
            currency: None,
            is_reversal: false,
            payer: Payer { iban: "DE1".to_owned().into(), ..Payer::default() },
            reference: String::new().into(),
        };
        let code = |code: &&str| OrderCode::try_from(code.to_string()).ok().unwrap();
        let codes = named.iter().map(code).collect();
        let debit = Debit { place: Place::Line(9), transfer: &transfer(-money("49.00")), codes };
        let credits = Vec::from_iter(credits.iter().map(|amount| transfer(money(amount))));
        let refunds = refunds.iter().map(|amount| money(amount)).collect();
        let mut doubts = vec![None; credits.len()];
        hold_back(&[debit], &code(&"AAAAA"), refunds, &Vec::from_iter(&credits), &mut doubts);
        doubts.iter().map(Option::is_some).collect()
    }

    #[test]
    fn a_debit_that_names_an_order_concerns_no_other() {
        assert_eq!(held(&["49.00"], &["BBBBB"], &[]), [false]);
        assert_eq!(held(&["49.00"], &[], &[]), [true]);
        assert_eq!(held(&["49.00", "49.00"], &["AAAAA"], &[]), [false, true]);
    }

    #[test]
    fn a_debit_of_another_amount_holds_all_back_unless_it_is_on_record() {
        assert_eq!(held(&["98.00", "5.00"], &["AAAAA"], &["48.00"]), [true, true]);
        assert_eq!(held(&["98.00"], &["AAAAA"], &["49.00"]), [false]);
    }
}
