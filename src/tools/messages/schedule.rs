use jiff::civil;
use serde_json::{Map, Value};

use super::audience::To;
use super::rule_words;
use super::scheduled::{Rule, require_plugin, timing};
use crate::clock;
use crate::domain::{Text, ToText, say};
use crate::nudges::require_granted;
use crate::plan::campaign::Wording;
use crate::plan::mail_rule::{AWAITS_APPROVAL, AWAITS_PAYMENT, MailRule, VALID_IF_PENDING};
use crate::toolkit::prelude::*;
use crate::tools::shared::words;

const USUAL_TIME: civil::Time = civil::time(10, 0, 0, 0);

/// Have pretix mail whoever has a ticket at a later time; in a series, once for each date. It cannot
/// pick orders or one date: send_announcement can. Or give switch_off alone.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// One line.
    #[schemars(length(max = 200))]
    subject: Option<String>,
    /// Text with pretix's {name} {event} {event_location} {code} {url}. No HTML or Markdown links.
    #[schemars(length(max = 5000))]
    message: Option<String>,
    /// At this time.
    send_at: Option<When>,
    /// Or so many days before the start.
    #[schemars(range(max = 365))]
    days_before: Option<u16>,
    /// Or after the end.
    #[schemars(range(max = 365))]
    days_after: Option<u16>,
    /// On that day. Default 10:00.
    time: Option<String>,
    /// Default buyers.
    to: Option<To>,
    /// Only these products.
    items: Option<Vec<Id>>,
    /// Default: paid, or valid while pending.
    status: Option<Vec<OrderStatus>>,
    /// Only those who were, or were not.
    checked_in: Option<bool>,
    /// The id of a scheduled mail to stop.
    switch_off: Option<Id>,
}

pub async fn plan(cx: Context, args: Args) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    if let Some(id) = args.switch_off {
        return switch_off(&cx, &event, id, &args).await;
    }
    require_granted(&cx.agent.limits, Channel::Email)?;
    require_plugin(&event)?;
    let required = |name| Problem::invalid(format!("{name}: is required, unless with switch_off."));
    let subject = args.subject.as_deref().ok_or_else(|| required("subject"))?;
    let message = args.message.as_deref().ok_or_else(|| required("message"))?;
    let given = words::wordings(&cx, &event, subject, message)?;
    let (wordings, in_our_terms): (Vec<_>, Vec<_>) =
        given.iter().map(rule_words::checked).collect::<Result<_>>()?;
    let rule = args.timing(&event)?;
    let when = timing(&rule, &event);
    let fields = Fields::new(&event.locale);
    let fields = with_words(fields, "subject", say!(subject), &wordings, |it| &it.subject);
    let fields = with_words(fields, "template", say!(message), &wordings, |it| &it.message);
    let fields = args.with_audience(with_timing(fields, &rule, &when), &event).await?;
    let (collection, subject) = (event.collection::<Rule>(), subject.trim());
    let step =
        Step::post(say!(schedule_a_mail), collection.clone(), fields.technical("enabled", true))?
            .witnessed_by(Probe::count(&collection))
            .reports(Verb::Created, Rule::NOUN, &["id", "enabled"]);
    let mut part = Part::new(&event, say!(schedule_mail_for, subject, when))
        .step(step)
        .note(say!(scheduled_mail_explained))
        .when(!event.live, |part| part.note(say!(scheduled_mail_needs_live_shop)))
        .when(event.has_subevents, |part| match rule.date_is_absolute {
            true => part.note(say!(scheduled_for_all_dates)),
            false => part.note(say!(scheduled_for_each_date)),
        })
        .when(!rule.date_is_absolute && !event.has_subevents, |part| {
            part.check(Check::fields(&event.details, &["date_from", "date_to"]))
        });
    part.control_page = Some(event.control_page("sendmail/rules"));
    words::noting_foreign_links(
        part,
        &in_our_terms,
        event.public_url.as_deref().unwrap_or_default(),
    )
}

async fn switch_off(cx: &Context, event: &Event, id: Id, args: &Args) -> Result<Part> {
    let others = [
        args.subject.is_some() || args.message.is_some() || !cx.extras.translations.is_empty(),
        args.send_at.is_some() || args.days_before.or(args.days_after).is_some(),
        args.time.is_some() || args.to.is_some() || args.checked_in.is_some(),
        args.items.is_some() || args.status.is_some(),
    ];
    if others.contains(&true) {
        return Err(Problem::invalid("switch_off: takes no other argument but the event.")
            .next("To change a scheduled mail, switch it off and schedule a new one."));
    }
    let rule = event.find::<Rule>(id).await?;
    let fields = Fields::new(&event.locale).changing(&rule.raw);
    let subject = rule.raw["subject"].as_object().map_or("", |texts| event.locale.pick(texts));
    let part = Part::update(event, &rule, fields.plain("enabled", say!(active), Some(false)))?;
    Ok(part.saying(say!(switch_scheduled_mail_off, subject)))
}

