//! A nudge as the approver reads it.

use std::collections::BTreeSet;

use super::criteria::Selection;
use crate::channels::sms;
use crate::clock;
use crate::nudges::{Audience, SAMPLE_NAME, wording};
use crate::plan::campaign::{Terms, Trigger};
use crate::toolkit::prelude::*;

pub fn part(
    cx: &Context,
    selection: &Selection,
    terms: &Terms,
    audience: &Audience,
) -> Result<Part> {
    let Selection { event, criteria, filters, .. } = selection;
    let (cap, whom) = (terms.most_recipients, whom(terms));
    let summary = match terms.repeat_until {
        None => format!("Nudge {} {whom}.", count_of(cap, "customer")),
        Some(end) => format!(
            "Until {}, nudge up to {} {whom}.",
            event.locale.time(end),
            count_of(cap, "customer")
        ),
    };
    let channels = Vec::from_iter(criteria.channels.iter().map(|channel| channel.label()));
    let basis = if criteria.trigger.is_service() {
        "Service message: needs no consent"
    } else {
        "Marketing: only with consent"
    };
    let held_out = cap * u32::from(terms.holdout_pct) / 100;
    let quiet = cx.services.nudges.settings.quiet_hours.describe();
    let quiet = quiet.filter(|_| criteria.channels != [Channel::Email]);
    let mut part = Part::new(event, summary)
        .check(Check::fields(&event.details, &["date_from", "date_to"]))
        .fact("Trigger", criteria.trigger.title())
        .when(!filters.is_empty(), |part| part.fact("Segment", filters.join("; ")))
        .fact("Channels", channels.join(", else "))
        .fact("Kind", basis)
        .when(terms.holdout_pct > 0, |part| {
            part.fact("Held out", format!("{} % get nothing, chosen at random", terms.holdout_pct))
        })
        .table(audience_table(terms, audience))
        .irreversible("A message that has been sent cannot be called back.")
        .when(!event.live, |part| {
            part.note("The shop is not live, so buyers cannot open its links.")
        })
        .when(terms.repeat_until.is_some(), |part| {
            part.note(
                "A standing rule: it sends without asking again, until it ends, reaches its cap \
                 or is stopped.",
            )
        });
    part.effects
        .notes
        .extend(consent_gap(cx).filter(|_| !criteria.trigger.is_service()).map(str::to_owned));
    if !criteria.trigger.is_service()
        && event.presale_end.as_ref().is_some_and(|end| end.at < clock::now().timestamp())
    {
        part = part.note("The presale has ended.");
    }
    let nudges = if terms.repeat_until.is_some() { cap } else { cap - held_out };
    part = part.leading_to(&State { nudges, ..State::default() });
    if let Some(quiet) = quiet {
        part = part.fact("Quiet hours", format!("No SMS or push from {quiet}, event time"));
    }
    with_words(cx, terms, part)
}

pub fn consent_gap(cx: &Context) -> Option<&'static str> {
    let gap = "NUDGE_CONSENT_QUESTION is not set, so only those who opted in on their preferences \
               page consent.";
    (!cx.services.mirror.reads_consent()).then_some(gap)
}

fn whom(Terms { criteria, .. }: &Terms) -> String {
    let span = criteria.within_hours.map(|hours| count_of(hours, "hour"));
    let ahead = span.clone().unwrap_or_default();
    let back = span.map(|span| format!(" in the last {span}")).unwrap_or_default();
    match criteria.trigger {
        Trigger::PaymentDue => format!("whose payment is due within {ahead}"),
        Trigger::OrderExpired => format!("whose order expired{back}"),
        Trigger::WaitingListOfferExpiring => {
            format!("whose waiting-list offer lapses within {ahead}")
        }
        Trigger::EventUpcoming => format!("whose event starts within {ahead}"),
        Trigger::NoShow => format!("who did not show up{back}"),
        Trigger::LapsedBuyer => "of earlier events with no ticket for this one".to_owned(),
    }
}

fn audience_table(terms: &Terms, audience: &Audience) -> Table {
    let row = |group: String, count: u32| vec![group.into(), count.to_string().into()];
    let reached =
        audience.channels().into_iter().map(|(channel, count)| row(format!("By {channel}"), count));
    let omitted = audience
        .left_out
        .iter()
        .map(|(why, count)| row(format!("Left out: {}", why.explain()), *count));
    let title = if terms.repeat_until.is_some() { "Audience so far" } else { "Audience" };
    Table::new(title, &["Group", "People"], reached.chain(omitted).collect())
}

fn with_words(cx: &Context, terms: &Terms, mut part: Part) -> Result<Part> {
    let (mut foreign, mut segments) = (BTreeSet::new(), 0);
    for words in &terms.wordings {
        for (label, text) in [("Subject", &words.subject), ("Message", &words.message)] {
            foreign.extend(wording::foreign_links(text, &words.event_name, &terms.shop_url)?);
            part = part.minor_fact(&format!("{label} ({})", words.language), text.as_str());
        }
        let sample = cx.services.nudges.sample(terms, words, SAMPLE_NAME)?;
        segments = segments.max(sms::segments(&sample.sms()));
    }
    if terms.criteria.channels.contains(&Channel::Sms) {
        let most = segments * part.effects.nudges as usize;
        part = part.fact(
            "SMS",
            format!("{} each; about {most} if all go by SMS", count_of(segments, "segment")),
        );
    }
    Ok(foreign
        .iter()
        .fold(part, |part, link| part.note(format!("A link leads away from the shop: {link}"))))
}
