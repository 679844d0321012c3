//! The columns that say who comes.

use super::columns::key;
use super::{Unknown, cell, is_one_of, mentions, plain_words};
use crate::domain::{Problem, Result, excerpt};

/// Headers that can mean nothing else.
const ASKS: &str = "rsvp, rsvpstatus, rsvpresponse, approvalstatus, approved, attending, going, \
    coming, confirmed, willyouattend, canyouattend, willyoubeattending, areyouattending, \
    areyoucoming, willyoucome, zusage, zugesagt, zuabsage, zusageabsage, teilnahme, \
    teilnahmestatus, nimmtteil, kommt, kommstdu, kommensie, kommtihr, nimmstduteil, nehmensieteil, \
    bistdudabei, dabei, bestätigt";
/// Headers that also stand over other things, such as "VIP" or "Student".
const MAY_ASK: &str = "status, attendeestatus, gueststatus, orderstatus, ticketstatus, \
    registration, registrationstatus, bookingstatus, invitationstatus, attendance, response, reply, antwort, \
    rückmeldung, anmeldung, anmeldestatus, teilnehmerstatus, bestellstatus, buchungsstatus";
/// Headers under which a yes means that the guest does not come.
const ASKS_THE_OPPOSITE: &str = "declined, cancelled, canceled, refunded, waitlist, waitlisted, \
    notattending, absage, abgesagt, storniert, warteliste";
/// Words of a header that may be about the event, or only about its dinner.
const HINTS: &str = "rsvp, attend, attending, coming, come, join, joining, teil, teilnahme, \
    teilnehmen, zusage, kommst, kommen, dabei";

const YES: &str = "yes, ja, approved, accepted, accept, accepts, confirmed, attending, going, \
    coming, will attend, registered, checked in, accepts with pleasure, joyfully accepts, zusage, \
    zugesagt, bestätigt, angenommen, genehmigt, angemeldet, kommt, komme, ich komme, nimmt teil, \
    ich nehme teil, dabei, bin dabei, ich bin dabei, teilnahme, eingecheckt";
const NO: &str = "no, nein, declined, decline, declines, rejected, denied, cancelled, canceled, \
    expired, abgelaufen, refunded, transferred, deleted, not attending, not going, not coming, will not attend, \
    cant go, cant make it, sorry cant make it, sorry i cant make it, regrets, \
    regretfully declines, declines with regret, declines with regrets, waitlist, waitlisted, \
    wait list, waiting list, absage, abgesagt, abgelehnt, storniert, erstattet, abgemeldet, \
    verhindert, kommt nicht, komme nicht, ich komme nicht, nimmt nicht teil, keine teilnahme, \
    nicht dabei, leider nicht, leider nein, ich kann leider nicht, warteliste";
const OPEN: &str = "maybe, tentative, pending, pending approval, no response, no reply, not sure, \
    unsubscribed, cleaned, vielleicht, mit vorbehalt, offen, ausstehend, unsicher, keine antwort";
/// These answer the question, but do not show that a column asks it.
const WEAK_YES: &str = "y, j, x, 1, true, wahr, ok, paid, bezahlt, completed, complete, valid, \
    gültig, active, aktiv, subscribed";
const WEAK_NO: &str = "n, 0, false, falsch";
/// What takes back a "Yes, …" or a "No, …", or adds people to it.
const BUTS: &str = "but, if, maybe, probably, yet, with, plus, and, we, aber, wenn, falls, \
    vielleicht, eventuell, wahrscheinlich, noch, mit, und, wir, zweit, dritt";

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
    Open,
}

/// Each with whether it asks the opposite.
pub struct Statuses<'a>(Vec<(Unknown<'a>, bool)>);

