//! The subject and the message in each language, checked.

use crate::nudges::wording::{self, Slot};
use crate::plan::campaign::{Trigger, Wording};
use crate::toolkit::prelude::*;

pub const MOST_SUBJECT_CHARS: usize = 200;
pub const MOST_MESSAGE_CHARS: usize = 5000;

/// The first is in the event's default language. A translation may leave the subject out.
pub fn wordings(cx: &Context, event: &Event, subject: &str, message: &str) -> Result<Vec<Wording>> {
    let wording = |language: &str, subject: &str, message: &str| {
        let name = event.raw["name"][language].as_str().filter(|name| !name.is_empty());
        Wording {
            language: language.to_owned(),
            subject: subject.trim().to_owned(),
            message: message.trim().replace("\r\n", "\n").replace('\r', "\n"),
            event_name: name.unwrap_or(&event.name).to_owned(),
        }
    };
    let mut all = vec![wording(&event.locale.language, subject, message)];
    for (language, texts) in &cx.extras.translations {
        let language =
            event.locale.offered(language).map_err(|problem| problem.at("translations"))?;
        let refuse = |cause: &str| Problem::invalid(format!("translations.{language}: {cause}."));
        if all.iter().any(|known| known.language == language) {
            return Err(refuse("is given twice; subject and message are in the default language"));
        }
        let message = texts.get("message").ok_or_else(|| refuse("has no message"))?;
        all.push(wording(&language, texts.get("subject").map_or(subject, String::as_str), message));
    }
    Ok(all)
}

pub fn check(wording: &Wording, trigger: Trigger, has_discount: bool) -> Result<()> {
    let has_order = !matches!(trigger, Trigger::WaitingListOfferExpiring | Trigger::LapsedBuyer);
    let has_voucher = has_discount || trigger == Trigger::WaitingListOfferExpiring;
    let check = |text: &str, most: usize| {
        if !(1..=most).contains(&text.chars().count()) {
            return Err(Problem::invalid(format!("must have 1 to {most} characters.")));
        }
        for slot in wording::slots(text)? {
            let lacks = match slot {
                Slot::OrderCode | Slot::OrderUrl if !has_order => {
                    format!("{trigger} has no order for this event")
                }
                Slot::Date if !matches!(trigger, Trigger::EventUpcoming | Trigger::NoShow) => {
                    "it is for event_upcoming and no_show".to_owned()
                }
                Slot::VoucherCode | Slot::VoucherUrl if !has_voucher => {
                    "there is no discount_incentive_pct".to_owned()
                }
                _ => continue,
            };
            return Err(Problem::invalid(format!("{{{slot}}} cannot be filled: {lacks}.")));
        }
        wording::refuse_slots_in_links(text, &wording.event_name)
    };
    let place = |field: &str| format!("{field} ({})", wording.language);
    check(&wording.subject, MOST_SUBJECT_CHARS).map_err(|problem| problem.at(place("subject")))?;
    check(&wording.message, MOST_MESSAGE_CHARS).map_err(|problem| problem.at(place("message")))?;
    if wording.subject.contains(['\n', '\r']) {
        return Err(Problem::invalid("must be one line.").at(place("subject")));
    }
    let names_voucher = |slot: &Slot| matches!(slot, Slot::VoucherCode | Slot::VoucherUrl);
    if has_discount && !wording::slots(&wording.message)?.iter().any(names_voucher) {
        let cause = "needs {voucher_code} or {voucher_url}, or nobody can use the discount.";
        return Err(Problem::invalid(cause).at(place("message")));
    }
    Ok(())
}
