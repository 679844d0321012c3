//! The subject and the message in each language, checked.

use std::collections::BTreeSet;

use crate::domain::say;
use crate::nudges::wording::{self, Slot};
use crate::plan::campaign::Wording;
use crate::toolkit::prelude::*;

const MOST_SUBJECT_CHARS: usize = 200;
const MOST_MESSAGE_CHARS: usize = 5000;

/// The first is in the event's default language. A translation may leave the subject out.
pub fn wordings(cx: &Context, event: &Event, subject: &str, message: &str) -> Result<Vec<Wording>> {
    let mut all = vec![wording(event, &event.locale.language, subject, message)];
    for (language, texts) in &cx.extras.translations {
        let language =
            event.locale.offered(language).map_err(|problem| problem.at("translations"))?;
        let refuse = |cause: &str| Problem::invalid(format!("translations.{language}: {cause}."));
        if all.iter().any(|known| known.language == language) {
            return Err(refuse("is given twice; subject and message are in the default language"));
        }
        let message = texts.get("message").ok_or_else(|| refuse("has no message"))?;
        all.push(wording(
            event,
            &language,
            texts.get("subject").map_or(subject, String::as_str),
            message,
        ));
    }
    Ok(all)
}

pub fn wording(event: &Event, language: &str, subject: &str, message: &str) -> Wording {
    let name = event.raw["name"][language].as_str().filter(|name| !name.is_empty());
    Wording {
        language: language.to_owned(),
        subject: subject.trim().to_owned(),
        message: message.trim().replace("\r\n", "\n").replace('\r', "\n"),
        event_name: name.unwrap_or(&event.name).to_owned(),
    }
}

/// `lacks` says why a placeholder cannot be filled, if it cannot.
pub fn check(wording: &Wording, lacks: impl Fn(Slot) -> Option<String>) -> Result<()> {
    check_each(wording, |text| {
        for slot in wording::slots(text)? {
            if let Some(lacks) = lacks(slot) {
                return Err(Problem::invalid(format!("{{{slot}}} cannot be filled: {lacks}.")));
            }
        }
        wording::refuse_slots_in_links(text, &wording.event_name)
    })
}

/// The subject and the message must have a sound length, and pass `check`.
pub fn check_each(wording: &Wording, check: impl Fn(&str) -> Result<()>) -> Result<()> {
    let check = |text: &str, most: usize| match (1..=most).contains(&text.chars().count()) {
        true => check(text),
        false => Err(Problem::invalid(format!("must have 1 to {most} characters."))),
    };
    let place = |field: &str| format!("{field} ({})", wording.language);
    check(&wording.subject, MOST_SUBJECT_CHARS).map_err(|problem| problem.at(place("subject")))?;
    check(&wording.message, MOST_MESSAGE_CHARS).map_err(|problem| problem.at(place("message")))?;
    if wording.subject.contains(['\n', '\r']) {
        return Err(Problem::invalid("must be one line.").at(place("subject")));
    }
    Ok(())
}

/// `what` is what would be of no use otherwise.
pub fn require_voucher(wording: &Wording, what: &str) -> Result<()> {
    let names_voucher = |slot: &Slot| matches!(slot, Slot::VoucherCode | Slot::VoucherUrl);
    if wording::slots(&wording.message)?.iter().any(names_voucher) {
        return Ok(());
    }
    let cause = format!("needs {{voucher_code}} or {{voucher_url}}, or nobody can use the {what}.");
    Err(Problem::invalid(cause).at(format_args!("message ({})", wording.language)))
}

pub fn noting_foreign_links(part: Part, wordings: &[Wording], shop_url: &str) -> Result<Part> {
    let mut foreign = BTreeSet::new();
    for words in wordings {
        for text in [&words.subject, &words.message] {
            foreign.extend(wording::foreign_links(text, &words.event_name, shop_url)?);
        }
    }
    Ok(foreign.iter().fold(part, |part, link| part.note(say!(link_leads_away, link))))
}
