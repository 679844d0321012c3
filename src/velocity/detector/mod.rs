//! Whether a code has more buyers than its usual share of the event's sales explains.
//! A pure function; `docs/velocity.md` has the reasoning and the measurements.

mod forecast;

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use self::forecast::Forecast;
use crate::clock::{DAY, HOUR};
pub use crate::config::Thresholds;

const BASELINE_DAYS: usize = 28;
/// The longest window, and its baseline.
pub const DAYS: usize = 3 + BASELINE_DAYS;
/// The daily average leaves out the latest days, which a leak would already have raised.
const LATEST_DAYS: usize = 2;
/// The p-value is halved at so many expected buyers a day. A busy code's leak stands out anyway.
const BUSY_BUYERS: f64 = 12.0;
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
    /// The windows overlap and mostly err together, so the parts may add up to more than 1.
    fn weight(self) -> f64 {
        match self {
            Self::Hour => 0.02,
            Self::Day => 0.6,
            Self::ThreeDays => 1.0,
        }
    }

    /// How many days' worth of buyers it may hold.
    fn length(self) -> f64 {
        if self == Self::Hour { 1.0 / PEAK_HOURS_A_DAY } else { self.days() as f64 }
    }

    /// How many days it touches.
    fn days(self) -> usize {
        if self == Self::ThreeDays { 3 } else { 1 }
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
            days: age.as_secs().div_ceil(DAY.as_secs()).max(1) as usize,
            buyers,
            tickets,
            most_orders,
            thresholds,
        }
    }

    pub fn verdict(&self) -> Verdict {
        let (baseline, limits) = (self.baseline(LATEST_DAYS), &self.thresholds);
        let daily_average = sum(&self.tickets, &baseline) / baseline.len().max(1) as f64;
        let ratio = f64::from(self.tickets[0]) / daily_average.max(1.0);
        let windows = [
            (Span::Hour, self.last_hour),
            (Span::Day, (self.buyers[0], self.others[0])),
            (Span::ThreeDays, (self.three_days, self.others[..3].iter().sum())),
        ];
        let windows = windows.map(|(span, (buyers, others))| {
            self.window(span, buyers, others, &Forecast::new(self, span, others))
        });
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
        let forecast = Forecast::new(self, Span::Day, others);
        let (mut quiet, mut alarming) = (0, 1 << 24);
        while alarming - quiet > 1 {
            let middle = u32::midpoint(quiet, alarming);
            *if self.window(Span::Day, middle, others, &forecast).alarm {
                &mut alarming
            } else {
                &mut quiet
            } = middle;
        }
        quiet
    }

    fn window(&self, window: Span, buyers: u32, other_buyers: u32, forecast: &Forecast) -> Window {
        let (p_value, limits) = (forecast.chance_of(buyers), &self.thresholds);
        let strictness = 1.0 + forecast.mean / window.days() as f64 / BUSY_BUYERS;
        let alarm = buyers >= limits.min_buyers
            && f64::from(buyers) >= limits.min_factor * forecast.mean
            && p_value < limits.p_value * window.weight() / strictness;
        Window { window, buyers, other_buyers, expected_buyers: forecast.mean, p_value, alarm }
    }

    /// The days to learn from, without so many of the latest.
    fn baseline(&self, latest: usize) -> Range<usize> {
        latest..self.days.clamp(latest, latest + BASELINE_DAYS)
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

    /// The code's buyers and the others on each day, of which 0 is the last.
    fn series(
        age_days: u32,
        code: impl Fn(usize) -> u32,
        others: impl Fn(usize) -> u32,
    ) -> History {
        let daily = std::array::from_fn(|day| code(day) + others(day));
        let uses = (0..DAYS).flat_map(|day| buyers(code(day), DAY * day as u32 + 5 * HOUR));
        let (uses, traffic) = (Vec::from_iter(uses), Traffic { daily, last_hour: 0 });
        History::new(&uses, &traffic, DAY * age_days, Thresholds::default())
    }

    /// With `latest` buyers on the last days, `earlier` before them, and 200 others a day.
    fn is_anomaly(age_days: u32, latest: &[u32], earlier: impl Fn(usize) -> u32) -> bool {
        let code = |day: usize| latest.get(day).copied().unwrap_or_else(|| earlier(day));
        series(age_days, code, |_| 200).verdict().is_anomaly
    }

    #[test]
    fn a_weekly_peak_is_usual_only_on_its_weekday() {
        let peak_on = |weekday| move |day: usize| if day % 7 == weekday { 30 } else { 10 };
        assert!(!is_anomaly(90, &[45], peak_on(0)));
        assert!(is_anomaly(90, &[45], peak_on(3)));
    }

    #[test]
    fn a_code_may_come_back_from_a_pause_but_not_with_a_flood() {
        let paused = |day| if day < 22 { 0 } else { 10 };
        assert!(!is_anomaly(90, &[18, 20, 22], paused));
        assert!(is_anomaly(90, &[150], paused));
    }

    #[test]
    fn an_earlier_spike_is_no_campaign_to_come_back_to() {
        assert!(is_anomaly(90, &[20], |day| if day == 20 { 20 } else { 0 }));
    }

    #[test]
    fn a_code_that_was_made_ahead_is_launched_by_its_first_use() {
        assert!(!is_anomaly(12, &[20, 25], |_| 0));
        assert!(is_anomaly(25, &[20, 25], |_| 0));
    }

    #[test]
    fn a_first_day_of_a_few_hours_is_no_yardstick() {
        assert!(!is_anomaly(4, &[40, 45, 50, 1], |_| 0));
    }

    #[test]
    fn a_strong_launch_does_not_hide_a_later_leak() {
        let launch = [10, 11, 12, 13, 15, 18, 22];
        let fading = |day: usize| launch.get(day - 3).copied().unwrap_or(0);
        assert!(!is_anomaly(10, &[10, 10, 10], fading));
        assert!(is_anomaly(10, &[36, 36, 36], fading));
    }

    #[test]
    fn a_campaign_may_take_days_to_get_going() {
        assert!(!is_anomaly(7, &[14, 12, 10, 7, 5, 3, 2], |_| 0));
    }

    #[test]
    fn a_popular_new_code_is_judged_by_its_own_share() {
        let verdict = series(4, |day| if day < 4 { 100 } else { 0 }, |_| 50).verdict();
        assert!(!verdict.is_anomaly && verdict.windows[1].expected_buyers > 75.0);
    }

    #[test]
    fn a_code_may_carry_on_when_the_rest_of_the_shop_stops() {
        let history = series(90, |_| 30, |day| if day < 3 { 0 } else { 200 });
        assert!(!history.verdict().is_anomaly);
    }

    #[test]
    fn a_busy_code_needs_a_smaller_p_value() {
        let p_value_of_first_alarm = |daily| {
            let with = |today| series(90, move |day| if day == 0 { today } else { daily }, |_| 999);
            with(with(0).band(0) + 1).verdict().windows[1].p_value
        };
        assert!(p_value_of_first_alarm(100) < 0.0005 && p_value_of_first_alarm(3) > 0.0005);
    }

    #[test]
    fn the_band_ends_where_the_alarm_of_a_day_begins() {
        let with = |today| series(90, move |day| if day == 0 { today } else { 5 }, |_| 40);
        let band = with(0).band(0);
        assert!(!with(band).verdict().windows[1].alarm);
        assert!(with(band + 1).verdict().windows[1].alarm);
    }

    #[test]
    fn a_code_of_any_age_has_a_forecast_in_an_empty_shop() {
        for age_days in 0..40 {
            for window in series(age_days, |_| 0, |_| 0).verdict().windows {
                assert!(window.expected_buyers > 0.0 && window.p_value == 1.0);
            }
        }
    }
}
