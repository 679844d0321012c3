//! Whether a code has more buyers than its usual share of the event's sales explains.
//! A pure function; `docs/velocity.md` has the reasoning and the measurements.

use std::collections::HashMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use statrs::function::beta::checked_beta_reg;

use crate::clock::{DAY, HOUR};
pub use crate::config::Thresholds;

const BASELINE_DAYS: usize = 28;
/// The longest window, and its baseline.
pub const DAYS: usize = 3 + BASELINE_DAYS;
/// A code is new for this many days of baseline.
const WEEK: f64 = 7.0;
/// What a brand-new code may have without being remarkable: a share of the others, and a floor.
const LAUNCH_SHARE: f64 = 0.25;
const LAUNCH_BUYERS: f64 = 2.0;
/// The day-to-day variance of a share, relative to its square, until the code shows its own.
const USUAL_SPREAD: f64 = 0.04;
/// A shop's busiest hour has about three times the buyers of its average one.
const PEAK_HOURS_A_DAY: f64 = 8.0;
/// A code whose first use comes within so many days was made ahead of its launch.
const LEAD_DAYS: usize = 14;
/// Days without a use are a pause between campaigns if they lack so many buyers.
const PAUSE_BUYERS: f64 = 8.0;
/// Fewer days than this show neither a campaign nor a pause.
const SHORTEST_RUN_DAYS: usize = 4;
/// A weekday's peak is believed as if this many more buyers had shown none.
const WEEKDAY_DOUBT: f64 = 6.0;
/// A code's first days are busier than it will stay.
const LAUNCH_DAYS: usize = 2;
/// The launch and the weekday, which the forecast allows for, explain most of the spread.
const UNEXPLAINED: f64 = 1.0 / 3.0;

/// One order that used the code.
pub struct Use {
    pub age: Duration,
    pub buyer: i64,
    pub tickets: u32,
}

/// The event's distinct buyers, the code's among them. Day 0 is the last 24 hours.
pub struct Traffic {
    pub daily: [u32; DAYS],
    pub last_hour: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    Hour,
    Day,
    ThreeDays,
}

impl Span {
    /// Its part of the p-value. An hour comes round most often, so it gets the least.
    fn weight(self) -> f64 {
        match self {
            Self::Hour => 0.02,
            Self::Day => 0.3,
            Self::ThreeDays => 0.68,
        }
    }

