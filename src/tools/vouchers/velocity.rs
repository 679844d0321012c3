use std::time::Duration;

use crate::clock::{self, Millis};
use crate::domain::say;
use crate::mirror::{Freshness, Reading};
use crate::toolkit::prelude::*;
use crate::tools::shared::reports::About;
use crate::velocity::detector::{Risk, Window};
use crate::velocity::{Assessment, Scan, Subject, alerts};

/// A mirror that lags by more cannot vouch for "low".
const LAG: Duration = Duration::from_secs(600);
const UNKNOWN: &str = "The orders up to that moment are not all mirrored, so there is no verdict.";

/// Check whether one voucher is being redeemed suspiciously fast, from real orders. velocity_ratio is
/// the last 24 hours' redemptions ÷ max(1, daily average). {thresholds} Stop it with disable_voucher.
#[derive(Deserialize, JsonSchema)]
pub struct CheckArgs {
    event: EventSlug,
    /// The whole code; or give voucher_id.
    #[schemars(length(max = 255))]
    code: Option<Personal>,
    /// Its id.
    voucher_id: Option<Id>,
    /// Judge a past moment instead of now.
    at: Option<When>,
}

/// Find every voucher, and every tagged batch of single-use codes, whose redemptions spike, as after a
/// leak; the worst first. {thresholds} An empty list clears nothing unless `conclusive`.
#[derive(Deserialize, JsonSchema)]
pub struct DetectArgs {
    event: EventSlug,
    /// Judge a past moment instead of now.
    at: Option<When>,
}

#[derive(Serialize, JsonSchema)]
pub struct Finding {
    voucher_id: Option<Id>,
    tag: Option<String>,
    /// Give it to disable_voucher with the tag, to spare the tag's other vouchers.
    up_to_uses: Option<u32>,
    anomaly_detected: bool,
    risk_level: Risk,
    velocity_ratio: f64,
    reason: String,
    redemptions_24h: u32,
    baseline_daily_average: f64,
    baseline_days: usize,
    most_orders_by_one_buyer_24h: u32,
    windows: Vec<Window>,
    redemptions_total: u32,
    discount_given: Money,
    uses_left: i64,
    /// The uses left, at the average discount so far.
    discount_at_risk: Option<Money>,
    /// An operator has called the spike planned.
    muted_until: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    #[serde(flatten)]
    finding: Finding,
    #[serde(flatten)]
    about: About,
}

#[derive(Serialize, JsonSchema)]
pub struct Head {
    #[serde(flatten)]
    about: About,
    /// False if the mirror lacks orders up to that moment.
    conclusive: bool,
    tags: Vec<Finding>,
}

pub async fn check(cx: Context, args: CheckArgs) -> Result<Checked> {
    if args.code.is_none() && args.voucher_id.is_none() {
        return Err(Problem::invalid("Give `code` or `voucher_id`."));
    }
    let reading = cx.mirrored(&args.event, false).await?;
    let id = identify(&cx, &reading, &args).await?;
    let at = moment(&reading, args.at)?;
    let scan = Scan::new(cx.store().db(), &reading.event, at, cx.services.thresholds).await?;
    let finding = finding(&cx, &reading, at, scan.assess(Subject::Voucher(id)).await?).await?;
    Ok(Checked { finding, about: About::from(&reading) })
}

pub async fn detect(cx: Context, args: DetectArgs) -> Result<(Head, Rows<Finding>)> {
    const MOST_TAGS: usize = 20;
    let reading = cx.mirrored(&args.event, false).await?;
    let at = moment(&reading, args.at)?;
    let mut findings = Vec::new();
    if reading.freshness.complete {
        let scan = Scan::new(cx.store().db(), &reading.event, at, cx.services.thresholds).await?;
        for spike in scan.spikes().await? {
            findings.push(finding(&cx, &reading, at, spike).await?);
        }
    }
    let tags = findings.extract_if(.., |one| one.voucher_id.is_none()).collect::<Vec<_>>();
    let tags = tags.into_iter().take(MOST_TAGS).collect();
    let head = Head { about: About::from(&reading), conclusive: covers(&reading, at), tags };
    Ok((head, cx.slice(findings)))
}

