use super::audience::{Audience, To};
use crate::domain::{ToText, say};
use crate::nudges::wording::{self, Slot};
use crate::toolkit::prelude::*;
use crate::tools::shared::letters::Post;
use crate::tools::shared::words;

/// Mail buyers or attendees what they need to know, such as a new room, or answer one order. Never for
/// advertising: it ignores opt-outs. Repeatable. You see only counts; follow it with get_pending_action.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// One line.
    #[schemars(length(max = 200))]
    subject: String,
    /// Plain text with {name} {event} {date} {order_code} {shop_url}, and to buyers {order_url}.
    #[schemars(length(max = 5000))]
    message: String,
    /// All conditions must hold. Default: buyers of paid and pending orders.
    audience: Option<Audience>,
}

pub async fn plan(cx: Context, args: Args) -> Result<Plan> {
    let (event, audience) = (cx.event(&args.event).await?, args.audience.unwrap_or_default());
    let post = Post::open(&cx, &event)?;
    let wordings = words::wordings(&cx, &event, &args.subject, &args.message)?;
    let mut names_date = false;
    for words in &wordings {
        words::check(words, |slot| lacks(slot, audience.to()).map(str::to_owned))?;
        for text in [&words.subject, &words.message] {
            names_date |= wording::slots(text)?.contains(&Slot::Date);
        }
    }
    let reached = audience.gather(&cx, &event, names_date).await?;
    let count = reached.recipients.len();
    let counts = [
        (say!(announced_to_buyers), count - reached.attendees),
        (say!(announced_to_attendees), reached.attendees),
        (say!(left_out_because, why = say!(omitted_undeliverable)), reached.undeliverable),
        (say!(left_out_because, why = say!(omitted_no_address)), reached.without_address),
    ];
    let rows = counts.into_iter().filter(|(_, count)| *count > 0);
    let rows = rows.map(|(group, count)| vec![group, count.to_text()]).collect();
    // It can name a buyer, and the summary goes into the audit log, which is never erased.
    let subject = Text::masked_as(wordings.first().map_or("", |words| &words.subject), "…");
    let part = Part::new(&event, say!(announce_to, count, subject));
    let part = reached.conditions.into_iter().fold(part, |part, (label, it)| part.fact(label, it));
    let part = reached.checks.into_iter().fold(part, Part::check);
    let part = part
        .table(Table::new(say!(audience), [say!(group), say!(people)], rows))
        .note(say!(announcement_ignores_opt_outs));
    let (part, letter) = post.letter(part, wordings, reached.recipients)?;
    Ok(Plan::from(part).announcing(letter))
}

fn lacks(slot: Slot, to: To) -> Option<&'static str> {
    match slot {
        Slot::OrderUrl if to != To::Buyers => {
            Some("the link opens the whole order, so it is only for an audience of buyers")
        }
        Slot::VoucherCode | Slot::VoucherUrl | Slot::GiftCardCode => {
            Some("an announcement gives nothing away")
        }
        _ => None,
    }
}