    /// Leaves out the latest days, which a leak would already have raised.
    fn baseline(self, history_days: usize) -> Vec<usize> {
        let start = if self == Self::ThreeDays { 3 } else { 2 };
        (start..history_days.clamp(start, start + BASELINE_DAYS)).collect()
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Window {
    pub window: Span,
    pub buyers: u32,
    pub other_buyers: u32,
    pub expected_buyers: f64,
    /// The chance of so many buyers or more.
    pub p_value: f64,
    pub alarm: bool,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Risk {
    Unknown,
    Low,
    Medium,
    High,
}

pub struct Verdict {
    pub is_anomaly: bool,
    pub risk: Risk,
    pub ratio: f64,
    pub redemptions: u32,
    pub daily_average: f64,
    pub baseline_days: usize,
    pub windows: [Window; 3],
    /// The most orders by one buyer in the last day, and whether that alone is an anomaly.
    pub repeats: (u32, bool),
}

/// A code's uses by day, beside the event's other buyers.
pub struct History {
    pub buyers: [u32; DAYS],
    others: [u32; DAYS],
    tickets: [u32; DAYS],
    most_orders: [u32; DAYS],
    /// Of the code and of the others.
    last_hour: (u32, u32),
    three_days: u32,
    /// On how many days the code existed and the event sold.
    days: usize,
    thresholds: Thresholds,
}

/// A negative binomial: a Poisson count whose rate is uncertain by `spread`.
struct Forecast {
    mean: f64,
    spread: f64,
}

impl Forecast {
    fn chance_of(&self, at_least: u32) -> f64 {
        let size = 1.0 / self.spread;
        checked_beta_reg(at_least.into(), size, self.mean / (self.mean + size)).unwrap_or(1.0)
    }
}

impl History {
    pub fn new(uses: &[Use], traffic: &Traffic, age: Duration, thresholds: Thresholds) -> Self {
        let (mut buyers, mut tickets, mut most_orders) = ([0; DAYS], [0; DAYS], [0; DAYS]);
        let (mut orders, mut latest) = (HashMap::new(), HashMap::new());
        for one in uses {
            let day = (one.age.as_secs() / DAY.as_secs()) as usize;
            if day < DAYS {
                let count = orders.entry((day, one.buyer)).or_insert(0);
                *count += 1;
                buyers[day] += u32::from(*count == 1);
                tickets[day] += one.tickets;
                most_orders[day] = most_orders[day].max(*count);
                let youngest = latest.entry(one.buyer).or_insert(one.age);
                *youngest = one.age.min(*youngest);
            }
        }
        let within = |span| latest.values().filter(|age| **age < span).count() as u32;
        Self {
            others: std::array::from_fn(|day| traffic.daily[day].saturating_sub(buyers[day])),
            last_hour: (within(HOUR), traffic.last_hour.saturating_sub(within(HOUR))),
            three_days: within(3 * DAY),
            days: age.as_secs().div_ceil(DAY.as_secs()) as usize,
            buyers,
            tickets,
            most_orders,
            thresholds,
        }
    }

    pub fn verdict(&self) -> Verdict {
        let (baseline, limits) = (Span::Day.baseline(self.days), &self.thresholds);
        let daily_average = sum(&self.tickets, &baseline) / baseline.len().max(1) as f64;
        let ratio = f64::from(self.tickets[0]) / daily_average.max(1.0);
        let windows = [
            self.window(Span::Hour, self.last_hour),
            self.window(Span::Day, (self.buyers[0], self.others[0])),
            self.window(Span::ThreeDays, (self.three_days, self.others[..3].iter().sum())),
        ];
        // A box office or a travel agent may do so every day.
        let customary = baseline.iter().map(|day| self.most_orders[*day]).max().unwrap_or(0);
        let repeats = self.most_orders[0];
        let is_repeating = repeats >= limits.repeat_orders
            && f64::from(repeats) >= limits.min_factor * f64::from(customary);
        let is_anomaly = is_repeating || windows.iter().any(|window| window.alarm);
        Verdict {
            risk: if is_anomaly && ratio > limits.high_ratio {
                Risk::High
            } else if is_anomaly || ratio > limits.medium_ratio {
                Risk::Medium
            } else {
                Risk::Low
            },
            is_anomaly,
            ratio,
            redemptions: self.tickets[0],
            daily_average,
            baseline_days: baseline.len(),
            windows,
            repeats: (repeats, is_repeating),
        }
    }

    /// The most buyers that would raise no alarm on that day.
    pub fn band(&self, day: usize) -> u32 {
        let others = self.others.get(day).copied().unwrap_or(0);
        let (mut quiet, mut alarming) = (0, 1 << 24);
        while alarming - quiet > 1 {
            let middle = u32::midpoint(quiet, alarming);
            *if self.window(Span::Day, (middle, others)).alarm {
                &mut alarming
            } else {
                &mut quiet
            } = middle;
        }
        quiet
    }

    fn window(&self, window: Span, (buyers, other_buyers): (u32, u32)) -> Window {
        let (forecast, limits) = (self.forecast(window, other_buyers), &self.thresholds);
        let p_value = forecast.chance_of(buyers);
        let alarm = buyers >= limits.min_buyers
            && f64::from(buyers) >= limits.min_factor * forecast.mean
            && p_value < limits.p_value * window.weight();
        Window { window, buyers, other_buyers, expected_buyers: forecast.mean, p_value, alarm }
    }

    fn forecast(&self, span: Span, other_buyers: u32) -> Forecast {
        let since_launch = span.baseline(self.days_since_launch());
        let newness = (1.0 - since_launch.len() as f64 / WEEK).max(0.0);
        let baseline = self.without_pause(self.without_launch(since_launch));
        let days = baseline.len() as f64;
        let length = match span {
            Span::Hour => 1.0 / PEAK_HOURS_A_DAY,
            Span::Day => 1.0,
            Span::ThreeDays => 3.0,
        };
        // One more a day, so that a code which has the event to itself is judged by its own rate.
        let usual = sum(&self.others, &baseline) / days.max(1.0) + 1.0;
        // A slow day for the shop is no reason to expect less of the code.
        let exposure = (f64::from(other_buyers) + length).max(usual * length);
        // Half a buyer, so that an old code which was never used still has a share.
        let seen = sum(&self.buyers, &baseline) + 0.5 * (1.0 - newness);
        let share = seen / (usual * days.max(1.0));

        let launch = newness * (LAUNCH_SHARE * exposure).max(LAUNCH_BUYERS * length);
        let unsure = 1.0 / (seen + newness * 4.0) + 1.0 / (exposure + usual);
        let own = self.spread(&baseline, share) * f64::min(UNEXPLAINED / length, 1.0);
        let peak = self.weekly_peak(&baseline, share, length);
        Forecast { mean: (share * peak * exposure).max(launch), spread: unsure + own }
    }

    /// A code that has lain unused for long has no launch: its first buyers may come from a leak.
    fn days_since_launch(&self) -> usize {
        let in_use = self.buyers.iter().rposition(|buyers| *buyers > 0).map(|first| first + 1);
        let is_launch = |days: &usize| *days < self.days && self.days - days <= LEAD_DAYS;
        in_use.filter(is_launch).unwrap_or(self.days)
    }

    /// Unless too few days would be left.
    fn without_launch(&self, mut baseline: Vec<usize>) -> Vec<usize> {
        if self.days_since_launch() <= DAYS {
            baseline.truncate(baseline.len().saturating_sub(LAUNCH_DAYS).max(SHORTEST_RUN_DAYS));
        }
        baseline
    }

    /// A code that comes back is expected to do as it did while it ran.
    fn without_pause(&self, baseline: Vec<usize>) -> Vec<usize> {
        let is_unused = |day: &usize| self.buyers[*day] == 0;
        let runs = baseline.chunk_by(|a, b| is_unused(a) && is_unused(b));
        let pause = runs.max_by_key(|run| run.len()).unwrap_or_default();
        let rest = Vec::from_iter(baseline.iter().copied().filter(|day| !pause.contains(day)));
        let lacking =
            sum(&self.buyers, &rest) * self.exposure(pause) / self.exposure(&rest).max(1.0);
        // A day or two of heavy use is an earlier spike, and no campaign.
        let has_run = rest.iter().filter(|day| !is_unused(day)).count() >= SHORTEST_RUN_DAYS;
        let is_pause = has_run && pause.len() >= SHORTEST_RUN_DAYS && lacking >= PAUSE_BUYERS;
        if is_pause { rest } else { baseline }
    }

    /// By how much the share was higher on the window's weekdays, as after a weekly newsletter.
    fn weekly_peak(&self, baseline: &[usize], share: f64, length: f64) -> f64 {
        let same =
            Vec::from_iter(baseline.iter().copied().filter(|day| ((day % 7) as f64) < length));
        let found: f64 = same.iter().map(|day| self.tamed(*day, share)).sum();
        ((found + WEEKDAY_DOUBT) / (share * self.exposure(&same) + WEEKDAY_DOUBT)).max(1.0)
    }

    fn exposure(&self, days: &[usize]) -> f64 {
        sum(&self.others, days) + days.len() as f64
    }

    /// That day's buyers, up to a limit: one earlier spike must not excuse the next.
    fn tamed(&self, day: usize, share: f64) -> f64 {
        f64::from(self.buyers[day]).min(3.0 * share * self.exposure(&[day]) + 3.0)
    }

    /// How much the share varies from day to day, beyond chance.
    fn spread(&self, baseline: &[usize], share: f64) -> f64 {
        // As if some days had shown the usual spread.
        const USUAL_WEIGHT: f64 = 100.0;
        let (mut excess, mut weight) = (USUAL_SPREAD * USUAL_WEIGHT, USUAL_WEIGHT);
        for &day in baseline {
            let (expected, found) = (share * self.exposure(&[day]), self.tamed(day, share));
            excess += (found - expected).powi(2) - expected * (1.0 + share);
            weight += expected.powi(2);
        }
        (excess / weight).max(USUAL_SPREAD)
    }
}

fn sum(daily: &[u32; DAYS], days: &[usize]) -> f64 {
    // An empty sum of floats would be minus zero.
    days.iter().fold(0.0, |sum, day| sum + f64::from(daily[*day]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `daily` buyers on each earlier day and `today` in the last one, among 40 others a day.
    fn judge(daily: u32, today: Vec<Use>, others_today: u32, age_days: u32) -> Verdict {
        let mut traffic = Traffic { daily: [40 + daily; DAYS], last_hour: 0 };
        traffic.daily[0] = others_today + today.len() as u32;
        let earlier = (1..age_days).flat_map(|day| buyers(daily, DAY * day + HOUR));
        let uses: Vec<Use> = earlier.chain(today).collect();
        History::new(&uses, &traffic, DAY * age_days, Thresholds::default()).verdict()
    }

    fn buyers(count: u32, age: Duration) -> Vec<Use> {
        let buyer = |number| age.as_secs().cast_signed() * 1000 + i64::from(number);
        (0..count).map(|number| Use { age, buyer: buyer(number), tickets: 1 }).collect()
    }

    fn alarms(verdict: &Verdict) -> Vec<Span> {
        verdict.windows.iter().filter(|one| one.alarm).map(|one| one.window).collect()
    }

    #[test]
    fn the_tail_is_that_of_a_negative_binomial() {
        // With size 1 it is geometric: (mean ÷ (mean + 1)) to the power of k.
        let forecast = Forecast { mean: 3.0, spread: 1.0 };
        assert!((forecast.chance_of(5) - 0.75_f64.powi(5)).abs() < 1e-12);
        assert_eq!(forecast.chance_of(0), 1.0);
    }

    #[test]
    fn a_rush_explains_a_rise_and_an_ordinary_day_does_not() {
        let in_a_rush = judge(2, buyers(16, 5 * HOUR), 320, 40);
        assert_eq!(
            (in_a_rush.ratio, in_a_rush.is_anomaly, in_a_rush.risk),
            (8.0, false, Risk::Medium)
        );
        assert_eq!(judge(2, buyers(16, 5 * HOUR), 40, 40).risk, Risk::High);
    }

    #[test]
    fn a_burst_shows_within_the_hour() {
        assert_eq!(alarms(&judge(10, buyers(12, HOUR / 2), 40, 40)), [Span::Hour]);
    }

    #[test]
    fn a_new_code_may_have_a_launch_but_not_a_flood() {
        assert!(!judge(0, buyers(10, 5 * HOUR), 40, 1).is_anomaly);
        assert!(judge(0, buyers(10, 5 * HOUR), 40, 40).is_anomaly);
        assert!(judge(0, buyers(40, 5 * HOUR), 40, 1).is_anomaly);
    }

    /// So many buyers on each day, of which 0 is the last, among 100 others a day.
    fn judge_series(age_days: u32, on_day: impl Fn(usize) -> u32) -> bool {
        let traffic = Traffic { daily: std::array::from_fn(|day| 100 + on_day(day)), last_hour: 0 };
        let uses = (0..DAYS).flat_map(|day| buyers(on_day(day), DAY * day as u32 + 5 * HOUR));
        let (uses, age) = (Vec::from_iter(uses), DAY * age_days);
        History::new(&uses, &traffic, age, Thresholds::default()).verdict().is_anomaly
    }

    #[test]
    fn a_weekly_peak_is_usual_only_on_its_weekday() {
        let weekly = |day: usize| if day.is_multiple_of(7) { 32 } else { 10 };
        assert!(!judge_series(90, weekly));
        assert!(judge_series(90, |day| if day == 0 { 36 } else { weekly(day + 3) }));
    }

    #[test]
    fn a_code_may_come_back_from_a_pause_at_its_old_level() {
        let after_pause = |today| {
            move |day: usize| match day {
                0 => today,
                1..20 => 0,
                _ => 15,
            }
        };
        assert!(!judge_series(90, after_pause(18)));
        assert!(judge_series(90, after_pause(60)));
    }

    #[test]
    fn a_code_that_was_made_ahead_is_launched_by_its_first_use() {
        let first_day = |day: usize| if day == 0 { 20 } else { 0 };
        assert!(!judge_series(10, first_day));
        assert!(judge_series(30, first_day));
    }

    #[test]
    fn one_buyer_who_orders_again_and_again_is_an_anomaly_but_a_group_order_is_not() {
        let by_one = |tickets| Use { age: 2 * HOUR, buyer: 1, tickets };
        assert_eq!(judge(2, (0..5).map(|_| by_one(1)).collect(), 40, 40).repeats, (5, true));
        assert!(!judge(2, vec![by_one(30)], 40, 40).is_anomaly);
    }
}