fn with_words<'a>(
    fields: Fields<'a>,
    key: &str,
    label: Text,
    wordings: &[Wording],
    text: fn(&Wording) -> &String,
) -> Fields<'a> {
    let entry = |words: &Wording| (words.language.clone(), Value::from(text(words).as_str()));
    let all: Map<String, Value> = wordings.iter().map(entry).collect();
    // The field is the same each time, and each language gets a row of its own.
    wordings.iter().fold(fields, |fields, words| {
        fields.put(key, label.noting(&words.language), all.clone(), text(words).clone())
    })
}

/// pretix refuses the fields of the other kind of timing.
fn with_timing<'a>(fields: Fields<'a>, rule: &MailRule, when: &Text) -> Fields<'a> {
    let fields = fields.technical("date_is_absolute", rule.date_is_absolute);
    match rule.send_date {
        Some(at) => fields.time("send_date", say!(mail_is_sent_at), Some(at)),
        None => fields
            .put("send_offset_days", say!(mail_is_sent_at), rule.send_offset_days, when)
            .technical("send_offset_time", rule.send_offset_time.map(|time| time.to_string()))
            .technical("offset_is_after", rule.offset_is_after)
            .technical("offset_to_event_end", rule.offset_to_event_end),
    }
}

impl Args {
    /// A rule that has only its timing.
    fn timing(&self, event: &Event) -> Result<MailRule> {
        let zone = &event.locale.zone;
        let time = self.time.as_deref().map_or(Ok(USUAL_TIME), |time| {
            civil::Time::strptime("%H:%M", time.trim())
                .map_err(|_| Problem::invalid("time: must be a time of day, such as 09:30."))
        })?;
        let rule = match (&self.send_at, self.days_before, self.days_after) {
            (Some(_), None, None) if self.time.is_some() => {
                return Err(Problem::invalid(
                    "time: is for days_before and days_after; put it in send_at.",
                ));
            }
            (Some(at), None, None) => MailRule {
                date_is_absolute: true,
                send_date: Some(at.on_day_at(zone, time).map_err(|it| it.at("send_at"))?),
                ..MailRule::default()
            },
            (None, Some(days), None) | (None, None, Some(days)) => MailRule {
                send_offset_days: Some(days.into()),
                send_offset_time: Some(time),
                offset_is_after: self.days_after.is_some(),
                offset_to_event_end: self.days_after.is_some(),
                ..MailRule::default()
            },
            _ => {
                return Err(Problem::invalid(
                    "Give send_at, days_before or days_after: one of the three.",
                ));
            }
        };
        let due =
            rule.due(&event.raw, zone).filter(|_| rule.date_is_absolute || !event.has_subevents);
        if let Some(past) = due.filter(|at| *at < clock::now().timestamp()) {
            let cause =
                format!("It would be due on {}, which has passed.", event.locale.time(past));
            return Err(
                Problem::invalid(cause).next("Choose a later time, or use send_announcement.")
            );
        }
        Ok(rule)
    }

    async fn with_audience<'a>(&self, fields: Fields<'a>, event: &Event) -> Result<Fields<'a>> {
        for (name, length) in [
            ("items", self.items.as_ref().map(Vec::len)),
            ("status", self.status.as_ref().map(Vec::len)),
        ] {
            if length == Some(0) {
                return Err(Problem::invalid(format!(
                    "{name}: is empty; fill it, or leave it out."
                )));
            }
        }
        let items = event.products(&fields.products("limit_products", &self.items)).await?;
        let to = self.to.unwrap_or(To::Buyers);
        let send_to = match to {
            To::Buyers => "orders",
            To::Attendees => "attendees",
            To::Both => "both",
        };
        let codes = |status: &OrderStatus| match status {
            OrderStatus::Pending => vec![VALID_IF_PENDING, AWAITS_PAYMENT, AWAITS_APPROVAL],
            other => vec![other.letter()],
        };
        let (mut statuses, shown) = match &self.status {
            Some(given) => (given.iter().flat_map(codes).collect(), show_list(given)),
            None => (vec![OrderStatus::Paid.letter(), VALID_IF_PENDING], say!(paid_or_valid)),
        };
        statuses.sort_unstable();
        statuses.dedup();
        let fields = fields
            .put("send_to", say!(mail_goes_to), send_to, to.to_text())
            .put("restrict_to_status", say!(status), statuses, shown)
            .technical("all_products", self.items.is_none())
            .references("limit_products", say!(products), self.items.clone(), &items);
        Ok(self.checked_in.into_iter().fold(fields, |fields, wanted| {
            let status = if wanted { "checked_in" } else { "no_checkin" };
            fields.put("checked_in_status", say!(checked_in), status, wanted.to_text())
        }))
    }
}
