//! Whether a code has more buyers than its usual share of the event's sales explains.
//! A pure function; `docs/velocity.md` has the reasoning and the measurements.

use std::collections::HashMap;
use std::ops::Range;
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
const LAUNCH_SHARE: f64 = 0.2;
const LAUNCH_BUYERS: f64 = 2.0;
/// The day-to-day variance of a share, relative to its square, until the code shows its own.
const USUAL_SPREAD: f64 = 0.04;
/// A shop's busiest hour has about three times the buyers of its average one.
const PEAK_HOURS_A_DAY: f64 = 8.0;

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
            Self::Day | Self::ThreeDays => 0.49,
        }
    }

    /// Leaves out the latest days, which a leak would already have raised.
    fn baseline(self, history_days: usize) -> Range<usize> {
        let start = if self == Self::ThreeDays { 3 } else { 2 };
        start..history_days.clamp(start, start + BASELINE_DAYS)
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
        let customary = baseline.clone().map(|day| self.most_orders[day]).max().unwrap_or(0);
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
        let baseline = span.baseline(self.days);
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
        let newness = (1.0 - days / WEEK).max(0.0);
        // Half a buyer, so that an old code which was never used still has a share.
        let seen = sum(&self.buyers, &baseline) + 0.5 * (1.0 - newness);
        let share = seen / (usual * days.max(1.0));

        let launch = newness * (LAUNCH_SHARE * exposure).max(LAUNCH_BUYERS * length);
        let unsure = 1.0 / (seen + newness * 4.0) + 1.0 / (exposure + usual);
        let own = self.spread(baseline, share) / f64::max(length, 1.0);
        Forecast { mean: (share * exposure).max(launch), spread: unsure + own }
    }

    /// How much the share varies from day to day, beyond chance.
    fn spread(&self, baseline: Range<usize>, share: f64) -> f64 {
        // As if some days had shown the usual spread.
        const USUAL_WEIGHT: f64 = 100.0;
        let (mut excess, mut weight) = (USUAL_SPREAD * USUAL_WEIGHT, USUAL_WEIGHT);
        for day in baseline {
            let expected = share * f64::from(self.others[day] + 1);
            // One earlier spike must not excuse the next.
            let found = f64::from(self.buyers[day]).min(3.0 * expected + 3.0);
            excess += (found - expected).powi(2) - expected * (1.0 + share);
            weight += expected.powi(2);
        }
        (excess / weight).max(USUAL_SPREAD)
    }
}

fn sum(daily: &[u32; DAYS], days: &Range<usize>) -> f64 {
    // An empty sum of floats would be minus zero.
    days.clone().fold(0.0, |sum, day| sum + f64::from(daily[day]))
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

    #[test]
    fn one_buyer_who_orders_again_and_again_is_an_anomaly_but_a_group_order_is_not() {
        let by_one = |tickets| Use { age: 2 * HOUR, buyer: 1, tickets };
        assert_eq!(judge(2, (0..5).map(|_| by_one(1)).collect(), 40, 40).repeats, (5, true));
        assert!(!judge(2, vec![by_one(30)], 40, 40).is_anomaly);
    }
}
