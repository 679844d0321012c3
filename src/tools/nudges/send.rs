use jiff::Timestamp;

use super::criteria::{MOST_RECIPIENTS, Selection, Target};
use super::{summary, words};
use crate::clock::{self, DAY, Millis};
use crate::domain::say;
use crate::nudges::Audience;
use crate::plan::campaign::{Campaign, Discount, Omission, Terms};
use crate::shop::{Grant, Room};
use crate::toolkit::prelude::*;
use crate::tools::shared::words::wordings;

const USUAL_STANDING_CAP: u32 = 1000;
const USUAL_VOUCHER_DAYS: u8 = 14;

/// Send one message to each buyer who meets a trigger, without seeing who they are. Consent, opt-outs,
/// frequency caps and the trigger are checked again before each send. Follow it with get_nudge_report.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    target: Target,
    /// In fallback order.
    #[schemars(length(min = 1, max = 3))]
    channels: Vec<Channel>,
    /// Of the email; the title of a push.
    #[schemars(length(max = 200))]
    subject: String,
    /// Plain text with {name} {event} {date} {order_code} {order_url} {voucher_code} {voucher_url} {shop_url},
    /// none inside a URL.
    #[schemars(length(max = 5000))]
    message: String,
    /// A voucher for one ticket each. For order_expired, no_show, lapsed_buyer.
    #[schemars(range(min = 1, max = 100))]
    discount_incentive_pct: Option<u8>,
    /// Default 14.
    #[schemars(range(min = 1, max = 180))]
    discount_valid_days: Option<u8>,
    /// Share that gets nothing, to measure lift.
    #[schemars(range(max = 50))]
    holdout_pct: Option<u8>,
    /// Makes it a standing rule until then.
    repeat_until: Option<When>,
    /// A standing rule's default is 1000.
    #[schemars(range(min = 1, max = 50_000))]
    max_recipients: Option<u32>,
}

pub async fn plan(cx: Context, args: Args) -> Result<Plan> {
    let (trigger, percent) = (args.target.trigger_event, args.discount_incentive_pct);
    if percent.is_some() && trigger.is_service() {
        return Err(Problem::invalid(format!(
            "discount_incentive_pct: a voucher applies only to a new order, and {trigger} leads \
             to none."
        )));
    }
    if percent.is_none() && args.discount_valid_days.is_some() {
        return Err(Problem::invalid("discount_valid_days: needs discount_incentive_pct."));
    }
    let selection = args.target.resolve(&cx, args.channels).await?;
    let event = &selection.event;
    let wordings = wordings(&cx, event, &args.subject, &args.message)?;
    wordings.iter().try_for_each(|wording| words::check(wording, trigger, percent.is_some()))?;
    let repeat_until = args.repeat_until.map(|until| end_of_rule(event, &until)).transpose()?;
    require_ready(&selection, percent.is_some())?;

    let cap = args.max_recipients.unwrap_or(if repeat_until.is_some() {
        USUAL_STANDING_CAP
    } else {
        MOST_RECIPIENTS
    });

    let mut terms = Terms {
        criteria: selection.criteria.clone(),
        wordings,
        shop_url: event.public_url.clone().unwrap_or_default(),
        discount: None,
        holdout_pct: args.holdout_pct.unwrap_or(0),
        repeat_until,
        most_recipients: cap,
        effects: None,
        sample_date: None,
    };
    for wording in &terms.wordings {
        let fit = cx.services.nudges.require_fit(&terms, wording);
        fit.map_err(|problem| problem.at(format_args!("message ({})", wording.language)))?;
    }
    let audience = selection.audience(&cx, cap, repeat_until.is_some()).await?;
    if terms.wordings.iter().any(words::names_date) {
        terms.sample_date = Some(selection.first_date(&cx, &audience).await?.timestamp());
    }
    if repeat_until.is_none() {
        terms.most_recipients = headcount(&cx, &audience)?;
    }
    let mut part = summary::part(&cx, &selection, &terms, &audience)?;
    if let Some(percent) = percent {
        let valid_days = args.discount_valid_days.unwrap_or(USUAL_VOUCHER_DAYS);
        let (priced, discount) = with_discount(event, part, percent, valid_days).await?;
        (part, terms.discount) = (priced, Some(discount));
    }
    terms.effects = Some(part.effects.clone());
    let Audience { members, left_out, omitted, .. } = audience;
    Ok(Plan::from(part).starting(Campaign { terms, members, left_out, omitted }))
}

fn end_of_rule(event: &Event, until: &When) -> Result<Timestamp> {
    let end = until.end(&event.locale.zone).map_err(|problem| problem.at("repeat_until"))?;
    let is_sound = (clock::now()..clock::now().plus(366 * DAY)).contains(&Millis::from(end));
    is_sound
        .then_some(end)
        .ok_or_else(|| Problem::invalid("repeat_until: must be within the next year."))
}

fn require_ready(
    Selection { reading, criteria, .. }: &Selection,
    has_discount: bool,
) -> Result<()> {
    if let Some(warning) = &reading.freshness.warning {
        return Err(Problem::new(
            Code::PretixUnavailable,
            format!("The audience cannot be told yet. {warning}"),
        ));
    }
    if criteria.trigger.invites(has_discount) && reading.event.ends_at < clock::now() {
        return Err(Problem::conflict("The event is over, so nobody can order for it.")
            .next("To invite its buyers to a coming event, use lapsed_buyer on that event."));
    }
    Ok(())
}

fn headcount(cx: &Context, audience: &Audience) -> Result<u32> {
    if !audience.members.is_empty() {
        return u32::try_from(audience.members.len()).map_err(Problem::internal);
    }
    let reasons =
        Vec::from_iter(audience.left_out.iter().map(|(why, count)| format!("{count} {why}")));
    let cause = match reasons.is_empty() {
        true => "Nobody meets the trigger now.".to_owned(),
        false => format!("Nobody would get it. Left out: {}.", reasons.join(", ")),
    };
    let gap =
        summary::consent_gap(cx).filter(|_| audience.left_out.contains_key(&Omission::NoConsent));
    Err(Problem::conflict(cause).next(
        gap.map_or("Widen it, or make it a standing rule with repeat_until.".to_owned(), |gap| {
            gap.to_string()
        }),
    ))
}

async fn with_discount(
    event: &Event,
    part: Part,
    percent: u8,
    valid_days: u8,
) -> Result<(Part, Discount)> {
    let shop = Shop::gather(event, Dates::All).await?;
    let grant = Grant::percent_off(percent, part.effects.nudges.into());
    let (voucher, budget) =
        (shop.voucher(&Room::default(), &grant), shop.greatest_listed_saving(&grant));
    if !budget.is_positive() {
        return Err(Problem::conflict("discount_incentive_pct: no product has a price to lower."));
    }
    let terms = say!(
        nudge_voucher_terms,
        percent,
        most = event.locale.money(voucher.saving),
        count = valid_days
    );
    let part = part.fact(say!(voucher), terms).check(prices_check(&shop));
    let after = State { vouchers: vec![voucher], ..State::default() };
    Ok((part.leading_to(&after), Discount { percent, valid_days, budget }))
}