impl<'a> Statuses<'a> {
    pub fn take_from<'c, I: Iterator<Item = &'c str>>(
        unknown: &mut Vec<Unknown<'a>>,
        cells_of: impl Fn(usize) -> I,
    ) -> Result<Self> {
        let is_opposite = |column: &Unknown| is_one_of(&key(column.name), ASKS_THE_OPPOSITE);
        let found = unknown.extract_if(.., |column| {
            let (key, mut cells) = (key(column.name), cells_of(column.index));
            // "Attending (dinner)" may be about a part of the event.
            let aside = column.name.split_once(['(', '[']).map(|(_, aside)| plain_words(aside));
            if aside.is_some_and(|it| !mentions(&it, "yes, y, ja, j"))
                && mentions(&plain_words(column.name), HINTS)
            {
                false
            } else if is_one_of(&key, ASKS) || is_opposite(column) {
                cells.any(|cell| !cell.is_empty())
            } else {
                is_one_of(&key, MAY_ASK)
                    && cells.any(|cell| in_words(cell).is_some() || is_plain_no(cell))
            }
        });
        let found = Vec::from_iter(found.map(|column| {
            let is_opposite = is_opposite(&column);
            (column, is_opposite)
        }));
        let may_ask = |column: &&Unknown| {
            mentions(&plain_words(column.name), HINTS) && cells_of(column.index).any(is_plain_no)
        };
        match unknown.iter().filter(|_| found.is_empty()).find(may_ask) {
            Some(column) => Err(Problem::invalid(format!(
                "{} may say who comes; name it RSVP if it does, or remove it.",
                excerpt(column.name)
            ))),
            None => Ok(Self(found)),
        }
    }

    pub fn comes(&self, cells: &[String]) -> Result<bool> {
        let (mut has_yes, mut has_no, mut doubt) = (false, false, None);
        for (column, is_opposite) in &self.0 {
            let text = cell(cells, column.index);
            let is_the_header = key(text) == key(column.name);
            match (answer(text), is_opposite) {
                (Some(Answer::Yes), true) => return Ok(false),
                (_, true) if is_the_header => return Ok(false),
                (Some(Answer::No), true) => {}
                (_, true) if matches!(text, "" | "-") => {}
                (Some(Answer::Yes), false) => has_yes = true,
                (Some(Answer::No), false) => has_no = true,
                _ => doubt = doubt.or(Some((column.name, text))),
            }
        }
        let cause = match (has_yes, has_no, doubt) {
            (true, true, _) => "has one status that says yes, and one that says no.".to_owned(),
            (false, true, _) => return Ok(false),
            (_, false, None) => return Ok(true),
            (_, false, Some((header, text))) => {
                // Only our own words are repeated: any other text could be personal.
                let state = match plain_words(text) {
                    words if is_one_of(&words, OPEN) => format!("says \"{words}\""),
                    _ if text.is_empty() => "is empty".to_owned(),
                    _ => "is neither a yes nor a no".to_owned(),
                };
                format!("{} {state}, so it is not known whether this guest comes.", excerpt(header))
            }
        };
        Err(Problem::invalid(cause)
            .next("Ask the organiser, and write yes or no. If all rows count, remove the column."))
    }
}

/// A 0 is as likely to be a level or a count.
fn is_plain_no(text: &str) -> bool {
    text != "0" && answer(text) == Some(Answer::No)
}

fn answer(text: &str) -> Option<Answer> {
    let words = plain_words(text);
    in_words(text).or_else(|| match text.trim_end_matches('\u{FE0F}') {
        "✓" | "✔" | "✅" | "☑" => Some(Answer::Yes),
        "✗" | "✘" | "❌" => Some(Answer::No),
        _ if text.contains(['?', '+', '-', '(']) => None,
        _ if is_one_of(&words, WEAK_YES) => Some(Answer::Yes),
        _ => is_one_of(&words, WEAK_NO).then_some(Answer::No),
    })
}

fn in_words(text: &str) -> Option<Answer> {
    let words = plain_words(text);
    let has_but = mentions(&words, BUTS) || text.contains(|c: char| c.is_ascii_digit() || c == '+');
    // Forms offer whole sentences, such as "Yes, I'll be there".
    let opening = text.split_once([',', '!']).map(|(first, _)| plain_words(first));
    let opens_with =
        |phrases| !has_but && opening.as_ref().is_some_and(|it| is_one_of(it, phrases));
    if is_one_of(&words, OPEN) {
        Some(Answer::Open)
    } else if text.contains('?') {
        None
    } else if is_one_of(&words, YES) || opens_with("yes, ja") {
        Some(Answer::Yes)
    } else {
        (is_one_of(&words, NO) || opens_with("no, nein")).then_some(Answer::No)
    }
}
