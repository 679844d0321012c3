//! A nudge as the approver reads it.

use super::criteria::Selection;
use crate::channels::sms;
use crate::clock;
use crate::domain::{Text, ToText, say};
use crate::nudges::{Audience, SAMPLE_NAME};
use crate::plan::campaign::{Terms, Trigger};
use crate::toolkit::prelude::*;
use crate::tools::shared::words::noting_foreign_links;

pub fn part(
    cx: &Context,
    selection: &Selection,
    terms: &Terms,
    audience: &Audience,
) -> Result<Part> {
    let Selection { event, criteria, filters, .. } = selection;
    let (cap, whom) = (terms.most_recipients, whom(terms));
    let summary = match terms.repeat_until {
        None => say!(nudge_now, count = cap, whom),
        Some(end) => say!(nudge_until, end = event.locale.time(end), count = cap, whom),
    };
    let channels = criteria
        .channels
        .iter()
        .map(|channel| channel.label())
        .reduce(|first, then| say!(channel_else, first, then));
    let basis = if criteria.trigger.is_service() {
        say!(nudge_is_service)
    } else {
        say!(nudge_is_marketing)
    };
    let held_out = cap * u32::from(terms.holdout_pct) / 100;
    let quiet = cx.services.nudges.settings.quiet_hours.describe();
    let quiet = quiet.filter(|_| criteria.channels != [Channel::Email]);
    let mut part = Part::new(event, summary)
        .check(Check::fields(&event.details, &["date_from", "date_to"]))
        .fact(say!(trigger), criteria.trigger.title())
        .when(!filters.is_empty(), |part| part.fact(say!(segment), Text::join(filters, "; ")))
        .fact(say!(channels), channels.unwrap_or_default())
        .fact(say!(kind), basis)
        .when(terms.holdout_pct > 0, |part| {
            part.fact(say!(held_out), say!(share_held_out, percent = terms.holdout_pct))
        })
        .table(audience_table(terms, audience))
        .irreversible(say!(message_is_final))
        .when(!event.live && terms.needs_shop(), |part| part.note(say!(nudge_waits_for_shop)))
        .when(terms.repeat_until.is_some(), |part| part.note(say!(standing_rule_explained)));
    if terms.repeat_until.is_some() && criteria.trigger.is_service() {
        part = part.fact(say!(nudge_not_before), say!(nudge_waits_a_day));
    }
    let has_many_dates =
        audience.dates.len() > 1 || terms.repeat_until.is_some() && event.has_subevents;
    if let Some(date) = terms.sample_date.filter(|_| has_many_dates) {
        let date = event.locale.time(date);
        part = part.fact(say!(nudge_date_in_message), say!(nudge_own_date, date));
    }
    part.effects.notes.extend(consent_gap(cx).filter(|_| !criteria.trigger.is_service()));
    if !criteria.trigger.is_service()
        && event.presale_end.as_ref().is_some_and(|end| end.at < clock::now().timestamp())
    {
        part = part.note(say!(presale_has_ended));
    }
    let nudges = if terms.repeat_until.is_some() { cap } else { cap - held_out };
    part = part.leading_to(&State { nudges, ..State::default() });
    if let Some(quiet) = quiet {
        part = part.fact(say!(quiet_hours), say!(quiet_hours_explained, quiet));
    }
    with_words(cx, terms, part)
}

pub fn consent_gap(cx: &Context) -> Option<Text> {
    let gap = say!(no_consent_question);
    (!cx.services.mirror.reads_consent()).then_some(gap)
}

fn whom(Terms { criteria, .. }: &Terms) -> Text {
    let hours = say!(count_hour, count = criteria.within_hours.unwrap_or_default());
    match (criteria.trigger, criteria.within_hours.is_some()) {
        (Trigger::PaymentDue, _) => say!(whose_payment_is_due, hours),
        (Trigger::OrderExpired, false) => say!(whose_order_expired),
        (Trigger::OrderExpired, true) => say!(whose_order_expired_lately, hours),
        (Trigger::WaitingListOfferExpiring, _) => say!(whose_offer_lapses, hours),
        (Trigger::EventUpcoming, _) => say!(whose_event_starts, hours),
        (Trigger::NoShow, false) => say!(who_did_not_show_up),
        (Trigger::NoShow, true) => say!(who_did_not_show_up_lately, hours),
        (Trigger::LapsedBuyer, _) => say!(of_earlier_events),
    }
}

fn audience_table(terms: &Terms, audience: &Audience) -> Table {
    let row = |group: Text, count: u32| vec![group, count.to_text()];
    let reached = audience
        .channels()
        .into_iter()
        .map(|(channel, count)| row(say!(by_channel, channel), count));
    let omitted = audience
        .left_out
        .iter()
        .map(|(why, count)| row(say!(left_out_because, why = why.explain()), *count));
    let title = if terms.repeat_until.is_some() { say!(audience_so_far) } else { say!(audience) };
    Table::new(title, [say!(group), say!(people)], reached.chain(omitted).collect())
}

fn with_words(cx: &Context, terms: &Terms, mut part: Part) -> Result<Part> {
    let mut segments = 0;
    for words in &terms.wordings {
        for (label, text) in [(say!(subject), &words.subject), (say!(message), &words.message)] {
            part = part.minor_fact(label.noting(&words.language), text.as_str());
        }
        let sample = cx.services.nudges.sample(terms, words, SAMPLE_NAME)?;
        segments = segments.max(sms::segments(&sample.sms()));
    }
    if terms.criteria.channels.contains(&Channel::Sms) {
        let most = segments * part.effects.nudges as usize;
        part = part.fact(
            say!(sms),
            say!(sms_cost, segments = say!(count_segment, count = segments), most),
        );
    }
    noting_foreign_links(part, &terms.wordings, &terms.shop_url)
}