/// Also brings the voucher's limits in the mirror up to date.
async fn identify(cx: &Context, reading: &Reading, args: &CheckArgs) -> Result<Id> {
    // With pretix down, the mirror can still speak of a voucher that it knows.
    if let (false, None, Some(id)) = (reading.freshness.current, &args.code, args.voucher_id)
        && cx.services.mirror.holds_voucher(&reading.event, id).await?
    {
        return Ok(id);
    }
    let event = cx.event(&args.event).await?;
    let voucher = match (
        cx.search(&event, say!(by_voucher_code), args.code.as_ref()).await?,
        args.voucher_id,
    ) {
        (Some(code), id) => {
            let listing = event.collection::<Voucher>().with("code", code.text().to_uppercase());
            let found = event.all_in::<Voucher>(&listing).await?.pop();
            let found = found.ok_or_else(|| event.lacks::<Voucher>("with that code"))?;
            if id.is_some_and(|id| id != found.terms.id) {
                return Err(Problem::invalid("`code` and `voucher_id` name different vouchers."));
            }
            found
        }
        (None, Some(id)) => event.find::<Voucher>(id).await?,
        (None, None) => return Err(Problem::invalid("code: is empty.")),
    };
    cx.services.mirror.learn_voucher(&reading.event, &voucher.raw).await?;
    Ok(voucher.terms.id)
}

fn moment(reading: &Reading, at: Option<When>) -> Result<Millis> {
    let (Some(when), now) = (at, clock::now()) else { return Ok(clock::now()) };
    let zone = reading.event.zone();
    if Millis::from(when.start(&zone).map_err(|problem| problem.at("at"))?) > now.plus(LAG) {
        return Err(Problem::invalid("at: is in the future."));
    }
    Ok(now.min(when.end(&zone)?.into()))
}

fn covers(
    Reading { freshness: Freshness { complete, .. }, as_of, .. }: &Reading,
    at: Millis,
) -> bool {
    *complete && as_of.is_some_and(|as_of| at.since(as_of) < LAG)
}

async fn finding(cx: &Context, reading: &Reading, at: Millis, one: Assessment) -> Result<Finding> {
    let alert = alerts::latest(cx.store().db(), &reading.event.slug, &one.subject).await?;
    let is_known = covers(reading, at) || reading.freshness.complete && one.verdict.is_anomaly;
    let reason = if is_known { one.reason().to_string() } else { UNKNOWN.to_owned() };
    let Assessment { subject, verdict, stakes, .. } = one;
    let short = |number: f64| (number * 100.0).round() / 100.0;
    let windows = verdict.windows.map(|window| Window {
        expected_buyers: short(window.expected_buyers),
        p_value: format!("{:.1e}", window.p_value).parse().unwrap_or(window.p_value),
        ..window
    });
    Ok(Finding {
        voucher_id: subject.voucher(),
        tag: subject.tag().map(str::to_owned),
        up_to_uses: subject.most_uses(&cx.services.thresholds),
        anomaly_detected: is_known && verdict.is_anomaly,
        risk_level: if is_known { verdict.risk } else { Risk::Unknown },
        velocity_ratio: short(verdict.ratio),
        reason,
        redemptions_24h: verdict.redemptions,
        baseline_daily_average: short(verdict.daily_average),
        baseline_days: verdict.baseline_days,
        most_orders_by_one_buyer_24h: verdict.repeats.0,
        windows: windows.into(),
        redemptions_total: stakes.redemptions,
        discount_given: stakes.given,
        uses_left: stakes.uses_left,
        discount_at_risk: stakes.at_risk,
        muted_until: alert.and_then(|alert| alert.muted_until()).map(Millis::rfc3339),
    })
}
